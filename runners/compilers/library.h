/* library.h: a compiler that comes as a shared library, made to behave as a program.
 * A child process loads the library and calls its driver, which stands for the program's main: it
 * takes the same arguments, and writes to standard output and error. So a crash or a hang is judged
 * like a program's. The library gets a link-map namespace of its own, and so shares nothing with
 * the LLVM and the C++ runtime that lanesmith links. */
#ifndef LANESMITH_RUNNERS_COMPILERS_LIBRARY_H
#define LANESMITH_RUNNERS_COMPILERS_LIBRARY_H
#include "core/base/list.h"
#include "core/base/process.h"

/* One run, as the child sees it. Nothing needs to be freed. */
typedef struct LibraryCall {
    Arena *arena;
    void *handle;
    const char *const *arguments; /* NULL-terminated; just "--version" to ask for the version */
    Bytes input;
} LibraryCall;

typedef struct LibraryDriver {
    const char *pattern;        /* of the file's name, for fnmatch */
    const char *const *folders; /* where an installation keeps it, such as "lib"; NULL ends them */
    int (*main)(const LibraryCall *call); /* gives the exit status */
} LibraryDriver;

typedef struct LibrarySymbol {
    const char *name;
    void *pointer; /* to the function pointer to fill */
} LibrarySymbol;

/* Whether the file's name is that of such a library. `driver` may be NULL. */
bool library_has_name(const LibraryDriver *driver, const char *path);
/* The library that `location` is or holds, the newest if there are several, or NULL. */
const char *library_find(Arena *arena, const LibraryDriver *driver, const char *location);
/* As process_run, with the library's path as argv[0]. */
bool library_run(Arena *arena, const LibraryDriver *driver, const ProcessSpec *spec,
                 ProcessResult *result, Error *err);

/* For drivers. Returns the name of the first symbol that the library lacks, or NULL. */
const char *library_bind(const LibraryCall *call, const LibrarySymbol *symbols, size_t count);
void library_write_output(Bytes output);
PRINTF_LIKE(1, 2) void library_write_message(const char *format, ...);
/* Ends the run because no input could be compiled so: stage_run then gives an Error. */
PRINTF_LIKE(1, 2) _Noreturn void library_refuse(const char *format, ...);

#endif
