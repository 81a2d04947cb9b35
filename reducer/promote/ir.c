/* Promotes allocas. Each is cut into slices wherever an access starts or ends, and a slice becomes
 * a value, with a phi in each block that reads it before writing it. */
#include "core/ir/value.h"
#include "core/program/dce.h"
#include "reducer/promote/ir_stack.h"
#include "reducer/promote/promote.h"

typedef struct Slice {
    const Type *type;
    uint64_t size;
    Operand *latest; /* by block: its value where the rewriting stands; none if not yet needed */
} Slice;

/* What starts at each byte of an alloca. */
typedef struct Cut {
    bool is_cut;
    const Type *accessed_as; /* by the shortest access that starts here */
    Slice *slice;
} Cut;

typedef struct Phi {
    Slice *slice;
    uint32_t block;
    Operand result;
    Operand *pairs;
    uint32_t count;
} Phi;

typedef struct Promotion {
    Arena *scratch;
    const Graph *graph; /* only its blocks stay valid */
    IrStack stack;
    IrBuilder builder;
    Cut **cuts;                 /* as IrStack.allocas */
    LIST(Operand) replacements; /* by variable */
    LIST(Phi) phis;
} Promotion;

typedef struct StackAccess {
    StackAddress address;
    const Type *type;
    uint64_t size;
} StackAccess;

/* Its alloca is NULL unless it loads from or stores to one that is promoted. */
static StackAccess access_of(const IrStack *stack, const Instr *instr) {
    IrAction action = ir_op_of(instr)->action;
    if (action != IR_DO_LOAD && action != IR_DO_STORE)
        return (StackAccess){0};
    const Type *type = instr->operands[0].type;
    return (StackAccess){ir_stack_address(stack, &instr->operands[1]), type,
                         ir_store_size(stack->family, type)};
}

static Cut *cut_at(const Promotion *promotion, StackAddress address) {
    uint32_t index = 0;
    while (promotion->stack.allocas.items[index] != address.alloca)
        index++;
    if (!promotion->cuts[index])
        promotion->cuts[index] = ARENA_ARRAY(promotion->scratch, Cut, address.alloca->size + 1);
    return &promotion->cuts[index][address.offset];
}

static uint64_t slice_size(const Cut *cut) {
    uint64_t size = 1;
    while (!cut[size].is_cut)
        size++;
    return size;
}

static bool fits_an_integer(ArchFamily family, const Type *type) {
    uint32_t bits = ir_bit_width(family, type);
    return bits && bits <= IR_MAX_WIDTH && type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY &&
           (type->kind != TYPE_VECTOR || type->element->kind != TYPE_POINTER);
}

/* An alloca stays if its bytes would have to change type, and cannot. */
static void find_cuts(const Promotion *promotion) {
    const IrStack *stack = &promotion->stack;
    const GraphNode *end = promotion->graph->nodes + promotion->graph->node_count;
    for (const GraphNode *node = promotion->graph->nodes; node < end; node++) {
        StackAccess access = access_of(stack, node->instr);
        if (!access.address.alloca)
            continue;
        Cut *cut = cut_at(promotion, access.address);
        cut[0].is_cut = cut[access.size].is_cut = true;
        if (!cut->accessed_as || access.size < ir_store_size(stack->family, cut->accessed_as))
            cut->accessed_as = access.type;
    }
    for (const GraphNode *node = promotion->graph->nodes; node < end; node++) {
        StackAccess access = access_of(stack, node->instr);
        if (!access.address.alloca || fits_an_integer(stack->family, access.type))
            continue;
        const Cut *cut = cut_at(promotion, access.address);
        access.address.alloca->stays =
            !access.size || cut->accessed_as != access.type || slice_size(cut) != access.size;
    }
}

static Slice *slice_at(const Promotion *promotion, Cut *cut) {
    if (cut->slice)
        return cut->slice;
    uint64_t size = slice_size(cut);
    bool is_whole =
        cut->accessed_as && ir_store_size(promotion->stack.family, cut->accessed_as) == size;
    cut->slice = ARENA_NEW(promotion->scratch, Slice);
    *cut->slice = (Slice){is_whole ? cut->accessed_as : type_bits(8 * (uint32_t)size), size,
                          ARENA_ARRAY(promotion->scratch, Operand, promotion->graph->block_count)};
    return cut->slice;
}

static Operand latest_value(Promotion *promotion, Slice *slice, uint32_t block) {
    Operand *latest = &slice->latest[block];
    if (latest->kind == OPERAND_NONE && block == 0) {
        *latest = ir_zero(slice->type);
    } else if (latest->kind == OPERAND_NONE) {
        Cursor at = {promotion->builder.module, promotion->builder.function};
        *latest = cursor_new_variable(&at, slice->type);
        LIST_PUSH(promotion->scratch, &promotion->phis, (Phi){slice, block, *latest});
    }
    return *latest;
}

static Operand resize(IrBuilder *builder, Operand value, uint32_t bits) {
    if (bits == value.type->bits)
        return value;
    return ir_cast(builder, bits < value.type->bits ? "trunc" : "zext", 0, value, type_bits(bits));
}

static Operand to_bits(Promotion *promotion, Operand value, uint64_t size) {
    const Type *type = type_bits(ir_bit_width(promotion->stack.family, value.type));
    if (value.type != type)
        value = ir_cast(&promotion->builder,
                        value.type->kind == TYPE_POINTER ? "ptrtoint" : "bitcast", 0, value, type);
    return resize(&promotion->builder, value, 8 * (uint32_t)size);
}

static Operand from_bits(Promotion *promotion, Operand bits, const Type *type) {
    bits = resize(&promotion->builder, bits, ir_bit_width(promotion->stack.family, type));
    if (bits.type == type)
        return bits;
    return ir_cast(&promotion->builder, type->kind == TYPE_POINTER ? "inttoptr" : "bitcast", 0,
                   bits, type);
}

static Operand shift(IrBuilder *builder, const char *name, Operand bits, uint64_t bytes) {
    return bytes ? IR_APPLY(builder, name, 0, bits, ir_integer(bits.type->bits, (Uint128)8 * bytes))
                 : bits;
}

static void write_slices(Promotion *promotion, StackAccess access, Operand value) {
    IrBuilder *builder = &promotion->builder;
    Cut *cuts = cut_at(promotion, access.address);
    Slice *slice = slice_at(promotion, cuts);
    if (slice->type == access.type) {
        slice->latest[builder->block] = value;
        return;
    }
    Operand bits = to_bits(promotion, value, access.size);
    for (uint64_t at = 0; at < access.size; at += slice->size) {
        slice = slice_at(promotion, &cuts[at]);
        slice->latest[builder->block] =
            from_bits(promotion, shift(builder, "lshr", bits, at), slice->type);
    }
}

static Operand read_slices(Promotion *promotion, StackAccess access) {
    IrBuilder *builder = &promotion->builder;
    Cut *cuts = cut_at(promotion, access.address);
    Slice *slice = slice_at(promotion, cuts);
    if (slice->type == access.type)
        return latest_value(promotion, slice, builder->block);
    Operand bits = to_bits(promotion, latest_value(promotion, slice, builder->block), access.size);
    for (uint64_t at = slice->size; at < access.size; at += slice->size) {
        slice = slice_at(promotion, &cuts[at]);
        Operand part =
            to_bits(promotion, latest_value(promotion, slice, builder->block), access.size);
        bits = IR_APPLY(builder, "or", 0, bits, shift(builder, "shl", part, at));
    }
    return from_bits(promotion, bits, access.type);
}

static void replace(Promotion *promotion, uint32_t variable, Operand value) {
    while (promotion->replacements.count <= variable)
        LIST_PUSH(promotion->scratch, &promotion->replacements, (Operand){0});
    promotion->replacements.items[variable] = value;
}

static bool is_replaced(const Promotion *promotion, const Operand *value) {
    return value->kind == OPERAND_VARIABLE && value->index < promotion->replacements.count &&
           promotion->replacements.items[value->index].kind != OPERAND_NONE;
}

static Operand resolve(const Promotion *promotion, Operand value) {
    while (is_replaced(promotion, &value))
        value = promotion->replacements.items[value.index];
    return value;
}

/* The alloca itself, the addresses within it, and the marks of its lifetime. */
static bool only_names_promoted(const IrStack *stack, const Instr *instr) {
    return (instr->result_count || ir_op_of(instr)->action == IR_DO_LIFETIME) &&
           ir_stack_address(stack, instr->operands).alloca;
}

static void rewrite_block(Promotion *promotion, Block *block) {
    Block old = *block;
    *block = (Block){old.name};
    LIST_EACH(instr, &old.instrs) {
        StackAccess access = access_of(&promotion->stack, instr);
        if (access.address.alloca && instr->result_count)
            replace(promotion, instr->operands->index, read_slices(promotion, access));
        else if (access.address.alloca)
            write_slices(promotion, access, instr->operands[0]);
        else if (!only_names_promoted(&promotion->stack, instr))
            LIST_PUSH(promotion->builder.module->arena, &block->instrs, *instr);
    }
}

/* A phi's values may need more phis, which join the list. */
static void fill_phis(Promotion *promotion) {
    for (uint32_t i = 0; i < promotion->phis.count; i++) {
        Phi phi = promotion->phis.items[i];
        const IndexList *predecessors = &promotion->graph->blocks[phi.block].predecessors;
        phi.pairs = ARENA_ARRAY(promotion->scratch, Operand, 2 * (size_t)predecessors->count);
        LIST_EACH(predecessor, predecessors) {
            phi.pairs[phi.count++] = latest_value(promotion, phi.slice, *predecessor);
            phi.pairs[phi.count++] = operand_block(*predecessor);
        }
        promotion->phis.items[i] = phi;
    }
}

/* Replaces a phi that has one source besides itself. Equal constants are left to kernel_dce. */
static bool fold_phi(Promotion *promotion, const Phi *phi) {
    Operand only = {0};
    for (uint32_t i = 0; i < phi->count; i += 2) {
        Operand value = resolve(promotion, phi->pairs[i]);
        bool is_variable = value.kind == OPERAND_VARIABLE;
        if (is_variable && value.index == phi->result.index)
            continue;
        if (only.kind != OPERAND_NONE &&
            !(is_variable && only.kind == OPERAND_VARIABLE && only.index == value.index))
            return false;
        only = value;
    }
    replace(promotion, phi->result.index, only.kind ? only : ir_zero(phi->result.type));
    return true;
}

static void place_phis(Promotion *promotion) {
    IrBuilder *builder = &promotion->builder;
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH(phi, &promotion->phis) {
            changed |= !is_replaced(promotion, &phi->result) && fold_phi(promotion, phi);
        }
    }
    LIST_EACH(phi, &promotion->phis) {
        if (is_replaced(promotion, &phi->result))
            continue;
        Cursor at = {builder->module, builder->function, phi->block};
        builder->block = phi->block;
        ir_emit(builder, ir_op("phi"), 0, phi->result.type, phi->pairs, phi->count);
        Instr instr = cursor_block(&at)->instrs.items[--cursor_block(&at)->instrs.count];
        instr.operands[0] = phi->result;
        cursor_insert(&at, instr);
    }
}

static void apply_replacements(const Promotion *promotion) {
    OperandRefs leaves = function_leaves(promotion->scratch, ir_function(&promotion->builder));
    LIST_EACH(leaf, &leaves) {
        if (!is_replaced(promotion, *leaf))
            continue;
        uint16_t attributes = (*leaf)->selector;
        Operand value = resolve(promotion, **leaf);
        **leaf = operand_copy(promotion->builder.module->arena, &value);
        (*leaf)->selector = attributes;
    }
}

static IndexList promoted_ids(Arena *arena, const IrStack *stack) {
    IndexList ids = {0};
    LIST_EACH(alloca, &stack->allocas) {
        if (!(*alloca)->stays)
            LIST_PUSH(arena, &ids, (*alloca)->id);
    }
    return ids;
}

static IndexList find_slots(Arena *arena, const Graph *graph) {
    IrStack stack = ir_stack_analyse(arena, graph, EVERY_SLOT);
    return promoted_ids(arena, &stack);
}

static bool promote_in(Arena *scratch, Module *module, uint32_t function, uint32_t slot) {
    function_repair_blocks(module, function);
    Graph graph = graph_build(scratch, module, function);
    IrStack whole = ir_stack_analyse(scratch, &graph, slot);
    if (!promoted_ids(scratch, &whole).count)
        return false;
    ir_stack_split_accesses(&whole, module, function);
    graph = graph_build(scratch, module, function);
    Promotion promotion = {scratch,
                           &graph,
                           ir_stack_analyse(scratch, &graph, slot),
                           {module, function},
                           ARENA_ARRAY(scratch, Cut *, whole.allocas.count)};
    /* Splitting one alloca's copy may have freed another, whose own accesses are still whole. */
    for (uint32_t i = 0; i < whole.allocas.count; i++)
        promotion.stack.allocas.items[i]->stays |= whole.allocas.items[i]->stays;
    find_cuts(&promotion);
    LIST_EACH(block, &graph_function(&graph)->blocks) {
        rewrite_block(&promotion, block);
        promotion.builder.block++;
    }
    fill_phis(&promotion);
    place_phis(&promotion);
    apply_replacements(&promotion);
    return promoted_ids(scratch, &promotion.stack).count > 0;
}

static bool promote(Module *module, uint32_t function, uint32_t slot) {
    Arena scratch = {0};
    bool changed = promote_in(&scratch, module, function, slot);
    arena_free(&scratch);
    return changed;
}

const Promoter ir_promoter = {find_slots, promote};
