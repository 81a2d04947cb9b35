#include "runners/compilers/library.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"

enum { CANNOT_RUN = 126, SMALL_FILE_BYTES = 4096 };

bool library_has_name(const LibraryDriver *driver, const char *path) {
    return driver && fnmatch(driver->pattern, path_name(path), 0) == 0;
}

/* Rust ships the usual name as a linker script, "INPUT(libLLVM.so.22.1-rust-1.95.0-stable)". */
static const char *follow_linker_script(Arena *arena, const char *path) {
    Bytes script;
    if (!file_read(arena, path, SMALL_FILE_BYTES, &script, &(Error){""}) ||
        !string_starts_with(script.data, "INPUT("))
        return path;
    const char *start = script.data + strlen("INPUT(");
    const char *name = arena_substring(arena, start, strcspn(start, " )"));
    return *name == '/' ? name : path_join(arena, path_folder(arena, path), name);
}

/* The version stands in different places: libLLVM-15.so.1, libLLVM.so.22.1. */
static const char *version_in_name(const char *path) {
    const char *name = path_name(path);
    return name + strcspn(name, "0123456789");
}

static const char *newest_in(Arena *arena, const LibraryDriver *driver, const char *folder) {
    StringList names = {0};
    const char *newest = NULL;
    if (!folder_list(arena, folder, &names, &(Error){""}))
        return NULL;
    LIST_EACH(name, &names) {
        const char *path = path_join(arena, folder, *name);
        if (library_has_name(driver, path) && file_exists(path) &&
            (!newest || strverscmp(version_in_name(path), version_in_name(newest)) > 0))
            newest = path;
    }
    return newest;
}

const char *library_find(Arena *arena, const LibraryDriver *driver, const char *location) {
    const char *path = NULL;
    if (folder_exists(location)) {
        path = newest_in(arena, driver, location);
        for (const char *const *folder = driver->folders; *folder && !path; folder++)
            path = newest_in(arena, driver, path_join(arena, location, *folder));
    } else if (library_has_name(driver, location) && file_exists(location)) {
        path = strchr(location, '/') ? location : path_join(arena, ".", location);
    }
    return path ? follow_linker_script(arena, path) : NULL;
}

typedef struct Run {
    const LibraryDriver *driver;
    const ProcessSpec *spec;
} Run;

/* A new namespace has a libc of its own, which hands out keys of thread-specific data from 0 again
 * while the values stay shared with ours. So the first keys are taken before the library loads. */
static void *load_apart(const char *path) {
    enum { OUR_KEYS = 32 };
    int (*create_key)(pthread_key_t *, void (*)(void *));
    Lmid_t space;
    void *threads = dlmopen(LM_ID_NEWLM, "libpthread.so.0", RTLD_LAZY);
    void *address = threads ? dlsym(threads, "pthread_key_create") : NULL;
    if (!address || dlinfo(threads, RTLD_DI_LMID, &space) != 0)
        return NULL;
    memcpy((void *)&create_key, (const void *)&address, sizeof address);
    for (int i = 0; i < OUR_KEYS; i++)
        create_key(&(pthread_key_t){0}, NULL);
    return dlmopen(space, path, RTLD_LAZY);
}

static int load_and_call(void *context) {
    const Run *run = context;
    /* As exec would: our handlers, or libFuzzer's, must not catch the compiler's signals. */
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    Arena arena = {0};
    LibraryCall call = {&arena, load_apart(run->spec->argv[0]), run->spec->argv + 1,
                        run->spec->input};
    if (!call.handle)
        library_refuse("%s", dlerror());
    return run->driver->main(&call);
}

/* What the child inherits counts against its limit on memory, which is meant for the compiler. */
static size_t own_data_bytes(Arena *arena) {
    enum { DATA_FIELD = 5 };
    Bytes sizes;
    size_t pages = 0;
    if (!file_read(arena, "/proc/self/statm", SMALL_FILE_BYTES, &sizes, &(Error){""}))
        return 0;
    char *at = arena_string(arena, sizes.data);
    for (int field = 0; field <= DATA_FIELD; field++)
        pages = strtoull(at, &at, 10);
    return pages * (size_t)getpagesize();
}

bool library_run(Arena *arena, const LibraryDriver *driver, const ProcessSpec *spec,
                 ProcessResult *result, Error *err) {
    Run run = {driver, spec};
    ProcessSpec child = *spec;
    child.function = load_and_call;
    child.context = &run;
    child.function_is_tool = true;
    child.memory_bytes += spec->memory_bytes ? own_data_bytes(arena) : 0;
    return process_run(arena, &child, result, err);
}

const char *library_bind(const LibraryCall *call, const LibrarySymbol *symbols, size_t count) {
    for (const LibrarySymbol *symbol = symbols; symbol < symbols + count; symbol++) {
        void *address = dlsym(call->handle, symbol->name);
        if (!address)
            return symbol->name;
        memcpy(symbol->pointer, &address, sizeof address);
    }
    return NULL;
}

/* Not through stdout and stderr, which lanesmith makes escape what they print. */
void library_write_output(Bytes output) {
    FILE *stream = fdopen(STDOUT_FILENO, "w");
    if (!stream || fwrite(output.data, 1, output.size, stream) != output.size || fflush(stream))
        library_refuse("cannot write the output");
}

void library_write_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDERR_FILENO, format, arguments);
    va_end(arguments);
}

void library_refuse(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vdprintf(STDERR_FILENO, format, arguments);
    va_end(arguments);
    _exit(CANNOT_RUN);
}
