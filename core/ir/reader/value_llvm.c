/* Reads types and operands. */
#include <string.h>

#include "core/ir/reader/reader.h"
#include "core/ir/value.h"

/* With named structs, a few lines can describe a type too large to spell out. */
enum { MAX_TYPE_DEPTH = 64, MAX_TYPE_PARTS = 1 << 14 };

void reader_remember(IrReader *reader, const void *key, uint32_t index) {
    map_put(&reader->scratch, &reader->indices,
            arena_copy(&reader->scratch, (const void *)&key, sizeof key), sizeof key, index);
}

uint32_t reader_recall(const IrReader *reader, const void *key) {
    uint32_t index;
    return map_find(&reader->indices, (const char *)&key, sizeof key, &index) ? index : NO_INDEX;
}

const char *reader_keep_name(IrReader *reader, LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? arena_substring(reader->module->arena, name, length) : NULL;
}

const char *reader_keep_message(IrReader *reader, char *message) {
    const char *copy = arena_string(reader->module->arena, message);
    LLVMDisposeMessage(message);
    return copy;
}

static ConvertedType convert_type(IrReader *reader, LLVMTypeRef type);

static const Type *convert_member(IrReader *reader, LLVMTypeRef member, ConvertedType *whole) {
    ConvertedType part = convert_type(reader, member);
    whole->depth = MAX_OF(whole->depth, part.depth + 1);
    whole->parts += part.parts;
    return part.type;
}

/* NULL for a type that is not modelled. */
static const Type *convert_new_type(IrReader *reader, LLVMTypeRef type, ConvertedType *whole) {
    Space space;
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind: return type_void();
    case LLVMHalfTypeKind: return type_float(FLOAT_F16);
    case LLVMBFloatTypeKind: return type_float(FLOAT_BF16);
    case LLVMFloatTypeKind: return type_float(FLOAT_F32);
    case LLVMDoubleTypeKind: return type_float(FLOAT_F64);
    case LLVMIntegerTypeKind: return type_bits(LLVMGetIntTypeWidth(type));
    case LLVMPointerTypeKind:
        return ir_space_of(LLVMGetPointerAddressSpace(type), &space) ? type_pointer(space) : NULL;
    case LLVMVectorTypeKind:
        return type_vector(convert_member(reader, LLVMGetElementType(type), whole),
                           LLVMGetVectorSize(type));
    case LLVMArrayTypeKind:
        if (LLVMGetArrayLength2(type) > UINT32_MAX)
            return NULL;
        return type_array(convert_member(reader, LLVMGetElementType(type), whole),
                          (uint32_t)LLVMGetArrayLength2(type));
    case LLVMStructTypeKind: {
        uint32_t count = LLVMCountStructElementTypes(type);
        const Type **fields = ARENA_ARRAY(&reader->scratch, const Type *, count);
        for (uint32_t i = 0; i < count; i++)
            fields[i] = convert_member(reader, LLVMStructGetTypeAtIndex(type, i), whole);
        return type_struct(fields, count, LLVMIsPackedStruct(type));
    }
    default: return NULL;
    }
}

static ConvertedType convert_type(IrReader *reader, LLVMTypeRef type) {
    uint32_t index = reader_recall(reader, type);
    if (index != NO_INDEX)
        return reader->types.items[index];
    ConvertedType whole = {.parts = 1};
    whole.type = convert_new_type(reader, type, &whole);
    if (whole.depth > MAX_TYPE_DEPTH || whole.parts > MAX_TYPE_PARTS) {
        reader->problem = "a type is nested more than 64 deep, or has over 16,384 fields";
        whole = (ConvertedType){type_opaque("{}")};
    }
    if (!whole.type)
        whole.type = type_opaque(reader_keep_message(reader, LLVMPrintTypeToString(type)));
    reader_remember(reader, type, reader->types.count);
    LIST_PUSH(&reader->scratch, &reader->types, whole);
    return whole;
}

const Type *ir_read_type(IrReader *reader, LLVMTypeRef type) {
    return convert_type(reader, type).type;
}

Uint128 ir_read_number(const char **at) {
    *at += strspn(*at, " ,");
    bool is_negative = **at == '-';
    Uint128 number = 0;
    for (*at += is_negative; **at >= '0' && **at <= '9'; ++*at)
        number = number * 10 + (unsigned)(**at - '0');
    return is_negative ? -number : number;
}

/* The value as LLVM prints it, without its type. */
static const char *value_text(IrReader *reader, LLVMValueRef value) {
    const char *text = reader_keep_message(reader, LLVMPrintValueToString(value));
    const char *node = LLVMIsAMDNode(value) ? strstr(text, " = ") : NULL;
    if (node)
        return node + strlen(" = ");
    const char *type = reader_keep_message(reader, LLVMPrintTypeToString(LLVMTypeOf(value)));
    return string_starts_with(text, type) && text[strlen(type)] ? text + strlen(type) + 1 : text;
}

/* LLVM-C cuts an integer to 64 bits, and quiets a signalling NaN. */
static Uint128 constant_bits(IrReader *reader, LLVMValueRef value, const Type *type) {
    if (type->kind == TYPE_FLOAT)
        value = LLVMConstBitCast(value, LLVMIntTypeInContext(reader->context, type->bits));
    if (type->bits <= 64)
        return LLVMConstIntGetZExtValue(value);
    const char *text = value_text(reader, value);
    return ir_read_number(&text);
}

/* The bytes that a constant getelementptr adds. */
static bool find_offset(IrReader *reader, LLVMValueRef address, int64_t *offset) {
    ArchFamily family = reader->module->arch.family;
    const Type *type = ir_read_type(reader, LLVMGetGEPSourceElementType(address));
    uint64_t sum = (uint64_t)*offset;
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(address); i++) {
        LLVMValueRef operand = LLVMGetOperand(address, i);
        if (!LLVMIsAConstantInt(operand) || type->kind == TYPE_OPAQUE)
            return false;
        uint64_t index = (uint64_t)LLVMConstIntGetSExtValue(operand);
        if (i > 1 && type->kind == TYPE_STRUCT) {
            sum += ir_field_offset(family, type, (uint32_t)index);
            type = type->fields[index];
        } else {
            type = i > 1 ? type->element : type;
            sum += index * ir_allocation_size(family, type);
        }
    }
    *offset = (int64_t)sum;
    return true;
}

/* Whether the constant is a global variable's address, cast or moved. */
static bool find_symbol(IrReader *reader, LLVMValueRef value, Operand *address) {
    if (LLVMIsAGlobalVariable(value)) {
        address->index = reader_recall(reader, value);
        return address->index != NO_INDEX;
    }
    if (LLVMIsAGlobalAlias(value))
        return find_symbol(reader, LLVMAliasGetAliasee(value), address);
    if (!LLVMIsAConstantExpr(value))
        return false;
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    return (opcode == LLVMAddrSpaceCast ||
            (opcode == LLVMGetElementPtr && find_offset(reader, value, &address->offset))) &&
           find_symbol(reader, LLVMGetOperand(value, 0), address);
}

static bool is_number(const Type *type) {
    return type->kind == TYPE_FLOAT || (type->kind == TYPE_BITS && type->bits <= IR_MAX_WIDTH);
}

static Operand read_constant(IrReader *reader, LLVMValueRef value) {
    const Type *type = ir_read_type(reader, LLVMTypeOf(value));
    Operand operand = {.kind = OPERAND_SYMBOL, .type = type};
    if (LLVMIsUndef(value))
        return (Operand){.kind = LLVMIsPoison(value) ? OPERAND_POISON : OPERAND_UNDEF,
                         .type = type};
    if (is_number(type) && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)))
        return operand_constant(type, constant_bits(reader, value, type));
    if (LLVMIsNull(value))
        return (Operand){.kind = OPERAND_ZERO, .type = type};
    if (LLVMIsAGlobalAlias(value) && LLVMIsAFunction(LLVMAliasGetAliasee(value)))
        value = LLVMAliasGetAliasee(value);
    if (LLVMIsAFunction(value))
        return (Operand){
            .kind = OPERAND_FUNCTION, .type = type, .index = ir_declare_function(reader, value)};
    if (type->kind == TYPE_POINTER && find_symbol(reader, value, &operand))
        return operand;
    if (!type->count || !LLVMIsConstant(value) || LLVMIsAConstantExpr(value))
        return (Operand){.kind = OPERAND_TEXT, .type = type, .text = value_text(reader, value)};
    if (!reader_spell_out(reader, type->count))
        return (Operand){.kind = OPERAND_POISON, .type = type};
    operand = (Operand){.kind = OPERAND_LIST, .type = type, .count = type->count};
    operand.items = ARENA_ARRAY(reader->module->arena, Operand, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        operand.items[i] = read_constant(reader, LLVMGetAggregateElement(value, i));
    return operand;
}

/* A constant expression becomes an instruction at the start of the function. */
static Operand hoist(IrReader *reader, LLVMValueRef value, const Type *type) {
    uint32_t variable =
        function_add_variable(reader->module, ir_function(&reader->builder), type, NULL);
    Instr instr;
    reader_remember(reader, value, variable);
    ir_read_instr(reader, value, &instr);
    LIST_PUSH(&reader->scratch, &reader->hoisted, instr);
    return operand_variable(variable, type);
}

Operand ir_read_value(IrReader *reader, LLVMValueRef value) {
    if (LLVMValueIsBasicBlock(value))
        return operand_block(reader_recall(reader, value));
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value))
        return operand_variable(reader_recall(reader, value),
                                ir_read_type(reader, LLVMTypeOf(value)));
    const Type *type = ir_read_type(reader, LLVMTypeOf(value));
    if (reader->builder.function != NO_INDEX && !reader_limit_value(reader, type))
        return (Operand){.kind = OPERAND_POISON, .type = type};
    Operand constant = read_constant(reader, value);
    bool can_hoist = reader->builder.function != NO_INDEX && LLVMIsAConstantExpr(value);
    return constant.kind == OPERAND_TEXT && can_hoist ? hoist(reader, value, constant.type)
                                                      : constant;
}
