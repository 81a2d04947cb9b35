/* Extracts the few instructions before each value. Most bugs need no more, so this
 * usually takes a kernel from hundreds of instructions to twenty in one round. */
#include "reducer/pass.h"
#include "reducer/suspicion.h"
#include "reducer/window.h"

enum { MEDIUM, LARGE, SMALL, REACH_COUNT };

/* A window stands in for those that start at one of its `core` first nodes. */
static const struct {
    uint32_t nodes, core, delay;
} reaches[REACH_COUNT] = {
    [MEDIUM] = {10, 3, DELAY_NONE},
    [LARGE] = {24, 8, DELAY_SHORT},
    [SMALL] = {4, 1, DELAY_UNTIL_LAST},
};

static Window window_at(const ReduceState *state, uint32_t function, uint32_t root,
                        uint32_t reach) {
    return (Window){function, root, reaches[reach].nodes, NO_INDEX,
                    .is_for_wrong_thread = state->suspicions[function][root] != SUSPICION_NONE};
}

static uint32_t delay_of(const ReduceState *state, const Window *window, uint32_t reach) {
    static const uint32_t delays[] = {[SUSPICION_NONE] = DELAY_LONG + 1,
                                      [SUSPICION_LOW] = DELAY_LONG,
                                      [SUSPICION_HIGH] = DELAY_NONE};
    Suspicion suspicion = state->suspicions[window->function][window->root];
    return reaches[reach].delay + (state->wrong_buffer == NO_BUFFER ? 0 : delays[suspicion]);
}

/* What a window waits for the one that stands in for it. The instructions after a wrong value may
 * hide it, so a suspect's own window comes soon. */
static uint32_t delay_if_covered(const ReduceState *state, uint32_t reach, Suspicion suspicion,
                                 uint32_t suspects) {
    enum { FEW_SUSPECTS = 12 };
    if (reduce_state_is_small(state))
        return DELAY_NONE;
    if (reach != MEDIUM || suspicion != SUSPICION_HIGH)
        return DELAY_UNTIL_LAST;
    return suspects <= FEW_SUSPECTS ? DELAY_NONE : DELAY_LONG;
}

static void propose_in_function(const ReduceState *state, const Graph *graph, uint32_t reach,
                                ProposedEdits *out) {
    const Suspicion *suspicions = state->suspicions[graph->function];
    uint32_t suspects = suspicion_count_high(state);
    bool *is_covered = ARENA_ARRAY(out->arena, bool, graph->node_count);
    uint32_t *delays = ARENA_ARRAY(out->arena, uint32_t, graph->node_count);
    for (uint32_t root = graph->node_count; root-- > 0;) {
        delays[root] = NO_INDEX;
        if (graph->nodes[root].instr->is_io || !window_can_start(state, graph->function, root))
            continue;
        Window window = window_at(state, graph->function, root, reach);
        delays[root] = delay_of(state, &window, reach);
        if (is_covered[root]) {
            delays[root] += delay_if_covered(state, reach, suspicions[root], suspects);
            continue;
        }
        window.most_nodes = reaches[reach].core;
        IndexList core = window_nodes(state, &window, out->arena);
        LIST_EACH(node, &core) {
            is_covered[*node] |= suspicions[*node] <= suspicions[root];
        }
    }
    for (uint32_t root = 0; root < graph->node_count; root++)
        if (delays[root] != NO_INDEX)
            propose(out, graph->nodes[root].instr->id, reach, 0, delays[root]);
}

static void propose_windows(const ReduceState *state, ProposedEdits *out) {
    bool may_help = state->verdict == VERDICT_MISCOMPILE ||
                    state->verdict == VERDICT_COMPILER_CRASH ||
                    state->verdict == VERDICT_COMPILER_HANG;
    /* Within a window, other edits cut off what lies far from the root. */
    for (uint32_t reach = 0; may_help && reach < (state->is_window ? SMALL : REACH_COUNT); reach++)
        for (uint32_t i = 0; i < state->kernel.module->functions.count; i++)
            propose_in_function(state, &state->graphs[i], reach, out);
}

static bool extract(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    uint32_t root = state->graphs[at->function].blocks[at->block].first_node + at->index;
    Window window = window_at(state, at->function, root, edit->variant);
    return window_extract(state, &window, candidate->module->arena, candidate);
}

const Pass extract_pass = {PASS_ALONE, .propose = propose_windows, .apply = extract};
