/* Splits what touches many fields of an alloca at once; ir_stack.h declares it. */
#include "reducer/promote/ir_stack.h"

typedef struct Field {
    const Type *type;
    uint64_t offset;
} Field;
typedef LIST(Field) FieldList;

typedef struct Splitter {
    const IrStack *stack;
    IrBuilder builder;
    Arena scratch;
} Splitter;

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
}

static Field member(ArchFamily family, Field whole, uint32_t index) {
    const Type *type = whole.type;
    if (type->kind == TYPE_STRUCT)
        return (Field){type->fields[index], whole.offset + ir_field_offset(family, type, index)};
    return (Field){type->element, whole.offset + index * ir_allocation_size(family, type->element)};
}

static Operand pointer_to(Splitter *splitter, Operand base, uint64_t offset) {
    Operand index = ir_integer(32, offset);
    return offset ? ir_gep(&splitter->builder, 0, type_bits(8), base, &index, 1) : base;
}

static uint32_t alignment_at(const Instr *access, IrChoice which, uint64_t offset) {
    return 1U << count_trailing_zeros(ir_alignment(access, which) | offset, 0);
}

static Operand load_field(Splitter *splitter, const Instr *access, IrChoice align, Operand base,
                          Field field) {
    IrBuilder *builder = &splitter->builder;
    if (!is_aggregate(field.type))
        return ir_load(builder, 0, field.type, pointer_to(splitter, base, field.offset),
                       alignment_at(access, align, field.offset));
    Operand whole = ir_zero(field.type);
    for (uint32_t i = 0; i < field.type->count; i++) {
        Field part = member(splitter->stack->family, field, i);
        whole = ir_insert_value(builder, whole, load_field(splitter, access, align, base, part), i);
    }
    return whole;
}

static void store_field(Splitter *splitter, const Instr *access, Operand value, Operand base,
                        uint64_t offset) {
    IrBuilder *builder = &splitter->builder;
    if (!is_aggregate(value.type)) {
        ir_store(builder, 0, value, pointer_to(splitter, base, offset),
                 alignment_at(access, IR_CHOICE_ALIGN, offset));
        return;
    }
    for (uint32_t i = 0; i < value.type->count; i++)
        store_field(splitter, access, ir_extract_value(builder, value, i), base,
                    member(splitter->stack->family, (Field){value.type, offset}, i).offset);
}

/* The numbers and pointers between `start` and `end`, with offsets from `start`. Padding is left
 * out, and a field that lies partly outside is taken byte by byte. */
static void list_fields(Splitter *splitter, Field field, uint64_t start, uint64_t end,
                        FieldList *fields) {
    ArchFamily family = splitter->stack->family;
    uint64_t field_end = field.offset + ir_store_size(family, field.type);
    if (field_end <= start || field.offset >= end || field_end == field.offset)
        return;
    if (is_aggregate(field.type)) {
        for (uint32_t i = 0; i < field.type->count; i++)
            list_fields(splitter, member(family, field, i), start, end, fields);
    } else if (field.offset >= start && field_end <= end) {
        LIST_PUSH(&splitter->scratch, fields, (Field){field.type, field.offset - start});
    } else {
        for (uint64_t at = MAX_OF(field.offset, start); at < MIN_OF(field_end, end); at++)
            LIST_PUSH(&splitter->scratch, fields, (Field){type_bits(8), at - start});
    }
}

static Operand filled(Splitter *splitter, const Type *type, Uint128 byte) {
    return type_scalar(type)->kind == TYPE_POINTER
               ? ir_zero(type)
               : ir_splat(splitter->builder.module->arena, type, ~(Uint128)0 / UINT8_MAX * byte);
}

/* All loads come first, since the two sides may overlap. */
static void split_copy_or_fill(Splitter *splitter, const Instr *instr, StackAddress address) {
    const Operand *sources = ir_sources(instr);
    FieldList fields = {0};
    list_fields(splitter, (Field){address.alloca->type}, address.offset,
                address.offset + (uint64_t)sources[2].bits, &fields);
    Operand *values = ARENA_ARRAY(&splitter->scratch, Operand, fields.count);
    for (uint32_t i = 0; i < fields.count; i++)
        values[i] =
            ir_op_of(instr)->action == IR_DO_FILL
                ? filled(splitter, fields.items[i].type, sources[1].bits)
                : load_field(splitter, instr, IR_CHOICE_SOURCE_ALIGN, sources[1], fields.items[i]);
    for (uint32_t i = 0; i < fields.count; i++)
        store_field(splitter, instr, values[i], sources[0], fields.items[i].offset);
}

/* False if the instruction stays as it is. */
static bool split(Splitter *splitter, const Instr *instr) {
    const Operand *sources = ir_sources(instr);
    IrAction action = ir_op_of(instr)->action;
    if (action == IR_DO_COPY || action == IR_DO_FILL) {
        StackAddress to = ir_stack_address(splitter->stack, &sources[0]);
        StackAddress address = to.alloca ? to : ir_stack_address(splitter->stack, &sources[1]);
        if (address.alloca)
            split_copy_or_fill(splitter, instr, address);
        return address.alloca;
    }
    if (action == IR_DO_STORE && is_aggregate(sources[0].type) &&
        ir_stack_address(splitter->stack, &sources[1]).alloca) {
        store_field(splitter, instr, sources[0], sources[1], 0);
        return true;
    }
    const Type *type = ir_result_type(instr);
    if (action != IR_DO_LOAD || !is_aggregate(type) || !type->count ||
        !ir_stack_address(splitter->stack, &sources[0]).alloca)
        return false;
    load_field(splitter, instr, IR_CHOICE_ALIGN, sources[0], (Field){type});
    ir_last(&splitter->builder)->operands[0] = instr->operands[0];
    return true;
}

void ir_stack_split_accesses(const IrStack *stack, Module *module, uint32_t function) {
    Splitter splitter = {stack, {module, function}};
    LIST_EACH(block, &module->functions.items[function].blocks) {
        Block old = *block;
        *block = (Block){old.name};
        LIST_EACH(instr, &old.instrs) {
            if (!split(&splitter, instr))
                LIST_PUSH(module->arena, &block->instrs, *instr);
        }
        splitter.builder.block++;
    }
    arena_free(&splitter.scratch);
}
