#include "reducer/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"
#include "reducer/suspicion.h"
#include "reducer/window.h"

enum { MOST_TRACED_VALUES = 1 << 21 };

typedef struct Tracer {
    ReduceState *state;
    uint32_t time;
    Uint128 *elements; /* of the newest traced value */
} Tracer;

static const Type *number_type_of(const ReduceState *state, uint32_t function, uint32_t variable) {
    const Graph *graph = &state->graphs[function];
    return module_editor(graph->module)->number_type(graph_variable_type(graph, variable));
}

static void observe(void *context, const Observation *seen) {
    Tracer *tracer = context;
    ReduceState *state = tracer->state;
    const Type *type = number_type_of(state, seen->function, seen->variable);
    if (!type || seen->element >= type_lanes(type) || tracer->time >= MOST_TRACED_VALUES)
        return;
    TracedValueList *trace = &state->variables[seen->function][seen->variable].trace;
    if (seen->element == 0) {
        tracer->elements = ARENA_ARRAY(state->arena, Uint128, type_lanes(type));
        LIST_PUSH(
            state->arena, trace,
            (TracedValue){seen->thread, ++tracer->time, seen->instr->id, true, tracer->elements});
    }
    tracer->elements[seen->element] = seen->bits;
    trace->items[trace->count - 1].exact &= seen->exact;
}

/* No instruction writes an IR parameter, so the launch tells. */
static void observe_params(ReduceState *state) {
    const Launch *launch = reduce_state_launch(state);
    const ParamList *params = &graph_function(&state->graphs[state->entry])->params;
    for (uint32_t i = 0; i < MIN_OF(params->count, launch->args.count); i++) {
        const Operand *param = &params->items[i].value;
        if (param->kind != OPERAND_VARIABLE || launch->args.items[i].kind != ARG_SCALAR ||
            param->type->kind == TYPE_VECTOR)
            continue;
        Uint128 *bits = ARENA_NEW(state->arena, Uint128);
        *bits = launch->args.items[i].bits;
        for (uint32_t thread = 0; thread < launch_threads(launch); thread++)
            LIST_PUSH(state->arena, &state->variables[state->entry][param->index].trace,
                      (TracedValue){.thread = thread, .exact = true, .elements = bits});
    }
}

static int by_thread_and_time(const void *left, const void *right) {
    const TracedValue *a = left, *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

static bool first_values_differ(const TracedValueList *trace, const Type *type) {
    const TracedValue *first = trace->items;
    for (uint32_t i = 1; i < trace->count; i++)
        if (first[i].thread != first[i - 1].thread &&
            memcmp(first[i].elements, first->elements, type_lanes(type) * sizeof(Uint128)) != 0)
            return true;
    return false;
}

static bool node_varies(const Graph *graph, const GraphNode *node, const VariableFacts *facts) {
    bool is_atomic =
        (node->effects & EFFECT_SYNCHRONISES) && (node->effects & EFFECT_WRITES_MEMORY);
    if (is_atomic || module_editor(graph->module)->depends_on_thread(node->instr))
        return true;
    LIST_EACH(source, &node->sources) {
        if ((*source)->kind == OPERAND_VARIABLE && facts[(*source)->index].varies)
            return true;
    }
    return false;
}

/* Compilers pick other instructions for what is the same in all threads, so a value that
 * stands in for another must keep that. */
static void find_varying(const ReduceState *state, uint32_t function) {
    const Graph *graph = &state->graphs[function];
    VariableFacts *facts = state->variables[function];
    for (uint32_t i = 0; i < graph->carry; i++) {
        TracedValueList *trace = &facts[i].trace;
        if (trace->count)
            qsort(trace->items, trace->count, sizeof(TracedValue), by_thread_and_time);
        facts[i].varies = graph->module->arch.family != ARCH_X86 &&
                          (function != state->entry ||
                           first_values_differ(trace, number_type_of(state, function, i)));
    }
    for (bool changed = graph->module->arch.family != ARCH_X86; changed;) {
        changed = false;
        for (const GraphNode *node = graph->nodes; node < graph->nodes + graph->node_count;
             node++) {
            if (!node_varies(graph, node, facts))
                continue;
            LIST_EACH(result, &node->results) {
                changed |= !facts[(*result)->index].varies;
                facts[(*result)->index].varies = true;
            }
        }
    }
}

static void find_wrong_output(ReduceState *state, const Judgement *judgement) {
    const Launch *launch = reduce_state_launch(state);
    OutputPosition first;
    if (!judgement->actual.buffers ||
        !outputs_count_differences(launch, &judgement->expected, &judgement->actual, &first))
        return;
    state->wrong_buffer = first.argument;
    state->wrong_offset =
        output_wrong_byte(launch, &judgement->expected, &judgement->actual, first);
    const LoggedAccess *write =
        output_last_write(&state->accesses, first.argument, state->wrong_offset);
    state->wrong_thread = write ? write->thread : 0;
}

/* An access log names instructions by line, which need not tell them apart. */
static Module *with_ids_for_lines(Arena *arena, const Module *module) {
    Module *copy = module_copy(arena, module);
    LIST_EACH(function, &copy->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                instr->line = instr->id;
            }
        }
    }
    return copy;
}

ReduceState reduce_state_analyse(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                                 uint64_t max_steps) {
    assert(kernel->launches.count >= 1);
    Error ignored;
    Module *module = kernel->module;
    ReduceState state = {
        .arena = arena,
        .kernel = *kernel,
        .size = size_of_kernel(kernel),
        .verdict = judgement->verdict,
        .entry = module_find_kernel(module, kernel->launches.items[0].kernel, &ignored),
        .graphs = graphs_build(arena, module),
        .variables = ARENA_ARRAY(arena, VariableFacts *, module->functions.count),
        .wrong_buffer = NO_BUFFER,
    };
    for (uint32_t i = 0; i < module->functions.count; i++)
        state.variables[i] = ARENA_ARRAY(arena, VariableFacts, state.graphs[i].carry);
    observe_params(&state);
    Tracer tracer = {&state};
    /* Any number within a value's bounds may stand in for it. */
    ReferenceOptions options = {.max_steps = max_steps,
                                .is_concrete = true,
                                .log_accesses = true,
                                .observe = observe,
                                .context = &tracer};
    Outcome outcome;
    if (reference_run(arena, with_ids_for_lines(arena, module), reduce_state_launch(&state),
                      &options, &outcome, &ignored) &&
        outcome.status == RUN_OK)
        state.accesses = outcome.log;
    for (uint32_t i = 0; i < module->functions.count; i++)
        find_varying(&state, i);
    find_wrong_output(&state, judgement);
    state.is_window = window_is_whole_kernel(&state);
    state.suspicions = suspicion_rank_nodes(&state, judgement);
    return state;
}

const TracedValue *reduce_state_traced_value(const ReduceState *state, uint32_t function,
                                             uint32_t variable, uint32_t thread, uint32_t time,
                                             uint32_t id) {
    const TracedValueList *trace = &state->variables[function][variable].trace;
    const TracedValue limit = {.thread = thread, .time = time};
    uint32_t low = 0, high = trace->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (by_thread_and_time(&trace->items[middle], &limit) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && trace->items[low].thread == thread)
        if (!id || trace->items[low].id == id)
            return &trace->items[low];
    return NULL;
}
