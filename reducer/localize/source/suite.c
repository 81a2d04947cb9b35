#include "reducer/localize/source/suite.h"

#include <string.h>

#include <xxhash.h>

#include "core/base/random.h"
#include "core/base/stop.h"
#include "reducer/history.h"

enum { ENOUGH_BROKEN = 3, ENOUGH_SAMPLED = 8 };

bool suite_add_commands(Arena *arena, Suite *suite, const StringList *commands, bool should_pass,
                        double seconds, Error *err) {
    ShellTests *tests = should_pass ? &suite->passing : &suite->failing;
    LIST_EACH(command, commands) {
        ShellTest test;
        if (!shell_test_open(*command, should_pass, seconds, &test, err))
            return false;
        LIST_PUSH(arena, tests, test);
    }
    return true;
}

bool suite_add_bug(Arena *arena, Suite *suite, const Bug *bug, Error *err) {
    suite->bug = bug;
    return neighbours_find(bug->judge, arena, &bug->kernel, &bug->judgement, &suite->neighbours,
                           err);
}

TestCounts suite_counts(const Suite *suite) {
    return (TestCounts){suite->failing.count + (suite->bug != NULL),
                        suite->passing.count + suite->neighbours.count};
}

static uint64_t hash_commands(const ShellTests *tests, uint64_t hash) {
    LIST_EACH(test, tests) {
        hash = XXH3_64bits_withSeed(test->command, strlen(test->command), hash);
    }
    return random_mix(hash, tests->count);
}

uint64_t suite_hash(const Suite *suite) {
    uint64_t hash = hash_commands(&suite->passing, hash_commands(&suite->failing, 0));
    if (!suite->bug)
        return hash;
    Arena scratch = {0};
    const char *target = target_portable_name(&scratch, judge_target(suite->bug->judge));
    hash = XXH3_64bits_withSeed(target, strlen(target), hash);
    arena_free(&scratch);
    LIST_EACH(neighbour, &suite->neighbours) {
        hash = random_mix(hash, kernel_fingerprint(neighbour));
    }
    return random_mix(hash, kernel_fingerprint(&suite->bug->kernel));
}

static TestResult answer_of(const Judgement *judgement) {
    Verdict verdict = judgement->verdict;
    return (TestResult){verdict_matches(verdict),
                        verdict == VERDICT_HANG || verdict == VERDICT_COMPILER_HANG,
                        random_mix(verdict, judgement->actual_hash)};
}

static void count_failing(MutantTrial *trial, TestResult original, TestResult answer) {
    trial->has_hung |= answer.hangs && !original.hangs;
    trial->changed += answer.hash != original.hash;
    trial->repaired += answer.passes;
}

static void count_passing(MutantTrial *trial, TestResult answer) {
    trial->has_hung |= answer.hangs;
    trial->sampled++;
    trial->broken += !answer.passes;
}

static bool has_seen_enough(const MutantTrial *trial) {
    return !trial->repaired && (trial->sampled >= ENOUGH_SAMPLED ||
                                trial->broken >= (trial->has_hung ? 1 : ENOUGH_BROKEN));
}

/* A mutant can break a compiler in ways that the judge would put down to the machine. */
static bool judge_mutant(const Suite *suite, Arena *arena, const Kernel *kernels, uint32_t count,
                         TestResult *answers, Error *err) {
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, count);
    bool was_judged =
        judge_kernels(suite->bug->judge, arena, kernels, count, JUDGE_ORDERS, judgements, err);
    for (uint32_t i = 0; i < count; i++)
        answers[i] = was_judged ? answer_of(&judgements[i]) : (TestResult){0};
    return was_judged || !stop_requested();
}

static bool run_failing(const Suite *suite, Arena *arena, MutantTrial *trial, Error *err) {
    TestResult answer;
    LIST_EACH(test, &suite->failing) {
        if (!shell_test_run(test, &answer, err))
            return false;
        count_failing(trial, test->original, answer);
    }
    if (!suite->bug)
        return true;
    if (!judge_mutant(suite, arena, &suite->bug->kernel, 1, &answer, err))
        return false;
    count_failing(trial, answer_of(&suite->bug->judgement), answer);
    return true;
}

/* One at a time: in a batch, a kernel that stops the compiler costs many runs of it. */
static bool run_passing(const Suite *suite, Arena *arena, MutantTrial *trial, Error *err) {
    uint32_t kernels = suite->neighbours.count;
    for (uint32_t i = 0; i < suite_counts(suite).passing && !has_seen_enough(trial); i++) {
        TestResult answer;
        if (i < kernels ? !judge_mutant(suite, arena, &suite->neighbours.items[i], 1, &answer, err)
                        : !shell_test_run(&suite->passing.items[i - kernels], &answer, err))
            return false;
        count_passing(trial, answer);
    }
    return true;
}

bool suite_run(const Suite *suite, bool spares_passing, MutantTrial *trial, Error *err) {
    Arena scratch = {0};
    bool ok = run_failing(suite, &scratch, trial, err);
    if (ok && (trial->repaired || (trial->changed && !spares_passing)))
        ok = run_passing(suite, &scratch, trial, err);
    arena_free(&scratch);
    return ok;
}
