#include "reducer/interestingness.h"

#include "core/base/file.h"
#include "core/base/process.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"
#include "reducer/signature.h"
#include "reducer/unwritten.h"

/* An edit may lengthen a loop, but one that runs much longer than the original is no use. */
enum { STEP_GROWTH = 3, SPARE_STEPS = 4000 };

/* Where the reference stopped early, the original's length is unknown. */
enum { UNKNOWN_STEPS = 2 * 1000 * 1000 };

static Outcome run_reference(const Goal *goal, Arena *arena, const Module *module,
                             const Launch *launch) {
    Error ignored;
    Outcome outcome;
    ReferenceOptions options = {.max_steps = goal->max_steps};
    if (launch_validate(launch, &ignored) &&
        reference_run(arena, module, launch, &options, &outcome, &ignored))
        return outcome;
    return (Outcome){.status = RUN_UNDEFINED};
}

static bool has_unspecified_output(const Launch *launch, const Outcome *outcome) {
    Arena scratch = {0};
    bool found = outputs_describe_unspecified(&scratch, launch, outcome) != NULL;
    arena_free(&scratch);
    return found;
}

void goal_tighten(Goal *goal, const Kernel *kernel, const Judgement *judgement) {
    const Outcome *expected = &judgement->expected;
    goal->instructions = module_instr_count(kernel->module);
    goal->unwritten_reads = count_unwritten_reads(kernel->module);
    if (judgement->lacks_reference || expected->status == RUN_UNSUPPORTED) {
        goal->vetting = VETTING_PARTIAL;
        goal->max_steps = MAX_OF(goal->max_steps, UNKNOWN_STEPS);
    } else if (expected->buffers) {
        goal->vetting = VETTING_FULL;
        goal->may_be_unspecified = has_unspecified_output(kernel->launches.items, expected);
        goal->max_steps = expected->steps * STEP_GROWTH + SPARE_STEPS;
    }
}

bool goal_set(Arena *arena, const ReduceOptions *options, const Kernel *kernel,
              Judgement *judgement, Goal *goal, Error *err) {
    *goal = (Goal){options, judgement->verdict, judgement->evidence, .vetting = VETTING_FULL};
    if (options->command) {
        bool met;
        if (!goal_test(goal, arena, kernel, 1, true, judgement, &met, err))
            return false;
        if (!met)
            return FAIL(err, "the test does not exit with 0 for the kernel as it is");
        goal->vetting = VETTING_NONE;
        goal->max_steps = judgement->expected.steps * STEP_GROWTH + SPARE_STEPS;
        if (judgement->expected.status == RUN_OUT_OF_STEPS)
            goal->max_steps = SPARE_STEPS;
    } else if (judgement->verdict == VERDICT_COMPILER_CRASH) {
        goal->signature = crash_signature(arena, judgement->detail);
    }
    goal_tighten(goal, kernel, judgement);
    return true;
}

static bool admits_launch(const Goal *goal, const Module *module, const Launch *launch) {
    Arena scratch = {0};
    Outcome outcome = run_reference(goal, &scratch, module, launch);
    bool admits = outcome.status == RUN_OK
                      ? goal->may_be_unspecified || !has_unspecified_output(launch, &outcome)
                      : outcome.status == RUN_UNSUPPORTED && goal->vetting == VETTING_PARTIAL;
    arena_free(&scratch);
    return admits;
}

bool goal_admits(const Goal *goal, const Kernel *kernel) {
    const ReduceOptions *options = goal->options;
    bool admits = !options->filter || options->filter(options->context, kernel);
    /* Even a read that reaches no output lets a compiler assume things, and a maintainer doubt. */
    if (admits && goal->vetting != VETTING_NONE)
        admits = count_unwritten_reads(kernel->module) <= goal->unwritten_reads;
    for (uint32_t i = 0; admits && goal->vetting != VETTING_NONE && i < kernel->launches.count; i++)
        admits = admits_launch(goal, kernel->module, &kernel->launches.items[i]);
    return admits;
}

static bool run_command(const Goal *goal, Arena *arena, const char *folder, const Kernel *kernel,
                        bool *met, Error *err) {
    const char *path =
        arena_printf(arena, "%s/kernel%s", folder, kernel->module->language->extension);
    const char *script = arena_printf(arena, "%s \"$1\"", goal->options->command);
    ProcessSpec spec = {.argv = (const char *const[]){"/bin/sh", "-c", script, "sh", path, NULL}};
    ProcessResult result;
    if (!file_write(path, reduction_text(arena, goal->options, kernel), err) ||
        !process_run(arena, &spec, &result, err))
        return false;
    *met = process_succeeded(&result);
    return true;
}

static bool test_by_command(const Goal *goal, Arena *arena, const Kernel *kernels, uint32_t count,
                            Judgement *judgements, bool *met, Error *err) {
    const char *folder = folder_create_temporary(arena, err);
    bool ok = folder != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        judgements[i] = (Judgement){VERDICT_MISCOMPILE};
        ok = run_command(goal, arena, folder, &kernels[i], &met[i], err);
        if (ok && met[i])
            judgements[i].expected =
                run_reference(goal, arena, kernels[i].module, kernels[i].launches.items);
    }
    Error ignored;
    if (folder)
        folder_remove(folder, &ignored);
    return ok;
}

static unsigned judge_flags_for(const Goal *goal, bool is_final) {
    bool may_hang = goal->verdict == VERDICT_HANG || goal->verdict == VERDICT_COMPILER_HANG ||
                    goal->vetting != VETTING_FULL;
    if (is_final)
        return JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS;
    /* A replay on hardware costs a new process, so only the result gets one. */
    return JUDGE_ORDERS | (goal->evidence == EVIDENCE_EMULATED ? JUDGE_REPLAY : 0) |
           (may_hang ? JUDGE_QUICK : 0) |
           (verdict_blames_code(goal->verdict) ? 0 : JUDGE_BUILD_ONLY);
}

static bool judge_some(const Goal *goal, Arena *arena, const Kernel *kernels, uint32_t count,
                       bool is_final, Judgement *judgements, Error *err) {
    const ReduceOptions *options = goal->options;
    unsigned judge_flags = judge_flags_for(goal, is_final);
    if (options->control)
        return judge_against(options->judge, options->control, arena, kernels, count, judge_flags,
                             judgements, err);
    return judge_kernels(options->judge, arena, kernels, count, judge_flags, judgements, err);
}

/* A kernel that stops the compiler takes its batch with it. Most that are nearly the whole do, but
 * few small parts. */
static uint32_t batch_size(const Goal *goal, const Kernel *kernels, uint32_t count) {
    enum { PARTS = 3 };
    if (verdict_blames_code(goal->verdict))
        return count;
    uint32_t size = 0;
    while (size < count && module_instr_count(kernels[size].module) * PARTS < goal->instructions)
        size++;
    return MAX_OF(size, 1);
}

bool goal_test(const Goal *goal, Arena *arena, const Kernel *kernels, uint32_t count, bool is_final,
               Judgement *judgements, bool *met, Error *err) {
    if (goal->options->command)
        return test_by_command(goal, arena, kernels, count, judgements, met, err);
    for (uint32_t i = 0, size; i < count; i += size) {
        size = batch_size(goal, kernels + i, count - i);
        if (!judge_some(goal, arena, kernels + i, size, is_final, judgements + i, err))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        met[i] = judgements[i].verdict == goal->verdict &&
                 judgements[i].evidence >= goal->evidence &&
                 (!goal->signature ||
                  string_equal(goal->signature, crash_signature(arena, judgements[i].detail)));
    return true;
}
