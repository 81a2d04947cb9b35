/* The judge's uses of the references. */
#include "oracle/judge/outputs.h"
#include "oracle/judge/ptx_runner.h"
#include "oracle/judge/trial.h"
#include "oracle/judge/x86_call.h"
#include "oracle/reference/reference.h"

enum { OTHER_SCHEDULES = 8 };

/* The target's architecture decides the warp size and what fp8 means. */
static bool run_for_target(const Judge *judge, Arena *arena, const Module *module,
                           const Launch *launch, ReferenceOptions options, Outcome *outcome,
                           Error *err) {
    Module retargeted = *module;
    retargeted.arch = judge->target.arch;
    options.max_steps = judge->options.max_steps;
    Arena scratch = {0};
    bool ok = reference_run(&scratch, &retargeted, launch, &options, outcome, err);
    if (ok)
        *outcome = outcome_keep(arena, outcome);
    arena_free(&scratch);
    return ok;
}

static bool synchronises(const Module *module) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                if (module->language->effects(instr) & EFFECT_SYNCHRONISES)
                    return true;
            }
        }
    }
    return false;
}

static Verdict verdict_of_reference(RunStatus status) {
    if (status == RUN_UNSPECIFIED)
        return VERDICT_UNSPECIFIED;
    return status == RUN_UNSUPPORTED ? VERDICT_UNSUPPORTED : VERDICT_UNDEFINED;
}

bool trial_expect(Judge *judge, Arena *arena, Trial *trial, Error *err) {
    const Kernel *kernel = trial->kernel;
    ReferenceOptions options = {.log_accesses = synchronises(kernel->module)};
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
        trial->entries[i] = kernel->module->functions.items[entry].name;
        if (kernel->launches_are_guesses)
            reference_excuse_guess(arena, expected);
        if (expected->status != RUN_OK) {
            *trial->judgement =
                (Judgement){verdict_of_reference(expected->status), .detail = expected->detail,
                            .launch = i, .expected = *expected};
            return true;
        }
        const char *obstacle =
            judge->target.arch.family == ARCH_X86
                ? x86_fit_call(arena, &kernel->module->functions.items[entry], &trial->launches[i])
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

bool trial_depends_on_order(const Judge *judge, const Trial *trial) {
    const Judgement *judgement = trial->judgement;
    const Launch *launch = &trial->kernel->launches.items[judgement->launch];
    bool depends = false;
    for (uint64_t schedule = 1;
         judgement->expected.order_matters && !depends && schedule <= OTHER_SCHEDULES; schedule++) {
        Arena scratch = {0};
        Outcome other;
        Error err;
        depends = !run_for_target(judge, &scratch, trial->kernel->module, launch,
                                  (ReferenceOptions){.schedule = schedule}, &other, &err) ||
                  other.status != RUN_OK ||
                  outputs_hash(&other, &judgement->expected) != judgement->expected_hash;
        arena_free(&scratch);
    }
    return depends;
}

bool trial_interpret(const Judge *judge, Arena *arena, const Trial *trial, const Language *language,
                     Bytes text, Outcome *outcome) {
    uint32_t index = trial->judgement->launch;
    Launch launch = trial->kernel->launches.items[index];
    launch.kernel = arena_printf(arena, "%s%s", trial->prefix, trial->entries[index]);
    Source source = {"the compiler's output", text, &judge->target.arch};
    ReferenceOptions options = {.log_accesses = trial->expected[index].used_atomics,
                                .tolerate_races = true};
    Error err;
    const Module *module = language->read(arena, &source, &err);
    if (!module || !run_for_target(judge, arena, module, &launch, options, outcome, &err))
        return false;
    outcome_as_compiled(outcome);
    return true;
}
