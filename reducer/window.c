#include "reducer/window.h"

#include <stdlib.h>
#include <string.h>

#include "reducer/params.h"

enum { MOST_THREADS = 32, MOST_LAUNCHES = 4, MOST_VALUES_TRIED = 256, MOST_INPUTS = 48 };

/* A variable as one node writes it or, for an input, as `reader` finds it. */
typedef struct Definition {
    uint32_t variable, writer, reader;
    Operand extracted;
} Definition;
typedef LIST(Definition) DefinitionList;

typedef struct Extraction {
    const ReduceState *state;
    const Window *window;
    const Graph *graph;
    const Editor *editor;
    Arena scratch;
    IndexList nodes;
    bool *is_inside;
    DefinitionList inputs, results;
    Cursor at;
} Extraction;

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

bool window_is_whole_kernel(const ReduceState *state) {
    const Graph *graph = &state->graphs[state->entry];
    uint32_t stores = 0;
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const GraphNode *node = &graph->nodes[i];
        stores += (node->effects & EFFECT_WRITES_MEMORY) != 0;
        if (!node->instr->is_io && node->effects != EFFECT_LEAVES && !is_pure(graph, i))
            return false;
    }
    return graph->block_count == 1 && stores == 1;
}

bool window_can_start(const ReduceState *state, uint32_t function, uint32_t node) {
    const Graph *graph = &state->graphs[function];
    if (!is_pure(graph, node))
        return false;
    const GraphNode *root = &graph->nodes[node];
    LIST_EACH(traced, &state->variables[function][root->results.items[0]->index].trace) {
        if (traced->id == root->instr->id && traced->exact)
            return true;
    }
    return false;
}

static bool take_node(Extraction *extraction, uint32_t node) {
    if (node == NO_INDEX || !is_pure(extraction->graph, node))
        return false;
    if (!extraction->is_inside[node])
        LIST_PUSH(&extraction->scratch, &extraction->nodes, node);
    extraction->is_inside[node] = true;
    return true;
}

/* A carry or a struct cannot be an input, so its writer comes in whatever the limit. */
static bool choose_nodes(Extraction *extraction) {
    const Graph *graph = extraction->graph;
    bool ok = take_node(extraction, extraction->window->root);
    for (uint32_t i = 0; ok && i < extraction->nodes.count; i++) {
        uint32_t node = extraction->nodes.items[i];
        if (graph->nodes[node].effects & EFFECT_READS_CARRY)
            ok = take_node(extraction, graph_only_writer(graph, node, graph->carry));
        LIST_EACH(source, &graph->nodes[node].sources) {
            if ((*source)->kind != OPERAND_VARIABLE)
                continue;
            uint32_t writer = graph_only_writer(graph, node, (*source)->index);
            if (!extraction->editor->number_type(graph_variable_type(graph, (*source)->index)))
                ok = ok && take_node(extraction, writer);
            else if (extraction->nodes.count < extraction->window->most_nodes &&
                     writer != NO_INDEX && !graph->nodes[writer].instr->is_io)
                take_node(extraction, writer);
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

static Definition definition_for(const Extraction *extraction, uint32_t reader, uint32_t variable) {
    IndexList writers = graph_reaching(extraction->graph, reader, variable);
    return (Definition){variable, writers.count == 1 ? writers.items[0] : NO_INDEX, reader};
}

/* Reads with several possible writers are alike if they are in one block and see the same ones. */
static bool is_same_definition(const Extraction *extraction, const Definition *a,
                               const Definition *b) {
    if (a->variable != b->variable || a->writer != b->writer)
        return false;
    if (a->writer != NO_INDEX || extraction->graph->writers[a->variable].count == 0)
        return true;
    const GraphNode *nodes = extraction->graph->nodes;
    return nodes[a->reader].block == nodes[b->reader].block &&
           graph_reaching(extraction->graph, a->reader, a->variable).count ==
               graph_reaching(extraction->graph, b->reader, b->variable).count;
}

static Definition *find_definition(const Extraction *extraction, const DefinitionList *definitions,
                                   const Definition *wanted) {
    LIST_EACH(definition, definitions) {
        if (is_same_definition(extraction, definition, wanted))
            return definition;
    }
    return NULL;
}

static void find_inputs(Extraction *extraction) {
    LIST_EACH(node, &extraction->nodes) {
        LIST_EACH(source, &extraction->graph->nodes[*node].sources) {
            if ((*source)->kind != OPERAND_VARIABLE)
                continue;
            Definition definition = definition_for(extraction, *node, (*source)->index);
            if ((definition.writer == NO_INDEX || !extraction->is_inside[definition.writer]) &&
                !find_definition(extraction, &extraction->inputs, &definition))
                LIST_PUSH(&extraction->scratch, &extraction->inputs, definition);
        }
    }
}

static const Type *extracted_type(const Extraction *extraction, const Type *type) {
    if (type->kind == TYPE_STRUCT && type->count == 2) {
        const Type *fields[] = {extracted_type(extraction, type->fields[0]),
                                extracted_type(extraction, type->fields[1])};
        return type_struct(fields, COUNT_OF(fields), type->packed);
    }
    if (type->kind == TYPE_VECTOR) {
        const Type *element = extracted_type(extraction, type->element);
        return extraction->window->lane == NO_INDEX ? type_vector(element, type->count) : element;
    }
    if (!type_is_integer(type) || type->bits < 2 || type->bits != extraction->window->narrowed_bits)
        return type;
    return type_bits(1U << (31 - count_leading_zeros(type->bits - 1, 32)));
}

static const Type *variable_type(const Extraction *extraction, uint32_t variable) {
    const Type *type = graph_variable_type(extraction->graph, variable);
    const Type *number = extraction->editor->number_type(type);
    return extracted_type(extraction, number ? number : type);
}

static IoParam param_of(const Extraction *extraction, const Definition *input) {
    return (IoParam){
        variable_type(extraction, input->variable),
        extraction->state->variables[extraction->window->function][input->variable].varies};
}

/* NULL if an input was not exact at that time. One that was never seen counts as 0. */
static Sample take_sample(Extraction *extraction, const TracedValue *root) {
    const ReduceState *state = extraction->state;
    uint32_t function = extraction->window->function;
    Sample sample = ARENA_ARRAY(&extraction->scratch, const Uint128 *, extraction->inputs.count);
    for (uint32_t i = 0; i < extraction->inputs.count; i++) {
        const Definition *input = &extraction->inputs.items[i];
        const GraphNode *reader = &extraction->graph->nodes[input->reader];
        const TracedValue *read =
            reduce_state_traced_value(state, function, reader->results.items[0]->index,
                                      root->thread, root->time + 1, reader->instr->id);
        const TracedValue *seen = reduce_state_traced_value(
            state, function, input->variable, root->thread, (read ? read : root)->time, 0);
        if (seen && !seen->exact)
            return NULL;
        uint32_t lanes = type_lanes(extraction->editor->number_type(
            graph_variable_type(extraction->graph, input->variable)));
        uint32_t lane = extraction->window->lane == NO_INDEX ? 0 : extraction->window->lane % lanes;
        sample[i] =
            seen ? seen->elements + lane : ARENA_ARRAY(&extraction->scratch, Uint128, lanes);
    }
    return sample;
}

static bool samples_agree(const Extraction *extraction, Sample a, Sample b, bool only_uniform) {
    for (uint32_t i = 0; i < extraction->inputs.count; i++) {
        IoParam param = param_of(extraction, &extraction->inputs.items[i]);
        if (!(only_uniform && param.varies) &&
            memcmp(a[i], b[i], type_lanes(param.type) * sizeof(Uint128)) != 0)
            return false;
    }
    return true;
}

/* Samples that share their uniform inputs make one launch. */
static void add_sample(Extraction *extraction, SampleList *groups, Sample sample) {
    SampleList *group = groups;
    while (group < groups + MOST_LAUNCHES && group->count &&
           !samples_agree(extraction, group->items[0], sample, true))
        group++;
    if (group == groups + MOST_LAUNCHES || group->count == MOST_THREADS)
        return;
    LIST_EACH(other, group) {
        if (samples_agree(extraction, *other, sample, false))
            return;
    }
    LIST_PUSH(&extraction->scratch, group, sample);
}

/* From the thread with the wrong output onwards, so that no limit leaves it out. */
static void gather_samples(Extraction *extraction, SampleList *groups) {
    const GraphNode *root = &extraction->graph->nodes[extraction->window->root];
    const TracedValueList *trace =
        &extraction->state->variables[extraction->window->function][root->results.items[0]->index]
             .trace;
    uint32_t start = 0, tried = 0;
    while (start < trace->count && trace->items[start].thread < extraction->state->wrong_thread)
        start++;
    for (uint32_t i = 0; i < trace->count && tried < MOST_VALUES_TRIED; i++) {
        const TracedValue *traced = &trace->items[(start + i) % trace->count];
        if (traced->id != root->instr->id || !traced->exact ||
            (extraction->window->is_for_wrong_thread &&
             traced->thread != extraction->state->wrong_thread))
            continue;
        tried++;
        Sample sample = take_sample(extraction, traced);
        if (sample)
            add_sample(extraction, groups, sample);
    }
}

static void extract_constant(const Extraction *extraction, Operand *operand) {
    if (!extraction->editor->single_assignment || operand->kind == OPERAND_VARIABLE)
        return;
    if (operand->kind == OPERAND_LIST && operand->type->kind == TYPE_VECTOR &&
        extraction->window->lane != NO_INDEX)
        *operand = operand->items[extraction->window->lane % operand->count];
    for (uint32_t i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        extract_constant(extraction, &operand->items[i]);
    operand->type = extracted_type(extraction, operand->type);
    if (operand->kind == OPERAND_CONSTANT ||
        (operand->kind == OPERAND_ZERO && !operand->type->count))
        *operand = operand_constant(operand->type, operand->bits);
}

static void connect(Operand *operand, const Operand *extracted) {
    operand->index = extracted->index;
    operand->type = extracted->type;
}

static bool extract_node(Extraction *extraction, uint32_t node) {
    Module *module = extraction->at.module;
    Instr instr = instr_copy(module->arena, extraction->graph->nodes[node].instr);
    bool changes_types = extraction->window->lane != NO_INDEX || extraction->window->narrowed_bits;
    for (uint32_t i = instr.result_count; changes_types && i < instr.operand_count; i++)
        if (extraction->editor->takes_variable(extraction->graph->nodes[node].instr, i))
            extract_constant(extraction, &instr.operands[i]);
    OperandRefs sources = instr_sources(&extraction->scratch, &instr);
    LIST_EACH(source, &sources) {
        if ((*source)->kind != OPERAND_VARIABLE)
            continue;
        Definition wanted = definition_for(extraction, node, (*source)->index);
        const Definition *definition = find_definition(extraction, &extraction->inputs, &wanted);
        definition =
            definition ? definition : find_definition(extraction, &extraction->results, &wanted);
        if (!definition)
            return false;
        connect(*source, &definition->extracted);
    }
    OperandRefs results = instr_results(&extraction->scratch, &instr);
    LIST_EACH(result, &results) {
        uint32_t variable = (*result)->index;
        Definition definition = {
            variable, node, node,
            cursor_new_variable(&extraction->at, variable_type(extraction, variable))};
        LIST_PUSH(&extraction->scratch, &extraction->results, definition);
        connect(*result, &definition.extracted);
    }
    if (changes_types && !extraction->editor->retype(&instr, &module->arch)) {
        /* A conversion between what are now equal types is no longer needed. */
        const Operand *source = sources.items[0];
        extraction->results.items[extraction->results.count - 1].extracted = *source;
        return source->kind == OPERAND_VARIABLE && results.count == 1 && instr.operand_count == 2 &&
               source->type == results.items[0]->type;
    }
    extraction->at.id = instr.id;
    extraction->at.is_io = instr.is_io;
    cursor_insert(&extraction->at, instr);
    return true;
}

static bool extract_code(Extraction *extraction, Arena *arena, const Launch *geometry) {
    const Module *original = extraction->graph->module;
    Module *module = module_create(arena, original->language, &original->arch);
    module->version = original->version;
    module->flags = original->flags;
    extraction->at = (Cursor){module, module_add_function(module, "kernel")};
    const Function *entry = &original->functions.items[extraction->state->entry];
    cursor_function(&extraction->at)->is_kernel =
        entry->is_kernel || original->arch.family != ARCH_X86;
    cursor_function(&extraction->at)->flags = entry->flags;
    function_add_block(module, cursor_function(&extraction->at), NULL);
    cursor_insert(&extraction->at, extraction->editor->leave(arena));
    extraction->at.index = 0;
    LIST_EACH(input, &extraction->inputs) {
        input->extracted = io_read_input(&extraction->at, geometry, param_of(extraction, input));
    }
    LIST_EACH(node, &extraction->nodes) {
        if (!extract_node(extraction, *node))
            return false;
    }
    LIST_EACH(result, &extraction->results) {
        if (result->writer == extraction->window->root)
            io_write_output(&extraction->at, geometry, result->extracted);
    }
    return true;
}

/* A group with fewer samples than the launch has threads repeats them. */
static Launch make_launch(Extraction *extraction, Arena *arena, Launch launch,
                          const SampleList *group) {
    uint32_t threads = launch.block.x;
    const Uint128 **values = ARENA_ARRAY(&extraction->scratch, const Uint128 *, threads);
    for (uint32_t i = 0; i < extraction->inputs.count; i++) {
        for (uint32_t thread = 0; thread < threads; thread++)
            values[thread] = group->items[thread % group->count][i];
        LIST_PUSH(arena, &launch.args,
                  io_input_arg(arena, param_of(extraction, &extraction->inputs.items[i]), values,
                               threads));
    }
    LIST_EACH(result, &extraction->results) {
        if (result->writer == extraction->window->root)
            LIST_PUSH(arena, &launch.args, io_output_arg(arena, result->extracted.type, threads));
    }
    return launch;
}

static bool extract_window(Extraction *extraction, Arena *arena, Kernel *kernel) {
    if (!choose_nodes(extraction))
        return false;
    Graph graph = *extraction->graph;
    qsort_r(extraction->nodes.items, extraction->nodes.count, sizeof(uint32_t), in_execution_order,
            &graph);
    find_inputs(extraction);
    if (extraction->inputs.count > MOST_INPUTS)
        return false;
    SampleList groups[MOST_LAUNCHES] = {0};
    gather_samples(extraction, groups);
    Launch geometry = launch_single_thread();
    for (size_t i = 0; i < MOST_LAUNCHES; i++)
        geometry.block.x = MAX_OF(geometry.block.x, groups[i].count);
    if (!groups[0].count || !extract_code(extraction, arena, &geometry))
        return false;
    *kernel = (Kernel){.module = extraction->at.module};
    for (size_t i = 0; i < MOST_LAUNCHES && groups[i].count; i++)
        LIST_PUSH(arena, &kernel->launches, make_launch(extraction, arena, geometry, &groups[i]));
    return true;
}

static Extraction start_extraction(const ReduceState *state, const Window *window) {
    const Graph *graph = &state->graphs[window->function];
    Extraction extraction = {state, window, graph, module_editor(graph->module)};
    extraction.is_inside = ARENA_ARRAY(&extraction.scratch, bool, graph->node_count);
    return extraction;
}

IndexList window_nodes(const ReduceState *state, const Window *window, Arena *arena) {
    Extraction extraction = start_extraction(state, window);
    IndexList nodes = {0};
    bool ok = choose_nodes(&extraction);
    for (uint32_t i = 0; ok && i < extraction.nodes.count; i++)
        LIST_PUSH(arena, &nodes, extraction.nodes.items[i]);
    arena_free(&extraction.scratch);
    return nodes;
}

bool window_extract(const ReduceState *state, const Window *window, Arena *arena, Kernel *kernel) {
    Extraction extraction = start_extraction(state, window);
    bool ok = extract_window(&extraction, arena, kernel);
    arena_free(&extraction.scratch);
    return ok;
}
