/* A mismatch is unconfirmed if the specification, or one of the target's options, permits it. */
#include <string.h>

#include "core/ir/ir.h"
#include "core/ir/nvvm_ir.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/internal.h"
#include "oracle/judge/outputs.h"

enum {
    MOST_FOR_EVERY_SUBSET = 6,
    SEARCH_STEPS = 100 * 1000 * 1000,
    SPARE_STEPS = 100 * 1000,
};

/* A compiler chooses for each instruction alone, and no run can try every such choice. So each
 * wrong element may be explained by a run of its own. */
typedef struct Search {
    const Judge *judge;
    const TestCase *test;
    Arena arena;
    LIST(OutputPosition) unexplained;
    uint64_t steps;
    const char *clause; /* of the alternative that explained the last of them */
} Search;

static const Launch *judged_launch(const TestCase *test) {
    return &test->kernel->launches.items[test->judgement->launch];
}

static void list_wrong_elements(Search *search) {
    const Judgement *judgement = search->test->judgement;
    const Launch *launch = judged_launch(search->test);
    for (OutputPosition at = {0}; at.argument < judgement->actual.buffer_count; at.argument++) {
        uint32_t length = output_length(launch, &judgement->expected, at.argument);
        for (at.element = 0; at.element < length; at.element++)
            if (output_differs(launch, &judgement->expected, &judgement->actual, at))
                LIST_PUSH(&search->arena, &search->unexplained, at);
    }
}

static bool explains(Search *search, const Outcome *other) {
    const Judgement *judgement = search->test->judgement;
    const Launch *launch = judged_launch(search->test);
    if (judgement->verdict == VERDICT_HANG)
        return other->status == RUN_OUT_OF_STEPS;
    if (judgement->verdict == VERDICT_FAULT)
        return other->status == RUN_UNDEFINED;
    if (other->status != RUN_OK)
        return false;
    uint32_t kept = 0;
    LIST_EACH(at, &search->unexplained) {
        bool is_unspecified = output_known_bits(launch, &judgement->expected, *at) &
                                  ~output_known_bits(launch, other, *at) &&
                              !output_holds_nan(launch, other, *at) &&
                              output_use(other, *at) != BYTE_BOUNDED;
        if (is_unspecified || output_differs(launch, other, &judgement->actual, *at))
            search->unexplained.items[kept++] = *at;
    }
    search->unexplained.count = kept;
    return !kept;
}

/* Returns the alternatives that the run met. */
static AlternativeList try_taking(Search *search, AlternativeList taken) {
    Alternatives alternatives = {&search->arena, .taken = taken};
    if (search->clause || search->steps > SEARCH_STEPS)
        return alternatives.met;
    ReferenceOptions options = {.max_steps = STEP_GROWTH * search->test->judgement->expected.steps +
                                             SPARE_STEPS,
                                .alternatives = &alternatives};
    Arena scratch = {0};
    Outcome other = {0};
    if (case_rerun_reference(search->judge, &scratch, search->test, options, &other) &&
        taken.count && explains(search, &other))
        search->clause = taken.items[0].clause;
    search->steps += other.steps;
    arena_free(&scratch);
    return alternatives.met;
}

static void try_subsets(Search *search, const AlternativeList *met) {
    for (uint32_t members = 1; members < 1U << met->count; members++) {
        AlternativeList taken = {0};
        for (uint32_t i = 0; i < met->count; i++)
            if (members >> i & 1)
                LIST_PUSH(&search->arena, &taken, met->items[i]);
        try_taking(search, taken);
    }
}

/* Each rule wherever it applies, and then each alternative alone. */
static void try_rules(Search *search, const AlternativeList *met) {
    LIST_EACH(first, met) {
        AlternativeList alike = {0};
        LIST_EACH(each, met) {
            if (each->rule == first->rule)
                LIST_PUSH(&search->arena, &alike, *each);
        }
        if (alike.count > 1 && alike.items[0].instr == first->instr)
            try_taking(search, alike);
    }
    LIST_EACH(each, met) {
        try_taking(search, (AlternativeList){each, 1, 1});
    }
}

void case_check_alternatives(const Judge *judge, Arena *arena, const TestCase *test) {
    if (test->kernel->module->language != &ptx_language ||
        test->judgement->verdict == VERDICT_ATOMICITY)
        return;
    Search search = {judge, test};
    AlternativeList met = try_taking(&search, (AlternativeList){0});
    if (met.count)
        list_wrong_elements(&search);
    (met.count <= MOST_FOR_EVERY_SUBSET ? try_subsets : try_rules)(&search, &met);
    if (search.clause)
        judgement_unconfirm(
            arena, test->judgement,
            arena_printf(arena, "the specification permits this result: %s", search.clause));
    arena_free(&search.arena);
}

/* Returns whether any instruction lacked them. */
static bool promise_finite_contractions(Module *module) {
    const IrFlags finite = IR_NNAN | IR_NINF;
    bool changed = false;
    LIST_EACH(function, &module->functions)
        LIST_EACH(block, &function->blocks)
            LIST_EACH(instr, &block->instrs)
                if (instr->flags & IR_CONTRACT && (instr->flags & finite) != finite) {
                    instr->flags |= finite;
                    changed = true;
                }
    return changed;
}

void case_check_inferred_flags(const Judge *judge, Arena *arena, const TestCase *test) {
    if (test->kernel->module->language != &ir_language ||
        test->judgement->verdict != VERDICT_MISCOMPILE)
        return;
    Search search = {judge, test};
    Kernel kernel = {module_copy(&search.arena, test->kernel->module), test->kernel->launches};
    TestCase finite = *test;
    finite.kernel = &kernel;
    ReferenceOptions options = {.max_steps =
                                    STEP_GROWTH * test->judgement->expected.steps + SPARE_STEPS};
    Outcome other = {0};
    if (promise_finite_contractions(kernel.module) &&
        case_rerun_reference(judge, &search.arena, &finite, options, &other)) {
        list_wrong_elements(&search);
        if (search.unexplained.count && explains(&search, &other))
            judgement_unconfirm(arena, test->judgement,
                                "`contract` permits this result with `nnan ninf`, which opt adds "
                                "where it can prove that values are finite");
    }
    arena_free(&search.arena);
}

void case_check_nvvm_support(const Judge *judge, Arena *arena, const TestCase *test) {
    const Module *module = test->kernel->module;
    if (!target_uses_nvvm(&judge->target) || !judgement_is_confirmed_bug(test->judgement))
        return;
    const char *what = nvvm_find_unsupported(arena, module);
    if (!what && test->judgement->verdict == VERDICT_ATOMICITY && nvvm_relies_on_ordering(module))
        what = "a memory ordering";
    if (what)
        judgement_unconfirm(
            arena, test->judgement,
            arena_printf(
                arena,
                "the kernel has %s, which is outside the NVVM IR that libNVVM is known to support",
                what));
}

static bool relaxes_floats(const char *option) {
    static const char *const parts[] = {
        "fp-contract",  "fp-math", "nvptx-prec-", "fma-level",   "nvptx-approx",
        "rsqrt-approx", "-ftz=",   "-prec-div=",  "-prec-sqrt=", "-fma="};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(option, parts[i]))
            return true;
    return false;
}

bool case_check_options(Judge *judge, Arena *arena, TestCase *test, Error *err) {
    Target strict = judge->target;
    const char *relaxing = NULL;
    strict.options = (StringList){0};
    LIST_EACH(option, &judge->target.options) {
        if (relaxes_floats(*option))
            relaxing = *option;
        else
            LIST_PUSH(arena, &strict.options, *option);
    }
    bool agrees = false;
    if (relaxing && !case_agrees_on(judge, test, &strict, &agrees, err))
        return false;
    if (agrees)
        judgement_unconfirm(
            arena, test->judgement,
            arena_printf(arena, "it vanishes without %s, which permits other float results",
                         relaxing));
    return true;
}
