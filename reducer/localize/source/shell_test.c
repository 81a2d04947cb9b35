#include "reducer/localize/source/shell_test.h"

#include <math.h>

#include <xxhash.h>

#include "core/base/clock.h"
#include "core/base/random.h"

enum { FIRST_RUN_SECONDS = 60, SLOWDOWN = 10, SPARE_SECONDS = 10, NOT_FOUND_STATUS = 127 };

bool shell_run(Arena *arena, const char *command, ProcessSpec limits, ProcessResult *result,
               Error *err) {
    const char *const argv[] = {"/bin/sh", "-c", command, NULL};
    limits.argv = argv;
    if (!process_run(arena, &limits, result, err))
        return false;
    /* The limit may have stopped a program that the shell started, and a little early. */
    if (limits.cpu_seconds > 0 && result->code &&
        result->cpu_seconds > 0.9 * ceil(limits.cpu_seconds))
        result->end = PROCESS_OVER_CPU;
    return true;
}

const char *shell_describe(Arena *arena, const ProcessResult *result) {
    enum { TAIL_BYTES = 1200 };
    Bytes text = result->errors.size ? result->errors : result->output;
    text.size -= text.size && text.data[text.size - 1] == '\n';
    size_t size = MIN_OF(text.size, TAIL_BYTES);
    return arena_printf(arena, "%s%s%.*s", process_describe_end(arena, result), size ? ":\n" : "",
                        (int)size, text.data + text.size - size);
}

static TestResult answer_of(const ProcessResult *result, bool with_output) {
    if (result->end == PROCESS_OVER_CPU || result->end == PROCESS_OVER_WALL)
        return (TestResult){.hangs = true};
    uint64_t hash = random_mix(result->end, (uint64_t)result->code);
    if (with_output) {
        hash = XXH3_64bits_withSeed(result->output.data, result->output.size, hash);
        hash = XXH3_64bits_withSeed(result->errors.data, result->errors.size, hash);
    }
    return (TestResult){process_succeeded(result), false, hash};
}

static bool end_alike(const ProcessResult *a, const ProcessResult *b) {
    return answer_of(a, false).hash == answer_of(b, false).hash;
}

static bool calibrate(Arena *arena, ShellTest *test, bool should_pass, double seconds, Error *err) {
    ProcessSpec *limits = &test->limits;
    ProcessResult first, second;
    double start = clock_now();
    limits->wall_seconds = seconds > 0 ? seconds : FIRST_RUN_SECONDS;
    if (!shell_run(arena, test->command, *limits, &first, err))
        return false;
    if (process_succeeded(&first) != should_pass ||
        (first.end == PROCESS_EXITED && first.code == NOT_FOUND_STATUS))
        return FAIL(err, "with no mutant, it ends with %s", shell_describe(arena, &first));
    if (seconds <= 0 && first.end != PROCESS_OVER_WALL) {
        limits->cpu_seconds = MAX_OF(1, SLOWDOWN * first.cpu_seconds);
        limits->wall_seconds = SPARE_SECONDS + SLOWDOWN * (clock_now() - start);
    }
    limits->memory_bytes = MAX_OF((size_t)4 << 30, 4 * first.peak_bytes);
    bool ok = shell_run(arena, test->command, *limits, &second, err);
    /* Sanitizers and GPU drivers reserve far more than they use. */
    if (ok && answer_of(&first, true).hash != answer_of(&second, true).hash) {
        limits->memory_bytes = 0;
        ok = shell_run(arena, test->command, *limits, &second, err);
    }
    if (ok && !end_alike(&first, &second))
        return FAIL(err, "it does not end the same way each time");
    test->output_varies = ok && answer_of(&first, true).hash != answer_of(&second, true).hash;
    test->original = answer_of(&first, !test->output_varies);
    return ok;
}

bool shell_test_open(const char *command, bool should_pass, double seconds, ShellTest *test,
                     Error *err) {
    Arena scratch = {0};
    *test = (ShellTest){command};
    bool ok = calibrate(&scratch, test, should_pass, seconds, err);
    if (!ok)
        error_prefix(err, "%s '%s': ", should_pass ? "--pass" : "--fail", command);
    arena_free(&scratch);
    return ok;
}

bool shell_test_run(const ShellTest *test, TestResult *answer, Error *err) {
    Arena scratch = {0};
    ProcessResult result;
    bool ok = shell_run(&scratch, test->command, test->limits, &result, err);
    if (ok)
        *answer = answer_of(&result, !test->output_varies);
    arena_free(&scratch);
    return ok;
}
