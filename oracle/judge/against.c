/* judge_against: another build stands in for a reference that cannot run the kernel. */
#include "core/ir/ir.h"
#include "core/ir/layout.h"
#include "core/program/edit.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/outputs.h"
#include "oracle/judge/trial.h"
#include "oracle/reference/reference.h"

enum { CONTROL_RUNS = 3, QUICK_CONTROL_RUNS = 2 };

typedef LIST(Trial) TrialList;

static bool holds_address(const Operand *initialiser) {
    for (uint32_t i = 0; initialiser->kind == OPERAND_LIST && i < initialiser->count; i++)
        if (holds_address(&initialiser->items[i]))
            return true;
    return initialiser->kind == OPERAND_SYMBOL || initialiser->kind == OPERAND_FUNCTION;
}

/* 0 unless the kernel could write it, and every build must keep it with the same contents. */
static size_t comparable_size(const Module *module, const Symbol *symbol) {
    if (symbol->function != NO_INDEX || symbol->space > SPACE_GLOBAL ||
        holds_address(&symbol->initialiser))
        return 0;
    if (module->language == &ptx_language)
        return symbol->flags & PTX_EXTERN ? 0 : ptx_symbol_size(symbol);
    bool is_kept =
        symbol->initialiser.kind && !(symbol->flags & (IR_INTERNAL | IR_UNNAMED | IR_CONSTANT));
    return is_kept ? ir_store_size(module->arch.family, symbol->type) : 0;
}

/* With no reference to say which variables are written, all that the code names are outputs. */
static Outcome name_outputs(Arena *arena, Module *module, const Launch *launch) {
    Outcome outputs = {.buffers =
                           ARENA_ARRAY(arena, Buffer, launch->args.count + module->symbols.count),
                       .buffer_count = launch->args.count};
    bool *is_named = ARENA_ARRAY(arena, bool, module->symbols.count);
    LIST_EACH(function, &module->functions) {
        OperandRefs leaves = function_leaves(arena, function);
        LIST_EACH(leaf, &leaves) {
            if ((*leaf)->kind == OPERAND_SYMBOL)
                is_named[(*leaf)->index] = true;
        }
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const Symbol *symbol = &module->symbols.items[i];
        size_t size = is_named[i] ? comparable_size(module, symbol) : 0;
        if (size)
            outputs.buffers[outputs.buffer_count++] =
                (Buffer){.size = size, .variable = symbol->name, .element_bits = size % 4 ? 8 : 32};
    }
    return outputs;
}

static bool run_control_launch(Judge *judge, Arena *arena, const Trial *trial, uint32_t launch,
                               Error *err) {
    uint64_t steps = judge->options.max_steps ? judge->options.max_steps : REFERENCE_DEFAULT_STEPS;
    uint32_t haste = trial->is_quick ? QUICK_DIVISOR : 1;
    Outcome variables = name_outputs(arena, trial->kernel->module, &trial->launches[launch]);
    RunRequest request = {
        .kernel = arena_printf(arena, "%s%s", trial->prefix, trial->entries[launch]),
        .launch = &trial->launches[launch],
        .timeout_seconds = judge->options.run_seconds / haste,
        .max_steps = steps / haste,
        .variables = outcome_variables(arena, &variables, trial->prefix),
    };
    Outcome *first = &trial->expected[launch];
    Judgement *judgement = trial->judgement;
    uint32_t runs = trial->is_quick ? QUICK_CONTROL_RUNS : CONTROL_RUNS;
    for (; request.junk < runs && judgement->verdict == VERDICT_AGREE; request.junk++) {
        Outcome outcome;
        if (request.junk && !trial->is_quick && judge->runner->restart)
            judge->runner->restart(judge->session);
        if (!judge->runner->run(judge->session, arena, &request, &outcome, err))
            return false;
        outputs_label(&outcome, &variables);
        if (outcome.status != RUN_OK)
            *judgement = (Judgement){VERDICT_UNSUPPORTED, .detail = outcome.detail};
        else if (!request.junk)
            *first = outcome;
        else if (outputs_hash(&outcome, first) != outputs_hash(first, first))
            *judgement =
                (Judgement){VERDICT_UNSPECIFIED, .detail = "its result changes from run to run"};
    }
    /* A GPU counts no steps, and an emulator's limit derives from them. */
    if (judge->runner->is_hardware)
        first->steps = request.max_steps / QUICK_DIVISOR;
    return true;
}

bool trial_run_control(Judge *judge, Arena *arena, const Trial *trial, Error *err) {
    for (uint32_t launch = 0; launch < trial->kernel->launches.count; launch++)
        if (!run_control_launch(judge, arena, trial, launch, err))
            return false;
    return true;
}

/* False if the runner cannot call the kernel. */
static bool prepare(const Judge *judge, Arena *arena, Trial *trial) {
    const Kernel *kernel = trial->kernel;
    uint32_t count = kernel->launches.count;
    trial->entries = ARENA_ARRAY(arena, const char *, count);
    trial->expected = ARENA_ARRAY(arena, Outcome, count);
    trial->launches = arena_copy(arena, kernel->launches.items, count * sizeof(Launch));
    for (uint32_t i = 0; i < count; i++) {
        Error ignored;
        uint32_t entry = module_find_kernel(kernel->module, trial->launches[i].kernel, &ignored);
        if (entry == NO_INDEX)
            return false;
        const Function *function = &kernel->module->functions.items[entry];
        trial->entries[i] = function->name;
        if (judge->runner->fit_launch &&
            judge->runner->fit_launch(arena, function, &trial->launches[i]))
            return false;
    }
    return true;
}

/* What befalls the control is no fault of the compiler under test. */
static TrialList keep_stable(Arena *arena, const TrialList *trials, const char *control) {
    TrialList stable = {0};
    LIST_EACH(trial, trials) {
        Judgement *judgement = trial->judgement;
        trial->is_control = false;
        if (judgement->verdict == VERDICT_AGREE)
            LIST_PUSH(arena, &stable, *trial);
        else
            *judgement = (Judgement){
                verdict_blames_compiler(judgement->verdict) ? VERDICT_UNSUPPORTED
                                                            : judgement->verdict,
                .detail = arena_printf(arena, "%s is no control: %s", control, judgement->detail)};
    }
    return stable;
}

bool judge_against(Judge *judge, Judge *control, Arena *arena, const Kernel *kernels,
                   uint32_t count, unsigned judge_flags, Judgement *judgements, Error *err) {
    const char *name = target_name(arena, &control->target);
    if (control->target.arch.family != judge->target.arch.family)
        return FAIL(err, "%s cannot be compared with %s, which is for another kind of processor",
                    target_name(arena, &judge->target), name);
    if (!judge_kernels(judge, arena, kernels, count, judge_flags, judgements, err))
        return false;
    TrialList trials = {0};
    for (uint32_t i = 0; i < count; i++) {
        Trial trial = {.kernel = &kernels[i],
                       .judgement = &judgements[i],
                       .is_quick = judge_flags & JUDGE_QUICK,
                       .lacks_reference = true,
                       .is_control = true};
        /* Nothing vets a guess here, and a bad one would make any two builds differ. */
        if (judgements[i].expected.status == RUN_UNSUPPORTED && !kernels[i].launches_are_guesses &&
            prepare(judge, arena, &trial)) {
            judgements[i] = (Judgement){VERDICT_AGREE};
            LIST_PUSH(arena, &trials, trial);
        }
    }
    if (!trials_judge(control, arena, trials.items, trials.count, judge_flags, err))
        return false;
    TrialList stable = keep_stable(arena, &trials, name);
    if (!trials_judge(judge, arena, stable.items, stable.count,
                      judge_flags & ~(unsigned)JUDGE_STAGE, err))
        return false;
    LIST_EACH(trial, &stable) {
        trial->judgement->lacks_reference = true;
        trial->judgement->control = name;
    }
    return true;
}
