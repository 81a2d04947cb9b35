#include "runners/emulators/sass/decode/shape.h"

#include <assert.h>

#include "runners/emulators/sass/decode/scan.h"

#define BIT(number) (1U << (number))

enum {
    REGISTER = BIT(SASS_REGISTER),
    PREDICATE = BIT(SASS_PREDICATE),
    STORED = REGISTER | BIT(SASS_CONSTANT),
    INTEGER = STORED | BIT(SASS_IMMEDIATE) | BIT(SASS_VARIABLE),
    REAL = STORED | BIT(SASS_DECIMAL),
    INTEGER_SIGNS = SASS_NEGATED | SASS_INVERTED,
    FLOAT_SIGNS = SASS_NEGATED | SASS_ABSOLUTE,
    IMMEDIATE_AT = 4, /* the byte of an encoding at which its 32-bit immediate starts */
};

/* Beyond the fixed types, a class may take one of the instruction's. */
enum { RESULT_TYPE = DATA_COUNT, SOURCE_TYPE };

typedef enum Demand { ANY_VALUE, ONLY_TRUE, ONLY_FALSE, ONLY_ABSOLUTE } Demand;

struct SassOperandClass {
    const char *name;
    SassRole role;
    unsigned kinds;
    unsigned type;
    unsigned marks; /* the machine applies a float's; an integer's are left to the row */
    SassSuffixGroup suffix;
    Demand demand;
    bool has_high_immediate; /* of 64 bits it gives the high word, as a double's does */
};

static const SassOperandClass classes[] = {
    {"out", SASS_ROLE_RESULT, REGISTER, RESULT_TYPE},
    {"out32", SASS_ROLE_RESULT, REGISTER, DATA_U32},
    {"out64", SASS_ROLE_RESULT, REGISTER, DATA_U64},
    {"flag", SASS_ROLE_FLAG, PREDICATE},
    {"pred", SASS_ROLE_CONDITION, PREDICATE | STORED, DATA_NONE, SASS_INVERTED, SASS_SIGN},
    {"PT", SASS_ROLE_DIRECT, PREDICATE, .demand = ONLY_TRUE},
    {"!PT", SASS_ROLE_DIRECT, PREDICATE, DATA_NONE, SASS_INVERTED, .demand = ONLY_FALSE},

    {"int", SASS_ROLE_SOURCE, INTEGER, SOURCE_TYPE},
    {"-int", SASS_ROLE_SOURCE, INTEGER, SOURCE_TYPE, INTEGER_SIGNS},
    {"int.part", SASS_ROLE_SOURCE, INTEGER, SOURCE_TYPE, 0, SASS_PART, .has_high_immediate = true},
    {"i32", SASS_ROLE_SOURCE, INTEGER, DATA_U32},
    {"-i32", SASS_ROLE_SOURCE, INTEGER, DATA_U32, INTEGER_SIGNS},
    {"~i32", SASS_ROLE_SOURCE, INTEGER, DATA_U32, SASS_INVERTED},
    {"i32.part", SASS_ROLE_SOURCE, INTEGER, DATA_U32, 0, SASS_PART},
    {"i32.kept", SASS_ROLE_SOURCE, INTEGER, DATA_U32, 0, SASS_KEPT_BITS},
    {"i64", SASS_ROLE_SOURCE, INTEGER, DATA_U64},
    {"-i64", SASS_ROLE_SOURCE, INTEGER, DATA_U64, INTEGER_SIGNS},

    {"float", SASS_ROLE_SOURCE, REAL, SOURCE_TYPE, FLOAT_SIGNS, SASS_PART},
    {"floats", SASS_ROLE_SOURCE, REAL, SOURCE_TYPE, FLOAT_SIGNS, SASS_FLOAT_PAIR},
    {"halves", SASS_ROLE_SOURCE, REAL, SOURCE_TYPE, FLOAT_SIGNS, SASS_HALVES},
    {"f16x2", SASS_ROLE_SOURCE, REAL, DATA_F16x2, FLOAT_SIGNS, SASS_HALVES},
    {"f32", SASS_ROLE_SOURCE, REAL, DATA_F32, FLOAT_SIGNS},
    /* The high word of a double. */
    {"f64.high", SASS_ROLE_SOURCE, REAL, DATA_F64, FLOAT_SIGNS},
    /* Printed between bars, but read with its sign. */
    {"|float|", SASS_ROLE_SOURCE, REAL, SOURCE_TYPE, FLOAT_SIGNS, SASS_HALVES, ONLY_ABSOLUTE},

    {"address", SASS_ROLE_SOURCE, BIT(SASS_ADDRESS)},
    /* An address in shared memory, beside one in global memory. */
    {"address32", SASS_ROLE_SOURCE, BIT(SASS_ADDRESS), DATA_U32},
    {"label", SASS_ROLE_SOURCE, BIT(SASS_LABEL), DATA_U64},
    {"special", SASS_ROLE_SOURCE, BIT(SASS_SPECIAL), RESULT_TYPE},
    {"barrier", SASS_ROLE_SOURCE, BIT(SASS_BARRIER)},
    {"constant", SASS_ROLE_DIRECT, BIT(SASS_CONSTANT)},
    {"registers", SASS_ROLE_DIRECT, REGISTER, DATA_NONE, 0, SASS_LAYOUT},
    {"doubles", SASS_ROLE_DIRECT, REGISTER, DATA_U64, FLOAT_SIGNS},
    {"predicates", SASS_ROLE_DIRECT, BIT(SASS_PREDICATE_FILE)},
};

static const SassOperandClass *find_class(Bytes name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (scan_equals(name, classes[i].name))
            return &classes[i];
    return NULL;
}

SassShape sass_shape_read(const char *text) {
    SassShape shape = {0};
    for (Bytes rest = bytes_of_string(text); rest.size > 0; shape.count++) {
        assert(shape.count < SASS_MAX_OPERANDS);
        Bytes word = scan_until(&rest, ' ');
        shape.is_optional[shape.count] = word.data[word.size - 1] == '?';
        shape.classes[shape.count] = find_class(scan_until(&word, '?'));
        assert(shape.classes[shape.count]);
    }
    return shape;
}

static bool class_accepts(const SassOperandClass *class, const SassOperand *operand) {
    if (!(class->kinds & BIT(operand->kind)) || (operand->marks & ~class->marks) ||
        (operand->suffix != SASS_NO_SUFFIX && operand->suffix != class->suffix))
        return false;
    if (class->role == SASS_ROLE_CONDITION)
        return (operand->kind != SASS_PREDICATE) == (operand->suffix == SASS_SIGN);
    switch (class->demand) {
    case ONLY_TRUE: return operand->index == SASS_TRUE_PREDICATE;
    case ONLY_FALSE: return operand->index == SASS_TRUE_PREDICATE && operand->marks;
    case ONLY_ABSOLUTE: return operand->kind == SASS_DECIMAL || operand->marks == SASS_ABSOLUTE;
    default: return true;
    }
}

typedef struct Fitting {
    const SassInstruction *instruction;
    const uint8_t *encoding;
    const SassOperandList *written;
    uint8_t next;
} Fitting;

static const SassType *class_type(const Fitting *fitting, const SassOperandClass *class) {
    if (class->type >= DATA_COUNT)
        return fitting->instruction->types[class->type - RESULT_TYPE];
    return &sass_types[class->type];
}

/* Two halves are printed as two decimals, the high one first. Other packed types repeat one. */
static bool fit_decimal(Fitting *fitting, const SassType *type, SassOperand *operand) {
    uint64_t high = operand->value, low = high;
    const SassOperand *following = &fitting->written->items[fitting->next];
    if (type->count == 2 && type->bits == 16) {
        if (fitting->next == fitting->written->count || following->kind != SASS_DECIMAL)
            return false;
        low = following->value;
        fitting->next++;
    }
    operand->kind = SASS_IMMEDIATE;
    /* The text lacks a NaN's payload, and spells a narrow source in some wider format. */
    bool fills_word = type->bits * type->count >= 32;
    if (fills_word && !float_is_nan(FLOAT_F64, high) && !float_is_nan(FLOAT_F64, low)) {
        operand->value = float_convert(type->format, FLOAT_F64, FLOAT_IEEE, low);
        if (type->count == 2)
            operand->value |= float_convert(type->format, FLOAT_F64, FLOAT_IEEE, high)
                              << type->bits;
        return true;
    }
    if (!fitting->encoding)
        return false;
    uint32_t word;
    memcpy(&word, fitting->encoding + IMMEDIATE_AT, sizeof word);
    operand->value = type->bits == 64 ? (uint64_t)word << 32 : (uint64_t)word << 32 | word;
    return true;
}

static void fit_float_signs(const SassType *type, SassOperand *operand) {
    uint64_t signs = 0;
    for (unsigned end = type->bits; end <= (operand->is_wide ? 64 : 32); end += type->bits)
        signs |= UINT64_C(1) << (end - 1);
    operand->cleared = operand->marks & SASS_ABSOLUTE ? signs : 0;
    operand->flipped ^= operand->marks & SASS_NEGATED ? signs : 0;
}

static bool fit_written(Fitting *fitting, const SassOperandClass *class, SassOperand *operand) {
    const SassType *type = class_type(fitting, class);
    if (operand->kind == SASS_DECIMAL && !fit_decimal(fitting, type, operand))
        return false;
    operand->is_wide = type->bits * type->count > 32;
    if (operand->kind == SASS_ADDRESS)
        operand->is_wide = class->type == DATA_NONE && fitting->instruction->flags[MOD_E];
    if (class->has_high_immediate && operand->is_wide && operand->kind == SASS_IMMEDIATE)
        operand->value <<= 32;
    if (class->type == DATA_F64) {
        operand->is_wide = false;
        operand->value >>= operand->kind == SASS_IMMEDIATE ? 32 : 0;
        type = &sass_types[DATA_F32];
    }
    if (class->marks == FLOAT_SIGNS && class->demand != ONLY_ABSOLUTE)
        fit_float_signs(type, operand);
    else if (class->role == SASS_ROLE_SOURCE && class->marks == SASS_INVERTED && operand->marks)
        operand->flipped = UINT32_MAX;
    operand->needs_adjusting = operand->swizzle.width || operand->cleared || operand->flipped;
    return true;
}

static SassOperand absent_operand(const SassOperandClass *class) {
    if (class->kinds & PREDICATE)
        return (SassOperand){SASS_PREDICATE, .index = SASS_TRUE_PREDICATE, .is_absent = true};
    return (SassOperand){SASS_REGISTER, .index = SASS_NO_REGISTER, .is_absent = true};
}

bool sass_shape_fit(const SassShape *shape, const SassInstruction *instruction,
                    const uint8_t *encoding, const SassOperandList *written,
                    SassOperandList *fitted) {
    Fitting fitting = {instruction, encoding, written, 0};
    uint8_t slots[SASS_ROLE_DIRECT + 1] = {0};
    for (uint8_t i = 0; i < shape->count; i++) {
        const SassOperandClass *class = shape->classes[i];
        SassOperand *operand = &fitted->items[i];
        if (fitting.next < written->count && class_accepts(class, &written->items[fitting.next])) {
            *operand = written->items[fitting.next++];
            if (!fit_written(&fitting, class, operand))
                return false;
        } else if (shape->is_optional[i]) {
            *operand = absent_operand(class);
        } else {
            return false;
        }
        operand->role = class->role;
        operand->slot = slots[class->role]++;
    }
    fitted->count = shape->count;
    return fitting.next == written->count;
}
