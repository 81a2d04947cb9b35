/* The one place where a value is rounded. */
#include "core/numeric/float_number.h"

static bool points_away_from_zero(Rounding rounding, bool negative) {
    return rounding == (negative ? ROUND_DOWN : ROUND_UP);
}

static bool is_to_nearest(Rounding rounding) {
    return rounding == ROUND_NEAREST_EVEN || rounding == ROUND_NEAREST_AWAY;
}

static inline uint64_t round_to_units(Number number, Rounding rounding, int unit_exponent) {
    const uint64_t half = UINT64_C(1) << 63;
    int dropped = unit_exponent - (number.exponent - LEADING_BIT);
    uint64_t whole = dropped < 64 ? number.significand >> dropped : 0;
    uint64_t fraction = dropped <= 64 ? number.significand << (64 - dropped) : 1;
    if (!is_to_nearest(rounding))
        return whole + (points_away_from_zero(rounding, number.negative) & (fraction != 0));
    uint64_t tie_goes_up = (rounding == ROUND_NEAREST_AWAY) | (whole & 1);
    return whole + (fraction > half - tie_goes_up);
}

uint64_t number_round(Number number, Rounding rounding, int unit_exponent) {
    return round_to_units(number, rounding, unit_exponent);
}

static uint64_t with_sign(const FloatLayout *layout, bool negative, uint64_t magnitude) {
    if (!magnitude && layout->nan_replaces_negative_zero)
        return 0;
    return magnitude | layout->sign_bit * negative;
}

static uint64_t pack_infinity(const FloatLayout *layout, bool negative, bool saturates) {
    if (saturates || layout->infinity == layout->largest)
        return with_sign(layout, negative, layout->largest);
    if (layout->infinity == layout->nan)
        return layout->nan;
    return with_sign(layout, negative, layout->infinity);
}

/* The magnitude's bits for a number below the least normal. */
static uint64_t round_tiny(const FloatLayout *layout, FloatMode mode, Number number) {
    if (layout->lacks_zero || mode.flush_result == FLUSH_BEFORE_ROUNDING)
        return 0;
    uint64_t units = round_to_units(number, mode.rounding,
                                    layout_least_exponent(layout) - (int)layout->mantissa_bits);
    bool became_normal = units >> layout->mantissa_bits;
    return became_normal || mode.flush_result == FLUSH_NEVER ? units : 0;
}

static uint64_t pack_finite(const FloatLayout *layout, FloatMode mode, Number number) {
    number.negative &= layout->sign_bit != 0;
    if (number.exponent < layout_least_exponent(layout))
        return with_sign(layout, number.negative, round_tiny(layout, mode, number));

    unsigned mantissa_bits = layout->mantissa_bits;
    int field = number.exponent + layout->bias;
    if (field <= (int)(layout->largest >> mantissa_bits)) {
        /* The units include the implicit one. A carry out of them raises the exponent field. */
        uint64_t units =
            round_to_units(number, mode.rounding, number.exponent - (int)mantissa_bits);
        uint64_t magnitude = (((uint64_t)field - 1) << mantissa_bits) + units;
        if (magnitude <= layout->largest)
            return with_sign(layout, number.negative, magnitude);
    }
    bool reaches_infinity =
        is_to_nearest(mode.rounding) || points_away_from_zero(mode.rounding, number.negative);
    return pack_infinity(layout, number.negative, mode.saturate_finite || !reaches_infinity);
}

uint64_t number_pack(FloatFormat format, FloatMode mode, Number number) {
    const FloatLayout *layout = &float_layouts[format];
    if (number.kind == NUMBER_FINITE)
        return pack_finite(layout, mode, number);
    if (number.kind == NUMBER_ZERO)
        return with_sign(layout, number.negative, 0);
    if (number.kind == NUMBER_INFINITE)
        return pack_infinity(layout, number.negative, mode.saturate_finite);
    return layout->nan;
}
