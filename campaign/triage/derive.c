#include "campaign/triage/derive.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SOURCES = 6, MOST_EXPERIMENTS = 96, REPLACED = MOST_SOURCES };

typedef struct Experiment {
    uint32_t kernel, function, node;
    uint32_t source; /* or REPLACED */
} Experiment;

typedef struct ExperimentBatch {
    Arena *arena;
    LIST(Experiment) experiments;
    LIST(Kernel) kernels;
} ExperimentBatch;

/* For each node of one function, which experiments fixed the kernel: a bit for hiding each source,
 * and bit REPLACED. */
typedef struct Fixes {
    const MatchIndex *match_index;
    const Graph *graph;
    uint32_t *of_node;
    bool *was_replaced; /* whether or not that fixed it */
} Fixes;

static bool is_plain_access(const GraphNode *node) {
    return (node->effects & (EFFECT_READS_MEMORY | EFFECT_WRITES_MEMORY)) &&
           !(node->effects & (EFFECT_SYNCHRONISES | EFFECT_CALLS));
}

/* Moving data in and out is in every kernel, so it tells no cause from another. */
static bool is_data_movement(const Graph *graph, uint32_t index) {
    const GraphNode *node = &graph->nodes[index];
    const Editor *editor = module_editor(graph->module);
    if (is_plain_access(node) || editor->is_copy(node->instr) ||
        editor->depends_on_thread(node->instr) || (node->effects & (EFFECT_LEAVES | EFFECT_PHI)) ||
        node->instr->is_io)
        return !instr_is_guarded(node->instr) || (node->effects & EFFECT_LEAVES);
    return node->results.count &&
           graph_variable_type(graph, node->results.items[0]->index)->kind == TYPE_POINTER;
}

/* The load whose result a store writes from that source, or NO_INDEX. */
static uint32_t load_behind_store(const Graph *graph, uint32_t node, uint32_t source) {
    if (!is_plain_access(&graph->nodes[node]) || graph->nodes[node].results.count ||
        source == REPLACED)
        return NO_INDEX;
    Origin origin = graph_origin(graph, node, source);
    bool is_loaded = origin.nodes.count && is_plain_access(&graph->nodes[origin.nodes.items[0]]);
    return is_loaded ? origin.nodes.items[0] : NO_INDEX;
}

static void plan_experiments(ExperimentBatch *batch, IndexedKernel *indexed, uint32_t index) {
    uint32_t end = batch->experiments.count + MOST_EXPERIMENTS;
    for (uint32_t function = 0; function < indexed->kernel.module->functions.count; function++) {
        const Graph *graph = &indexed->match_index.graphs[function];
        for (uint32_t node = 0; node < graph->node_count && batch->experiments.count < end;
             node++) {
            for (uint32_t source = 0; source <= REPLACED; source++) {
                if (is_data_movement(graph, node) &&
                    load_behind_store(graph, node, source) == NO_INDEX)
                    continue;
                Kernel copy;
                if (source == REPLACED
                        ? !neutralise_instr(indexed, function, node, batch->arena, &copy)
                        : !instr_source(graph->nodes[node].instr, source) ||
                              !neutralise_source(indexed, function, node, source, batch->arena,
                                                 &copy))
                    continue;
                LIST_PUSH(batch->arena, &batch->experiments,
                          (Experiment){index, function, node, source});
                LIST_PUSH(batch->arena, &batch->kernels, copy);
            }
        }
    }
}

static bool hiding_fixes(const Fixes *fixes, uint32_t node) {
    return fixes->of_node[node] & ((1U << REPLACED) - 1);
}

/* A struct cannot be hidden, so that link is as essential as the sources behind it. */
static bool is_essential(const Fixes *fixes, uint32_t node, uint32_t source, const Origin *origin) {
    if (fixes->of_node[node] >> source & 1)
        return true;
    return origin->variable != NO_INDEX && origin->nodes.count == 1 &&
           graph_variable_type(fixes->graph, origin->variable)->kind == TYPE_STRUCT &&
           hiding_fixes(fixes, origin->nodes.items[0]);
}

static uint32_t index_in(uint32_t *items, uint32_t *count, uint32_t limit, uint32_t wanted) {
    for (uint32_t i = 0; i < *count; i++)
        if (items[i] == wanted)
            return i;
    if (*count == limit)
        return NO_INDEX;
    items[*count] = wanted;
    return (*count)++;
}

/* Follows the essential links back from the root. */
static Pattern pattern_from(const Fixes *fixes, uint32_t root) {
    const Graph *graph = fixes->graph;
    Pattern pattern = {.node_count = 1};
    uint32_t nodes[PATTERN_MAX_NODES] = {root}, values[PATTERN_MAX_VALUES], value_count = 0;
    for (uint32_t i = 0; i < pattern.node_count; i++) {
        PatternNode *node = &pattern.nodes[i];
        node->operation = fixes->match_index->operations[graph->function][nodes[i]];
        for (uint32_t source = 0; source < MOST_SOURCES && node->link_count < PATTERN_MAX_LINKS;
             source++) {
            Origin origin = graph_origin(graph, nodes[i], source);
            if (!is_essential(fixes, nodes[i], source, &origin))
                continue;
            PatternLink link = {LINK_CONSTANT, source, .bits = origin.bits};
            if (origin.nodes.count && !is_data_movement(graph, origin.nodes.items[0]))
                link = (PatternLink){
                    LINK_NODE, source,
                    index_in(nodes, &pattern.node_count, PATTERN_MAX_NODES, origin.nodes.items[0])};
            else if (!origin.is_constant)
                link = (PatternLink){
                    LINK_VALUE, source,
                    index_in(values, &value_count, PATTERN_MAX_VALUES, origin.variable)};
            if (link.target != NO_INDEX)
                node->links[node->link_count++] = link;
        }
    }
    return pattern;
}

static uint32_t pattern_weight(const Pattern *pattern) {
    uint32_t weight = 0;
    for (uint32_t i = 0; i < pattern->node_count; i++)
        weight += PATTERN_MAX_LINKS + pattern->nodes[i].link_count;
    return weight;
}

/* `kind` gets its name, which may be empty. */
static bool is_routine(const Graph *graph, uint32_t node, Arena *arena, const char **kind) {
    Text text = {0};
    bool routine = module_editor(graph->module)->name_kind(graph->nodes[node].instr, &text);
    *kind = text_finish(&text, arena).data;
    return routine;
}

static void add_word(Arena *arena, StringList *kinds, const char *word) {
    LIST_EACH(other, kinds) {
        if (string_equal(*other, word))
            return;
    }
    if (*word)
        LIST_PUSH(arena, kinds, word);
}

/* Any branch or loop needs routine operations, so there they say nothing. */
static void add_kind(const Graph *graph, uint32_t node, Arena *arena, StringList *kinds) {
    const char *kind;
    if (!is_routine(graph, node, arena, &kind) || graph->block_count == 1)
        add_word(arena, kinds, kind);
}

static const char *name_flow(const Graph *graph) {
    for (uint32_t to = 0; to < graph->block_count; to++) {
        LIST_EACH(from, &graph->blocks[to].predecessors) {
            if (graph->blocks[*from].order >= graph->blocks[to].order)
                return "a loop";
        }
    }
    return graph->block_count > 1 ? "branches" : NULL;
}

static bool has_only_constants(const Graph *graph, uint32_t node) {
    bool only = true;
    for (uint32_t source = 0; instr_source(graph->nodes[node].instr, source); source++)
        only &= graph_origin(graph, node, source).is_constant;
    return only;
}

/* A wrong rewrite of a rare operation often shows in any routine one that uses it. */
static void add_essential_kinds(const Fixes *fixes, uint32_t node, Arena *arena,
                                StringList *kinds) {
    const Graph *graph = fixes->graph;
    const char *unused;
    bool has_rare_source = false;
    for (uint32_t source = 0; source < MOST_SOURCES; source++) {
        Origin origin = graph_origin(graph, node, source);
        if (!origin.nodes.count || !is_essential(fixes, node, source, &origin) ||
            is_data_movement(graph, origin.nodes.items[0]))
            continue;
        add_kind(graph, origin.nodes.items[0], arena, kinds);
        has_rare_source |= !is_routine(graph, origin.nodes.items[0], arena, &unused);
    }
    if (has_rare_source && is_routine(graph, node, arena, &unused))
        add_word(arena, kinds, "a use of its result");
    else
        add_kind(graph, node, arena, kinds);
    if (has_only_constants(graph, node))
        add_word(arena, kinds, "constant operands");
}

static void derive_from_hiding(const Fixes *fixes, Arena *arena, BugSignature *signature,
                               StringList *kinds) {
    for (uint32_t node = 0; node < fixes->graph->node_count; node++) {
        if (!hiding_fixes(fixes, node) || is_data_movement(fixes->graph, node))
            continue;
        Pattern pattern = pattern_from(fixes, node);
        if (pattern_weight(&pattern) >= pattern_weight(&signature->pattern))
            *signature = (BugSignature){.has_pattern = true, .pattern = pattern};
        add_essential_kinds(fixes, node, arena, kinds);
    }
}

/* No input can hold "some NaN", so such a result is never replaced, and never cleared either. */
static uint32_t first_uncleared(const Fixes *fixes, uint32_t node) {
    for (uint32_t source = 0; source < MOST_SOURCES; source++) {
        Origin origin = graph_origin(fixes->graph, node, source);
        uint32_t from = origin.nodes.count == 1 ? origin.nodes.items[0] : NO_INDEX;
        if (from < node && !fixes->was_replaced[from] && !is_data_movement(fixes->graph, from))
            return first_uncleared(fixes, from);
    }
    return node;
}

/* Replacing what comes after the wrong instruction fixes the kernel too, so it is the first. */
static void derive_from_replacing(const Fixes *fixes, Arena *arena, BugSignature *signature,
                                  StringList *kinds) {
    const Graph *graph = fixes->graph;
    for (uint32_t node = 0; !signature->has_pattern && node < graph->node_count; node++) {
        if (!(fixes->of_node[node] >> REPLACED & 1))
            continue;
        uint32_t wrong = first_uncleared(fixes, node);
        signature->has_pattern = true;
        signature->pattern =
            (Pattern){{{fixes->match_index->operations[graph->function][wrong]}}, 1};
        add_kind(graph, wrong, arena, kinds);
    }
}

/* With nothing else to blame, the bug may be in how a loaded value is stored. */
static void derive_from_data_movement(const Fixes *fixes, Arena *arena, BugSignature *signature,
                                      StringList *kinds) {
    const Graph *graph = fixes->graph;
    const char *const *operations = fixes->match_index->operations[graph->function];
    for (uint32_t node = 0; node < graph->node_count; node++) {
        for (uint32_t source = 0; !signature->has_pattern && source < MOST_SOURCES; source++) {
            uint32_t load = load_behind_store(graph, node, source);
            if (load == NO_INDEX || !(fixes->of_node[node] >> source & 1))
                continue;
            signature->has_pattern = true;
            signature->pattern =
                (Pattern){{{operations[node], {{LINK_NODE, source, 1}}, 1}, {operations[load]}}, 2};
            add_word(arena, kinds, "a store of its result");
            add_kind(graph, load, arena, kinds);
        }
    }
}

static int alphabetically(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *join_kinds(Arena *arena, StringList *kinds) {
    Text key = {0};
    if (kinds->count)
        qsort((void *)kinds->items, kinds->count, sizeof(const char *), alphabetically);
    LIST_EACH(kind, kinds) {
        text_printf(&key, "%s%s", key.size ? ", " : "", *kind);
    }
    return key.size ? text_finish(&key, arena).data : "moves and conversions";
}

static BugSignature derive_signature(Arena *arena, const MatchIndex *match_index,
                                     const Fixes *fixes) {
    uint32_t functions = match_index->module->functions.count;
    BugSignature signature = {0};
    StringList kinds = {0};
    if (pattern_find(&signature.pattern, match_index).count)
        return (BugSignature){"a loop with two entries", true};
    for (uint32_t i = 0; i < functions; i++)
        derive_from_hiding(&fixes[i], arena, &signature, &kinds);
    for (uint32_t i = 0; i < functions; i++)
        derive_from_replacing(&fixes[i], arena, &signature, &kinds);
    for (uint32_t i = 0; i < functions; i++)
        derive_from_data_movement(&fixes[i], arena, &signature, &kinds);
    for (const Graph *graph = match_index->graphs; graph < match_index->graphs + functions;
         graph++) {
        for (uint32_t node = 0; !signature.has_pattern && node < graph->node_count; node++)
            add_kind(graph, node, arena, &kinds);
        if (name_flow(graph))
            add_word(arena, &kinds, name_flow(graph));
    }
    signature.key = join_kinds(arena, &kinds);
    return signature;
}

static Fixes *fixes_create(Arena *arena, const MatchIndex *match_index) {
    Fixes *fixes = ARENA_ARRAY(arena, Fixes, match_index->module->functions.count);
    for (uint32_t i = 0; i < match_index->module->functions.count; i++)
        fixes[i] = (Fixes){match_index, &match_index->graphs[i],
                           ARENA_ARRAY(arena, uint32_t, match_index->graphs[i].node_count),
                           ARENA_ARRAY(arena, bool, match_index->graphs[i].node_count)};
    return fixes;
}

bool derive_signatures(Judge *judge, Arena *arena, IndexedKernel *kernels, uint32_t count,
                       BugSignature *signatures, Error *err) {
    Arena scratch = {0};
    ExperimentBatch batch = {&scratch};
    Fixes **fixes = ARENA_ARRAY(&scratch, Fixes *, count);
    for (uint32_t i = 0; i < count; i++) {
        fixes[i] = fixes_create(&scratch, &kernels[i].match_index);
        plan_experiments(&batch, &kernels[i], i);
    }
    Judgement *judgements = ARENA_ARRAY(&scratch, Judgement, batch.kernels.count);
    bool ok = judge_kernels(judge, &scratch, batch.kernels.items, batch.kernels.count,
                            JUDGE_ORDERS | JUDGE_QUICK, judgements, err);
    for (uint32_t i = 0; ok && i < batch.experiments.count; i++) {
        const Experiment *tried = &batch.experiments.items[i];
        const Fixes *found = &fixes[tried->kernel][tried->function];
        found->was_replaced[tried->node] |= tried->source == REPLACED;
        if (verdict_matches(judgements[i].verdict))
            found->of_node[tried->node] |= 1U << tried->source;
    }
    for (uint32_t i = 0; ok && i < count; i++)
        signatures[i] = derive_signature(arena, &kernels[i].match_index, fixes[i]);
    arena_free(&scratch);
    return ok;
}
