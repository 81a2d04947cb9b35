/* Replaces a value by the constant that the reference saw. */
#include "reducer/pass.h"

static void propose_constant(const ReduceState *state, const Graph *graph, uint32_t node,
                             ProposedEdits *out) {
    LIST_EACH(result, &graph->nodes[node].results) {
        bool is_too_wide = !module_editor(graph->module)->single_assignment &&
                           graph_variable_type(graph, (*result)->index)->bits > 64;
        if (is_too_wide)
            return;
    }
    if (node_has_traced_results(state, graph, node))
        propose(out, graph->nodes[node].instr->id, 0, 0, DELAY_LONG);
}

static Operand make_constant(const ReduceState *state, const Edit *edit, Kernel *candidate,
                             Cursor *at, Operand result) {
    Arena *arena = candidate->module->arena;
    const Uint128 *seen = typical_value(state, edit, at->function, result.index);
    return operand_number(arena, result.type,
                          seen ? seen : ARENA_ARRAY(arena, Uint128, type_lanes(result.type)));
}

static bool to_constant(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    replace_results(state, edit, candidate, at, make_constant);
    return true;
}

const Pass to_constant_pass = {PASS_ON_CODE, .propose_for = propose_constant, .apply = to_constant};
