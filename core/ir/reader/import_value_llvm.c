/* Imports types and operands. */
#include <string.h>

#include "core/ir/reader/importer.h"
#include "core/ir/value.h"

/* With named structs, a few lines can describe a type too large to spell out. */
enum { MAX_TYPE_DEPTH = 64, MAX_TYPE_PARTS = 1 << 14 };

void import_remember(Importer *importer, const void *key, uint32_t index) {
    map_put(&importer->scratch, &importer->indices,
            arena_copy(&importer->scratch, (const void *)&key, sizeof key), sizeof key, index);
}

uint32_t import_recall(const Importer *importer, const void *key) {
    uint32_t index;
    return map_find(&importer->indices, (const char *)&key, sizeof key, &index) ? index : NO_INDEX;
}

const char *import_name(Importer *importer, LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? arena_substring(importer->module->arena, name, length) : NULL;
}

const char *import_message(Importer *importer, char *message) {
    const char *copy = arena_string(importer->module->arena, message);
    LLVMDisposeMessage(message);
    return copy;
}

static ImportedType convert_type(Importer *importer, LLVMTypeRef type);

static const Type *convert_member(Importer *importer, LLVMTypeRef member, ImportedType *whole) {
    ImportedType part = convert_type(importer, member);
    whole->depth = MAX_OF(whole->depth, part.depth + 1);
    whole->parts += part.parts;
    return part.type;
}

/* NULL for a type that is not modelled. */
static const Type *convert_new_type(Importer *importer, LLVMTypeRef type, ImportedType *whole) {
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
        return type_vector(convert_member(importer, LLVMGetElementType(type), whole),
                           LLVMGetVectorSize(type));
    case LLVMArrayTypeKind:
        if (LLVMGetArrayLength2(type) > UINT32_MAX)
            return NULL;
        return type_array(convert_member(importer, LLVMGetElementType(type), whole),
                          (uint32_t)LLVMGetArrayLength2(type));
    case LLVMStructTypeKind: {
        uint32_t count = LLVMCountStructElementTypes(type);
        const Type **fields = ARENA_ARRAY(&importer->scratch, const Type *, count);
        for (uint32_t i = 0; i < count; i++)
            fields[i] = convert_member(importer, LLVMStructGetTypeAtIndex(type, i), whole);
        return type_struct(fields, count, LLVMIsPackedStruct(type));
    }
    default: return NULL;
    }
}

static ImportedType convert_type(Importer *importer, LLVMTypeRef type) {
    uint32_t index = import_recall(importer, type);
    if (index != NO_INDEX)
        return importer->types.items[index];
    ImportedType whole = {.parts = 1};
    whole.type = convert_new_type(importer, type, &whole);
    if (whole.depth > MAX_TYPE_DEPTH || whole.parts > MAX_TYPE_PARTS) {
        importer->problem = "a type is nested more than 64 deep, or has over 16,384 fields";
        whole = (ImportedType){type_opaque("{}")};
    }
    if (!whole.type)
        whole.type = type_opaque(import_message(importer, LLVMPrintTypeToString(type)));
    import_remember(importer, type, importer->types.count);
    LIST_PUSH(&importer->scratch, &importer->types, whole);
    return whole;
}

const Type *import_type(Importer *importer, LLVMTypeRef type) {
    return convert_type(importer, type).type;
}

Uint128 import_number(const char **at) {
    *at += strspn(*at, " ,");
    bool is_negative = **at == '-';
    Uint128 number = 0;
    for (*at += is_negative; **at >= '0' && **at <= '9'; ++*at)
        number = number * 10 + (unsigned)(**at - '0');
    return is_negative ? -number : number;
}

/* The value as LLVM prints it, without its type. */
static const char *value_text(Importer *importer, LLVMValueRef value) {
    const char *text = import_message(importer, LLVMPrintValueToString(value));
    const char *node = LLVMIsAMDNode(value) ? strstr(text, " = ") : NULL;
    if (node)
        return node + strlen(" = ");
    const char *type = import_message(importer, LLVMPrintTypeToString(LLVMTypeOf(value)));
    return string_starts_with(text, type) && text[strlen(type)] ? text + strlen(type) + 1 : text;
}

/* LLVM-C cuts an integer to 64 bits, and quiets a signalling NaN. */
static Uint128 constant_bits(Importer *importer, LLVMValueRef value, const Type *type) {
    if (type->kind == TYPE_FLOAT)
        value = LLVMConstBitCast(value, LLVMIntTypeInContext(importer->context, type->bits));
    if (type->bits <= 64)
        return LLVMConstIntGetZExtValue(value);
    const char *text = value_text(importer, value);
    return import_number(&text);
}

/* The bytes that a constant getelementptr adds. */
static bool find_offset(Importer *importer, LLVMValueRef address, int64_t *offset) {
    ArchFamily family = importer->module->arch.family;
    const Type *type = import_type(importer, LLVMGetGEPSourceElementType(address));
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
static bool find_symbol(Importer *importer, LLVMValueRef value, Operand *address) {
    if (LLVMIsAGlobalVariable(value)) {
        address->index = import_recall(importer, value);
        return address->index != NO_INDEX;
    }
    if (LLVMIsAGlobalAlias(value))
        return find_symbol(importer, LLVMAliasGetAliasee(value), address);
    if (!LLVMIsAConstantExpr(value))
        return false;
    LLVMOpcode opcode = LLVMGetConstOpcode(value);
    return (opcode == LLVMAddrSpaceCast ||
            (opcode == LLVMGetElementPtr && find_offset(importer, value, &address->offset))) &&
           find_symbol(importer, LLVMGetOperand(value, 0), address);
}

static bool is_number(const Type *type) {
    return type->kind == TYPE_FLOAT || (type->kind == TYPE_BITS && type->bits <= IR_MAX_WIDTH);
}

static Operand import_constant(Importer *importer, LLVMValueRef value) {
    const Type *type = import_type(importer, LLVMTypeOf(value));
    Operand operand = {.kind = OPERAND_SYMBOL, .type = type};
    if (LLVMIsUndef(value))
        return (Operand){.kind = LLVMIsPoison(value) ? OPERAND_POISON : OPERAND_UNDEF,
                         .type = type};
    if (is_number(type) && (LLVMIsAConstantInt(value) || LLVMIsAConstantFP(value)))
        return operand_constant(type, constant_bits(importer, value, type));
    if (LLVMIsNull(value))
        return (Operand){.kind = OPERAND_ZERO, .type = type};
    if (LLVMIsAGlobalAlias(value) && LLVMIsAFunction(LLVMAliasGetAliasee(value)))
        value = LLVMAliasGetAliasee(value);
    if (LLVMIsAFunction(value))
        return (Operand){
            .kind = OPERAND_FUNCTION, .type = type, .index = import_declare(importer, value)};
    if (type->kind == TYPE_POINTER && find_symbol(importer, value, &operand))
        return operand;
    if (!type->count || !LLVMIsConstant(value) || LLVMIsAConstantExpr(value))
        return (Operand){.kind = OPERAND_TEXT, .type = type, .text = value_text(importer, value)};
    if (!import_spell_out(importer, type->count))
        return (Operand){.kind = OPERAND_POISON, .type = type};
    operand = (Operand){.kind = OPERAND_LIST, .type = type, .count = type->count};
    operand.items = ARENA_ARRAY(importer->module->arena, Operand, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        operand.items[i] = import_constant(importer, LLVMGetAggregateElement(value, i));
    return operand;
}

/* A constant expression becomes an instruction at the start of the function. */
static Operand hoist(Importer *importer, LLVMValueRef value, const Type *type) {
    uint32_t variable =
        function_add_variable(importer->module, ir_function(&importer->builder), type, NULL);
    Instr instr;
    import_remember(importer, value, variable);
    import_instr(importer, value, &instr);
    LIST_PUSH(&importer->scratch, &importer->hoisted, instr);
    return operand_variable(variable, type);
}

Operand import_value(Importer *importer, LLVMValueRef value) {
    if (LLVMValueIsBasicBlock(value))
        return operand_block(import_recall(importer, value));
    if (LLVMIsAInstruction(value) || LLVMIsAArgument(value))
        return operand_variable(import_recall(importer, value),
                                import_type(importer, LLVMTypeOf(value)));
    const Type *type = import_type(importer, LLVMTypeOf(value));
    if (importer->builder.function != NO_INDEX && !import_limit_value(importer, type))
        return (Operand){.kind = OPERAND_POISON, .type = type};
    Operand constant = import_constant(importer, value);
    bool can_hoist = importer->builder.function != NO_INDEX && LLVMIsAConstantExpr(value);
    return constant.kind == OPERAND_TEXT && can_hoist ? hoist(importer, value, constant.type)
                                                      : constant;
}
