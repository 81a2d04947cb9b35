#include "core/ir/value.h"

#include "core/base/attributes.h"

enum { CONTAGIOUS_MARKS = IR_MARK_UNDEF | IR_MARKS_POISON };

IrValue *ir_zero_values(Arena *arena, size_t count) {
    IrValue *values = ARENA_ARRAY(arena, IrValue, count);
    for (size_t i = 0; i < count; i++)
        values[i].known = IR_ALL_KNOWN;
    return values;
}

IrValue ir_from_memory(Value value, unsigned width) {
    IrValue result = {.bits = value.bits & low_mask(width),
                      .known = value.known | ~(Uint128)low_mask(width),
                      .line = value.line,
                      .object = value.object,
                      .bases = value.bases};
    if (ir_is_known(&result))
        return result;
    if (value.poison)
        return ir_unknown(width, value.line, IR_MARK_POISON);
    result.bounded = fields_move(value.bounded, 0, width, 0);
    result.marks = value.unwritten || value.padded ? IR_MARK_UNDEF : 0;
    if (value.nan == low_mask(width / 8) && float_width(value.nan_format) == width) {
        result.marks |= IR_MARK_NAN;
        result.format = value.nan_format;
    }
    return result;
}

Value ir_to_memory(const IrValue *value, unsigned first_bit) {
    uint64_t unknown = (uint64_t)(~value->known >> first_bit);
    Value word = {(uint64_t)(value->bits >> first_bit), ~unknown, .line = value->line,
                  .object = value->object, .bases = value->bases};
    if (!unknown)
        return word;
    word.bounded = fields_move(value->bounded, first_bit, 64, 0);
    if (!(value->marks & ~IR_MARKS_DERIVED))
        return word;
    uint8_t bytes = 0;
    for (unsigned i = 0; i < sizeof unknown; i++)
        bytes |= (uint8_t)((bit_field(unknown, i * 8, 8) == UINT8_MAX) << i);
    word.poison = value->marks & IR_MARK_POISON ? bytes : 0;
    word.unwritten = value->marks & IR_MARK_UNDEF ? bytes : 0;
    word.padded = value->marks & IR_MARK_UNDEF ? bytes_with_unknown_top(word.known) : 0;
    if (value->marks & IR_MARK_NAN) {
        word.nan = (uint8_t)low_mask(float_width(value->format) / 8);
        word.nan_format = value->format;
    }
    return word;
}

IrValue ir_within(BoundsPool *pool, const Bounds *bounds, Encoding encoding, uint32_t line) {
    Value value = value_within(pool, bounds, encoding, line);
    return (IrValue){.bits = value.bits,
                     .known = value.known | ~(Uint128)UINT64_MAX,
                     .bounded = value.bounded,
                     .line = value.line};
}

void ir_mark_unknown(IrValue *value, Uint128 mask, uint32_t line) {
    if (ir_is_known(value))
        value->line = line;
    value->bounded = fields_within(value->bounded, ~mask);
    value->known &= ~mask;
    value->bits &= ~mask;
}

IrValue ir_either(const IrValue *a, const IrValue *b, unsigned width, uint32_t line) {
    uint8_t both = a->marks & b->marks, any = a->marks | b->marks;
    if (both & IR_MARK_POISON)
        return *a;
    if (any & IR_MARKS_POISON)
        return ir_unknown(width, line, IR_MARK_PERHAPS_POISON);
    if (a->object != b->object)
        return ir_unknown(width, line, any & IR_MARK_UNDEF);
    IrValue either = *a;
    either.bounded = NULL;
    either.marks = any & IR_MARK_UNDEF;
    if (a->format == b->format)
        either.marks |= both & IR_MARK_NAN;
    ir_mark_unknown(&either, ~b->known | (a->bits ^ b->bits), line);
    return either;
}

uint64_t ir_quiet_bit(FloatFormat format) {
    return UINT64_C(1) << (float_mantissa_bits(format) - 1);
}

IrValue ir_some_nan(FloatFormat format, bool is_quiet, uint32_t line) {
    uint64_t ones = float_infinity(format) | (is_quiet ? ir_quiet_bit(format) : 0);
    return (IrValue){.bits = ones,
                     .known = ~low_mask128(float_width(format)) | ones,
                     .line = line,
                     .marks = IR_MARK_NAN,
                     .format = (uint8_t)format};
}

bool ir_is_nan(const IrValue *value, FloatFormat format) {
    return (value->marks & IR_MARK_NAN && value->format == format) ||
           float_is_nan(format, (uint64_t)value->bits);
}

uint32_t ir_class_bit(FloatClass class, bool is_negative) {
    static const uint8_t positions[][2] = {
        /* positive, negative */
        [FLOAT_SIGNALLING_NAN] = {0, 0}, [FLOAT_QUIET_NAN] = {1, 1}, [FLOAT_INFINITE] = {9, 2},
        [FLOAT_NORMAL] = {8, 3},         [FLOAT_SUBNORMAL] = {7, 4}, [FLOAT_ZERO] = {6, 5},
    };
    return 1U << positions[class][is_negative];
}

uint32_t ir_float_class(FloatFormat format, uint64_t bits) {
    return ir_class_bit(float_classify(format, bits), bits & float_sign_bit(format));
}

void ir_move_bits(IrValue *to, unsigned to_start, const IrValue *from, unsigned from_start,
                  unsigned width) {
    Uint128 mask = low_mask128(width), unknown = ~from->known >> from_start & mask;
    if (unknown) {
        to->line = from->line;
        to->marks |= from->marks & CONTAGIOUS_MARKS;
    }
    if (to->bounded || from->bounded)
        to->bounded =
            fields_join(fields_within(to->bounded, ~(mask << to_start)),
                        fields_move(unknown ? from->bounded : NULL, from_start, width, to_start));
    to->bits = (to->bits & ~(mask << to_start)) | (from->bits >> from_start & mask) << to_start;
    to->known = (to->known | mask << to_start) & ~(unknown << to_start);
    if (from->object != NO_OBJECT)
        to->object = from->object;
}

IrValue ir_gather_bits(const IrValue *elements, unsigned element_width, size_t start,
                       unsigned width) {
    if (width == element_width && start % width == 0)
        return elements[start / width];
    IrValue whole = ir_exact(0);
    for (unsigned done = 0, taken; done < width; done += taken) {
        unsigned offset = (unsigned)((start + done) % element_width);
        taken = MIN_OF(width - done, element_width - offset);
        ir_move_bits(&whole, done, &elements[(start + done) / element_width], offset, taken);
    }
    if (whole.marks & IR_MARKS_POISON)
        return ir_unknown(width, whole.line, whole.marks & IR_MARKS_POISON);
    return whole;
}

void ir_scatter_bits(IrValue *elements, unsigned element_width, size_t start, unsigned width,
                     const IrValue *part) {
    if (width == element_width && start % width == 0) {
        elements[start / width] = *part;
        return;
    }
    for (unsigned done = 0, taken; done < width; done += taken) {
        unsigned offset = (unsigned)((start + done) % element_width);
        IrValue *element = &elements[(start + done) / element_width];
        taken = MIN_OF(width - done, element_width - offset);
        ir_move_bits(element, offset, part, done, taken);
        element->marks &= IR_MARK_UNDEF;
    }
}
