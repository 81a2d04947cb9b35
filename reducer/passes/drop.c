/* Removes an instruction that nothing depends on: a store, a barrier, a call, or one of
 * several writes to a register. */
#include "reducer/pass.h"

enum { EFFECTFUL, OVERWRITING };

static bool only_overwrites(const Graph *graph, const GraphNode *node) {
    LIST_EACH(result, &node->results) {
        if (graph->writers[(*result)->index].count < 2)
            return false;
    }
    return true;
}

static void propose_drop(const ReduceState *state, const Graph *graph, uint32_t index,
                         ProposedEdits *out) {
    const GraphNode *node = &graph->nodes[index];
    bool ends_block = node->effects & (EFFECT_BRANCHES | EFFECT_LEAVES);
    if (state->is_window || (ends_block && !instr_is_guarded(node->instr)))
        return;
    if (!graph_is_read(graph, index))
        propose(out, node->instr->id, EFFECTFUL, 0, DELAY_SHORT);
    else if (only_overwrites(graph, node))
        propose(out, node->instr->id, OVERWRITING, 0, DELAY_SHORT);
}

static bool drop(UNUSED const ReduceState *state, UNUSED const Edit *edit, UNUSED Kernel *candidate,
                 Cursor *at) {
    cursor_remove(at);
    return true;
}

const Pass drop_pass = {PASS_ON_CODE, .propose_for = propose_drop, .apply = drop};
