#include "reducer/state.h"

#include <stdlib.h>
#include <string.h>

#include "oracle/judge/outputs.h"
#include "oracle/reference/reference.h"

enum { MOST_SIGHTINGS = 1 << 21 };

typedef struct Watch {
    ReduceState *subject;
    uint32_t time;
    Uint128 *elements; /* of the newest sighting */
} Watch;

static const Type *number_type_of(const ReduceState *subject, uint32_t function,
                                  uint32_t variable) {
    const Graph *graph = &subject->graphs[function];
    return module_editor(graph->module)->number_type(graph_variable_type(graph, variable));
}

static void observe(void *context, const Observation *seen) {
    Watch *watch = context;
    ReduceState *subject = watch->subject;
    const Type *type = number_type_of(subject, seen->function, seen->variable);
    if (!type || seen->element >= type_lanes(type) || watch->time >= MOST_SIGHTINGS)
        return;
    TracedValueList *sightings = &subject->variables[seen->function][seen->variable].sightings;
    if (seen->element == 0) {
        watch->elements = ARENA_ARRAY(subject->arena, Uint128, type_lanes(type));
        LIST_PUSH(
            subject->arena, sightings,
            (TracedValue){seen->thread, ++watch->time, seen->instr->line, true, watch->elements});
    }
    watch->elements[seen->element] = seen->bits;
    sightings->items[sightings->count - 1].exact &= seen->exact;
}

/* No instruction writes an IR parameter, so the launch tells. */
static void observe_params(ReduceState *subject) {
    const Launch *launch = reduce_state_launch(subject);
    const ParamList *params = &graph_function(&subject->graphs[subject->entry])->params;
    for (uint32_t i = 0; i < MIN_OF(params->count, launch->args.count); i++) {
        const Operand *param = &params->items[i].value;
        if (param->kind != OPERAND_VARIABLE || launch->args.items[i].kind != ARG_SCALAR ||
            param->type->kind == TYPE_VECTOR)
            continue;
        Uint128 *bits = ARENA_NEW(subject->arena, Uint128);
        *bits = launch->args.items[i].bits;
        for (uint32_t thread = 0; thread < launch_threads(launch); thread++)
            LIST_PUSH(subject->arena, &subject->variables[subject->entry][param->index].sightings,
                      (TracedValue){.thread = thread, .exact = true, .elements = bits});
    }
}

static int by_thread_and_time(const void *left, const void *right) {
    const TracedValue *a = left, *b = right;
    if (a->thread != b->thread)
        return a->thread < b->thread ? -1 : 1;
    return (a->time > b->time) - (a->time < b->time);
}

static bool first_values_differ(const TracedValueList *sightings, const Type *type) {
    const TracedValue *first = sightings->items;
    for (uint32_t i = 1; i < sightings->count; i++)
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
static void find_varying(const ReduceState *subject, uint32_t function) {
    const Graph *graph = &subject->graphs[function];
    VariableFacts *facts = subject->variables[function];
    for (uint32_t i = 0; i < graph->carry; i++) {
        TracedValueList *sightings = &facts[i].sightings;
        if (sightings->count)
            qsort(sightings->items, sightings->count, sizeof(TracedValue), by_thread_and_time);
        facts[i].varies = graph->module->arch.family != ARCH_X86 &&
                          (function != subject->entry ||
                           first_values_differ(sightings, number_type_of(subject, function, i)));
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

static void find_wrong_output(ReduceState *subject, const Judgement *judgement) {
    const Launch *launch = reduce_state_launch(subject);
    OutputPosition first;
    if (!judgement->actual.buffers ||
        !outputs_count_differences(launch, &judgement->expected, &judgement->actual, &first))
        return;
    subject->wrong_buffer = first.argument;
    uint32_t width = output_element_bits(launch, &judgement->expected, first.argument) / 8;
    uint64_t wrong = (output_bits(launch, &judgement->expected, first) ^
                      output_bits(launch, &judgement->actual, first)) &
                     output_known_bits(launch, &judgement->expected, first);
    subject->wrong_offset = first.element * width + count_trailing_zeros(wrong, 0) / 8;
    LIST_EACH(entry, &subject->accesses) {
        if (access_writes(&entry->access) && entry->buffer == first.argument &&
            subject->wrong_offset - entry->offset < entry->access.size)
            subject->wrong_thread = entry->thread;
    }
}

ReduceState reduce_state_analyse(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                                 uint64_t max_steps) {
    Error ignored;
    Module *module = kernel->module;
    ReduceState subject = {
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
        subject.variables[i] = ARENA_ARRAY(arena, VariableFacts, subject.graphs[i].carry);
    observe_params(&subject);
    Watch watch = {&subject};
    ReferenceOptions options = {
        .max_steps = max_steps, .log_accesses = true, .observe = observe, .context = &watch};
    Outcome outcome;
    if (reference_run(arena, module, reduce_state_launch(&subject), &options, &outcome, &ignored) &&
        outcome.status == RUN_OK)
        subject.accesses = outcome.log;
    for (uint32_t i = 0; i < module->functions.count; i++)
        find_varying(&subject, i);
    find_wrong_output(&subject, judgement);
    return subject;
}

const TracedValue *reduce_state_traced_value(const ReduceState *subject, uint32_t function,
                                             uint32_t variable, uint32_t thread, uint32_t time,
                                             uint32_t line) {
    const TracedValueList *sightings = &subject->variables[function][variable].sightings;
    const TracedValue limit = {.thread = thread, .time = time};
    uint32_t low = 0, high = sightings->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (by_thread_and_time(&sightings->items[middle], &limit) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (low-- > 0 && sightings->items[low].thread == thread)
        if (!line || sightings->items[low].line == line)
            return &sightings->items[low];
    return NULL;
}
