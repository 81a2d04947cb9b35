/* Promotes the parts of a .local array, such as the depot of unoptimised code. Accesses that
 * overlap form one slot, which is held in registers as wide as its narrowest access. */
#include <stdlib.h>

#include "core/ptx/builder.h"
#include "core/ptx/editor.h"
#include "core/ptx/ptx.h"
#include "reducer/promote/promote.h"

enum { MOST_ADDRESS_STEPS = 16, MOST_PARTS = 4 };

typedef struct LocalAddress {
    uint32_t symbol;
    int64_t offset;
} LocalAddress;

typedef struct LocalAccess {
    LocalAddress address;
    uint32_t node;
    uint32_t element_size, size;
    const Operand *holders; /* of its first byte onwards; NULL unless it is promoted */
} LocalAccess;
typedef LIST(LocalAccess) LocalAccessList;

typedef struct Slot {
    LocalAccess *first, *end;
    int64_t size;
    uint32_t granule; /* the bytes in each of its registers */
} Slot;
typedef LIST(Slot) SlotList;

static bool is_named(const Instr *instr, const char *name) {
    return string_equal(instr->opcode->name, name) && !instr->text;
}

/* LLVM writes `or` for an offset that cannot carry. */
static bool trace_address(const Graph *graph, uint32_t node, const Operand *base,
                          LocalAddress *address) {
    for (uint32_t step = 0; base->kind == OPERAND_VARIABLE && step < MOST_ADDRESS_STEPS; step++) {
        node = graph_only_writer(graph, node, base->index);
        const Instr *instr = node == NO_INDEX ? NULL : graph->nodes[node].instr;
        if (!instr || instr_is_guarded(instr) || instr->operands->kind != OPERAND_VARIABLE)
            return false;
        if ((is_named(instr, "add") || is_named(instr, "or")) &&
            instr->operands[2].kind == OPERAND_CONSTANT)
            address->offset += (int32_t)instr->operands[2].bits;
        else if (!is_named(instr, "mov") && !is_named(instr, "cvta"))
            return false;
        base = &instr->operands[1];
    }
    if (base->kind != OPERAND_SYMBOL)
        return false;
    address->symbol = base->index;
    address->offset += (int32_t)base->offset;
    return graph->module->symbols.items[base->index].space == SPACE_LOCAL;
}

static Operand *values_of(const Instr *access) {
    return &access->operands[!access->result_count];
}

static int by_address(const void *left, const void *right) {
    const LocalAccess *a = left, *b = right;
    const int64_t keys[][2] = {{a->address.symbol, b->address.symbol},
                               {a->address.offset, b->address.offset},
                               {a->node, b->node}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool has_local_memory(const Graph *graph) {
    LIST_EACH(symbol, &graph->module->symbols) {
        if (symbol->space == SPACE_LOCAL && symbol->function == graph->function)
            return true;
    }
    return false;
}

static LocalAccessList find_accesses(Arena *arena, const Graph *graph) {
    LocalAccessList accesses = {0};
    for (uint32_t node = 0, end = has_local_memory(graph) ? graph->node_count : 0; node < end;
         node++) {
        const Instr *instr = graph->nodes[node].instr;
        if (!is_named(instr, "ld") && !is_named(instr, "st"))
            continue;
        const Operand *address = &instr->operands[instr->result_count], *values = values_of(instr);
        LocalAccess access = {
            {.offset = (int32_t)address->offset}, node, instr->types[0]->bits / 8};
        access.size = access.element_size * (values->kind == OPERAND_LIST ? values->count : 1);
        if (address->kind == OPERAND_ADDRESS &&
            trace_address(graph, node, address->items, &access.address))
            LIST_PUSH(arena, &accesses, access);
    }
    if (accesses.count)
        qsort(accesses.items, accesses.count, sizeof *accesses.items, by_address);
    return accesses;
}

static Slot slot_from(LocalAccess *first, const LocalAccessList *all) {
    Slot slot = {first, first, 1, first->element_size};
    for (; slot.end < all->items + all->count; slot.end++) {
        int64_t start = slot.end->address.offset - first->address.offset;
        if (slot.end->address.symbol != first->address.symbol || start >= slot.size)
            break;
        slot.size = MAX_OF(slot.size, start + slot.end->size);
        slot.granule = MIN_OF(slot.granule, slot.end->element_size);
    }
    return slot;
}

/* mov packs two or four registers. */
static bool can_promote(const Slot *slot) {
    for (const LocalAccess *access = slot->first; access < slot->end; access++)
        if (access->element_size > slot->granule * MOST_PARTS ||
            access->address.offset % slot->granule)
            return false;
    return true;
}

static SlotList group_into_slots(Arena *arena, const LocalAccessList *accesses) {
    SlotList slots = {0};
    for (uint32_t i = 0; i < accesses->count;) {
        Slot slot = slot_from(&accesses->items[i], accesses);
        if (can_promote(&slot))
            LIST_PUSH(arena, &slots, slot);
        i = (uint32_t)(slot.end - accesses->items);
    }
    return slots;
}

static uint32_t slot_id(const Graph *graph, const Slot *slot) {
    return graph->nodes[slot->first->node].instr->id;
}

static IndexList find_slots(Arena *arena, const Graph *graph) {
    IndexList ids = {0};
    LocalAccessList accesses = find_accesses(arena, graph);
    SlotList slots = group_into_slots(arena, &accesses);
    LIST_EACH(slot, &slots) {
        LIST_PUSH(arena, &ids, slot_id(graph, slot));
    }
    return ids;
}

static bool holds_local_address(const Graph *graph, const Slot *slot) {
    for (const LocalAccess *access = slot->first; access < slot->end; access++) {
        const Instr *instr = graph->nodes[access->node].instr;
        if (!instr->result_count &&
            trace_address(graph, access->node, values_of(instr), &(LocalAddress){0}))
            return true;
    }
    return false;
}

/* Of every slot, those that hold addresses go first: they hide accesses to the others. */
static SlotList choose_slots(Arena *arena, const Graph *graph, const SlotList *slots, uint32_t id) {
    SlotList chosen = {0};
    LIST_EACH(slot, slots) {
        if (id == EVERY_SLOT ? holds_local_address(graph, slot) : id == slot_id(graph, slot))
            LIST_PUSH(arena, &chosen, *slot);
    }
    return id == EVERY_SLOT && !chosen.count ? *slots : chosen;
}

static void give_holders(Arena *scratch, const Graph *graph, const Slot *slot,
                         OperandRefs *all_holders) {
    Cursor at = {graph->module, graph->function};
    size_t count = (size_t)slot->size / slot->granule;
    Operand *holders = ARENA_ARRAY(scratch, Operand, count);
    for (size_t i = 0; i < count; i++) {
        holders[i] = cursor_new_variable(&at, type_bits(8 * slot->granule));
        LIST_PUSH(scratch, all_holders, &holders[i]);
    }
    for (LocalAccess *access = slot->first; access < slot->end; access++)
        access->holders =
            holders + (access->address.offset - slot->first->address.offset) / slot->granule;
}

static void copy_element(Cursor *at, const Instr *access, Operand value, const Operand *holders,
                         uint32_t count) {
    if (count == 1) {
        ptx_copy_as_access(at, access, value, *holders);
        return;
    }
    Arena *arena = at->module->arena;
    uint32_t bits = access->types[0]->bits;
    const char *pack = arena_printf(arena, "mov.b%u", bits);
    Operand whole = cursor_new_variable(at, type_bits(bits));
    Operand parts = operand_list(arena, NULL, holders, count);
    if (access->result_count)
        cursor_insert(at, PTX_BUILD(arena, pack, whole, parts));
    ptx_copy_as_access(at, access, value, whole);
    if (!access->result_count)
        cursor_insert(at, PTX_BUILD(arena, pack, parts, whole));
}

static void replace_access(const Graph *graph, const LocalAccess *access) {
    Cursor at = graph_cursor(graph, access->node);
    Instr instr = *cursor_instr(&at);
    const Operand *values = values_of(&instr);
    uint32_t first = at.index, parts = access->element_size / (access->holders->type->bits / 8);
    cursor_remove(&at);
    for (size_t i = 0; i < access->size / access->element_size; i++) {
        Operand value = values->kind == OPERAND_LIST ? values->items[i] : *values;
        if (value.kind != OPERAND_NONE)
            copy_element(&at, &instr, value, access->holders + i * parts, parts);
    }
    for (; first < at.index; first++)
        cursor_block(&at)->instrs.items[first].guard = instr.guard;
}

static bool promote(Module *module, uint32_t function, uint32_t id) {
    Arena scratch = {0};
    Graph graph = graph_build(&scratch, module, function);
    LocalAccessList accesses = find_accesses(&scratch, &graph);
    OperandRefs holders = {0};
    SlotList all = group_into_slots(&scratch, &accesses);
    SlotList chosen = choose_slots(&scratch, &graph, &all, id);
    LIST_EACH(slot, &chosen) {
        give_holders(&scratch, &graph, slot, &holders);
    }
    const LocalAccess **promoted = ARENA_ARRAY(&scratch, const LocalAccess *, graph.node_count);
    LIST_EACH(access, &accesses) {
        promoted[access->node] = access->holders ? access : NULL;
    }
    /* Backwards, so that the earlier nodes keep their places. */
    for (uint32_t node = graph.node_count; node-- > 0;)
        if (promoted[node])
            replace_access(&graph, promoted[node]);
    Cursor start = {module, function};
    LIST_EACH(holder, &holders) {
        ptx_editor.copy(&start, **holder, operand_constant((*holder)->type, 0));
    }
    arena_free(&scratch);
    return holders.count > 0;
}

const Promoter ptx_promoter = {find_slots, promote};
