#include "reducer/interestingness.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/program/graph.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"
#include "reducer/signature.h"
#include "reducer/size.h"

/* An edit may lengthen a loop, but one that runs much longer than the original is no use. */
enum { STEP_GROWTH = 3, SPARE_STEPS = 4000 };

/* Where the reference stopped early, the original's length is unknown. */
enum { UNKNOWN_STEPS = 2 * 1000 * 1000 };

static Outcome run_reference(const Interestingness *criteria, Arena *arena, const Module *module,
                             const Launch *launch) {
    Error ignored;
    Outcome outcome;
    ReferenceOptions options = {.max_steps = criteria->max_steps};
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

/* By variable: whether something that the graph does not count as a writer may write it. */
static const bool *find_hidden_writes(const Graph *graph) {
    bool *written = ARENA_ARRAY(graph->arena, bool, graph->carry);
    LIST_EACH(param, &graph_function(graph)->params) {
        if (param->value.kind == OPERAND_VARIABLE)
            written[param->value.index] = true;
    }
    for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++) {
        LIST_EACH(source, &node->sources) {
            if ((node->effects & EFFECT_UNKNOWN) && (*source)->kind == OPERAND_VARIABLE)
                written[(*source)->index] = true;
        }
    }
    return written;
}

static uint32_t count_in_function(const Graph *graph) {
    const bool *written = find_hidden_writes(graph);
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        LIST_EACH(source, &graph->nodes[node].sources) {
            count += (*source)->kind == OPERAND_VARIABLE && !written[(*source)->index] &&
                     !graph_reaching(graph, node, (*source)->index).count;
        }
    }
    return count;
}

/* How many operands read a register that nothing can have written: the commonest undefined
 * behaviour that edits bring in. What is not modelled is taken to write each register it names. */
static uint32_t count_unwritten_reads(Module *module) {
    Arena scratch = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Graph graph = graph_build(&scratch, module, i);
        count += count_in_function(&graph);
    }
    arena_free(&scratch);
    return count;
}

void interestingness_tighten(Interestingness *criteria, const Kernel *kernel,
                             const Judgement *judgement) {
    const Outcome *expected = &judgement->expected;
    criteria->unwritten_reads = count_unwritten_reads(kernel->module);
    if (judgement->lacks_reference || expected->status == RUN_UNSUPPORTED) {
        criteria->vetting = VETTING_PARTIAL;
        criteria->max_steps = MAX_OF(criteria->max_steps, UNKNOWN_STEPS);
    } else if (expected->buffers) {
        criteria->vetting = VETTING_FULL;
        criteria->may_be_unspecified = has_unspecified_output(kernel->launches.items, expected);
        criteria->max_steps = expected->steps * STEP_GROWTH + SPARE_STEPS;
    }
}

bool interestingness_init(Arena *arena, const ReduceOptions *options, const Kernel *kernel,
                          Judgement *judgement, Interestingness *criteria, Error *err) {
    *criteria = (Interestingness){options, judgement->verdict, judgement->evidence,
                                  .vetting = VETTING_FULL};
    if (options->command) {
        bool interesting;
        if (!interestingness_confirm(criteria, arena, kernel, judgement, &interesting, err))
            return false;
        if (!interesting)
            return FAIL(err, "the test does not exit with 0 for the kernel as it is");
        criteria->vetting = VETTING_NONE;
        criteria->max_steps = judgement->expected.steps * STEP_GROWTH + SPARE_STEPS;
        if (judgement->expected.status == RUN_OUT_OF_STEPS)
            criteria->max_steps = SPARE_STEPS;
    } else if (judgement->verdict == VERDICT_COMPILER_CRASH) {
        criteria->signature = crash_signature(arena, judgement->detail);
    }
    interestingness_tighten(criteria, kernel, judgement);
    return true;
}

static bool admits_launch(const Interestingness *criteria, const Module *module,
                          const Launch *launch) {
    Arena scratch = {0};
    Outcome outcome = run_reference(criteria, &scratch, module, launch);
    bool admits = outcome.status == RUN_OK
                      ? criteria->may_be_unspecified || !has_unspecified_output(launch, &outcome)
                      : outcome.status == RUN_UNSUPPORTED && criteria->vetting == VETTING_PARTIAL;
    arena_free(&scratch);
    return admits;
}

bool interestingness_admits(const Interestingness *criteria, const Kernel *kernel) {
    const ReduceOptions *options = criteria->options;
    bool admits = !options->filter || options->filter(options->context, kernel);
    /* Even a read that reaches no output lets a compiler assume things, and a maintainer reject the
     * report. */
    if (admits && criteria->vetting != VETTING_NONE)
        admits = count_unwritten_reads(kernel->module) <= criteria->unwritten_reads;
    for (uint32_t i = 0; admits && criteria->vetting != VETTING_NONE && i < kernel->launches.count;
         i++)
        admits = admits_launch(criteria, kernel->module, &kernel->launches.items[i]);
    return admits;
}

bool interestingness_ask_command(const char *command, const char *name, Bytes text,
                                 bool *interesting, Error *err) {
    Arena scratch = {0};
    const char *folder = folder_create_temporary(&scratch, err);
    bool ok = folder != NULL;
    if (folder) {
        const char *path = path_join(&scratch, folder, name);
        const char *script = arena_printf(&scratch, "%s \"$1\"", command);
        ProcessSpec spec = {(const char *const[]){"/bin/sh", "-c", script, "sh", path, NULL}};
        ProcessResult result;
        ok = file_write(path, text, err) && process_run(&scratch, &spec, &result, err);
        *interesting = ok && process_succeeded(&result);
        folder_remove(folder, &(Error){""});
    }
    arena_free(&scratch);
    return ok;
}

static bool test_by_command(const Interestingness *criteria, Arena *arena, const Kernel *kernels,
                            uint32_t count, Judgement *judgements, bool *interesting, Error *err) {
    const ReduceOptions *options = criteria->options;
    for (uint32_t i = 0; i < count; i++) {
        const Kernel *kernel = &kernels[i];
        const char *name = arena_printf(arena, "kernel%s", kernel->module->language->extension);
        judgements[i] = (Judgement){VERDICT_MISCOMPILE};
        Bytes text =
            kernel->original.size ? kernel->original : reduction_text(arena, options, kernel);
        if (!interestingness_ask_command(options->command, name, text, &interesting[i], err))
            return false;
        if (interesting[i])
            judgements[i].expected =
                run_reference(criteria, arena, kernel->module, kernel->launches.items);
    }
    return true;
}

static unsigned judge_flags_for(const Interestingness *criteria, bool is_final) {
    bool may_hang = criteria->verdict == VERDICT_HANG ||
                    criteria->verdict == VERDICT_COMPILER_HANG || criteria->vetting != VETTING_FULL;
    if (is_final)
        return JUDGE_REPLAY | JUDGE_STAGE | JUDGE_ORDERS | JUDGE_KEEP_CODE;
    /* A replay on hardware costs a new process, so only the result gets one. */
    return JUDGE_ORDERS | (criteria->evidence == EVIDENCE_EMULATED ? JUDGE_REPLAY : 0) |
           (may_hang ? JUDGE_QUICK : 0) |
           (verdict_blames_code(criteria->verdict) ? 0 : JUDGE_BUILD_ONLY | JUDGE_FIRST_FAILURE);
}

static bool judge_some(const Interestingness *criteria, Arena *arena, const Kernel *kernels,
                       uint32_t count, bool is_final, Judgement *judgements, Error *err) {
    const ReduceOptions *options = criteria->options;
    unsigned judge_flags = judge_flags_for(criteria, is_final);
    if (options->control)
        return judge_against(options->judge, options->control, arena, kernels, count, judge_flags,
                             judgements, err);
    return judge_kernels(options->judge, arena, kernels, count, judge_flags, judgements, err);
}

static bool is_interesting(const Interestingness *criteria, Arena *arena,
                           const Judgement *judgement) {
    return judgement->verdict == criteria->verdict && judgement->evidence >= criteria->evidence &&
           (!criteria->signature ||
            string_equal(criteria->signature, crash_signature(arena, judgement->detail)));
}

bool interestingness_confirm(const Interestingness *criteria, Arena *arena, const Kernel *kernel,
                             Judgement *judgement, bool *interesting, Error *err) {
    if (criteria->options->command)
        return test_by_command(criteria, arena, kernel, 1, judgement, interesting, err);
    if (!judge_some(criteria, arena, kernel, 1, true, judgement, err))
        return false;
    *interesting = is_interesting(criteria, arena, judgement);
    return true;
}

static bool test_one_by_one(const CandidateSet *set, Arena *arena, Error *err) {
    for (uint32_t i = 0; i < set->count; i++) {
        bool interesting;
        if (!interestingness_confirm(set->criteria, arena, &set->kernels[i], &set->judgements[i],
                                     &interesting, err))
            return false;
        set->results[i] = interesting ? TEST_INTERESTING : TEST_FAILED;
    }
    return true;
}

typedef struct SizedKernel {
    Size size;
    uint32_t index;
} SizedKernel;

static int by_size(const void *left, const void *right) {
    const SizedKernel *a = left, *b = right;
    int order = size_compare(&a->size, &b->size);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Each kernel that stops the compiler costs a start of it, and each other one very little. */
static bool test_smallest_first(const CandidateSet *set, Arena *arena, Error *err) {
    SizedKernel *order = ARENA_ARRAY(arena, SizedKernel, set->count);
    Kernel *kernels = ARENA_ARRAY(arena, Kernel, set->count);
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, set->count);
    for (uint32_t i = 0; i < set->count; i++)
        order[i] = (SizedKernel){size_of_kernel(&set->kernels[i]), i};
    qsort(order, set->count, sizeof *order, by_size);
    for (uint32_t count = set->count; count;) {
        for (uint32_t i = 0; i < count; i++)
            kernels[i] = set->kernels[order[i].index];
        if (!judge_some(set->criteria, arena, kernels, count, false, judgements, err))
            return false;
        uint32_t first = 0;
        for (; first < count && judgements[first].verdict == VERDICT_AGREE; first++)
            set->results[order[first].index] = TEST_FAILED;
        if (first == count)
            break;
        uint32_t index = order[first].index;
        bool is_kept = is_interesting(set->criteria, arena, &judgements[first]);
        set->judgements[index] = judgements[first];
        set->results[index] = is_kept ? TEST_INTERESTING : TEST_FAILED;
        if (is_kept)
            break;
        /* It may have failed at an earlier pass, which the others then never left. */
        list_close_gap(order, count--, first, sizeof *order);
    }
    return true;
}

static bool can_share_batch(const CandidateSet *set) {
    return set->count && set->criteria->options->judge &&
           verdict_blames_code(set->criteria->verdict);
}

static bool are_judged_alike(const CandidateSet *a, const CandidateSet *b) {
    const Module *first = a->kernels->module, *second = b->kernels->module;
    return first->language == second->language && first->flags == second->flags &&
           a->criteria->options->control == b->criteria->options->control &&
           judge_flags_for(a->criteria, false) == judge_flags_for(b->criteria, false);
}

/* Tests the first set, and each that can share its batch. */
static bool test_with_first(Arena *arena, const CandidateSet *sets, uint32_t count, bool *is_done,
                            Error *err) {
    LIST(const CandidateSet *) members = {0};
    LIST(Kernel) kernels = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!can_share_batch(&sets[i]) || !are_judged_alike(sets, &sets[i]))
            continue;
        is_done[i] = true;
        LIST_PUSH(arena, &members, &sets[i]);
        for (uint32_t k = 0; k < sets[i].count; k++)
            LIST_PUSH(arena, &kernels, sets[i].kernels[k]);
    }
    Judgement *next = ARENA_ARRAY(arena, Judgement, kernels.count);
    if (!judge_some(sets->criteria, arena, kernels.items, kernels.count, false, next, err))
        return false;
    LIST_EACH(member, &members) {
        const CandidateSet *set = *member;
        for (uint32_t k = 0; k < set->count; k++) {
            set->judgements[k] = *next++;
            set->results[k] = is_interesting(set->criteria, arena, &set->judgements[k])
                                  ? TEST_INTERESTING
                                  : TEST_FAILED;
        }
    }
    return true;
}

bool interestingness_test_sets(Arena *arena, const CandidateSet *sets, uint32_t count, Error *err) {
    bool *is_done = ARENA_ARRAY(arena, bool, count);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        const CandidateSet *set = &sets[i];
        if (set->criteria->options->command)
            ok = test_one_by_one(set, arena, err);
        else if (!can_share_batch(set))
            ok = test_smallest_first(set, arena, err);
        else if (!is_done[i])
            ok = test_with_first(arena, set, count - i, is_done + i, err);
    }
    return ok;
}
