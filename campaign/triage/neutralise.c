#include "campaign/triage/neutralise.h"

#include "core/program/dce.h"
#include "reducer/pass.h"

/* So a kernel from the reducer is like one from its file. */
static void forget_edits(Module *module) {
    LIST_EACH(function, &module->functions) {
        LIST_EACH(block, &function->blocks) {
            LIST_EACH(instr, &block->instrs) {
                instr->is_io = false;
            }
        }
    }
}

IndexedKernel indexed_kernel_create(Arena *arena, const Judge *judge, const Kernel *kernel) {
    IndexedKernel indexed = {kernel_copy(arena, kernel)};
    indexed.kernel.original = (Bytes){0};
    indexed.kernel.module->arch = judge_target(judge)->arch;
    forget_edits(indexed.kernel.module);
    uint32_t last_id = 0;
    module_number_instrs(indexed.kernel.module, &last_id);
    indexed.match_index = match_index_create(arena, indexed.kernel.module);
    return indexed;
}

static uint32_t id_of(const IndexedKernel *indexed, uint32_t function, uint32_t node) {
    return indexed->match_index.graphs[function].nodes[node].instr->id;
}

static bool hide_operand(Cursor *at, Operand *operand) {
    const Editor *editor = module_editor(at->module);
    Operand value = *operand;
    if (value.kind == OPERAND_VARIABLE)
        value =
            operand_variable(value.index, cursor_function(at)->variables.items[value.index].type);
    value.type = value.type ? editor->number_type(value.type) : NULL;
    Operand hidden = value.type ? editor->hide(at, value) : (Operand){0};
    if (hidden.kind == OPERAND_NONE)
        return false;
    hidden.negated = operand->negated;
    hidden.selector = operand->selector;
    *operand = hidden;
    return true;
}

static bool hide_source(Module *module, uint32_t id, uint32_t source) {
    const Editor *editor = module_editor(module);
    Cursor at;
    if (!cursor_find(module, id, &at) ||
        (module->language->effects(cursor_instr(&at)) & EFFECT_PHI))
        return false;
    at.is_io = true;
    /* Insertions move the instruction, but not its operands. */
    Instr instr = *cursor_instr(&at);
    Operand *operand = instr_source(&instr, source);
    bool hid = false;
    if (operand == &instr.guard) {
        hid = hide_operand(&at, operand);
        cursor_instr(&at)->guard = instr.guard;
    } else if (!operand || !editor->takes_variable(&instr, instr.result_count + source)) {
        return false;
    } else if (operand->kind == OPERAND_LIST && !editor->single_assignment) {
        for (uint32_t i = 0; i < operand->count; i++)
            hid |= hide_operand(&at, &operand->items[i]);
    } else if (operand->kind != OPERAND_SYMBOL && operand->kind != OPERAND_SPECIAL) {
        hid = hide_operand(&at, operand);
    }
    return hid;
}

static bool replace(IndexedKernel *indexed, uint32_t function, uint32_t node, Kernel *copy) {
    if (!indexed->state) {
        Arena *arena = indexed->match_index.arena;
        indexed->state = ARENA_NEW(arena, ReduceState);
        *indexed->state = reduce_state_analyse(arena, &indexed->kernel, &(Judgement){0}, 0);
    }
    const ReduceState *state = indexed->state;
    const Graph *graph = &state->graphs[function];
    Edit edit = {.id = id_of(indexed, function, node)};
    Cursor at;
    if ((graph->nodes[node].effects & (EFFECT_BRANCHES | EFFECT_LEAVES)) ||
        !cursor_find(copy->module, edit.id, &at))
        return false;
    bool has_results = node_has_traced_results(state, graph, node);
    /* One whose guard never held has no results to stand in for. */
    if (!graph_is_read(graph, node) || (!has_results && instr_is_guarded(graph->nodes[node].instr)))
        return drop_pass.apply(state, &edit, copy, &at);
    const Pass *pass = function == state->entry ? &to_input_pass : &to_constant_pass;
    return has_results && pass->apply(state, &edit, copy, &at);
}

/* The paths to a loop's entries part at the nearest block that dominates one of them. */
static void close_side_entries(Module *module, uint32_t function) {
    for (bool pinned = true; pinned;) {
        Arena scratch = {0};
        Graph graph = graph_of_blocks(&scratch, module, function);
        uint32_t entry = graph_side_entry(&graph);
        uint32_t fork = entry == NO_INDEX ? 0 : graph.blocks[entry].dominator;
        pinned = entry != NO_INDEX && graph.blocks[fork].successors.count > 1;
        if (pinned)
            edit_pin_branch(module, graph_function(&graph), fork,
                            graph.blocks[fork].successors.items[0]);
        arena_free(&scratch);
    }
}

static void neutralise_match(IndexedKernel *indexed, const Pattern *pattern, const Match *match,
                             Kernel *copy) {
    if (!pattern->node_count)
        close_side_entries(copy->module, match->function);
    else if (!pattern->nodes[0].link_count)
        replace(indexed, match->function, match->nodes[0], copy);
    for (uint32_t i = 0; i < pattern->node_count; i++) {
        const PatternNode *node = &pattern->nodes[i];
        for (const PatternLink *link = node->links; link < node->links + node->link_count; link++)
            hide_source(copy->module, id_of(indexed, match->function, match->nodes[i]),
                        match_source(match, i, link));
    }
}

Kernel neutralise_patterns(IndexedKernel *indexed, const PatternList *patterns, Arena *arena) {
    Kernel copy = kernel_copy(arena, &indexed->kernel);
    LIST_EACH(pattern, patterns) {
        MatchList matches = pattern_find(pattern, &indexed->match_index);
        LIST_EACH(match, &matches) {
            neutralise_match(indexed, pattern, match, &copy);
        }
    }
    module_repair(copy.module);
    return copy;
}

bool neutralise_source(IndexedKernel *indexed, uint32_t function, uint32_t node, uint32_t source,
                       Arena *arena, Kernel *copy) {
    *copy = kernel_copy(arena, &indexed->kernel);
    return hide_source(copy->module, id_of(indexed, function, node), source);
}

bool neutralise_instr(IndexedKernel *indexed, uint32_t function, uint32_t node, Arena *arena,
                      Kernel *copy) {
    *copy = kernel_copy(arena, &indexed->kernel);
    bool replaced = replace(indexed, function, node, copy);
    module_repair(copy->module);
    return replaced;
}
