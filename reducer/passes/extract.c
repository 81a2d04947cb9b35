/* Extracts the few instructions before each value. Most bugs need no more, so this
 * usually takes a kernel from hundreds of instructions to twenty in one round. */
#include "reducer/pass.h"
#include "reducer/window.h"

static const struct {
    uint32_t nodes, delay;
} reaches[] = {{10, DELAY_NONE}, {4, DELAY_UNTIL_LAST}, {24, DELAY_LONG}};

static void propose_windows(const ReduceState *state, const Graph *graph, uint32_t node,
                            ProposedEdits *out) {
    const Instr *instr = graph->nodes[node].instr;
    bool may_help = state->verdict == VERDICT_MISCOMPILE ||
                    state->verdict == VERDICT_COMPILER_CRASH ||
                    state->verdict == VERDICT_COMPILER_HANG;
    if (!may_help || instr->is_io || !window_can_start(state, graph->function, node))
        return;
    for (uint32_t reach = 0; reach < COUNT_OF(reaches); reach++)
        propose(out, instr->id, reach, 0, reaches[reach].delay);
}

static bool extract(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    uint32_t root = state->graphs[at->function].blocks[at->block].first_node + at->index;
    Window window = {at->function, root, reaches[edit->variant].nodes, NO_INDEX};
    return window_extract(state, &window, candidate->module->arena, candidate);
}

const Pass extract_pass = {PASS_ALONE, .propose_for = propose_windows, .apply = extract};
