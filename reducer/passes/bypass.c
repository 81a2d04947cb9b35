/* Replaces a value by one of its operands, or by an operand of those. */
#include "reducer/pass.h"

enum { MOST_CHOICES = 6 };

static const Type *type_of(const Graph *graph, const Operand *operand) {
    const Editor *editor = module_editor(graph->module);
    if (editor->single_assignment)
        return operand->type;
    if (operand->kind == OPERAND_VARIABLE)
        return editor->number_type(graph_variable_type(graph, operand->index));
    return operand->kind == OPERAND_CONSTANT ? editor->number_type(operand->type) : NULL;
}

/* A phi's value may not exist yet on its other edges. */
static bool is_available(const Graph *graph, const GraphNode *node, const Operand *value) {
    if (!(node->effects & EFFECT_PHI) || value->kind != OPERAND_VARIABLE ||
        !graph->writers[value->index].count)
        return true;
    uint32_t block = graph->nodes[graph->writers[value->index].items[0]].block;
    return block != node->block && graph_dominates(graph, block, node->block);
}

static void add_choices(const Graph *graph, const GraphNode *node, const GraphNode *from,
                        OperandRefs *choices) {
    const Type *wanted = type_of(graph, node->results.items[0]);
    LIST_EACH(source, &from->sources) {
        bool may_be_constant = node->effects & EFFECT_PHI || from->instr->operand_count == 2;
        bool is_value = (*source)->kind == OPERAND_VARIABLE ||
                        ((*source)->kind == OPERAND_CONSTANT && may_be_constant);
        if (is_value && wanted && type_of(graph, *source) == wanted &&
            is_available(graph, node, *source))
            LIST_PUSH(graph->arena, choices, *source);
    }
}

static OperandRefs find_choices(const Graph *graph, uint32_t index) {
    const GraphNode *node = &graph->nodes[index];
    OperandRefs choices = {0};
    if (node->results.count != 1 || instr_is_guarded(node->instr) ||
        (node->effects & EFFECT_BRANCHES))
        return choices;
    add_choices(graph, node, node, &choices);
    LIST_EACH(source, &node->sources) {
        uint32_t writer = (*source)->kind == OPERAND_VARIABLE
                              ? graph_only_writer(graph, index, (*source)->index)
                              : NO_INDEX;
        if (writer != NO_INDEX && !((node->effects | graph->nodes[writer].effects) & EFFECT_PHI) &&
            !graph->nodes[writer].instr->is_io &&
            type_of(graph, *source) != type_of(graph, node->results.items[0]))
            add_choices(graph, node, &graph->nodes[writer], &choices);
    }
    return choices;
}

static void propose_choices(UNUSED const ReduceState *state, const Graph *graph, uint32_t node,
                            ProposedEdits *out) {
    uint32_t count = MIN_OF(find_choices(graph, node).count, MOST_CHOICES);
    for (uint32_t choice = 0; choice < count; choice++)
        propose(out, graph->nodes[node].instr->id, choice, 0, DELAY_LONG);
}

static bool bypass(UNUSED const ReduceState *state, const Edit *edit, Kernel *candidate,
                   Cursor *at) {
    Arena scratch = {0};
    Graph graph = graph_build(&scratch, candidate->module, at->function);
    uint32_t node = graph.blocks[at->block].first_node + at->index;
    OperandRefs choices = find_choices(&graph, node);
    bool exists = edit->variant < choices.count;
    if (exists) {
        Operand result = *graph.nodes[node].results.items[0], value = *choices.items[edit->variant];
        value.negated = false;
        value.selector = 0;
        at->is_io = cursor_instr(at)->is_io;
        cursor_remove(at);
        if (value.kind != OPERAND_VARIABLE || value.index != result.index)
            edit_assign(at, result, value);
    }
    arena_free(&scratch);
    return exists;
}

const Pass bypass_pass = {PASS_ON_CODE, .propose_for = propose_choices, .apply = bypass};
