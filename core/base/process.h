/* process.h: run a program from an argument vector, within limits.
 * The child gets a process group of its own, which is killed when it overruns,
 * when a stop is requested, and when this process dies. */
#ifndef LANESMITH_BASE_PROCESS_H
#define LANESMITH_BASE_PROCESS_H
#include "core/base/error.h"
#include "core/base/text.h"

typedef struct ProcessSpec {
    const char *const *argv; /* NULL-terminated; argv[0] is looked up on PATH */
    Bytes input;             /* standard input */
    double cpu_seconds;      /* each limit: 0 for none */
    double wall_seconds;
    size_t memory_bytes;
    size_t output_bytes;          /* what it wrote up to this is kept */
    const char *temporary_folder; /* its TMPDIR; NULL for ours */
    /* If set, the child calls this instead of starting argv[0], which then only
     * names it in errors. The result is the exit status. */
    int (*function)(void *context);
    void *context;
    bool function_is_tool; /* its CPU time counts as a program's */
} ProcessSpec;

typedef enum ProcessEnd {
    PROCESS_EXITED,    /* `code` is the exit status */
    PROCESS_SIGNALLED, /* `code` is the signal */
    PROCESS_OVER_CPU,
    PROCESS_OVER_WALL,
    PROCESS_OVER_OUTPUT,
} ProcessEnd;

enum { PROCESS_MAX_ERROR_BYTES = 1 << 20 };

typedef struct ProcessResult {
    ProcessEnd end;
    int code;
    Bytes output, errors; /* errors are cut at PROCESS_MAX_ERROR_BYTES */
    double cpu_seconds;
    size_t peak_bytes;
} ProcessResult;

/* False only if the program could not be started, or a stop was requested. */
bool process_run(Arena *arena, const ProcessSpec *spec, ProcessResult *result, Error *err);
bool process_succeeded(const ProcessResult *result);
/* "exit status 1", "signal 11 (Segmentation fault)" and so on. */
const char *process_describe_end(Arena *arena, const ProcessResult *result);
/* CPU time of all the programs that process_run has started, functions excluded. */
double process_tool_seconds(void);
/* CPU time of the functions that it has run. */
double process_function_seconds(void);
/* The first program of that name on PATH, or NULL. */
const char *process_find(Arena *arena, const char *name);

#endif
