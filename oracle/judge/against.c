/* judge_against: a control build gives the expected result where the reference cannot. */
#include "core/ir/ir.h"
#include "core/ir/layout.h"
#include "core/program/edit.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"

enum { CONTROL_RUNS = 3, QUICK_CONTROL_RUNS = 2 };

typedef LIST(TestCase) TestCaseList;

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

static bool run_control_launch(Judge *judge, Arena *arena, const TestCase *test, uint32_t launch,
                               Error *err) {
    uint64_t steps = judge->options.max_steps ? judge->options.max_steps : REFERENCE_DEFAULT_STEPS;
    uint32_t divisor = test->is_quick ? QUICK_DIVISOR : 1;
    Outcome variables = name_outputs(arena, test->kernel->module, &test->launches[launch]);
    RunRequest request = {
        .kernel = arena_printf(arena, "%s%s", test->prefix, test->entries[launch]),
        .launch = &test->launches[launch],
        .timeout_seconds = judge->options.run_seconds / divisor,
        .max_steps = steps / divisor,
        .variables = outcome_variables(arena, &variables, test->prefix),
    };
    Outcome *first = &test->expected[launch];
    Judgement *judgement = test->judgement;
    uint32_t runs = test->is_quick ? QUICK_CONTROL_RUNS : CONTROL_RUNS;
    for (; request.junk < runs && judgement->verdict == VERDICT_AGREE; request.junk++) {
        Outcome outcome;
        if (request.junk && !test->is_quick && judge->runner->restart)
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
        else
            printed_allow_for(&first->printed, &outcome.printed);
    }
    /* A GPU counts no steps, and an emulator's limit derives from them. */
    if (judge->runner->is_hardware)
        first->steps = request.max_steps / QUICK_DIVISOR;
    return true;
}

bool case_run_control(Judge *judge, Arena *arena, const TestCase *test, Error *err) {
    for (uint32_t launch = 0; launch < test->kernel->launches.count; launch++)
        if (!run_control_launch(judge, arena, test, launch, err))
            return false;
    return true;
}

/* False if the runner cannot call the kernel. */
static bool prepare(const Judge *judge, Arena *arena, TestCase *test) {
    const Kernel *kernel = test->kernel;
    uint32_t count = kernel->launches.count;
    test->entries = ARENA_ARRAY(arena, const char *, count);
    test->expected = ARENA_ARRAY(arena, Outcome, count);
    test->launches = arena_copy(arena, kernel->launches.items, count * sizeof(Launch));
    for (uint32_t i = 0; i < count; i++) {
        Error ignored;
        uint32_t entry = module_find_kernel(kernel->module, test->launches[i].kernel, &ignored);
        if (entry == NO_INDEX)
            return false;
        const Function *function = &kernel->module->functions.items[entry];
        test->entries[i] = function->name;
        if (judge->runner->fit_launch &&
            judge->runner->fit_launch(arena, function, &test->launches[i]))
            return false;
    }
    return true;
}

/* A control that fails says nothing about the compiler under test. */
static TestCaseList keep_stable(Arena *arena, const TestCaseList *tests, const char *control) {
    TestCaseList stable = {0};
    LIST_EACH(test, tests) {
        Judgement *judgement = test->judgement;
        test->is_control = false;
        if (judgement->verdict == VERDICT_AGREE)
            LIST_PUSH(arena, &stable, *test);
        else
            *judgement = (Judgement){
                verdict_blames_compiler(judgement->verdict) ? VERDICT_UNSUPPORTED
                                                            : judgement->verdict,
                .detail = arena_printf(arena, "%s is no control: %s", control, judgement->detail)};
    }
    return stable;
}

bool judge_against(Judge *judge, Judge *control, Arena *arena, const Kernel *kernels,
                   uint32_t count, unsigned flags, Judgement *judgements, Error *err) {
    const char *name = target_name(arena, &control->target);
    if (control->target.arch.family != judge->target.arch.family)
        return FAIL(err, "%s cannot be compared with %s, which is for another kind of processor",
                    target_name(arena, &judge->target), name);
    if (!judge_kernels(judge, arena, kernels, count, flags, judgements, err))
        return false;
    TestCaseList tests = {0};
    for (uint32_t i = 0; i < count; i++) {
        /* No reference checks a guessed launch here, and a bad one would make any two builds
         * differ. */
        if (judgements[i].expected.status != RUN_UNSUPPORTED || kernels[i].launches_are_guesses)
            continue;
        TestCase test = {.kernel = source_kernel_for(judge, arena, &kernels[i], err),
                         .judgement = &judgements[i],
                         .is_quick = flags & JUDGE_QUICK,
                         .lacks_reference = true,
                         .is_control = true};
        if (!test.kernel)
            return false;
        if (prepare(judge, arena, &test)) {
            judgements[i] = (Judgement){VERDICT_AGREE};
            LIST_PUSH(arena, &tests, test);
        }
    }
    if (!cases_judge(control, arena, tests.items, tests.count, flags, err))
        return false;
    TestCaseList stable = keep_stable(arena, &tests, name);
    if (!cases_judge(judge, arena, stable.items, stable.count, flags & ~(unsigned)JUDGE_STAGE, err))
        return false;
    LIST_EACH(test, &stable) {
        test->judgement->lacks_reference = true;
        test->judgement->control = name;
    }
    return true;
}
