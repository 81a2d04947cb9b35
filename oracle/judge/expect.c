/* Runs the reference: on a kernel, for the expected outcome, and on a compiler's output. */
#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/reference/reference.h"

/* The target's architecture decides the warp size and what fp8 means. */
static bool run_for_target(const Judge *judge, Arena *arena, const Module *module,
                           const Launch *launch, ReferenceOptions options, Outcome *outcome,
                           Error *err) {
    Module retargeted = *module;
    retargeted.arch = judge->target.arch;
    options.max_steps = options.max_steps ? options.max_steps : judge->options.max_steps;
    Arena scratch = {0};
    bool ok = reference_run(&scratch, &retargeted, launch, &options, outcome, err);
    if (ok)
        *outcome = outcome_keep(arena, outcome);
    arena_free(&scratch);
    return ok;
}

static Verdict verdict_of_reference(RunStatus status) {
    if (status == RUN_UNSPECIFIED)
        return VERDICT_UNSPECIFIED;
    return status == RUN_UNDEFINED ? VERDICT_UNDEFINED : VERDICT_UNSUPPORTED;
}

bool case_run_reference(Judge *judge, Arena *arena, TestCase *test, Error *err) {
    const Kernel *kernel = test->kernel;
    ReferenceOptions options = {.log_accesses =
                                    module_has_effect(kernel->module, EFFECT_SYNCHRONISES)};
    test->entries = ARENA_ARRAY(arena, const char *, kernel->launches.count);
    test->expected = ARENA_ARRAY(arena, Outcome, kernel->launches.count);
    test->launches =
        arena_copy(arena, kernel->launches.items, kernel->launches.count * sizeof(Launch));
    *test->judgement = (Judgement){VERDICT_AGREE};
    for (uint32_t i = 0; i < kernel->launches.count; i++) {
        const Launch *launch = &kernel->launches.items[i];
        Outcome *expected = &test->expected[i];
        uint32_t entry = module_find_kernel(kernel->module, launch->kernel, err);
        if (entry == NO_INDEX ||
            !run_for_target(judge, arena, kernel->module, launch, options, expected, err))
            return false;
        const Function *function = &kernel->module->functions.items[entry];
        test->entries[i] = function->name;
        if (kernel->launches_are_guesses)
            reference_allow_for_guess(arena, expected);
        if (expected->status != RUN_OK) {
            *test->judgement =
                (Judgement){verdict_of_reference(expected->status), .detail = expected->detail,
                            .launch = i, .expected = *expected};
            return true;
        }
        const char *refusal = judge->runner->fit_launch
                                  ? judge->runner->fit_launch(arena, function, &test->launches[i])
                                  : NULL;
        if (refusal) {
            *test->judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = refusal, .launch = i,
                                           .expected = *expected};
            return true;
        }
    }
    test->judgement->expected = test->expected[0];
    test->judgement->expected_hash = outputs_hash(test->expected, test->expected);
    return true;
}

bool case_rerun_reference(const Judge *judge, Arena *arena, const TestCase *test,
                          ReferenceOptions options, Outcome *outcome) {
    const Judgement *judgement = test->judgement;
    OutputVariableList variables = outcome_variables(arena, &judgement->expected, "");
    Error ignored;
    options.variables = &variables;
    return run_for_target(judge, arena, test->kernel->module,
                          &test->kernel->launches.items[judgement->launch], options, outcome,
                          &ignored);
}

const Module *judge_read_output(const Judge *judge, Arena *arena, const Language *language,
                                Bytes text) {
    Source source = {"the compiler's output", text, &judge->target.arch};
    Error ignored;
    return language->read(arena, &source, &ignored);
}

bool case_interpret_output(const Judge *judge, Arena *arena, const TestCase *test,
                           const Module *module, bool is_concrete, Outcome *outcome) {
    uint32_t index = test->judgement->launch;
    Launch launch = test->kernel->launches.items[index];
    launch.kernel = arena_printf(arena, "%s%s", test->prefix, test->entries[index]);
    const Outcome *expected = &test->expected[index];
    OutputVariableList variables = outcome_variables(arena, expected, test->prefix);
    ReferenceOptions options = {
        .max_steps =
            MAX_OF(REFERENCE_DEFAULT_STEPS, STEP_GROWTH * (expected->steps + expected->bulk_steps)),
        .log_accesses = expected->used_atomics,
        .tolerate_races = true,
        .is_concrete = is_concrete,
        .variables = &variables};
    Error err;
    if (!module || !run_for_target(judge, arena, module, &launch, options, outcome, &err))
        return false;
    if (is_concrete)
        outcome_as_compiled(outcome);
    outputs_label(outcome, expected);
    return true;
}
