#include "generator/mutation/site.h"

#include "generator/context.h"

static bool are_numbers(const Graph *graph, const OperandRefs *operands) {
    LIST_EACH(each, operands) {
        const Operand *operand = *each;
        const Type *type = operand->kind == OPERAND_VARIABLE
                               ? graph_variable_type(graph, operand->index)
                               : operand->type;
        bool is_value = operand->kind == OPERAND_VARIABLE || operand->kind == OPERAND_CONSTANT ||
                        operand->kind == OPERAND_ZERO || operand->kind == OPERAND_POISON;
        if (!is_value || !type || type_scalar(type)->kind == TYPE_POINTER)
            return false;
    }
    return true;
}

bool node_is_arithmetic(const Graph *graph, uint32_t node, Effects tolerated) {
    const GraphNode *own = &graph->nodes[node];
    return !(own->effects & ~tolerated) && own->results.count && own->sources.count &&
           are_numbers(graph, &own->results) && are_numbers(graph, &own->sources);
}

/* A PTX register of plain bits suits any operand of its width. */
bool site_variable_fits(const Site *site, uint32_t variable, const Type *wanted) {
    const Type *type = graph_variable_type(site->graph, variable);
    return type == wanted || type == module_editor(site->graph->module)->number_type(wanted);
}

Operand site_draw_variable(const Site *site, const Type *wanted) {
    const Graph *graph = site->graph;
    Operand found = {0};
    uint32_t block = graph->nodes[site->node].block;
    for (uint32_t end = site->node;; end = graph->blocks[block].end_node) {
        for (uint32_t node = end; node-- > graph->blocks[block].first_node;) {
            LIST_EACH(result, &graph->nodes[node].results) {
                uint32_t variable = (*result)->index;
                if (instr_is_guarded(graph->nodes[node].instr) ||
                    !site_variable_fits(site, variable, wanted) ||
                    variable_set_has(site->racy, variable))
                    continue;
                found = operand_variable(variable, graph_variable_type(graph, variable));
                if (random_percent(site->random, gen_policy.mutation.recency))
                    return found;
            }
        }
        if (block == 0)
            return found;
        block = graph->blocks[block].dominator;
    }
}

const Type *site_source_type(const Site *site, uint32_t operand) {
    const Operand *source = &site_instr(site)->operands[operand];
    const Editor *editor = module_editor(site->graph->module);
    if (source->kind == OPERAND_VARIABLE)
        return editor->number_type(graph_variable_type(site->graph, source->index));
    /* PTX's list is so many operands, and IR's is one constant. */
    return source->kind == OPERAND_LIST && !editor->single_assignment
               ? NULL
               : editor->number_type(source->type);
}

uint32_t site_draw_source(const Site *site) {
    const Instr *instr = site_instr(site);
    uint32_t operand = random_between(site->random, instr->result_count, instr->operand_count - 1);
    return module_editor(site->graph->module)->takes_variable(instr, operand) &&
                   site_source_type(site, operand)
               ? operand
               : NO_INDEX;
}

void site_set_source(const Site *site, uint32_t operand, Operand value) {
    const Module *module = site->graph->module;
    Instr *instr = site_instr(site);
    value.negated = instr->operands[operand].negated;
    value.selector = instr->operands[operand].selector;
    instr->operands[operand] = value;
    /* PTX spells a constant in the type of its operand. */
    if (value.kind == OPERAND_CONSTANT && !module_editor(module)->single_assignment)
        module_editor(module)->retype(instr, &module->arch);
}

bool edit_rewire(const Site *site) {
    uint32_t operand = site_draw_source(site);
    if (operand == NO_INDEX)
        return false;
    const Operand *old = &site_instr(site)->operands[operand];
    Operand variable = site_draw_variable(site, site_source_type(site, operand));
    if (variable.kind == OPERAND_NONE ||
        (old->kind == OPERAND_VARIABLE && old->index == variable.index))
        return false;
    site_set_source(site, operand, variable);
    return true;
}

bool edit_swap(const Site *site) {
    uint32_t first = site_draw_source(site), second = site_draw_source(site);
    if (first == NO_INDEX || second == NO_INDEX)
        return false;
    Operand a = site_instr(site)->operands[first], b = site_instr(site)->operands[second];
    if (a.kind != OPERAND_VARIABLE || b.kind != OPERAND_VARIABLE || a.index == b.index ||
        graph_variable_type(site->graph, a.index) != graph_variable_type(site->graph, b.index))
        return false;
    site_set_source(site, first, b);
    site_set_source(site, second, a);
    return true;
}

static Uint128 draw_near(Random *random, const Type *type, Uint128 old) {
    Generator edges = {.random = random};
    for (uint32_t i = 0; i < COUNT_OF(edges.recent_constants); i++)
        edges.recent_constants[i] = (uint64_t)old;
    switch (random_below(random, 4)) {
    case 0: return random_below(random, 2) ? old + 1 : old - 1;
    case 1: return old ^ (Uint128)1 << edge_position(&edges, type->bits - 1);
    default: return edge_integer(&edges, MIN_OF(type->bits, 64));
    }
}

bool edit_constant(const Site *site) {
    uint32_t operand = site_draw_source(site);
    Instr *instr = site_instr(site);
    if (operand == NO_INDEX || !module_editor(site->graph->module)->takes_constant(instr, operand))
        return false;
    Operand *source = &instr->operands[operand];
    if (source->kind == OPERAND_LIST && source->count)
        source = &source->items[random_below(site->random, source->count)];
    if (source->kind == OPERAND_CONSTANT) {
        *source =
            operand_constant(source->type, draw_near(site->random, source->type, source->bits));
        return true;
    }
    const Type *type = site_source_type(site, operand);
    if (source->kind != OPERAND_VARIABLE || source->negated || source->selector ||
        type->kind != TYPE_BITS ||
        !random_percent(site->random, gen_policy.mutation.variable_to_constant))
        return false;
    site_set_source(site, operand, operand_constant(type, draw_near(site->random, type, 0)));
    return true;
}

bool edit_drop_modifier(const Site *site) {
    enum { MOST_MODIFIERS = 3 };
    const Module *module = site->graph->module;
    Instr changed = instr_copy(module->arena, site_instr(site));
    if (site->graph->nodes[site->node].effects ||
        !module_editor(module)->drop_modifier(&changed, random_below(site->random, MOST_MODIFIERS)))
        return false;
    *site_instr(site) = changed;
    return true;
}
