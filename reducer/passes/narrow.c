/* Halves the width of integers, or keeps one element of each vector. */
#include "reducer/pass.h"
#include "reducer/window.h"

enum { ONE_LANE, HALF_WIDTH, MOST_LANES = 8, NATURAL_BITS = 32 };

/* A smaller window is for extraction to find. */
static bool is_last_of_window(const ReduceState *state, const Graph *graph, uint32_t node) {
    uint32_t result = graph->nodes[node].results.items[0]->index;
    for (uint32_t reader = node + 1; reader < graph->node_count; reader++) {
        LIST_EACH(source, &graph->nodes[reader].sources) {
            if ((*source)->kind == OPERAND_VARIABLE && (*source)->index == result &&
                !graph->nodes[reader].instr->is_io &&
                window_can_start(state, graph->function, reader))
                return false;
        }
    }
    return true;
}

static void propose_narrowing(const ReduceState *state, const Graph *graph, uint32_t node,
                              ProposedEdits *out) {
    uint32_t id = graph->nodes[node].instr->id, lanes = 0, widest = 0;
    if (!reduce_state_is_small(state) || graph->nodes[node].instr->is_io ||
        !window_can_start(state, graph->function, node) || !is_last_of_window(state, graph, node))
        return;
    LIST_EACH(variable, &graph_function(graph)->variables) {
        const Type *type = module_editor(graph->module)->number_type(variable->type);
        if (type && type->kind == TYPE_VECTOR)
            lanes = MAX_OF(lanes, type->count);
        if (type && type_is_integer(type_scalar(type)))
            widest = MAX_OF(widest, type_scalar(type)->bits);
    }
    for (uint32_t lane = 0; lane < MIN_OF(lanes, MOST_LANES); lane++)
        propose(out, id, ONE_LANE, lane, DELAY_UNTIL_LAST);
    if (widest > NATURAL_BITS)
        propose(out, id, HALF_WIDTH, widest, DELAY_UNTIL_LAST);
}

static bool narrow(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    uint32_t root = state->graphs[at->function].blocks[at->block].first_node + at->index;
    Window window = {at->function, root, UINT32_MAX,
                     .lane = edit->variant == ONE_LANE ? edit->index : NO_INDEX,
                     .narrowed_bits = edit->variant == HALF_WIDTH ? edit->index : 0};
    return window_extract(state, &window, candidate->module->arena, candidate);
}

const Pass narrow_pass = {PASS_ALONE, .propose_for = propose_narrowing, .apply = narrow};
