/* float_number.h: a floating-point value free of any format. Private to core/numeric.
 * Every operation unpacks its operands, computes a Number, and packs it. */
#ifndef LANESMITH_NUMERIC_FLOAT_NUMBER_H
#define LANESMITH_NUMERIC_FLOAT_NUMBER_H
#include "core/numeric/float_layout.h"

/* In a sum, each kind absorbs those before it. */
typedef enum NumberKind { NUMBER_ZERO, NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN } NumberKind;

enum { LEADING_BIT = 63 };

/* A finite Number is significand * 2^(exponent - LEADING_BIT), with the leading bit set. Bits
 * lost on the way leave a low bit set ("sticky"), which is all that rounding needs of them. */
typedef struct Number {
    uint64_t significand;
    int exponent;
    uint8_t kind; /* a NumberKind; narrow, so that a Number travels in two registers */
    bool negative;
} Number;

static inline Number number_special(NumberKind kind, bool negative) {
    return (Number){.kind = (uint8_t)kind, .negative = negative};
}

static inline Number number_nan(void) {
    return number_special(NUMBER_NAN, false);
}

/* integer * 2^scale */
static inline Number number_scaled(bool negative, uint64_t integer, int scale) {
    if (!integer)
        return number_special(NUMBER_ZERO, negative);
    int shift = __builtin_clzll(integer);
    return (Number){integer << shift, scale + LEADING_BIT - shift, NUMBER_FINITE, negative};
}

/* `count` may exceed the width. */
static inline Uint128 shift_right_sticky(Uint128 bits, unsigned count) {
    if (count >= 128)
        return bits != 0;
    Uint128 kept = bits >> count;
    return kept | (kept << count != bits);
}

static inline Number number_scaled128(bool negative, Uint128 integer, int scale) {
    uint64_t high = (uint64_t)(integer >> 64), low = (uint64_t)integer;
    if (!high)
        return number_scaled(negative, low, scale);
    Number number = number_scaled(negative, high, scale + 64);
    integer <<= __builtin_clzll(high);
    number.significand = (uint64_t)(integer >> 64) | ((uint64_t)integer != 0);
    return number;
}

/* number * 2^scale, for any scale. */
static inline Number number_ldexp(Number number, int64_t scale) {
    enum { BEYOND_EVERY_RANGE = 1 << 16 };
    number.exponent += (int)MAX_OF(-BEYOND_EVERY_RANGE, MIN_OF(scale, BEYOND_EVERY_RANGE));
    return number;
}

static inline Number number_unpack(FloatFormat format, FloatMode mode, uint64_t bits) {
    const FloatLayout *layout = &float_layouts[format];
    bool negative = bits & layout->sign_bit;
    uint64_t magnitude = layout_magnitude(layout, bits);
    if (magnitude > layout->largest)
        return number_special(layout_is_infinite(layout, magnitude) ? NUMBER_INFINITE : NUMBER_NAN,
                              negative);
    int field = (int)(magnitude >> layout->mantissa_bits);
    if (field || layout->lacks_zero) {
        uint64_t mantissa = magnitude << (LEADING_BIT - layout->mantissa_bits);
        return (Number){UINT64_C(1) << LEADING_BIT | mantissa, field - layout->bias, NUMBER_FINITE,
                        negative};
    }
    if (!magnitude && negative && layout->nan_replaces_negative_zero)
        return number_nan();
    return number_scaled(negative, mode.flush_inputs ? 0 : magnitude,
                         layout_least_exponent(layout) - (int)layout->mantissa_bits);
}

/* The magnitude of a finite number in units of 2^unit_exponent, rounded to a whole count.
 * The unit lies above the significand's last bit. */
uint64_t number_round(Number number, Rounding rounding, int unit_exponent);
/* Rounds to the format, then applies its rules for underflow, overflow and NaN. */
uint64_t number_pack(FloatFormat format, FloatMode mode, Number number);

#endif
