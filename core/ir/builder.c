#include "core/ir/builder.h"

#include <assert.h>
#include <string.h>

static Block *current_block(const IrBuilder *builder) {
    return &ir_function(builder)->blocks.items[builder->block];
}

static ArchFamily family_of(const IrBuilder *builder) {
    return builder->module->arch.family;
}

Function *ir_function(const IrBuilder *builder) {
    return &builder->module->functions.items[builder->function];
}

static Operand new_variable(IrBuilder *builder, const Type *type, const char *name) {
    return operand_variable(
        function_add_variable(builder->module, ir_function(builder), type, name), type);
}

Operand ir_add_param(IrBuilder *builder, const Type *type, const char *name) {
    Operand value = new_variable(builder, type, name);
    LIST_PUSH(builder->module->arena, &ir_function(builder)->params, (Param){.value = value});
    return value;
}

Operand ir_add_global(Module *module, const char *name, Space space, Operand initialiser,
                      uint32_t align, IrFlags flags) {
    Symbol symbol = {.name = name,
                     .type = initialiser.type,
                     .space = space,
                     .align = align,
                     .function = NO_INDEX,
                     .flags = flags | IR_INTERNAL,
                     .initialiser = initialiser};
    return (Operand){.kind = OPERAND_SYMBOL,
                     .type = type_pointer(space),
                     .index = module_add_symbol(module, symbol)};
}

Operand ir_integer(uint32_t width, Uint128 bits) {
    return operand_constant(type_bits(width), bits);
}

static Operand constant_list(Arena *arena, const Type *type, const Uint128 *bits, size_t stride) {
    Operand list = {.kind = OPERAND_LIST, .type = type, .count = type->count};
    list.items = ARENA_ARRAY(arena, Operand, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        list.items[i] = operand_constant(type->element, bits[i * stride]);
    return list;
}

Operand ir_splat(Arena *arena, const Type *type, Uint128 bits) {
    return type->kind == TYPE_VECTOR ? constant_list(arena, type, &bits, 0)
                                     : operand_constant(type, bits);
}

Operand ir_elements(Arena *arena, const Type *type, const Uint128 *bits) {
    return constant_list(arena, type, bits, 1);
}

Operand ir_zero(const Type *type) {
    if (type->kind == TYPE_BITS || type->kind == TYPE_FLOAT)
        return operand_constant(type, 0);
    return (Operand){.kind = OPERAND_ZERO, .type = type};
}

Operand ir_poison(const Type *type) {
    return (Operand){.kind = OPERAND_POISON, .type = type};
}

/* An instruction with a fresh result and room for `count` sources. */
static Instr new_instr(IrBuilder *builder, const IrOp *op, IrFlags flags, const Type *result,
                       uint32_t count) {
    Instr instr = {.opcode = &op->opcode, .flags = flags};
    instr.result_count = result->kind != TYPE_VOID;
    instr.operand_count = instr.result_count + count;
    instr.operands = ARENA_ARRAY(builder->module->arena, Operand, instr.operand_count);
    instr.choices[IR_CHOICE_SCOPE] = SCOPE_SYSTEM;
    if (instr.result_count)
        instr.operands[0] = new_variable(builder, result, NULL);
    return instr;
}

static Operand append(IrBuilder *builder, Instr instr) {
    LIST_PUSH(builder->module->arena, &current_block(builder)->instrs, instr);
    return instr.result_count ? instr.operands[0] : (Operand){0};
}

static void put_sources(Instr *instr, uint32_t first, const Operand *sources, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        instr->operands[instr->result_count + first + i] = sources[i];
}

Operand ir_emit(IrBuilder *builder, const IrOp *op, IrFlags flags, const Type *result,
                const Operand *sources, uint32_t count) {
    Instr instr = new_instr(builder, op, flags, result, count);
    put_sources(&instr, 0, sources, count);
    return append(builder, instr);
}

Operand ir_apply(IrBuilder *builder, const IrOp *op, IrFlags flags, const Operand *sources,
                 uint32_t count) {
    const Type *overloads[IR_OVERLOADS];
    IrSignature signature = {0};
    ir_op_overloads(op, NULL, sources, overloads);
    ir_op_signature(op, overloads[0], overloads[1], &signature);
    assert(signature.result && signature.source_count == count);
    return ir_emit(builder, op, flags, signature.result, sources, count);
}

Operand ir_cast(IrBuilder *builder, const char *name, IrFlags flags, Operand value,
                const Type *to) {
    return ir_emit(builder, ir_op(name), flags, to, &value, 1);
}

Instr *ir_last(const IrBuilder *builder) {
    Block *block = current_block(builder);
    assert(block->instrs.count);
    return &block->instrs.items[block->instrs.count - 1];
}

static void add_operands(Arena *arena, Instr *instr, const Operand *more, uint32_t count) {
    Operand *operands = ARENA_ARRAY(arena, Operand, instr->operand_count + count);
    memcpy(operands, instr->operands, instr->operand_count * sizeof *operands);
    memcpy(operands + instr->operand_count, more, count * sizeof *operands);
    instr->operands = operands;
    instr->operand_count += count;
}

void ir_promise_range(IrBuilder *builder, Uint128 low, Uint128 high) {
    assert(ir_last(builder)->result_count);
    Arena *arena = builder->module->arena;
    const Type *type = type_scalar(ir_result_type(ir_last(builder)));
    Operand bounds[] = {operand_constant(type, low), operand_constant(type, high)};
    Operand range = operand_list(arena, type_void(), bounds, COUNT_OF(bounds));
    add_operands(arena, ir_last(builder), &range, 1);
}

void ir_make_atomic(IrBuilder *builder, Ordering ordering, Scope scope) {
    ir_last(builder)->choices[IR_CHOICE_ORDERING] = (uint8_t)ordering;
    ir_last(builder)->choices[IR_CHOICE_SCOPE] = (uint8_t)scope;
}

static void set_alignment(Instr *instr, uint64_t align) {
    instr->choices[IR_CHOICE_ALIGN] = (uint8_t)count_trailing_zeros(align, 0);
}

Operand ir_shuffle(IrBuilder *builder, Operand a, Operand b, const int32_t *mask, uint32_t count) {
    Operand indices = ir_splat(builder->module->arena, type_vector(type_bits(32), count), 0);
    for (uint32_t i = 0; i < count; i++)
        indices.items[i] =
            mask[i] < 0 ? ir_poison(type_bits(32)) : ir_integer(32, (uint32_t)mask[i]);
    return ir_emit(builder, ir_op("shufflevector"), 0, type_vector(a.type->element, count),
                   (Operand[]){a, b, indices}, 3);
}

Operand ir_extract_value(IrBuilder *builder, Operand aggregate, uint32_t index) {
    const Type *type = aggregate.type;
    return ir_emit(builder, ir_op("extractvalue"), 0,
                   type->kind == TYPE_STRUCT ? type->fields[index] : type->element,
                   (Operand[]){aggregate, ir_integer(32, index)}, 2);
}

Operand ir_insert_value(IrBuilder *builder, Operand aggregate, Operand value, uint32_t index) {
    return ir_emit(builder, ir_op("insertvalue"), 0, aggregate.type,
                   (Operand[]){aggregate, value, ir_integer(32, index)}, 3);
}

Operand ir_alloca(IrBuilder *builder, const Type *type, uint32_t align) {
    const Type *pointer = type_pointer(ir_stack_space(family_of(builder)));
    Instr instr = new_instr(builder, ir_op("alloca"), 0, pointer, 1);
    instr.operands[1] = ir_integer(32, 1);
    instr.types[0] = type;
    set_alignment(&instr, align);
    Block *entry = ir_function(builder)->blocks.items;
    uint32_t at = 0;
    while (at < entry->instrs.count && entry->instrs.items[at].opcode == instr.opcode)
        at++;
    LIST_INSERT(builder->module->arena, &entry->instrs, at, instr);
    return instr.operands[0];
}

Operand ir_gep(IrBuilder *builder, IrFlags flags, const Type *element, Operand pointer,
               const Operand *indices, uint32_t count) {
    const Type *result = pointer.type;
    for (uint32_t i = 0; i < count; i++)
        if (indices[i].type->kind == TYPE_VECTOR)
            result = type_vector(type_scalar(pointer.type), indices[i].type->count);
    Instr instr = new_instr(builder, ir_op("getelementptr"), flags, result, count + 1);
    instr.types[0] = element;
    put_sources(&instr, 0, &pointer, 1);
    put_sources(&instr, 1, indices, count);
    return append(builder, instr);
}

Operand ir_load(IrBuilder *builder, IrFlags flags, const Type *type, Operand pointer,
                uint32_t align) {
    Operand value = ir_emit(builder, ir_op("load"), flags, type, &pointer, 1);
    set_alignment(ir_last(builder), align);
    return value;
}

void ir_store(IrBuilder *builder, IrFlags flags, Operand value, Operand pointer, uint32_t align) {
    ir_emit(builder, ir_op("store"), flags, type_void(), (Operand[]){value, pointer}, 2);
    set_alignment(ir_last(builder), align);
}

Operand ir_atomic_update(IrBuilder *builder, const IrOp *op, IrFlags flags, Operand pointer,
                         Operand value, Ordering ordering, Scope scope) {
    assert(op->action == IR_DO_UPDATE);
    Operand old = ir_emit(builder, op, flags, value.type, (Operand[]){pointer, value}, 2);
    set_alignment(ir_last(builder), ir_store_size(family_of(builder), value.type));
    ir_make_atomic(builder, ordering, scope);
    return old;
}

Operand ir_compare_swap(IrBuilder *builder, IrFlags flags, Operand pointer, Operand expected,
                        Operand value, Ordering success, Ordering failure, Scope scope) {
    Operand pair = IR_APPLY(builder, "cmpxchg", flags, pointer, expected, value);
    set_alignment(ir_last(builder), ir_store_size(family_of(builder), value.type));
    ir_make_atomic(builder, success, scope);
    ir_last(builder)->choices[IR_CHOICE_FAILURE_ORDERING] = (uint8_t)failure;
    return pair;
}

void ir_fence(IrBuilder *builder, Ordering ordering, Scope scope) {
    ir_emit(builder, ir_op("fence"), 0, type_void(), NULL, 0);
    ir_make_atomic(builder, ordering, scope);
}

Operand ir_call(IrBuilder *builder, uint32_t function, const Operand *arguments, uint32_t count) {
    const ParamList *results = &builder->module->functions.items[function].results;
    const Type *result = results->count ? results->items[0].value.type : type_void();
    Operand callee = {
        .kind = OPERAND_FUNCTION, .type = type_pointer(SPACE_GENERIC), .index = function};
    Instr instr = new_instr(builder, ir_op("call"), 0, result, count + 1);
    put_sources(&instr, 0, &callee, 1);
    put_sources(&instr, 1, arguments, count);
    return append(builder, instr);
}

void ir_jump(IrBuilder *builder, uint32_t target) {
    ir_emit(builder, ir_op("br"), 0, type_void(), (Operand[]){operand_block(target)}, 1);
}

void ir_branch(IrBuilder *builder, Operand condition, uint32_t if_true, uint32_t if_false) {
    ir_emit(builder, ir_op("br"), 0, type_void(),
            (Operand[]){condition, operand_block(if_true), operand_block(if_false)}, 3);
}

void ir_switch(IrBuilder *builder, Operand value, uint32_t otherwise, const Uint128 *cases,
               const uint32_t *targets, uint32_t count) {
    Instr instr = new_instr(builder, ir_op("switch"), 0, type_void(), 2 * count + 2);
    put_sources(&instr, 0, (Operand[]){value, operand_block(otherwise)}, 2);
    for (uint32_t i = 0; i < count; i++)
        put_sources(&instr, 2 * i + 2,
                    (Operand[]){operand_constant(value.type, cases[i]), operand_block(targets[i])},
                    2);
    append(builder, instr);
}

void ir_return(IrBuilder *builder, const Operand *value) {
    ir_emit(builder, ir_op("ret"), 0, type_void(), value, value != NULL);
}
