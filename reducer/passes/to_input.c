/* Replaces a value by a new input that holds what the reference saw. The rest of the kernel
 * computes the same, and the compiler learns nothing about the value. */
#include "reducer/params.h"
#include "reducer/pass.h"

enum { AS_IT_VARIES, UNIFORM };

static void propose_inputs(const ReduceState *state, const Graph *graph, uint32_t node,
                           ProposedEdits *out) {
    uint32_t id = graph->nodes[node].instr->id;
    if (graph->function != state->entry || !node_has_traced_results(state, graph, node))
        return;
    propose(out, id, AS_IT_VARIES, 0, DELAY_SHORT);
    /* Another instruction first becomes an input that varies. */
    if (graph->nodes[node].instr->is_io &&
        state->variables[graph->function][graph->nodes[node].results.items[0]->index].varies)
        propose(out, id, UNIFORM, 0, DELAY_LONG);
}

static Operand make_input(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at,
                          Operand result) {
    Arena *arena = candidate->module->arena;
    Launch *launch = candidate->launches.items;
    bool varies = state->variables[at->function][result.index].varies;
    IoParam param = {result.type, varies && edit->variant == AS_IT_VARIES};
    uint32_t threads = param.varies ? launch_threads(launch) : 1;
    const Uint128 **values = ARENA_ARRAY(arena, const Uint128 *, threads);
    for (uint32_t thread = 0; thread < threads; thread++)
        values[thread] = param.varies ? last_traced(state, edit, at->function, result.index, thread)
                                      : typical_value(state, edit, at->function, result.index);
    Operand input = io_read_input(at, launch, param);
    LIST_PUSH(arena, &launch->args, io_input_arg(arena, param, values, threads));
    return input;
}

static bool to_input(const ReduceState *state, const Edit *edit, Kernel *candidate, Cursor *at) {
    replace_results(state, edit, candidate, at, make_input);
    return true;
}

const Pass to_input_pass = {PASS_ON_CODE, .propose_for = propose_inputs, .apply = to_input};
