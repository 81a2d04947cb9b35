#include "reducer/window.h"

#include <stdlib.h>
#include <string.h>

#include "reducer/params.h"

enum { MOST_THREADS = 32, MOST_LAUNCHES = 4, MOST_SIGHTINGS_TRIED = 256, MOST_INPUTS = 48 };

/* A variable as one node writes it or, for an input, as `reader` finds it. */
typedef struct Wire {
    uint32_t variable, writer, reader;
    Operand lifted;
} Wire;
typedef LIST(Wire) WireList;

typedef struct Lift {
    const ReduceState *subject;
    const Window *window;
    const Graph *graph;
    const Editor *editor;
    Arena scratch;
    IndexList nodes;
    bool *is_inside;
    WireList inputs, results;
    Cursor at;
} Lift;

/* A value for each input. */
typedef const Uint128 **Sample;
typedef LIST(Sample) SampleList;

static bool is_pure(const Graph *graph, uint32_t index) {
    const GraphNode *node = &graph->nodes[index];
    if ((node->effects & ~(Effects)(EFFECT_READS_CARRY | EFFECT_WRITES_CARRY)) ||
        instr_is_guarded(node->instr) || !node->results.count || !node->sources.count)
        return false;
    LIST_EACH(source, &node->sources) {
        const Operand *operand = *source;
        if (operand->kind == OPERAND_SYMBOL || operand->kind == OPERAND_FUNCTION ||
            operand->kind == OPERAND_SPECIAL || operand->kind == OPERAND_TEXT ||
            (operand->type && type_scalar(operand->type)->kind == TYPE_POINTER))
            return false;
    }
    return type_scalar(graph_variable_type(graph, node->results.items[0]->index))->kind !=
           TYPE_POINTER;
}

bool window_can_start(const ReduceState *subject, uint32_t function, uint32_t node) {
    const Graph *graph = &subject->graphs[function];
    if (!is_pure(graph, node))
        return false;
    const GraphNode *root = &graph->nodes[node];
    LIST_EACH(sighting, &subject->variables[function][root->results.items[0]->index].sightings) {
        if (sighting->line == root->instr->line && sighting->exact)
            return true;
    }
    return false;
}

static bool take_node(Lift *lift, uint32_t node) {
    if (node == NO_INDEX || !is_pure(lift->graph, node))
        return false;
    if (!lift->is_inside[node])
        LIST_PUSH(&lift->scratch, &lift->nodes, node);
    lift->is_inside[node] = true;
    return true;
}

/* A carry or a struct cannot be an input, so its writer comes in whatever the limit. */
static bool choose_nodes(Lift *lift) {
    const Graph *graph = lift->graph;
    bool ok = take_node(lift, lift->window->root);
    for (uint32_t i = 0; ok && i < lift->nodes.count; i++) {
        uint32_t node = lift->nodes.items[i];
        if (graph->nodes[node].effects & EFFECT_READS_CARRY)
            ok = take_node(lift, graph_only_writer(graph, node, graph->carry));
        LIST_EACH(source, &graph->nodes[node].sources) {
            if ((*source)->kind != OPERAND_VARIABLE)
                continue;
            uint32_t writer = graph_only_writer(graph, node, (*source)->index);
            if (!lift->editor->number_type(graph_variable_type(graph, (*source)->index)))
                ok = ok && take_node(lift, writer);
            else if (lift->nodes.count < lift->window->most_nodes && writer != NO_INDEX &&
                     !(graph->nodes[writer].instr->line & PLUMBING_LINE))
                take_node(lift, writer);
        }
    }
    return ok;
}

static int in_execution_order(const void *left, const void *right, void *context) {
    const Graph *graph = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    uint32_t first = graph->blocks[graph->nodes[a].block].order;
    uint32_t second = graph->blocks[graph->nodes[b].block].order;
    return first != second ? (first > second) - (first < second) : (a > b) - (a < b);
}

static Wire wire_for(const Lift *lift, uint32_t reader, uint32_t variable) {
    IndexList writers = graph_reaching(lift->graph, reader, variable);
    return (Wire){variable, writers.count == 1 ? writers.items[0] : NO_INDEX, reader};
}

/* Reads with several possible writers are alike if they are in one block and see the same ones. */
static bool is_same_wire(const Lift *lift, const Wire *a, const Wire *b) {
    if (a->variable != b->variable || a->writer != b->writer)
        return false;
    if (a->writer != NO_INDEX || lift->graph->writers[a->variable].count == 0)
        return true;
    const GraphNode *nodes = lift->graph->nodes;
    return nodes[a->reader].block == nodes[b->reader].block &&
           graph_reaching(lift->graph, a->reader, a->variable).count ==
               graph_reaching(lift->graph, b->reader, b->variable).count;
}

static Wire *find_wire(const Lift *lift, const WireList *wires, const Wire *wanted) {
    LIST_EACH(wire, wires) {
        if (is_same_wire(lift, wire, wanted))
            return wire;
    }
    return NULL;
}

static void find_inputs(Lift *lift) {
    LIST_EACH(node, &lift->nodes) {
        LIST_EACH(source, &lift->graph->nodes[*node].sources) {
            if ((*source)->kind != OPERAND_VARIABLE)
                continue;
            Wire wire = wire_for(lift, *node, (*source)->index);
            if ((wire.writer == NO_INDEX || !lift->is_inside[wire.writer]) &&
                !find_wire(lift, &lift->inputs, &wire))
                LIST_PUSH(&lift->scratch, &lift->inputs, wire);
        }
    }
}

static const Type *lifted_type(const Lift *lift, const Type *type) {
    if (type->kind == TYPE_STRUCT && type->count == 2) {
        const Type *fields[] = {lifted_type(lift, type->fields[0]),
                                lifted_type(lift, type->fields[1])};
        return type_struct(fields, COUNT_OF(fields), type->packed);
    }
    if (type->kind == TYPE_VECTOR) {
        const Type *element = lifted_type(lift, type->element);
        return lift->window->lane == NO_INDEX ? type_vector(element, type->count) : element;
    }
    if (!type_is_integer(type) || type->bits < 2 || type->bits != lift->window->narrowed_bits)
        return type;
    return type_bits(1U << (31 - count_leading_zeros(type->bits - 1, 32)));
}

static const Type *variable_type(const Lift *lift, uint32_t variable) {
    const Type *type = graph_variable_type(lift->graph, variable);
    const Type *number = lift->editor->number_type(type);
    return lifted_type(lift, number ? number : type);
}

static Port port_of(const Lift *lift, const Wire *input) {
    return (Port){variable_type(lift, input->variable),
                  lift->subject->variables[lift->window->function][input->variable].varies};
}

/* NULL if an input was not exact at that time. One that was never seen counts as 0. */
static Sample take_sample(Lift *lift, const TracedValue *root) {
    const ReduceState *subject = lift->subject;
    uint32_t function = lift->window->function;
    Sample sample = ARENA_ARRAY(&lift->scratch, const Uint128 *, lift->inputs.count);
    for (uint32_t i = 0; i < lift->inputs.count; i++) {
        const Wire *input = &lift->inputs.items[i];
        const GraphNode *reader = &lift->graph->nodes[input->reader];
        const TracedValue *read =
            reduce_state_traced_value(subject, function, reader->results.items[0]->index,
                                      root->thread, root->time + 1, reader->instr->line);
        const TracedValue *seen = reduce_state_traced_value(
            subject, function, input->variable, root->thread, (read ? read : root)->time, 0);
        if (seen && !seen->exact)
            return NULL;
        uint32_t lanes = type_lanes(
            lift->editor->number_type(graph_variable_type(lift->graph, input->variable)));
        uint32_t lane = lift->window->lane == NO_INDEX ? 0 : lift->window->lane % lanes;
        sample[i] = seen ? seen->elements + lane : ARENA_ARRAY(&lift->scratch, Uint128, lanes);
    }
    return sample;
}

static bool samples_agree(const Lift *lift, Sample a, Sample b, bool only_uniform) {
    for (uint32_t i = 0; i < lift->inputs.count; i++) {
        Port port = port_of(lift, &lift->inputs.items[i]);
        if (!(only_uniform && port.varies) &&
            memcmp(a[i], b[i], type_lanes(port.type) * sizeof(Uint128)) != 0)
            return false;
    }
    return true;
}

/* Samples that share their uniform inputs make one launch. */
static void add_sample(Lift *lift, SampleList *groups, Sample sample) {
    SampleList *group = groups;
    while (group < groups + MOST_LAUNCHES && group->count &&
           !samples_agree(lift, group->items[0], sample, true))
        group++;
    if (group == groups + MOST_LAUNCHES || group->count == MOST_THREADS)
        return;
    LIST_EACH(other, group) {
        if (samples_agree(lift, *other, sample, false))
            return;
    }
    LIST_PUSH(&lift->scratch, group, sample);
}

/* From the thread with the wrong output onwards, so that no limit leaves it out. */
static void gather_samples(Lift *lift, SampleList *groups) {
    const GraphNode *root = &lift->graph->nodes[lift->window->root];
    const TracedValueList *sightings =
        &lift->subject->variables[lift->window->function][root->results.items[0]->index].sightings;
    uint32_t start = 0, tried = 0;
    while (start < sightings->count && sightings->items[start].thread < lift->subject->wrong_thread)
        start++;
    for (uint32_t i = 0; i < sightings->count && tried < MOST_SIGHTINGS_TRIED; i++) {
        const TracedValue *sighting = &sightings->items[(start + i) % sightings->count];
        if (sighting->line != root->instr->line || !sighting->exact)
            continue;
        tried++;
        Sample sample = take_sample(lift, sighting);
        if (sample)
            add_sample(lift, groups, sample);
    }
}

static void lift_constant(const Lift *lift, Operand *operand) {
    if (!lift->editor->single_assignment || operand->kind == OPERAND_VARIABLE)
        return;
    if (operand->kind == OPERAND_LIST && operand->type->kind == TYPE_VECTOR &&
        lift->window->lane != NO_INDEX)
        *operand = operand->items[lift->window->lane % operand->count];
    for (uint32_t i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        lift_constant(lift, &operand->items[i]);
    operand->type = lifted_type(lift, operand->type);
    if (operand->kind == OPERAND_CONSTANT ||
        (operand->kind == OPERAND_ZERO && !operand->type->count))
        *operand = operand_constant(operand->type, operand->bits);
}

static void connect(Operand *operand, const Operand *lifted) {
    operand->index = lifted->index;
    operand->type = lifted->type;
}

static bool lift_node(Lift *lift, uint32_t node) {
    Module *module = lift->at.module;
    Instr instr = instr_copy(module->arena, lift->graph->nodes[node].instr);
    bool changes_types = lift->window->lane != NO_INDEX || lift->window->narrowed_bits;
    for (uint32_t i = instr.result_count; changes_types && i < instr.operand_count; i++)
        if (lift->editor->takes_variable(lift->graph->nodes[node].instr, i))
            lift_constant(lift, &instr.operands[i]);
    OperandRefs sources = instr_sources(&lift->scratch, &instr);
    LIST_EACH(source, &sources) {
        if ((*source)->kind != OPERAND_VARIABLE)
            continue;
        Wire wanted = wire_for(lift, node, (*source)->index);
        const Wire *wire = find_wire(lift, &lift->inputs, &wanted);
        wire = wire ? wire : find_wire(lift, &lift->results, &wanted);
        if (!wire)
            return false;
        connect(*source, &wire->lifted);
    }
    OperandRefs results = instr_results(&lift->scratch, &instr);
    LIST_EACH(result, &results) {
        uint32_t variable = (*result)->index;
        Wire wire = {variable, node, node,
                     cursor_new_variable(&lift->at, variable_type(lift, variable))};
        LIST_PUSH(&lift->scratch, &lift->results, wire);
        connect(*result, &wire.lifted);
    }
    if (changes_types && !lift->editor->retype(&instr, &module->arch)) {
        /* A conversion between what are now equal types is no longer needed. */
        const Operand *source = sources.items[0];
        lift->results.items[lift->results.count - 1].lifted = *source;
        return source->kind == OPERAND_VARIABLE && results.count == 1 && instr.operand_count == 2 &&
               source->type == results.items[0]->type;
    }
    lift->at.line = instr.line;
    cursor_insert(&lift->at, instr);
    return true;
}

static bool lift_code(Lift *lift, Arena *arena, const Launch *geometry) {
    const Module *original = lift->graph->module;
    Module *module = module_create(arena, original->language, &original->arch);
    module->version = original->version;
    lift->at = (Cursor){module, module_add_function(module, "kernel")};
    const Function *entry = &original->functions.items[lift->subject->entry];
    cursor_function(&lift->at)->is_kernel = entry->is_kernel || original->arch.family != ARCH_X86;
    cursor_function(&lift->at)->flags = entry->flags;
    function_add_block(module, cursor_function(&lift->at), NULL);
    cursor_insert(&lift->at, lift->editor->leave(arena));
    lift->at.index = 0;
    LIST_EACH(input, &lift->inputs) {
        input->lifted = plumb_input(&lift->at, geometry, port_of(lift, input));
    }
    LIST_EACH(node, &lift->nodes) {
        if (!lift_node(lift, *node))
            return false;
    }
    LIST_EACH(result, &lift->results) {
        if (result->writer == lift->window->root)
            plumb_output(&lift->at, geometry, result->lifted);
    }
    return true;
}

/* A group with fewer samples than the launch has threads repeats them. */
static Launch make_launch(Lift *lift, Arena *arena, Launch launch, const SampleList *group) {
    uint32_t threads = launch.block.x;
    const Uint128 **values = ARENA_ARRAY(&lift->scratch, const Uint128 *, threads);
    for (uint32_t i = 0; i < lift->inputs.count; i++) {
        for (uint32_t thread = 0; thread < threads; thread++)
            values[thread] = group->items[thread % group->count][i];
        LIST_PUSH(arena, &launch.args,
                  plumb_input_arg(arena, port_of(lift, &lift->inputs.items[i]), values, threads));
    }
    LIST_EACH(result, &lift->results) {
        if (result->writer == lift->window->root)
            LIST_PUSH(arena, &launch.args, plumb_output_arg(arena, result->lifted.type, threads));
    }
    return launch;
}

static bool lift_window(Lift *lift, Arena *arena, Kernel *kernel) {
    if (!choose_nodes(lift))
        return false;
    Graph graph = *lift->graph;
    qsort_r(lift->nodes.items, lift->nodes.count, sizeof(uint32_t), in_execution_order, &graph);
    find_inputs(lift);
    if (lift->inputs.count > MOST_INPUTS)
        return false;
    SampleList groups[MOST_LAUNCHES] = {0};
    gather_samples(lift, groups);
    Launch geometry = launch_single_thread();
    for (size_t i = 0; i < MOST_LAUNCHES; i++)
        geometry.block.x = MAX_OF(geometry.block.x, groups[i].count);
    if (!groups[0].count || !lift_code(lift, arena, &geometry))
        return false;
    *kernel = (Kernel){.module = lift->at.module};
    for (size_t i = 0; i < MOST_LAUNCHES && groups[i].count; i++)
        LIST_PUSH(arena, &kernel->launches, make_launch(lift, arena, geometry, &groups[i]));
    return true;
}

bool window_lift(const ReduceState *subject, const Window *window, Arena *arena, Kernel *kernel) {
    const Graph *graph = &subject->graphs[window->function];
    Lift lift = {subject, window, graph, module_editor(graph->module)};
    lift.is_inside = ARENA_ARRAY(&lift.scratch, bool, graph->node_count);
    bool ok = lift_window(&lift, arena, kernel);
    arena_free(&lift.scratch);
    return ok;
}
