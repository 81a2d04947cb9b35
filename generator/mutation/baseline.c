#include "generator/mutation/baseline.h"

#include "core/base/random.h"
#include "core/program/graph.h"
#include "core/ptx/ptx.h"
#include "core/ptx/table.h"
#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"

enum {
    /* The judge tries more before it blames a compiler. */
    OTHER_SCHEDULES = 2,
    MOST_PARENT_STEPS = 2 * 1000 * 1000,
    STEP_GROWTH = 2,
    SPARE_STEPS = 20 * 1000,
    CONTROL_EFFECTS = EFFECT_BRANCHES | EFFECT_LEAVES | EFFECT_CALLS,
};

typedef struct Run {
    const Baseline *baseline;
    uint64_t control_hash, outputs, steps;
    bool order_matters, is_exact;
} Run;

static void hash_control(void *context, const Observation *seen) {
    Run *run = context;
    if (!variable_set_has(&run->baseline->control[seen->function], seen->variable))
        return;
    uint64_t where = random_mix((uint64_t)seen->function << 32 | seen->variable,
                                (uint64_t)seen->thread << 32 | seen->element);
    run->control_hash +=
        random_mix(random_mix(where, (uint64_t)seen->bits), (uint64_t)(seen->bits >> 64));
}

static bool run_launch(const Module *module, const Launch *launch, uint64_t schedule, Run *run) {
    Arena scratch = {0};
    Error ignored;
    Outcome outcome;
    ReferenceOptions options = {.max_steps = run->baseline->max_steps,
                                .schedule = schedule,
                                .observe = run->baseline->cooperates ? hash_control : NULL,
                                .context = run};
    bool ended_well = reference_run(&scratch, module, launch, &options, &outcome, &ignored) &&
                      outcome.status == RUN_OK;
    if (ended_well) {
        run->is_exact = !outcome.detail && !outcome.output_poison;
        run->outputs = outputs_hash(&outcome, &outcome);
        run->steps = outcome.steps;
        run->order_matters = outcome.order_matters;
    }
    arena_free(&scratch);
    return ended_well;
}

static bool is_order_free(const Module *module, const Launch *launch, const Run *first) {
    for (uint64_t schedule = 1; first->order_matters && schedule <= OTHER_SCHEDULES; schedule++) {
        Run other = {first->baseline};
        if (!run_launch(module, launch, schedule, &other) || other.outputs != first->outputs)
            return false;
    }
    return true;
}

/* Whether it added any. */
static bool add_variables(VariableSet *set, const OperandRefs *operands) {
    bool added = false;
    LIST_EACH(operand, operands) {
        if ((*operand)->kind != OPERAND_VARIABLE)
            continue;
        added |= !set->items[(*operand)->index];
        set->items[(*operand)->index] = true;
    }
    return added;
}

static bool may_be_racy(const GraphNode *node, const VariableSet *racy) {
    bool is_atomic = (node->effects & EFFECT_SYNCHRONISES) &&
                     (node->effects & (EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY));
    bool is_racy = is_atomic || (node->effects & EFFECT_CALLS);
    LIST_EACH(source, &node->sources) {
        is_racy |= (*source)->kind == OPERAND_VARIABLE && racy->items[(*source)->index];
    }
    return is_racy;
}

static void find_racy(const Graph *graph, VariableSet *racy) {
    for (bool grew = true; grew;) {
        grew = false;
        for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count; node++)
            grew |= may_be_racy(node, racy) && add_variables(racy, &node->results);
    }
}

static VariableSet *empty_sets(Arena *arena, const Module *module) {
    VariableSet *sets = ARENA_ARRAY(arena, VariableSet, module->functions.count);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        sets[i].count = module->functions.items[i].variables.count;
        sets[i].items = ARENA_ARRAY(arena, bool, sets[i].count);
    }
    return sets;
}

/* A .uni branch counts, since a warp must agree on it. */
static bool involves_others(const Graph *graph, const GraphNode *node) {
    return (node->effects & EFFECT_SYNCHRONISES) ||
           (graph->module->language == &ptx_language && ptx_has(node->instr, PTX_UNI));
}

bool baseline_analyse(Arena *arena, Kernel *parent, Baseline *baseline) {
    Module *module = parent->module;
    const Graph *graphs = graphs_build(arena, module);
    *baseline = (Baseline){.control = empty_sets(arena, module),
                           .racy = empty_sets(arena, module),
                           .control_hash = ARENA_ARRAY(arena, uint64_t, parent->launches.count),
                           .max_steps = MOST_PARENT_STEPS};
    for (const Graph *graph = graphs; graph < graphs + module->functions.count; graph++) {
        for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count;
             node++) {
            baseline->cooperates |= involves_others(graph, node);
            if (involves_others(graph, node) || (node->effects & CONTROL_EFFECTS))
                add_variables(&baseline->control[graph->function], &node->sources);
        }
    }
    uint64_t steps = 0;
    bool order_matters = false;
    for (uint32_t i = 0; i < parent->launches.count; i++) {
        Run run = {baseline};
        if (!run_launch(module, &parent->launches.items[i], 0, &run))
            return false;
        baseline->control_hash[i] = run.control_hash;
        baseline->has_unspecified |= !run.is_exact;
        steps = MAX_OF(steps, run.steps);
        order_matters |= run.order_matters;
    }
    for (uint32_t i = 0; order_matters && i < module->functions.count; i++)
        find_racy(&graphs[i], &baseline->racy[i]);
    baseline->max_steps = steps * STEP_GROWTH + SPARE_STEPS;
    return parent->launches.count > 0;
}

bool baseline_accepts(const Baseline *baseline, const Kernel *mutant) {
    for (uint32_t i = 0; i < mutant->launches.count; i++) {
        const Launch *launch = &mutant->launches.items[i];
        Run run = {baseline};
        if (!run_launch(mutant->module, launch, 0, &run) ||
            !(run.is_exact || baseline->has_unspecified) ||
            run.control_hash != baseline->control_hash[i] ||
            !is_order_free(mutant->module, launch, &run))
            return false;
    }
    return true;
}
