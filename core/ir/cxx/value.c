/* Constants, signs, and the forms that a value can take. */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/ir/cxx/printer.h"

enum { LONGEST_FOLDED = 64, LARGEST_DECIMAL = 1024, PROMOTED_BITS = 32 };

static const char *magnitude_text(CxxPrinter *printer, uint64_t magnitude, bool is_decimal) {
    return is_decimal || magnitude <= LARGEST_DECIMAL ? CXX_TEXT(printer, "%" PRIu64, magnitude)
                                                      : CXX_TEXT(printer, "0x%" PRIx64, magnitude);
}

static const char *integer_text(CxxPrinter *printer, uint32_t width, Uint128 bits, bool is_signed) {
    uint32_t container = cxx_container_bits(width);
    Uint128 number = is_signed ? (Uint128)sign_extend128(bits, width) : bits;
    if (width == 1 && !is_signed)
        return bits ? "true" : "false";
    if (container > 64) {
        const char *text = CXX_TEXT(printer, "%sull", magnitude_text(printer, (uint64_t)number, 0));
        if (number >> 64)
            text = CXX_TEXT(printer, "(unsigned __int128)0x%" PRIx64 "ull << 64 | %s",
                            (uint64_t)(number >> 64), text);
        if (is_signed || !(number >> 64))
            text = cxx_cast(printer, cxx_type_name(printer, type_bits(container), is_signed), text);
        return text;
    }
    const char *suffix = container == 64 ? "ll" : "";
    if (!is_signed || !(number >> 64))
        return CXX_TEXT(printer, "%s%s%s", magnitude_text(printer, (uint64_t)number, false),
                        is_signed || container < PROMOTED_BITS ? "" : "u", suffix);
    /* The least number of a type has no literal. */
    bool is_least =
        width == container && width >= PROMOTED_BITS && bits == (Uint128)1 << (width - 1);
    return CXX_TEXT(printer, "-%s%s%s",
                    magnitude_text(printer, (uint64_t)-number - is_least, false), suffix,
                    is_least ? " - 1" : "");
}

/* The shortest that gives the same number. */
static const char *decimal_text(CxxPrinter *printer, double number, bool is_double) {
    const char *text;
    int digits = 6;
    do
        text = CXX_TEXT(printer, "%.*g", digits++, number);
    while (is_double ? strtod(text, NULL) != number : strtof(text, NULL) != (float)number);
    return CXX_TEXT(printer, "%s%s%s", text, strpbrk(text, ".e") ? "" : ".0", is_double ? "" : "f");
}

static const char *float_text(CxxPrinter *printer, const Type *type, uint64_t bits) {
    if (float_classify(type->format, bits) >= FLOAT_INFINITE)
        return cxx_reinterpret(printer, cxx_number(printer, type_bits(type->bits), bits, false),
                               type)
            .text;
    const char *text =
        decimal_text(printer, float_to_double(type->format, bits), type->format == FLOAT_F64);
    return type->bits == 16 ? cxx_cast(printer, cxx_type_name(printer, type, false), text) : text;
}

CxxValue cxx_number(CxxPrinter *printer, const Type *type, Uint128 bits, bool is_signed) {
    Operand constant = operand_constant(type, bits);
    bool is_float = type->kind == TYPE_FLOAT;
    return (CxxValue){type,
                      is_float ? float_text(printer, type, (uint64_t)bits)
                               : integer_text(printer, type->bits, constant.bits, is_signed),
                      .is_signed = is_signed && !is_float,
                      .is_constant = true,
                      .bits = constant.bits,
                      .known = known_bits_of_constant(&constant)};
}

CxxValue cxx_variable(const Type *type, const char *name, bool is_signed) {
    const Type *element = type_scalar(type);
    return (CxxValue){type, name,
                      .is_signed = is_signed && element->kind == TYPE_BITS && element->bits > 1,
                      .is_typed = true};
}

CxxValue cxx_of_items(CxxPrinter *printer, const Type *type) {
    return (CxxValue){type, .items = ARENA_ARRAY(printer->arena, CxxValue, type->count)};
}

static CxxValue zero_of(CxxPrinter *printer, const Type *type) {
    const char *name = cxx_type_name(printer, type, false);
    if (printer->is_refused || cxx_is_aggregate(type))
        return cxx_variable(type, CXX_TEXT(printer, "%s{}", name), false);
    if (type->kind == TYPE_POINTER)
        return cxx_variable(type, "(char *)nullptr", false);
    if (type->kind != TYPE_VECTOR)
        return cxx_number(printer, type, 0, false);
    CxxValue vector = cxx_of_items(printer, type);
    for (uint32_t i = 0; i < type->count; i++)
        vector.items[i] = cxx_number(printer, type->element, 0, false);
    return vector;
}

static CxxValue list_value(CxxPrinter *printer, const Operand *list) {
    CxxValue value = cxx_of_items(printer, list->type);
    for (uint32_t i = 0; i < list->count; i++)
        value.items[i] = cxx_operand(printer, &list->items[i]);
    if (list->type->kind == TYPE_VECTOR)
        value.known = known_bits_of_constant(list);
    return value;
}

static CxxValue symbol_value(CxxPrinter *printer, const Operand *operand) {
    CxxObject object = {cxx_symbol_name(printer, operand->index),
                        printer->module->symbols.items[operand->index].type};
    CxxValue address = cxx_address_of(printer, object, operand->type);
    address.displacement = operand->offset;
    return address;
}

/* Zero is one of the values that undef and poison allow. */
CxxValue cxx_operand(CxxPrinter *printer, const Operand *operand) {
    const Type *type = operand->type;
    switch (operand->kind) {
    case OPERAND_VARIABLE: return printer->body.values[operand->index];
    case OPERAND_LIST: return list_value(printer, operand);
    case OPERAND_SYMBOL: return symbol_value(printer, operand);
    case OPERAND_CONSTANT:
        if (ir_type_in(type, IR_INTEGERS | IR_FLOATS))
            return cxx_number(printer, type, operand->bits, false);
        if (!operand->bits)
            return zero_of(printer, type);
        break;
    case OPERAND_ZERO:
    case OPERAND_UNDEF:
    case OPERAND_POISON: return zero_of(printer, type);
    default: break;
    }
    cxx_refuse(printer, "a constant expression, or a function's address");
    return cxx_variable(type ? type : type_void(), "0", false);
}

/* Every binary operator is written with spaces. */
static bool is_compound(const char *text) {
    int depth = 0;
    for (const char *at = text; *at; at++) {
        if (*at == ' ' && !depth && at[-1] != ',')
            return true;
        depth +=
            (*at == '(' || *at == '[' || *at == '{') - (*at == ')' || *at == ']' || *at == '}');
    }
    return false;
}

const char *cxx_tight(CxxPrinter *printer, const char *text) {
    return is_compound(text) ? CXX_TEXT(printer, "(%s)", text) : text;
}

const char *cxx_loose(CxxPrinter *printer, const char *text) {
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !length); length++)
        depth += (text[length] == '(') - (text[length] == ')');
    return *text == '(' && !text[length] ? arena_substring(printer->arena, text + 1, length - 2)
                                         : text;
}

const char *cxx_cast(CxxPrinter *printer, const char *type, const char *text) {
    return CXX_TEXT(printer, "(%s)%s", type, cxx_tight(printer, text));
}

CxxValue cxx_wrap(CxxPrinter *printer, const Type *type, const char *text, bool is_signed) {
    uint32_t width = type->bits, container = cxx_container_bits(width);
    CxxValue value = {type, .is_signed = is_signed, .low_bits = text};
    const Type *promoted = type_bits(MAX_OF(container, PROMOTED_BITS));
    if (width == container) {
        value.text = cxx_cast(printer, cxx_type_name(printer, type, is_signed), text);
        value.is_typed = true;
    } else if (is_signed) {
        uint32_t spare = promoted->bits - width;
        value.text = CXX_TEXT(
            printer, "(%s)(%s << %u) >> %u", cxx_type_name(printer, promoted, true),
            cxx_cast(printer, cxx_type_name(printer, promoted, false), text), spare, spare);
    } else {
        const char *base = cxx_type_name(printer, type_bits(container), false);
        value.text = CXX_TEXT(
            printer, "%s & %s", cxx_cast(printer, base, text),
            width == 1 ? "1"
                       : cxx_tight(printer, cxx_number(printer, type, ~(Uint128)0, false).text));
    }
    return value;
}

static CxxValue vector_with_sign(CxxPrinter *printer, CxxValue vector, bool is_signed) {
    if (vector.text && cxx_is_hip(printer) && cxx_is_native_vector(printer->arch, vector.type)) {
        vector.text =
            cxx_cast(printer, cxx_type_name(printer, vector.type, is_signed), vector.text);
    } else if (vector.text) {
        CxxValue parts = cxx_of_items(printer, vector.type);
        for (uint32_t i = 0; i < vector.type->count; i++)
            parts.items[i] = cxx_member(printer, &vector, i);
        parts.known = vector.known;
        vector = parts;
    }
    vector.is_signed = is_signed;
    return vector;
}

CxxValue cxx_with_sign(CxxPrinter *printer, CxxValue value, bool is_signed) {
    const Type *type = value.type;
    if (value.is_signed == is_signed || type_scalar(type)->kind != TYPE_BITS)
        return value;
    if (type->kind == TYPE_VECTOR)
        return type->element->bits > 1 ? vector_with_sign(printer, value, is_signed) : value;
    if (value.is_constant)
        return cxx_number(printer, type, value.bits, is_signed);
    CxxValue other = value;
    bool is_natural = value.known.zeros >> (type->bits - 1) & 1;
    if (type->bits == 1)
        other.text = is_signed ? CXX_TEXT(printer, "-(int)%s", cxx_tight(printer, value.text))
                               : cxx_cast(printer, "bool", value.text);
    else if (!is_natural || type->bits > 16)
        other = cxx_wrap(printer, type, value.low_bits ? value.low_bits : value.text, is_signed);
    other.is_typed &= other.text != value.text && type->bits > 1;
    other.is_signed = is_signed;
    other.known = value.known;
    return other;
}

static const char *pointer_text(CxxPrinter *printer, CxxValue pointer) {
    const char *offset = pointer.offset;
    if (pointer.displacement)
        offset = CXX_TEXT(printer, "%s%s%" PRId64, offset ? offset : "", offset ? " + " : "",
                          pointer.displacement);
    return offset ? CXX_TEXT(printer, "%s + %s", cxx_tight(printer, pointer.text),
                             cxx_tight(printer, offset))
                  : pointer.text;
}

/* Braces forbid the conversions that narrow. */
static const char *item_text(CxxPrinter *printer, CxxValue item, bool is_signed, bool in_braces) {
    if (!in_braces)
        return cxx_assigned(printer, item, is_signed);
    item = cxx_with_sign(printer, item, is_signed);
    if (item.type->kind == TYPE_BITS && item.type->bits <= 16 && !item.is_typed &&
        !item.is_constant)
        return cxx_cast(printer, cxx_type_name(printer, item.type, is_signed), item.text);
    return cxx_text(printer, item);
}

const char *cxx_text(CxxPrinter *printer, CxxValue value) {
    const Type *type = value.type;
    if (type->kind == TYPE_POINTER)
        return pointer_text(printer, value);
    if (value.text)
        return value.text;
    assert(value.items);
    const char *name = cxx_type_name(printer, type, value.is_signed);
    bool is_native = cxx_is_native_vector(printer->arch, type);
    bool has_maker = is_native && !cxx_is_hip(printer);
    bool is_nested = !is_native && type->kind != TYPE_STRUCT;
    Text items = {0};
    for (uint32_t i = 0; i < type->count; i++) {
        bool is_signed =
            type->kind == TYPE_VECTOR ? value.is_signed : cxx_member_is_signed(type, i);
        text_append(&items, i ? ", " : "");
        text_append(&items, item_text(printer, value.items[i], is_signed, !has_maker));
    }
    const char *list = text_finish(&items, printer->arena).data;
    if (has_maker)
        return CXX_TEXT(printer, "%s%s(%s)", *name == '_' ? "" : "make_", name, list);
    return is_nested ? CXX_TEXT(printer, "%s{{%s}}", name, list)
                     : CXX_TEXT(printer, "%s{%s}", name, list);
}

const char *cxx_assigned(CxxPrinter *printer, CxxValue value, bool is_signed) {
    const Type *type = value.type;
    if (type->kind == TYPE_BITS && type->bits == cxx_container_bits(type->bits) &&
        !value.is_constant)
        return value.low_bits ? value.low_bits : value.text;
    return cxx_text(printer, cxx_with_sign(printer, value, is_signed));
}

CxxValue cxx_in_variable(CxxPrinter *printer, CxxValue value, bool is_signed) {
    CxxValue variable = cxx_variable(value.type, NULL, is_signed);
    const char *initialiser = cxx_assigned(printer, value, variable.is_signed);
    variable.text =
        cxx_declare(printer, cxx_type_name(printer, value.type, variable.is_signed), initialiser);
    variable.known = value.known;
    variable.is_magnitude = value.is_magnitude;
    return variable;
}

static bool is_name(const char *text) {
    return !strpbrk(text, " ({~!-");
}

CxxValue cxx_stable(CxxPrinter *printer, CxxValue value) {
    if (value.type->kind == TYPE_POINTER) {
        if (value.offset && !is_name(value.offset))
            value.offset = cxx_declare(printer, "long long", value.offset);
        if (!value.object && !is_name(value.text))
            value.text = cxx_declare(printer, "char *", value.text);
        return value;
    }
    if (value.is_constant || (value.text && is_name(value.text))) {
        value.low_bits = NULL;
        return value;
    }
    return cxx_in_variable(printer, value, value.is_signed);
}

CxxValue cxx_shortened(CxxPrinter *printer, CxxValue value) {
    for (uint32_t i = 0; value.items && i < value.type->count; i++)
        value.items[i] = cxx_shortened(printer, value.items[i]);
    const char *text = value.offset ? value.offset : value.text;
    return text && strlen(text) > LONGEST_FOLDED ? cxx_stable(printer, value) : value;
}

CxxValue cxx_member(CxxPrinter *printer, CxxValue *whole, uint32_t index) {
    const Type *type = whole->type;
    if (whole->items)
        return whole->items[index];
    *whole = cxx_stable(printer, *whole);
    bool is_vector = type->kind == TYPE_VECTOR;
    CxxValue member = cxx_variable(
        cxx_member_type(type, index),
        CXX_TEXT(printer, "%s%s", whole->text, cxx_member_suffix(printer, type, index)),
        is_vector ? whole->is_signed : cxx_member_is_signed(type, index));
    /* A bit-field is promoted by its width, not by its base type. */
    if (cxx_is_bit_field(type, index))
        member.text =
            cxx_cast(printer, cxx_type_name(printer, member.type, member.is_signed), member.text);
    if (is_vector)
        member.known = whole->known;
    return member;
}
