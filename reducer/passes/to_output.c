/* Stores a value in the middle of the kernel straight to a new output, and drops what follows.
 * The smallest of these that is wrong ends at the earliest wrong value. */
#include "reducer/params.h"
#include "reducer/pass.h"

enum { SPOTS_AT_FIRST = 4 };

/* Many values are tried at a few spots, and at twice as many with each delay. */
static uint32_t delay_of(uint32_t spot, uint32_t count) {
    uint32_t spacing = 1, delay = 0;
    while (spacing * SPOTS_AT_FIRST < count)
        spacing *= 2;
    for (; spot % spacing; spacing /= 2)
        delay++;
    return delay;
}

static void propose_spots(const ReduceState *state, ProposedEdits *out) {
    static const uint32_t delays[SUSPICION_COUNT] = {[SUSPICION_NONE] = DELAY_LONG + 1,
                                                     [SUSPICION_LOW] = DELAY_LONG,
                                                     [SUSPICION_HIGH] = DELAY_SHORT};
    const Graph *graph = &state->graphs[state->entry];
    /* In a window, extraction does the same. */
    if (state->verdict != VERDICT_MISCOMPILE || state->is_window)
        return;
    IndexList ids[SUSPICION_COUNT] = {0};
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (!graph->nodes[node].instr->is_io && node_has_traced_results(state, graph, node))
            LIST_PUSH(out->arena, &ids[state->suspicions[state->entry][node]],
                      graph->nodes[node].instr->id);
    for (Suspicion suspicion = 0; suspicion < SUSPICION_COUNT; suspicion++) {
        uint32_t count = ids[suspicion].count;
        for (uint32_t i = 0; i < count; i++)
            for (Pruning pruning = 0; pruning < PRUNING_COUNT; pruning++)
                propose(out, ids[suspicion].items[i], pruning, 0,
                        delays[suspicion] + delay_of(count - 1 - i, count) + pruning);
    }
}

static void leave_when_past(const Graph *graph, uint32_t block, Function *candidate,
                            Module *module) {
    Arena scratch = {0};
    bool *leads_there = ARENA_ARRAY(&scratch, bool, graph->block_count);
    IndexList open = {0};
    LIST_PUSH(&scratch, &open, block);
    leads_there[block] = true;
    while (open.count) {
        const GraphBlock *reached = &graph->blocks[open.items[--open.count]];
        LIST_EACH(from, &reached->predecessors) {
            if (!leads_there[*from])
                LIST_PUSH(&scratch, &open, *from);
            leads_there[*from] = true;
        }
    }
    for (uint32_t i = 0; i < graph->block_count; i++) {
        if (leads_there[i])
            continue;
        candidate->blocks.items[i].instrs.count = 0;
        LIST_PUSH(module->arena, &candidate->blocks.items[i].instrs,
                  module_editor(module)->leave(module->arena));
    }
    arena_free(&scratch);
}

static bool to_output(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    io_output_results(at, candidate->launches.items);
    if (!cursor_function(at)->results.count)
        leave_when_past(&state->graphs[at->function], at->block, cursor_function(at), at->module);
    prune_effects(state, candidate, (Pruning)edit->variant, false);
    return true;
}

const Pass to_output_pass = {PASS_ALONE, .propose = propose_spots, .apply = to_output};
