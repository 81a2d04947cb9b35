#include "reducer/probe.h"

#include "reducer/params.h"
#include "reducer/pass.h"

enum { MOST_OUTPUTS = 12, LEAST_SPACING = 2 };

/* The longest chain of suspects in which each reads the one after it. */
static IndexList find_longest_chain(const ReduceState *state, Arena *arena) {
    const Graph *graph = &state->graphs[state->entry];
    uint32_t *length = ARENA_ARRAY(arena, uint32_t, graph->node_count);
    uint32_t *previous = ARENA_ARRAY(arena, uint32_t, graph->node_count), last = 0;
    for (uint32_t node = 0; node < graph->node_count; node++) {
        if (state->suspicions[state->entry][node] != SUSPICION_HIGH)
            continue;
        length[node] = 1;
        LIST_EACH(source, &graph->nodes[node].sources) {
            IndexList writers = (*source)->kind == OPERAND_VARIABLE
                                    ? graph_reaching(graph, node, (*source)->index)
                                    : (IndexList){0};
            LIST_EACH(writer, &writers) {
                if (*writer < node && length[*writer] >= length[node]) {
                    length[node] = length[*writer] + 1;
                    previous[node] = *writer;
                }
            }
        }
        last = length[node] > length[last] ? node : last;
    }
    IndexList chain = {0};
    for (uint32_t node = last; chain.count < length[last]; node = previous[node])
        LIST_PUSH(arena, &chain, node);
    return chain;
}

bool probe_build(const ReduceState *state, uint32_t attempt, Arena *arena, Kernel *probe) {
    const Graph *graph = &state->graphs[state->entry];
    IndexList chain = find_longest_chain(state, arena);
    /* A second use of a value can hide the bug, so each attempt stores fewer, and others. */
    uint32_t spacing = MAX_OF(LEAST_SPACING, chain.count / (MOST_OUTPUTS >> attempt)) + attempt;
    uint32_t outputs = 0;
    *probe = kernel_copy(arena, &state->kernel);
    for (uint32_t i = spacing; i < chain.count; i += spacing) {
        Cursor at;
        if (!node_has_traced_results(state, graph, chain.items[i]) ||
            !cursor_find(probe->module, graph->nodes[chain.items[i]].instr->id, &at))
            continue;
        io_output_results(&at, probe->launches.items);
        outputs++;
    }
    return outputs;
}

static bool has_id(const IndexList *ids, const GraphNode *node) {
    LIST_EACH(id, ids) {
        if (*id == node->instr->id)
            return true;
    }
    return false;
}

void probe_read(Arena *arena, const Kernel *probe, const Judgement *judgement, uint64_t max_steps,
                IndexList *accused) {
    Arena scratch = {0};
    Kernel numbered = kernel_copy(&scratch, probe);
    uint32_t last_id = UINT32_MAX / 2; /* so that no new store takes an id that is in use */
    module_number_instrs(numbered.module, &last_id);
    ReduceState state = reduce_state_analyse(&scratch, &numbered, judgement, max_steps);
    const Graph *graph = &state.graphs[state.entry];
    IndexList kept = {0};
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (state.suspicions[state.entry][node] == SUSPICION_HIGH &&
            (!accused->count || has_id(accused, &graph->nodes[node])))
            LIST_PUSH(arena, &kept, graph->nodes[node].instr->id);
    *accused = kept;
    arena_free(&scratch);
}

void probe_narrow_suspects(const IndexList *accused, ReduceState *state) {
    const Graph *graph = &state->graphs[state->entry];
    Suspicion *suspicions = state->suspicions[state->entry];
    bool has_any = false;
    for (uint32_t node = 0; node < graph->node_count; node++)
        has_any |= suspicions[node] && has_id(accused, &graph->nodes[node]);
    for (uint32_t node = 0; has_any && node < graph->node_count; node++)
        if (suspicions[node])
            suspicions[node] =
                has_id(accused, &graph->nodes[node]) ? SUSPICION_HIGH : SUSPICION_LOW;
}
