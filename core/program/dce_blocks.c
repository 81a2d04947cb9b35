/* Clearing up control flow; dce.h declares it. */
#include "core/program/dce.h"
#include "core/program/graph.h"

static bool is_phi(const Module *module, const Instr *instr) {
    return module->language->effects(instr) & EFFECT_PHI;
}

static uint32_t count_of(const IndexList *list, uint32_t wanted) {
    uint32_t count = 0;
    LIST_EACH(item, list) {
        count += *item == wanted;
    }
    return count;
}

/* A phi has one pair for each edge, and a switch can bring several edges from one block. */
static void drop_stale_edges(Arena *scratch, Instr *phi, const IndexList *predecessors) {
    IndexList kept = {0};
    Operand *pairs = phi->operands + 1;
    for (const Operand *pair = pairs; pair < phi->operands + phi->operand_count; pair += 2) {
        uint32_t from = pair[1].index;
        if (count_of(&kept, from) == count_of(predecessors, from))
            continue;
        *pairs++ = pair[0];
        *pairs++ = pair[1];
        LIST_PUSH(scratch, &kept, from);
    }
    phi->operand_count = 1 + 2 * kept.count;
}

/* Nothing may mention a block that goes. */
static void keep_blocks(Arena *scratch, Function *function, const bool *keep) {
    uint32_t *renumbered = ARENA_ARRAY(scratch, uint32_t, function->blocks.count), kept = 0;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        renumbered[i] = kept;
        if (keep[i])
            function->blocks.items[kept++] = function->blocks.items[i];
    }
    if (kept == function->blocks.count)
        return;
    function->blocks.count = kept;
    OperandRefs leaves = function_leaves(scratch, function);
    LIST_EACH(leaf, &leaves) {
        if ((*leaf)->kind == OPERAND_BLOCK)
            (*leaf)->index = renumbered[(*leaf)->index];
    }
}

void function_repair_blocks(Module *module, uint32_t function) {
    Arena scratch = {0};
    Graph graph = graph_of_blocks(&scratch, module, function);
    bool *reachable = ARENA_ARRAY(&scratch, bool, graph.block_count);
    for (uint32_t i = 0; i < graph.block_count; i++) {
        reachable[i] = graph.blocks[i].order != NO_INDEX;
        LIST_EACH(instr, &graph_function(&graph)->blocks.items[i].instrs) {
            if (is_phi(module, instr))
                drop_stale_edges(&scratch, instr, &graph.blocks[i].predecessors);
        }
    }
    keep_blocks(&scratch, graph_function(&graph), reachable);
    arena_free(&scratch);
}

static bool is_same_value(const Operand *a, const Operand *b) {
    if (a->kind != b->kind)
        return false;
    return a->kind == OPERAND_CONSTANT ? a->bits == b->bits
                                       : a->kind == OPERAND_VARIABLE && a->index == b->index;
}

/* NULL if it has more than one, itself aside. */
static const Operand *only_value_of(const Instr *phi) {
    const Operand *only = NULL;
    for (uint32_t i = 1; i < phi->operand_count; i += 2) {
        const Operand *value = &phi->operands[i];
        if (is_same_value(value, phi->operands))
            continue;
        if (only && !is_same_value(only, value))
            return NULL;
        only = value;
    }
    return only;
}

static bool fold_phis(const Graph *graph) {
    bool changed = false;
    for (Cursor at = {graph->module, graph->function}; at.block < graph->block_count; at.block++) {
        for (at.index = 0;
             at.index < cursor_block(&at)->instrs.count && is_phi(at.module, cursor_instr(&at));) {
            const Operand *value = only_value_of(cursor_instr(&at));
            if (!value) {
                at.index++;
                continue;
            }
            Operand result = cursor_instr(&at)->operands[0];
            cursor_remove(&at);
            edit_assign(&at, result, *value);
            changed = true;
        }
    }
    return changed;
}

/* Its terminator if that only branches; else NULL. */
static Instr *branch_of(const Graph *graph, uint32_t block) {
    Instr *last = block_terminator(graph->module, &graph_function(graph)->blocks.items[block]);
    return last && graph->module->language->effects(last) == EFFECT_BRANCHES ? last : NULL;
}

/* The one block that it goes to, with no choice made; else NO_INDEX. */
static uint32_t only_successor(const Graph *graph, uint32_t block) {
    const Instr *last =
        block_terminator(graph->module, &graph_function(graph)->blocks.items[block]);
    const IndexList *successors = &graph->blocks[block].successors;
    bool is_plain = !last || (branch_of(graph, block) && !instr_is_guarded(last));
    return is_plain && successors->count == 1 ? successors->items[0] : NO_INDEX;
}

static uint32_t skip_empty_blocks(const Graph *graph, uint32_t block) {
    const Block *blocks = graph_function(graph)->blocks.items;
    uint32_t reached = block;
    for (uint32_t hops = 0; hops < graph->block_count; hops++) {
        uint32_t next = only_successor(graph, reached);
        if (next == NO_INDEX ||
            blocks[reached].instrs.count > (branch_of(graph, reached) != NULL) ||
            (blocks[next].instrs.count && is_phi(graph->module, blocks[next].instrs.items)))
            return reached;
        reached = next;
    }
    return block;
}

static bool shorten_branch(const Graph *graph, uint32_t block) {
    Instr *branch = branch_of(graph, block);
    const IndexList *successors = &graph->blocks[block].successors;
    if (!branch || !successors->count)
        return false;
    uint32_t first = skip_empty_blocks(graph, successors->items[0]), same = 0;
    LIST_EACH(successor, successors) {
        same += skip_empty_blocks(graph, *successor) == first;
    }
    if (same > 1 && same == successors->count) {
        edit_pin_branch(graph->module, graph_function(graph), block, first);
        return true;
    }
    if (!module_editor(graph->module)->single_assignment &&
        only_successor(graph, block) == block + 1) {
        graph_function(graph)->blocks.items[block].instrs.count--;
        return true;
    }
    bool changed = false;
    OperandRefs sources = instr_sources(graph->arena, branch);
    LIST_EACH(source, &sources) {
        if ((*source)->kind != OPERAND_BLOCK)
            continue;
        uint32_t target = skip_empty_blocks(graph, (*source)->index);
        changed |= target != (*source)->index;
        (*source)->index = target;
    }
    return changed;
}

static bool absorb_successor(const Graph *graph, uint32_t block) {
    Module *module = graph->module;
    Function *function = graph_function(graph);
    uint32_t next = only_successor(graph, block);
    if (next == NO_INDEX || next == block || next == 0 ||
        graph->blocks[next].predecessors.count != 1)
        return false;
    Block *first = &function->blocks.items[block], *second = &function->blocks.items[next];
    if (next != block + 1 && block_falls_through(module, second)) {
        if (only_successor(graph, next) == NO_INDEX)
            return false;
        edit_pin_branch(module, function, next, next + 1);
    }
    first->instrs.count -= branch_of(graph, block) != NULL;
    LIST_EACH(instr, &second->instrs) {
        LIST_PUSH(module->arena, &first->instrs, *instr);
    }
    LIST_EACH(successor, &graph->blocks[next].successors) {
        block_rename_predecessor(module, &function->blocks.items[*successor], next, block);
    }
    bool *keep = ARENA_ARRAY(graph->arena, bool, graph->block_count);
    for (uint32_t i = 0; i < graph->block_count; i++)
        keep[i] = i != next;
    keep_blocks(graph->arena, function, keep);
    return true;
}

static bool straighten_once(Module *module, uint32_t function) {
    Arena scratch = {0};
    Graph graph = graph_of_blocks(&scratch, module, function);
    bool changed = fold_phis(&graph);
    for (uint32_t i = 0; !changed && i < graph.block_count; i++)
        changed = shorten_branch(&graph, i);
    if (changed)
        function_repair_blocks(module, function);
    for (uint32_t i = 0; !changed && i < graph.block_count; i++)
        changed = absorb_successor(&graph, i);
    arena_free(&scratch);
    return changed;
}

bool function_straighten(Module *module, uint32_t function) {
    bool changed = false;
    while (straighten_once(module, function))
        changed = true;
    return changed;
}
