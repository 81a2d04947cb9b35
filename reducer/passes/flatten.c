/* Makes a branch always go one way, which skips a block, or runs it or a loop's body just once.
 * A guard is a branch too. */
#include "reducer/pass.h"

enum { UNGUARD, FIRST_WAY, MOST_WAYS = 8 };

static void propose_ways(UNUSED const ReduceState *state, const Graph *graph, uint32_t index,
                         ProposedEdits *out) {
    const GraphNode *node = &graph->nodes[index];
    uint32_t ways = graph->blocks[node->block].successors.count;
    if (!(node->effects & EFFECT_BRANCHES) && instr_is_guarded(node->instr))
        propose(out, node->instr->id, UNGUARD, 0, DELAY_SHORT);
    for (uint32_t way = 0;
         node->effects == EFFECT_BRANCHES && ways > 1 && way < MIN_OF(ways, MOST_WAYS); way++)
        propose(out, node->instr->id, FIRST_WAY + way, 0, DELAY_SHORT);
}

static bool flatten(UNUSED const ReduceState *state, const Edit *edit, UNUSED Kernel *candidate,
                    Cursor *at) {
    if (edit->variant == UNGUARD) {
        cursor_instr(at)->guard = (Operand){0};
        return true;
    }
    IndexList ways =
        block_successors(at->module->arena, at->module, cursor_function(at), at->block);
    if (ways.count < 2 || edit->variant - FIRST_WAY >= ways.count)
        return false;
    edit_pin_branch(at->module, cursor_function(at), at->block,
                    ways.items[edit->variant - FIRST_WAY]);
    return true;
}

const Pass flatten_pass = {PASS_ON_CODE, .propose_for = propose_ways, .apply = flatten};
