#include "reducer/localize/explain/suspects.h"

#include "core/ir/ir.h"
#include "core/program/graph.h"

enum { CARRY_EFFECTS = EFFECT_READS_CARRY | EFFECT_WRITES_CARRY };

bool suspect_is(const Suspect *suspect, const char *opcodes) {
    const OperationKind kinds[] = {{opcodes}, {NULL}};
    return operation_kind_find(kinds, suspect->instr->opcode->name);
}

static void mark(const Graph *graph, uint32_t node, bool *is_suspect, IndexList *open) {
    if (!is_suspect[node])
        LIST_PUSH(graph->arena, open, node);
    is_suspect[node] = true;
}

static void mark_writers(const Graph *graph, uint32_t node, uint32_t variable, bool *is_suspect,
                         IndexList *open) {
    IndexList writers = graph_reaching(graph, node, variable);
    LIST_EACH(writer, &writers) {
        mark(graph, *writer, is_suspect, open);
    }
}

static OperandRefs value_sources(Arena *arena, Instr *instr) {
    OperandRefs sources = {0};
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        Operand *source = &instr->operands[i];
        if (source->kind != OPERAND_ADDRESS &&
            !(source->type && type_scalar(source->type)->kind == TYPE_POINTER))
            operand_add_leaves(arena, source, &sources);
    }
    operand_add_leaves(arena, &instr->guard, &sources);
    return sources;
}

static bool *mark_suspects(const Graph *graph) {
    bool *is_suspect = ARENA_ARRAY(graph->arena, bool, graph->node_count);
    IndexList open = {0};
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (graph->nodes[node].effects &
            ~(Effects)(EFFECT_READS_MEMORY | EFFECT_PHI | CARRY_EFFECTS))
            mark(graph, node, is_suspect, &open);
    while (open.count) {
        uint32_t node = open.items[--open.count];
        OperandRefs sources = value_sources(graph->arena, graph->nodes[node].instr);
        LIST_EACH(source, &sources) {
            if ((*source)->kind == OPERAND_VARIABLE)
                mark_writers(graph, node, (*source)->index, is_suspect, &open);
        }
        if (graph->nodes[node].effects & EFFECT_READS_CARRY)
            mark_writers(graph, node, graph->carry, is_suspect, &open);
    }
    return is_suspect;
}

static SuspectRole role_of(const ExplainDialect *dialect, const Suspect *suspect) {
    if (suspect->effects & (EFFECT_BRANCHES | EFFECT_LEAVES))
        return ROLE_BRANCH;
    if (suspect->effects == EFFECT_PHI)
        return ROLE_PHI;
    if (dialect->is_move(suspect->instr) || (suspect->instr->is_io && !suspect->effects))
        return ROLE_MOVE;
    if (suspect_is(suspect, "ld st load store") && !(suspect->effects & EFFECT_SYNCHRONISES))
        return suspect->instr->result_count ? ROLE_LOAD : ROLE_STORE;
    return dialect->is_cast(suspect->instr) ? ROLE_CAST : ROLE_COMPUTE;
}

static bool read_constant(const Operand *operand, Uint128 *bits) {
    *bits = operand->kind == OPERAND_CONSTANT ? operand->bits : 0;
    if (operand->kind != OPERAND_LIST)
        return operand->kind == OPERAND_CONSTANT || operand->kind == OPERAND_ZERO;
    for (const Operand *item = operand->items; item < operand->items + operand->count; item++) {
        if (item->kind != OPERAND_CONSTANT || item->bits != operand->items->bits)
            return false;
        *bits = item->bits;
    }
    return true;
}

/* `by_node` has the suspect for each of the graph's nodes that is one. */
static void trace_source(const Graph *graph, Suspect *const *by_node, uint32_t node,
                         SuspectSource *source) {
    const Suspect *reader = by_node[node];
    const Operand *value = &reader->instr->operands[source->operand];
    /* Copies in code that is never reached may form a cycle. */
    for (uint32_t hops = 0; value->kind == OPERAND_VARIABLE && hops < graph->node_count; hops++) {
        node = graph_only_writer(graph, node, value->index);
        if (node == NO_INDEX || !by_node[node])
            return;
        const Instr *writer = by_node[node]->instr;
        if (!module_editor(graph->module)->is_copy(writer) || instr_is_guarded(writer)) {
            source->writer = by_node[node];
            by_node[node]->consumer = reader->role == ROLE_MOVE ? by_node[node]->consumer : reader;
            return;
        }
        value = &writer->operands[1];
    }
    source->is_constant = value->kind != OPERAND_VARIABLE;
    source->has_bits = value->type && type_lanes(value->type) <= type_lanes(source->type) &&
                       read_constant(value, &source->bits);
}

static void add_sources(const Suspects *suspects, const Graph *graph, Suspect *const *by_node,
                        uint32_t node) {
    Suspect *suspect = by_node[node];
    const Instr *instr = suspect->instr;
    for (uint32_t i = instr->result_count; i < instr->operand_count; i++) {
        SuspectSource source = {i,
                                suspects->dialect->operand_type(graph_function(graph), instr, i)};
        if (!source.type)
            continue;
        trace_source(graph, by_node, node, &source);
        IndexList writers = instr->operands[i].kind == OPERAND_VARIABLE
                                ? graph_reaching(graph, node, instr->operands[i].index)
                                : (IndexList){0};
        LIST_EACH(writer, &writers) {
            LIST_PUSH(graph->arena, &source.writer_ids, graph->nodes[*writer].instr->id);
        }
        LIST_PUSH(graph->arena, &suspect->sources, source);
    }
}

static void note_control_flow(Suspects *suspects, const Graph *graph) {
    for (const GraphBlock *block = graph->blocks; block < graph->blocks + graph->block_count;
         block++) {
        suspects->has_branches |= block->successors.count > 1;
        LIST_EACH(successor, &block->successors) {
            suspects->has_loops |= graph->blocks[*successor].order <= block->order;
        }
    }
}

static void add_function(Suspects *suspects, const Graph *graph) {
    const bool *is_suspect = mark_suspects(graph);
    Suspect **by_node = ARENA_ARRAY(graph->arena, Suspect *, graph->node_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        Instr *instr = graph->nodes[node].instr;
        uint32_t given_id = instr->id;
        instr->id = ++suspects->last_id;
        if (!is_suspect[node])
            continue;
        Suspect *suspect = by_node[node] = &suspects->list.items[suspects->list.count++];
        *suspect =
            (Suspect){instr, given_id, graph_cursor(graph, node), graph->nodes[node].effects};
        suspect->role = role_of(suspects->dialect, suspect);
        if (instr->result_count)
            suspect->type = suspects->dialect->operand_type(graph_function(graph), instr, 0);
    }
    for (uint32_t node = 0; node < graph->node_count; node++)
        if (by_node[node])
            add_sources(suspects, graph, by_node, node);
    note_control_flow(suspects, graph);
}

static void clear_ids(Function *function) {
    LIST_EACH(block, &function->blocks) {
        LIST_EACH(instr, &block->instrs) {
            instr->id = 0;
        }
    }
}

static void mark_callees(Arena *arena, Module *module, uint32_t function, bool *is_reached) {
    if (is_reached[function])
        return;
    is_reached[function] = true;
    OperandRefs leaves = function_leaves(arena, &module->functions.items[function]);
    LIST_EACH(leaf, &leaves) {
        if ((*leaf)->kind == OPERAND_FUNCTION)
            mark_callees(arena, module, (*leaf)->index, is_reached);
    }
}

Suspects suspects_find(Arena *arena, const Module *module, const Launch *launch, const Arch *arch) {
    Suspects suspects = {module_copy(arena, module), module->language == &ir_language
                                                         ? &ir_explain_dialect
                                                         : &ptx_explain_dialect};
    suspects.module->arch = *arch;
    /* Suspects point at each other, so the list must not grow. */
    suspects.list.capacity = module_instr_count(module);
    suspects.list.items = ARENA_ARRAY(arena, Suspect, suspects.list.capacity);
    Error ignored;
    uint32_t entry = module_find_kernel(module, launch->kernel, &ignored);
    bool *is_reached = ARENA_ARRAY(arena, bool, module->functions.count);
    if (entry != NO_INDEX)
        mark_callees(arena, suspects.module, entry, is_reached);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = &suspects.module->functions.items[i];
        if (!is_reached[i] || !function->blocks.count) {
            clear_ids(function);
            continue;
        }
        Graph graph = graph_build(arena, suspects.module, i);
        add_function(&suspects, &graph);
    }
    return suspects;
}
