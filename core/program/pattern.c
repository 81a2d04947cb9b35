#include "core/program/pattern.h"

#include <string.h>

enum { MOST_COPIES = 8, MOST_STEPS_PER_ROOT = 2000 };

MatchIndex match_index_create(Arena *arena, Module *module) {
    MatchIndex match_index = {arena, module, graphs_build(arena, module),
                              ARENA_ARRAY(arena, const char **, module->functions.count)};
    Text name = {0};
    for (uint32_t function = 0; function < module->functions.count; function++) {
        const Graph *graph = &match_index.graphs[function];
        match_index.operations[function] = ARENA_ARRAY(arena, const char *, graph->node_count);
        for (uint32_t node = 0; node < graph->node_count; node++) {
            module_editor(module)->name_operation(graph->nodes[node].instr, &name);
            match_index.operations[function][node] = text_finish(&name, arena).data;
        }
    }
    return match_index;
}

Operand *instr_source(Instr *instr, uint32_t source) {
    uint32_t count = instr->operand_count - instr->result_count;
    if (source < count)
        return &instr->operands[instr->result_count + source];
    return source == count && instr_is_guarded(instr) ? &instr->guard : NULL;
}

static void add_origin(const Graph *graph, uint32_t node, Operand *operand, uint32_t copies,
                       Origin *origin) {
    OperandRefs leaves = {0};
    operand_add_leaves(graph->arena, operand, &leaves);
    origin->variable = operand->kind == OPERAND_VARIABLE ? operand->index : NO_INDEX;
    origin->is_constant = leaves.count > 0;
    origin->bits = leaves.count && leaves.items[0]->kind == OPERAND_CONSTANT
                       ? (uint64_t)leaves.items[0]->bits
                       : 0;
    LIST_EACH(leaf, &leaves) {
        origin->is_constant &= (*leaf)->kind == OPERAND_CONSTANT || (*leaf)->kind == OPERAND_ZERO;
        IndexList writers = (*leaf)->kind == OPERAND_VARIABLE
                                ? graph_reaching(graph, node, (*leaf)->index)
                                : (IndexList){0};
        LIST_EACH(writer, &writers) {
            Instr *instr = graph->nodes[*writer].instr;
            Origin behind = {origin->nodes};
            if (copies == MOST_COPIES || instr_is_guarded(instr) ||
                !module_editor(graph->module)->is_copy(instr)) {
                LIST_PUSH(graph->arena, &origin->nodes, *writer);
                continue;
            }
            bool is_sole = writers.count == 1 && leaves.count == 1;
            add_origin(graph, *writer, instr_source(instr, 0), is_sole ? copies + 1 : MOST_COPIES,
                       &behind);
            if (is_sole)
                *origin = behind;
            origin->nodes = behind.nodes;
        }
    }
}

Origin graph_origin(const Graph *graph, uint32_t node, uint32_t source) {
    Origin origin = {.variable = NO_INDEX};
    Operand *operand = instr_source(graph->nodes[node].instr, source);
    if (operand)
        add_origin(graph, node, operand, 0, &origin);
    return origin;
}

bool operation_has_word(const char *words, const char *word, size_t length) {
    for (; *words; words += strspn(words, " ")) {
        size_t own = strcspn(words, " ");
        if (own == length && memcmp(words, word, length) == 0)
            return true;
        words += own;
    }
    return false;
}

const OperationKind *operation_kind_find(const OperationKind *kinds, const char *opcode) {
    for (; kinds->opcodes; kinds++)
        if (operation_has_word(kinds->opcodes, opcode, strlen(opcode)))
            return kinds;
    return NULL;
}

bool operation_matches(const char *name, const char *wanted) {
    if (*name != *wanted)
        return false;
    size_t first = strcspn(wanted, " ");
    if (first && wanted[first - 1] == '*') {
        if (strncmp(name, wanted, first - 1) != 0)
            return false;
        wanted += first + strspn(wanted + first, " ");
    }
    for (; *wanted; wanted += strspn(wanted, " ")) {
        size_t length = strcspn(wanted, " ");
        if (!operation_has_word(name, wanted, length))
            return false;
        wanted += length;
    }
    return true;
}

uint32_t match_source(const Match *match, uint32_t node, const PatternLink *link) {
    return match->is_swapped[node] && link->source < 2 ? 1 - link->source : link->source;
}

/* What is bound so far. It is passed by value, so that backtracking needs no undoing. */
typedef struct Binding {
    Match match;
    uint32_t variables[PATTERN_MAX_VALUES];
} Binding;

typedef struct Search {
    const Pattern *pattern;
    const Graph *graph;
    const char *const *operations;
    uint32_t steps;
    Match found;
} Search;

static bool match_node(Search *search, Binding binding, uint32_t node);

static bool match_links(Search *search, Binding binding, uint32_t node, uint32_t next) {
    const PatternNode *wanted = &search->pattern->nodes[node];
    if (next == wanted->link_count)
        return match_node(search, binding, node + 1);
    const PatternLink *link = &wanted->links[next];
    uint32_t own = binding.match.nodes[node], source = match_source(&binding.match, node, link);
    if (++search->steps > MOST_STEPS_PER_ROOT ||
        !instr_source(search->graph->nodes[own].instr, source))
        return false;
    Origin origin = graph_origin(search->graph, own, source);
    if (link->kind == LINK_VALUE) {
        uint32_t before = binding.variables[link->target];
        binding.variables[link->target] = origin.variable;
        return !origin.is_constant && (before == NO_INDEX || before == origin.variable) &&
               match_links(search, binding, node, next + 1);
    }
    if (link->kind != LINK_NODE)
        return origin.is_constant &&
               (link->kind == LINK_ANY_CONSTANT || origin.bits == link->bits) &&
               match_links(search, binding, node, next + 1);
    uint32_t before = binding.match.nodes[link->target];
    LIST_EACH(writer, &origin.nodes) {
        binding.match.nodes[link->target] = *writer;
        if ((before == NO_INDEX || before == *writer) &&
            operation_matches(search->operations[*writer],
                              search->pattern->nodes[link->target].operation) &&
            match_links(search, binding, node, next + 1))
            return true;
    }
    return false;
}

/* Each node but the root is the target of an earlier one, and so is bound by now. */
static bool match_node(Search *search, Binding binding, uint32_t node) {
    if (node == search->pattern->node_count) {
        search->found = binding.match;
        return true;
    }
    if (binding.match.nodes[node] == NO_INDEX)
        return false;
    if (match_links(search, binding, node, 0))
        return true;
    binding.match.is_swapped[node] = true;
    return match_links(search, binding, node, 0);
}

MatchList pattern_find(const Pattern *pattern, const MatchIndex *match_index) {
    MatchList matches = {0};
    for (uint32_t function = 0; function < match_index->module->functions.count; function++) {
        const Graph *graph = &match_index->graphs[function];
        if (!pattern->node_count && graph_side_entry(graph) != NO_INDEX)
            LIST_PUSH(match_index->arena, &matches, (Match){function});
        for (uint32_t root = 0; pattern->node_count && root < graph->node_count; root++) {
            Search search = {pattern, graph, match_index->operations[function]};
            if (!operation_matches(search.operations[root], pattern->nodes[0].operation))
                continue;
            Binding binding = {{function}};
            memset(binding.match.nodes, UINT8_MAX, sizeof binding.match.nodes);
            memset(binding.variables, UINT8_MAX, sizeof binding.variables);
            binding.match.nodes[0] = root;
            if (match_node(&search, binding, 0))
                LIST_PUSH(match_index->arena, &matches, search.found);
        }
    }
    return matches;
}
