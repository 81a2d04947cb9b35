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

typedef enum Constraint { ANY_VALUE, ONLY_TRUE, ONLY_FALSE, ONLY_ABSOLUTE } Constraint;

struct SassOperandClass {
    const char *name;
    SassRole role;
    unsigned kinds; /* a bit for each SassOperandKind that it accepts */
    unsigned type;
    unsigned modifiers; /* that it accepts; eval functions apply an integer's sign themselves */
    SassSuffixGroup suffix;
    Constraint constraint;
    bool has_high_immediate; /* an immediate is the high word of 64 bits, as a double's is */
    UseKind use;
    SassExtent extent;
};

static const SassOperandClass classes[] = {
    {"out", SASS_ROLE_RESULT, REGISTER, RESULT_TYPE, .use = USE_WRITE},
    {"out32", SASS_ROLE_RESULT, REGISTER, DATA_U32, .use = USE_WRITE},
    {"out64", SASS_ROLE_RESULT, REGISTER, DATA_U64, .use = USE_WRITE},
    {"flag", SASS_ROLE_FLAG, PREDICATE, .use = USE_WRITE},
    {"pred", SASS_ROLE_CONDITION, PREDICATE | STORED, DATA_NONE, SASS_INVERTED, SASS_SIGN},
    {"PT", SASS_ROLE_DIRECT, PREDICATE, .constraint = ONLY_TRUE},
    {"!PT", SASS_ROLE_DIRECT, PREDICATE, DATA_NONE, SASS_INVERTED, .constraint = ONLY_FALSE},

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

    /* Registers that the eval function reads or writes itself. Those that end in .out are written,
     * and those that end in .some may keep a part of what they held. */
    {"data", SASS_ROLE_DIRECT, REGISTER, .extent = SASS_EXTENT_ACCESS},
    {"data.out", SASS_ROLE_DIRECT, REGISTER, .use = USE_WRITE, .extent = SASS_EXTENT_ACCESS},
    {"data.some", SASS_ROLE_DIRECT, REGISTER, .use = USE_PARTIAL_WRITE,
     .extent = SASS_EXTENT_ACCESS},
    {"quad", SASS_ROLE_DIRECT, REGISTER, .extent = SASS_EXTENT_QUAD},
    {"quad.some", SASS_ROLE_DIRECT, REGISTER, .use = USE_PARTIAL_WRITE, .extent = SASS_EXTENT_QUAD},
    {"tiles", SASS_ROLE_DIRECT, REGISTER, .extent = SASS_EXTENT_TILES},
    {"tiles.out", SASS_ROLE_DIRECT, REGISTER, .use = USE_WRITE, .extent = SASS_EXTENT_TILES},
    {"matrix", SASS_ROLE_DIRECT, REGISTER, .suffix = SASS_LAYOUT, .extent = SASS_EXTENT_FRAGMENT},
    {"factor", SASS_ROLE_DIRECT, REGISTER, SOURCE_TYPE, FLOAT_SIGNS, SASS_LAYOUT,
     .extent = SASS_EXTENT_FRAGMENT},
    {"addend", SASS_ROLE_DIRECT, REGISTER, RESULT_TYPE, FLOAT_SIGNS,
     .extent = SASS_EXTENT_FRAGMENT},
    {"matrix.out", SASS_ROLE_DIRECT, REGISTER, .use = USE_WRITE, .extent = SASS_EXTENT_FRAGMENT},
    {"doubles", SASS_ROLE_DIRECT, REGISTER, DATA_U64, FLOAT_SIGNS, .extent = SASS_EXTENT_FRAGMENT},
    {"predicates", SASS_ROLE_DIRECT, BIT(SASS_PREDICATE_FILE)},
    {"predicates.some", SASS_ROLE_DIRECT, BIT(SASS_PREDICATE_FILE), .use = USE_PARTIAL_WRITE},
};

static const SassOperandClass *find_class(Bytes name) {
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (scan_equals(name, classes[i].name))
            return &classes[i];
    return NULL;
}

SassShape sass_shape_read(const char *text) {
    UNUSED static const uint8_t slots[] = {[SASS_ROLE_SOURCE] = SASS_MAX_SOURCES,
                                           [SASS_ROLE_CONDITION] = SASS_MAX_CONDITIONS,
                                           [SASS_ROLE_RESULT] = 1,
                                           [SASS_ROLE_FLAG] = SASS_MAX_FLAGS,
                                           [SASS_ROLE_DIRECT] = SASS_MAX_OPERANDS};
    UNUSED uint8_t used[COUNT_OF(slots)] = {0};
    SassShape shape = {0};
    for (Bytes rest = bytes_of_string(text); rest.size > 0; shape.count++) {
        assert(shape.count < SASS_MAX_OPERANDS);
        Bytes word = scan_until(&rest, ' ');
        shape.is_optional[shape.count] = word.data[word.size - 1] == '?';
        const SassOperandClass *class = find_class(scan_until(&word, '?'));
        assert(class && used[class->role] < slots[class->role]);
        used[class->role]++;
        shape.classes[shape.count] = class;
    }
    return shape;
}

static bool class_accepts_suffix(const SassOperandClass *class, SassSuffixGroup suffix) {
    if (suffix == SASS_ONE_FLOAT)
        return class->suffix == SASS_FLOAT_PAIR || class->suffix == SASS_HALVES;
    return suffix == SASS_NO_SUFFIX || suffix == class->suffix;
}

static bool class_accepts(const SassOperandClass *class, const SassOperand *operand) {
    if (!(class->kinds & BIT(operand->kind)) || (operand->modifiers & ~class->modifiers) ||
        !class_accepts_suffix(class, operand->suffix))
        return false;
    if (class->role == SASS_ROLE_CONDITION)
        return (operand->kind != SASS_PREDICATE) == (operand->suffix == SASS_SIGN);
    switch (class->constraint) {
    case ONLY_TRUE: return operand->index == SASS_TRUE_PREDICATE;
    case ONLY_FALSE: return operand->index == SASS_TRUE_PREDICATE && operand->modifiers;
    case ONLY_ABSOLUTE: return operand->kind == SASS_DECIMAL || operand->modifiers == SASS_ABSOLUTE;
    default: return true;
    }
}

typedef struct Matcher {
    const SassInstruction *instruction;
    const uint8_t *encoding;
    const SassOperandList *written;
    uint8_t next;
} Matcher;

static const SassType *class_type(const Matcher *matcher, const SassOperandClass *class) {
    if (class->type >= DATA_COUNT)
        return matcher->instruction->types[class->type - RESULT_TYPE];
    return &sass_types[class->type];
}

/* Two halves are printed as two decimals, the high one first. Other packed types repeat one. */
static bool match_decimal(Matcher *matcher, const SassType *type, SassOperand *operand) {
    uint64_t high = operand->value, low = high;
    const SassOperand *following = &matcher->written->items[matcher->next];
    if (type->count == 2 && type->bits == 16) {
        if (matcher->next == matcher->written->count || following->kind != SASS_DECIMAL)
            return false;
        low = following->value;
        matcher->next++;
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
    if (!matcher->encoding)
        return false;
    uint32_t word;
    memcpy(&word, matcher->encoding + IMMEDIATE_AT, sizeof word);
    operand->value = type->bits == 64 ? (uint64_t)word << 32 : (uint64_t)word << 32 | word;
    return true;
}

static void set_sign_masks(const SassType *type, SassOperand *operand) {
    uint64_t signs = 0;
    for (unsigned end = type->bits; end <= (operand->is_wide ? 64 : 32); end += type->bits)
        signs |= UINT64_C(1) << (end - 1);
    operand->cleared = operand->modifiers & SASS_ABSOLUTE ? signs : 0;
    operand->flipped ^= operand->modifiers & SASS_NEGATED ? signs : 0;
}

static bool match_written(Matcher *matcher, const SassOperandClass *class, SassOperand *operand) {
    const SassType *type = class_type(matcher, class);
    if (operand->kind == SASS_DECIMAL && !match_decimal(matcher, type, operand))
        return false;
    operand->is_wide = type->bits * type->count > 32;
    if (operand->kind == SASS_ADDRESS)
        operand->is_wide = class->type == DATA_NONE && matcher->instruction->has_modifier[MOD_E];
    if (class->has_high_immediate && operand->is_wide && operand->kind == SASS_IMMEDIATE)
        operand->value <<= 32;
    if (class->type == DATA_F64) {
        operand->is_wide = false;
        operand->value >>= operand->kind == SASS_IMMEDIATE ? 32 : 0;
        type = &sass_types[DATA_F32];
    }
    if (operand->suffix == SASS_ONE_FLOAT && class->suffix == SASS_HALVES) {
        if (type->format != FLOAT_F16 || operand->flipped)
            return false;
        operand->is_truncated = true;
        operand->swizzle = (SassSwizzle){16, 0, 0};
    }
    if (class->modifiers == FLOAT_SIGNS && class->constraint != ONLY_ABSOLUTE)
        set_sign_masks(type, operand);
    else if (class->role == SASS_ROLE_SOURCE && class->modifiers == SASS_INVERTED &&
             operand->modifiers)
        operand->flipped = UINT32_MAX;
    operand->needs_adjusting = operand->swizzle.width || operand->cleared || operand->flipped;
    return true;
}

static SassOperand absent_operand(const SassOperandClass *class) {
    if (class->kinds & PREDICATE)
        return (SassOperand){SASS_PREDICATE, .index = SASS_TRUE_PREDICATE, .is_absent = true};
    return (SassOperand){SASS_REGISTER, .index = SASS_NO_REGISTER, .is_absent = true};
}

bool sass_shape_match(const SassShape *shape, const SassInstruction *instruction,
                      const uint8_t *encoding, const SassOperandList *written,
                      SassOperandList *matched) {
    Matcher matcher = {instruction, encoding, written, 0};
    uint8_t slots[SASS_ROLE_DIRECT + 1] = {0};
    for (uint8_t i = 0; i < shape->count; i++) {
        const SassOperandClass *class = shape->classes[i];
        SassOperand *operand = &matched->items[i];
        if (matcher.next < written->count && class_accepts(class, &written->items[matcher.next])) {
            *operand = written->items[matcher.next++];
            if (!match_written(&matcher, class, operand))
                return false;
        } else if (shape->is_optional[i]) {
            *operand = absent_operand(class);
        } else {
            return false;
        }
        operand->role = class->role;
        operand->use = (uint8_t) class->use;
        operand->extent = (uint8_t) class->extent;
        operand->slot = slots[class->role]++;
    }
    matched->count = shape->count;
    return matcher.next == written->count;
}
