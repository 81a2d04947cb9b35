/* Replaces a value by a new input that holds what the reference saw. The rest of the kernel
 * computes the same, and the compiler learns nothing about the value. */
#include "reducer/params.h"
#include "reducer/pass.h"

enum { AS_IT_VARIES, UNIFORM };

static void propose_inputs(const ReduceState *subject, const Graph *graph, uint32_t node,
                           Proposals *out) {
    uint32_t line = graph->nodes[node].instr->line;
    if (graph->function != subject->entry || !node_has_seen_results(subject, graph, node))
        return;
    propose(out, line, AS_IT_VARIES, 0, DELAY_SHORT);
    if (subject->variables[graph->function][graph->nodes[node].results.items[0]->index].varies)
        propose(out, line, UNIFORM, 0, DELAY_UNTIL_LAST);
}

static Operand make_input(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at,
                          Operand result) {
    Arena *arena = draft->module->arena;
    Launch *launch = draft->launches.items;
    bool varies = subject->variables[at->function][result.index].varies;
    Port port = {result.type, varies && edit->variant == AS_IT_VARIES};
    uint32_t threads = port.varies ? launch_threads(launch) : 1;
    const Uint128 **values = ARENA_ARRAY(arena, const Uint128 *, threads);
    for (uint32_t thread = 0; thread < threads; thread++)
        values[thread] = port.varies ? last_seen(subject, edit, at->function, result.index, thread)
                                     : typical_value(subject, edit, at->function, result.index);
    LIST_PUSH(arena, &launch->args, plumb_input_arg(arena, port, values, threads));
    return plumb_input(at, launch, port);
}

static bool feed(const ReduceState *subject, const Edit *edit, Kernel *draft, Cursor *at) {
    replace_results(subject, edit, draft, at, make_input);
    return true;
}

const Pass feed_pass = {PASS_ON_CODE, .propose_for = propose_inputs, .apply = feed};
