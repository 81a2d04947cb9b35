/* Replaces a value by the constant that the reference saw. */
#include "reducer/pass.h"

static void propose_constant(const ReduceState *subject, const Graph *graph, uint32_t node,
                             Proposals *out) {
    LIST_EACH(result, &graph->nodes[node].results) {
        bool is_too_wide = !module_editor(graph->module)->single_assignment &&
                           graph_variable_type(graph, (*result)->index)->bits > 64;
        if (is_too_wide)
            return;
    }
    if (node_has_seen_results(subject, graph, node))
        propose(out, graph->nodes[node].instr->line, 0, 0, DELAY_LONG);
}

static Operand make_constant(const ReduceState *subject, const Edit *edit, Kernel *draft,
                             Cursor *at, Operand result) {
    Arena *arena = draft->module->arena;
    const Uint128 *seen = typical_value(subject, edit, at->function, result.index);
    return operand_number(arena, result.type,
                          seen ? seen : ARENA_ARRAY(arena, Uint128, type_lanes(result.type)));
}

static bool freeze(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at) {
    replace_results(subject, edit, draft, at, make_constant);
    return true;
}

const Pass freeze_pass = {PASS_ON_CODE, .propose_for = propose_constant, .apply = freeze};
