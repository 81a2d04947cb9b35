/* Lifts out the few instructions before each value. Most faults need no more, so this
 * usually takes a kernel from hundreds of instructions to twenty in one round. */
#include "reducer/pass.h"
#include "reducer/window.h"

static const struct {
    uint32_t nodes, delay;
} reaches[] = {{10, DELAY_NONE}, {4, DELAY_UNTIL_LAST}, {24, DELAY_LONG}};

static void propose_windows(const ReduceState *subject, const Graph *graph, uint32_t node,
                            Proposals *out) {
    const Instr *instr = graph->nodes[node].instr;
    bool may_help = subject->verdict == VERDICT_MISCOMPILE ||
                    subject->verdict == VERDICT_COMPILER_CRASH ||
                    subject->verdict == VERDICT_COMPILER_HANG;
    if (!may_help || (instr->line & PLUMBING_LINE) ||
        !window_can_start(subject, graph->function, node))
        return;
    for (uint32_t reach = 0; reach < COUNT_OF(reaches); reach++)
        propose(out, instr->line, reach, 0, reaches[reach].delay);
}

static bool extract(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at) {
    uint32_t root = subject->graphs[at->function].blocks[at->block].first_node + at->index;
    Window window = {at->function, root, reaches[edit->variant].nodes, NO_INDEX};
    return window_lift(subject, &window, draft->module->arena, draft);
}

const Pass extract_pass = {PASS_ALONE, .propose_for = propose_windows, .apply = extract};
