#include "campaign/triage/essentials.h"

enum {
    MOST_EXPERIMENTS = 64,
    MOST_CRASH_EXPERIMENTS = 24, /* each is compiled alone */
    /* Almost any edit fixes a bug that needs more, so its routine instructions tell nothing. */
    MOST_SMALL_NODES = 40,
    REPLACED = ESSENTIAL_MOST_SOURCES,
};

typedef struct Experiment {
    NodeEssentials *node;
    uint32_t source; /* or REPLACED */
} Experiment;

typedef struct ExperimentBatch {
    Arena *arena;
    LIST(Experiment) experiments;
    LIST(Kernel) kernels;
} ExperimentBatch;

static bool is_plain_access(const GraphNode *node) {
    return (node->effects & (EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY)) &&
           !(node->effects & (EFFECT_SYNCHRONISES | EFFECT_CALLS));
}

bool is_data_movement(const Graph *graph, uint32_t node) {
    const GraphNode *own = &graph->nodes[node];
    const Editor *editor = module_editor(graph->module);
    if (is_plain_access(own) || editor->is_copy(own->instr) ||
        editor->depends_on_thread(own->instr) || (own->effects & (EFFECT_LEAVES | EFFECT_PHI)))
        return !instr_is_guarded(own->instr) || (own->effects & EFFECT_LEAVES);
    return own->results.count &&
           graph_variable_type(graph, own->results.items[0]->index)->kind == TYPE_POINTER;
}

bool is_routine(const Graph *graph, uint32_t node) {
    Text name = {0};
    bool routine = module_editor(graph->module)->name_kind(graph->nodes[node].instr, &name);
    text_free(&name);
    return routine;
}

uint32_t load_behind_store(const Graph *graph, uint32_t node, uint32_t source) {
    if (!is_plain_access(&graph->nodes[node]) || graph->nodes[node].results.count ||
        source == REPLACED)
        return NO_INDEX;
    Origin origin = graph_origin(graph, node, source);
    bool is_loaded = origin.nodes.count && is_plain_access(&graph->nodes[origin.nodes.items[0]]);
    return is_loaded ? origin.nodes.items[0] : NO_INDEX;
}

static bool edit_copy(IndexedKernel *indexed, uint32_t function, uint32_t node, uint32_t source,
                      Arena *arena, Kernel *copy) {
    if (source == REPLACED)
        return neutralise_instr(indexed, function, node, arena, copy);
    return instr_source(indexed->match_index.graphs[function].nodes[node].instr, source) &&
           neutralise_source(indexed, function, node, source, arena, copy);
}

static bool is_worth_trying(const Graph *graph, uint32_t node, uint32_t source) {
    if (is_data_movement(graph, node))
        return graph->node_count <= MOST_SMALL_NODES &&
               load_behind_store(graph, node, source) != NO_INDEX;
    return graph->node_count <= MOST_SMALL_NODES || !is_routine(graph, node);
}

/* The experiments from `first` to `last`, for each node. */
typedef struct ExperimentRange {
    uint32_t first, last;
} ExperimentRange;

static void plan_experiments(ExperimentBatch *batch, StudiedKernel *studied, ExperimentRange range,
                             uint32_t most) {
    uint32_t end = batch->experiments.count + most;
    for (uint32_t function = 0; function < studied->indexed.kernel.module->functions.count;
         function++) {
        const Essentials *own = &studied->essentials[function];
        for (uint32_t node = 0; node < own->graph->node_count && batch->experiments.count < end;
             node++) {
            for (uint32_t source = range.first; source <= range.last; source++) {
                Kernel copy;
                if (!is_worth_trying(own->graph, node, source) ||
                    !edit_copy(&studied->indexed, function, node, source, batch->arena, &copy))
                    continue;
                LIST_PUSH(batch->arena, &batch->experiments,
                          (Experiment){&own->nodes[node], source});
                LIST_PUSH(batch->arena, &batch->kernels, copy);
            }
        }
    }
}

static bool run_experiments(const ExperimentBatch *batch, Judge *judge, unsigned flags,
                            uint32_t at_once, Error *err) {
    Judgement *judgements = ARENA_ARRAY(batch->arena, Judgement, batch->kernels.count);
    for (uint32_t i = 0; i < batch->kernels.count; i += at_once)
        if (!judge_kernels(judge, batch->arena, batch->kernels.items + i, at_once, flags,
                           judgements + i, err))
            return false;
    for (uint32_t i = 0; i < batch->experiments.count; i++) {
        const Experiment *tried = &batch->experiments.items[i];
        bool fixes = verdict_matches(judgements[i].verdict);
        if (tried->source == REPLACED)
            *tried->node = (NodeEssentials){tried->node->sources, true, fixes};
        else
            tried->node->sources |= (uint32_t)fixes << tried->source;
    }
    return true;
}

static Essentials *essentials_create(Arena *arena, const MatchIndex *match_index) {
    uint32_t functions = match_index->module->functions.count;
    Essentials *essentials = ARENA_ARRAY(arena, Essentials, functions);
    for (uint32_t i = 0; i < functions; i++)
        essentials[i] =
            (Essentials){&match_index->graphs[i], match_index->operations[i],
                         ARENA_ARRAY(arena, NodeEssentials, match_index->graphs[i].node_count)};
    return essentials;
}

static bool has_essential_source(const StudiedKernel *studied) {
    for (uint32_t i = 0; i < studied->indexed.kernel.module->functions.count; i++) {
        const Essentials *own = &studied->essentials[i];
        for (uint32_t node = 0; node < own->graph->node_count; node++)
            if (own->nodes[node].sources && !is_data_movement(own->graph, node))
                return true;
    }
    return false;
}

/* For the kernels that have no essential source yet. An experiment that still crashes would only
 * split a batch. */
static bool try_range(Judge *judge, StudiedKernel *kernels, uint32_t count, ExperimentRange range,
                      Error *err) {
    Arena scratch = {0};
    ExperimentBatch wrong_code = {&scratch}, crashes = {&scratch};
    for (StudiedKernel *studied = kernels; studied < kernels + count; studied++) {
        if (has_essential_source(studied))
            continue;
        if (verdict_blames_code(studied->judgement.verdict))
            plan_experiments(&wrong_code, studied, range, MOST_EXPERIMENTS);
        else if (studied->judgement.verdict == VERDICT_COMPILER_CRASH)
            plan_experiments(&crashes, studied, range, MOST_CRASH_EXPERIMENTS);
    }
    bool ok = run_experiments(&wrong_code, judge, JUDGE_ORDERS | JUDGE_QUICK,
                              wrong_code.kernels.count, err) &&
              run_experiments(&crashes, judge, quick_build_flags(judge), 1, err);
    arena_free(&scratch);
    return ok;
}

bool essentials_find(Judge *judge, Arena *arena, StudiedKernel *kernels, uint32_t count,
                     Error *err) {
    for (StudiedKernel *studied = kernels; studied < kernels + count; studied++)
        studied->essentials = essentials_create(arena, &studied->indexed.match_index);
    return try_range(judge, kernels, count, (ExperimentRange){0, REPLACED - 1}, err) &&
           try_range(judge, kernels, count, (ExperimentRange){REPLACED, REPLACED}, err);
}

/* A struct cannot be hidden, so that link is as essential as the sources behind it. */
bool source_is_essential(const Essentials *essentials, uint32_t node, uint32_t source,
                         const Origin *origin) {
    if (essentials->nodes[node].sources >> source & 1)
        return true;
    return origin->variable != NO_INDEX && origin->nodes.count == 1 &&
           graph_variable_type(essentials->graph, origin->variable)->kind == TYPE_STRUCT &&
           essentials->nodes[origin->nodes.items[0]].sources;
}

/* No input can hold "some NaN", so such a result is never replaced, and never cleared either. */
static uint32_t first_uncleared(const Essentials *essentials, uint32_t node) {
    for (uint32_t source = 0; source < ESSENTIAL_MOST_SOURCES; source++) {
        Origin origin = graph_origin(essentials->graph, node, source);
        uint32_t from = origin.nodes.count == 1 ? origin.nodes.items[0] : NO_INDEX;
        if (from < node && !essentials->nodes[from].was_replaced &&
            !is_data_movement(essentials->graph, from))
            return first_uncleared(essentials, from);
    }
    return node;
}

/* Replacing what comes after the wrong instruction fixes the kernel too. */
uint32_t essentials_first_wrong(const Essentials *essentials) {
    for (uint32_t node = 0; node < essentials->graph->node_count; node++)
        if (essentials->nodes[node].replacing_fixes)
            return first_uncleared(essentials, node);
    return NO_INDEX;
}
