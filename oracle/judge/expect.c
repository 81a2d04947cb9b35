/* The judge's uses of the references. */
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/judge/trial.h"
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

bool trial_expect(Judge *judge, Arena *arena, Trial *trial, Error *err) {
    const Kernel *kernel = trial->kernel;
    ReferenceOptions options = {.log_accesses =
                                    module_has_effect(kernel->module, EFFECT_SYNCHRONISES)};
    trial->entries = ARENA_ARRAY(arena, const char *, kernel->launches.count);
    trial->expected = ARENA_ARRAY(arena, Outcome, kernel->launches.count);
    trial->launches =
        arena_copy(arena, kernel->launches.items, kernel->launches.count * sizeof(Launch));
    *trial->judgement = (Judgement){VERDICT_AGREE};
    for (uint32_t i = 0; i < kernel->launches.count; i++) {
        const Launch *launch = &kernel->launches.items[i];
        Outcome *expected = &trial->expected[i];
        uint32_t entry = module_find_kernel(kernel->module, launch->kernel, err);
        if (entry == NO_INDEX ||
            !run_for_target(judge, arena, kernel->module, launch, options, expected, err))
            return false;
        const Function *function = &kernel->module->functions.items[entry];
        trial->entries[i] = function->name;
        if (kernel->launches_are_guesses)
            reference_excuse_guess(arena, expected);
        if (expected->status != RUN_OK) {
            *trial->judgement =
                (Judgement){verdict_of_reference(expected->status), .detail = expected->detail,
                            .launch = i, .expected = *expected};
            return true;
        }
        const char *obstacle = judge->runner->fit_launch
                                   ? judge->runner->fit_launch(arena, function, &trial->launches[i])
                                   : NULL;
        if (obstacle) {
            *trial->judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = obstacle, .launch = i,
                                            .expected = *expected};
            return true;
        }
    }
    trial->judgement->expected = trial->expected[0];
    trial->judgement->expected_hash = outputs_hash(trial->expected, trial->expected);
    return true;
}

bool trial_rerun_reference(const Judge *judge, Arena *arena, const Trial *trial,
                           ReferenceOptions options, Outcome *outcome) {
    const Judgement *judgement = trial->judgement;
    OutputVariableList variables = outcome_variables(arena, &judgement->expected, "");
    Error ignored;
    options.variables = &variables;
    return run_for_target(judge, arena, trial->kernel->module,
                          &trial->kernel->launches.items[judgement->launch], options, outcome,
                          &ignored);
}

bool trial_interpret(const Judge *judge, Arena *arena, const Trial *trial, const Language *language,
                     Bytes text, Outcome *outcome) {
    uint32_t index = trial->judgement->launch;
    Launch launch = trial->kernel->launches.items[index];
    launch.kernel = arena_printf(arena, "%s%s", trial->prefix, trial->entries[index]);
    Source source = {"the compiler's output", text, &judge->target.arch};
    const Outcome *expected = &trial->expected[index];
    OutputVariableList variables = outcome_variables(arena, expected, trial->prefix);
    ReferenceOptions options = {
        .max_steps =
            MAX_OF(REFERENCE_DEFAULT_STEPS, STEP_GROWTH * (expected->steps + expected->bulk_steps)),
        .log_accesses = expected->used_atomics,
        .tolerate_races = true,
        .variables = &variables};
    Error err;
    const Module *module = language->read(arena, &source, &err);
    if (!module || !run_for_target(judge, arena, module, &launch, options, outcome, &err))
        return false;
    outcome_as_compiled(outcome);
    outputs_label(outcome, expected);
    return true;
}
