/* Stores a value in the middle of the kernel straight to a new output, and drops what follows.
 * The smallest of these that is wrong ends at the earliest wrong value. */
#include "reducer/params.h"
#include "reducer/pass.h"

enum { SPOTS_AT_FIRST = 8 };

/* A large kernel is tried at a few spots, and at twice as many with each delay. */
static uint32_t delay_of(const Graph *graph, uint32_t node) {
    uint32_t spacing = 1, delay = DELAY_SHORT;
    while (spacing * SPOTS_AT_FIRST < graph->node_count)
        spacing *= 2;
    for (; node % spacing; spacing /= 2)
        delay++;
    return delay;
}

static void propose_spots(const ReduceState *state, const Graph *graph, uint32_t node,
                          ProposedEdits *out) {
    uint32_t id = graph->nodes[node].instr->id;
    if (state->verdict != VERDICT_MISCOMPILE || graph->function != state->entry ||
        graph->nodes[node].instr->is_io || !node_has_traced_results(state, graph, node))
        return;
    for (Pruning pruning = 0; pruning < PRUNING_COUNT; pruning++)
        propose(out, id, pruning, 0, delay_of(graph, node) + pruning);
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
    Arena *arena = candidate->module->arena;
    Launch *launch = candidate->launches.items;
    OperandRefs results = instr_results(arena, cursor_instr(at));
    Cursor after = cursor_after(at);
    LIST_EACH(result, &results) {
        const Type *type =
            module_editor(at->module)
                ->number_type(cursor_function(at)->variables.items[(*result)->index].type);
        io_write_output(&after, launch, operand_variable((*result)->index, type));
        LIST_PUSH(arena, &launch->args, io_output_arg(arena, type, launch_threads(launch)));
    }
    if (!cursor_function(at)->results.count)
        leave_when_past(&state->graphs[at->function], at->block, cursor_function(at), at->module);
    prune_effects(state, candidate, (Pruning)edit->variant, false);
    return true;
}

const Pass to_output_pass = {PASS_ALONE, .propose_for = propose_spots, .apply = to_output};
