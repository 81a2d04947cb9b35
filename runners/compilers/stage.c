/* stage_run: runs one compiler, and tells its bugs from failures of the machine. */
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "runners/compilers/compiler.h"

enum {
    ATTEMPTS = 3,
    MEMORY_GIB = 4,
    /* The CPU limit catches a loop even on a busy machine; this one catches a deadlock. */
    WALL_PER_CPU_SECOND = 5,
    DETAIL_LENGTH = 300,
    SHELL_CANNOT_RUN = 126,
    SHELL_NOT_FOUND = 127,
    SHELL_SIGNAL_BASE = 128,
};

#define MEMORY_BYTES ((size_t)MEMORY_GIB << 30)

static const DiagnosticRule machine_rules[] = {
    {"No space left on device", BUILD_BAD_SETUP},
    {"Disk quota exceeded", BUILD_BAD_SETUP},
    {"Too many open files", BUILD_BAD_SETUP},
    {"error while loading shared libraries", BUILD_BAD_SETUP},
    {"std::bad_alloc", BUILD_OUT_OF_MEMORY},
    {"Cannot allocate memory", BUILD_OUT_OF_MEMORY},
    {"MemoryError", BUILD_OUT_OF_MEMORY},
    {NULL},
};

/* The line around `at`, made safe for a terminal. */
static const char *line_around(Arena *arena, const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    char *line = arena_substring(arena, at, MIN_OF(strcspn(at, "\n"), DETAIL_LENGTH));
    for (char *c = line; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = ' ';
    return line;
}

static const char *quote_diagnostic(Arena *arena, const DiagnosticRule *rule, const char *messages,
                                    const char *at) {
    if (rule->quote == QUOTE_INNERMOST_FRAME) {
        for (const char *next = at; next; next = strstr(next + 1, rule->text))
            at = next;
        const char *frame = line_around(arena, at, at), *end = strstr(frame, " on ");
        return end ? arena_substring(arena, frame, (size_t)(end - frame)) : frame;
    }
    const char *line = line_around(arena, messages, at),
               *first = line_around(arena, messages, messages);
    return rule->quote == QUOTE_WITH_FIRST_LINE && !string_equal(line, first)
               ? arena_printf(arena, "%s (%s)", line, first)
               : line;
}

static const DiagnosticRule *match_rules(Arena *arena, const DiagnosticRule *rules,
                                         StageResult *result) {
    for (const DiagnosticRule *rule = rules; rule->text; rule++) {
        const char *at = strstr(result->messages.data, rule->text);
        if (at) {
            result->status = rule->status;
            result->detail = quote_diagnostic(arena, rule, result->messages.data, at);
            return rule;
        }
    }
    return NULL;
}

/* A wrapper script passes its child's signal on as an exit status. */
static int ending_signal(const ProcessResult *process) {
    if (process->end == PROCESS_SIGNALLED)
        return process->code;
    bool relayed = process->end == PROCESS_EXITED && process->code > SHELL_SIGNAL_BASE &&
                   process->code <= SHELL_SIGNAL_BASE + SIGSYS;
    return relayed ? process->code - SHELL_SIGNAL_BASE : 0;
}

static bool killed_from_outside(int signal) {
    return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP ||
           signal == SIGXFSZ;
}

static bool memory_is_capped_below_ours(void) {
    struct rlimit data, space;
    return getrlimit(RLIMIT_DATA, &data) == 0 && getrlimit(RLIMIT_AS, &space) == 0 &&
           MIN_OF(data.rlim_max, space.rlim_cur) < MEMORY_BYTES;
}

static void classify(Arena *arena, const Stage *stage, const ProcessResult *process,
                     StageResult *result) {
    const char *name = stage->compiler.kind->name, *end = process_describe_end(arena, process);
    int signal = ending_signal(process);
    *result = (StageResult){BUILD_OK, NULL, process->output, process->errors, end};
    if (process->end == PROCESS_OVER_CPU || process->end == PROCESS_OVER_WALL ||
        signal == SIGXCPU) {
        result->status = BUILD_HUNG;
        result->detail = arena_printf(arena, "%s was stopped by %s", name, end);
        return;
    }
    const DiagnosticRule *own = match_rules(arena, stage->compiler.kind->diagnostic_rules, result);
    bool matched = (own && own->shows_input) || match_rules(arena, machine_rules, result) || own;
    if (process_succeeded(process)) {
        if (result->status == BUILD_BAD_SETUP)
            return;
        result->status = process->output.size ? BUILD_OK : BUILD_BAD_SETUP;
        result->detail = process->output.size ? NULL : "it succeeded but wrote nothing";
        return;
    }
    if (!matched) {
        bool not_run =
            !signal && (process->code == SHELL_CANNOT_RUN || process->code == SHELL_NOT_FOUND);
        result->status = not_run ? BUILD_BAD_SETUP : BUILD_REJECTED;
        result->detail = line_around(arena, result->messages.data, result->messages.data);
    }
    if (signal && (result->status == BUILD_REJECTED || result->status == BUILD_BAD_INPUT))
        result->status = BUILD_CRASHED;
    result->detail = arena_printf(arena, "%s ended with %s%s%s", name, end,
                                  *result->detail ? ": " : "", result->detail);
}

static const char *const *command_of(Arena *arena, const Stage *stage) {
    StringList argv = {0};
    LIST_PUSH(arena, &argv, stage->compiler.path);
    LIST_EACH(argument, &stage->arguments) {
        LIST_PUSH(arena, &argv, *argument);
    }
    for (const char *const *argument = stage->io_arguments; *argument; argument++)
        LIST_PUSH(arena, &argv, *argument);
    LIST_PUSH(arena, &argv, NULL);
    return argv.items;
}

static bool run_once(Arena *arena, const CompilerKind *kind, ProcessSpec spec,
                     ProcessResult *process, Error *err) {
    if (!kind->writes_temporary_files)
        return compiler_run(arena, kind, &spec, process, err);
    if (!(spec.temporary_folder = folder_create_temporary(arena, err)))
        return false;
    bool ok = compiler_run(arena, kind, &spec, process, err);
    folder_remove(spec.temporary_folder, &(Error){""});
    return ok;
}

bool stage_run(Arena *arena, const Stage *stage, Bytes input, double cpu_seconds,
               StageResult *result, Error *err) {
    const CompilerKind *kind = stage->compiler.kind;
    if (kind->check_input && !kind->check_input(input, err))
        return false;
    if (stage->prelude)
        input = bytes_of_string(arena_printf(arena, "%s\n#line 1\n%s", stage->prelude, input.data));
    ProcessSpec spec = {
        .argv = command_of(arena, stage),
        .input = input,
        .cpu_seconds = cpu_seconds,
        .wall_seconds = cpu_seconds * WALL_PER_CPU_SECOND,
        .memory_bytes = MEMORY_BYTES,
    };
    for (int attempt = 1;; attempt++) {
        ProcessResult process;
        if (!run_once(arena, kind, spec, &process, err))
            return false;
        classify(arena, stage, &process, result);
        /* A suspended job or a stalled disk overruns the clock too, but not twice. */
        if (process.end == PROCESS_OVER_WALL && attempt == 1)
            continue;
        if (!killed_from_outside(ending_signal(&process)))
            break;
        if (attempt == ATTEMPTS)
            return FAIL(err,
                        "%s keeps being killed from outside, by %s; is the machine out of memory?",
                        stage->compiler.path, process_describe_end(arena, &process));
    }
    if (result->status == BUILD_BAD_SETUP ||
        (result->status == BUILD_OUT_OF_MEMORY && memory_is_capped_below_ours()))
        return FAIL(err, "cannot compile with %s: %s", stage->compiler.path, result->detail);
    if (result->status == BUILD_OUT_OF_MEMORY) {
        result->status = BUILD_CRASHED;
        result->detail =
            arena_printf(arena, "%s (its memory limit is %d GiB)", result->detail, MEMORY_GIB);
    }
    return true;
}

Stage stage_with(Arena *arena, const Stage *stage, const char *argument) {
    Stage copy = *stage;
    copy.arguments = (StringList){0};
    LIST_EACH(kept, &stage->arguments) {
        LIST_PUSH(arena, &copy.arguments, *kept);
    }
    LIST_PUSH(arena, &copy.arguments, argument);
    return copy;
}
