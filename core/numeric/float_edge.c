/* Random values on which rounding code tends to go wrong. Each source gives a magnitude. */
#include "core/numeric/float_number.h"

/* Often a short or a full one, so that sums and products land on ties. */
static uint64_t draw_mantissa(FloatFormat format, Random *random) {
    unsigned bits = float_mantissa_bits(format);
    uint64_t tail = low_mask(random_between(random, 0, bits)), noise = random_next(random);
    const uint64_t shapes[] = {0, tail, ~tail, tail + 1, noise & ~tail, noise | tail, noise};
    return RANDOM_PICK(random, shapes) & low_mask(bits);
}

static uint64_t draw_near_exponent(FloatFormat format, Random *random, int exponent,
                                   unsigned spread) {
    unsigned bits = float_mantissa_bits(format);
    int field =
        float_bias(format) + exponent + (int)random_between(random, 0, 2 * spread) - (int)spread;
    field = MAX_OF(0, MIN_OF(field, (int)(float_largest(format) >> bits)));
    uint64_t magnitude = (uint64_t)field << bits | draw_mantissa(format, random);
    return MIN_OF(magnitude, float_largest(format));
}

/* The value, or a finite neighbour. */
static uint64_t nudge(FloatFormat format, Random *random, uint64_t magnitude) {
    static const int steps[] = {-1, 0, 0, 1};
    int64_t moved = (int64_t)magnitude + RANDOM_PICK(random, steps);
    return MIN_OF((uint64_t)MAX_OF(moved, 0), float_largest(format));
}

static uint64_t draw_near_number(FloatFormat format, Random *random, Number number) {
    return nudge(format, random, number_pack(format, (FloatMode){.saturate_finite = true}, number));
}

static uint64_t draw_zero(UNUSED FloatFormat format, UNUSED Random *random) {
    return 0;
}

static uint64_t draw_moderate(FloatFormat format, Random *random) {
    return draw_near_exponent(format, random, 0, 4);
}

static uint64_t draw_landmark(FloatFormat format, Random *random) {
    const uint64_t landmarks[] = {1, float_least_normal(format), float_one(format),
                                  float_largest(format)};
    return nudge(format, random, RANDOM_PICK(random, landmarks));
}

/* Where a value or its square leaves the normal range, or is half a last place of 1. */
static uint64_t draw_critical_exponent(FloatFormat format, Random *random) {
    int bias = float_bias(format);
    const int exponents[] = {-bias, -bias / 2, -(int)float_mantissa_bits(format) - 1, bias / 2,
                             bias};
    return draw_near_exponent(format, random, RANDOM_PICK(random, exponents), 1);
}

static uint64_t draw_any_finite(FloatFormat format, Random *random) {
    return random_next(random) % (float_largest(format) + 1);
}

/* Halfway between a value of a less precise format and the next above it. */
static uint64_t draw_narrowing_tie(FloatFormat format, Random *random) {
    uint32_t weights[FLOAT_FORMAT_COUNT], total = 0;
    for (FloatFormat other = 0; other < FLOAT_FORMAT_COUNT; other++) {
        bool is_narrower = float_mantissa_bits(other) < float_mantissa_bits(format);
        weights[other] = is_narrower ? float_width(other) : 0;
        total += weights[other];
    }
    if (!total)
        return draw_moderate(format, random);
    FloatFormat narrow = (FloatFormat)random_weighted(random, weights, FLOAT_FORMAT_COUNT);
    const FloatLayout *layout = &float_layouts[narrow];
    uint64_t below = random_percent(random, 50) ? draw_landmark(narrow, random)
                                                : draw_near_exponent(narrow, random, 0, 16);
    uint64_t units = below & low_mask(layout->mantissa_bits);
    int exponent = layout_least_exponent(layout);
    if (below >= float_least_normal(narrow)) {
        units |= UINT64_C(1) << layout->mantissa_bits;
        exponent = (int)(below >> layout->mantissa_bits) - layout->bias;
    }
    Number tie = number_scaled(false, 2 * units + 1, exponent - (int)layout->mantissa_bits - 1);
    return draw_near_number(format, random, tie);
}

/* A small integer or half-integer. */
static uint64_t draw_halves(FloatFormat format, Random *random) {
    uint64_t halves = random_between(random, 1, random_percent(random, 70) ? 16 : 512);
    return draw_near_number(format, random, number_scaled(false, halves, -1));
}

/* Within 1 of the end of an integer type's range. */
static uint64_t draw_integer_limit(FloatFormat format, Random *random) {
    static const unsigned widths[] = {7, 8, 15, 16, 31, 32, 63, 64};
    Uint128 halves = (Uint128)2 << RANDOM_PICK(random, widths);
    halves = halves + random_between(random, 0, 4) - 2;
    return draw_near_number(format, random, number_scaled128(false, halves, -1));
}

/* An infinity or any NaN, as far as the format has them. */
static uint64_t draw_not_finite(FloatFormat format, Random *random) {
    uint64_t infinity = float_infinity(format);
    if (infinity == float_nan(format) || random_percent(random, 50))
        return infinity;
    uint64_t payload = draw_mantissa(format, random);
    return infinity | MAX_OF(payload, 1);
}

static const struct {
    uint32_t percent;
    uint64_t (*draw)(FloatFormat format, Random *random);
} sources[] = {
    {7, draw_zero},       {22, draw_moderate},
    {13, draw_landmark},  {14, draw_critical_exponent},
    {7, draw_any_finite}, {18, draw_narrowing_tie},
    {9, draw_halves},     {5, draw_integer_limit},
    {5, draw_not_finite},
};

uint64_t float_random_edge(FloatFormat format, Random *random) {
    uint32_t weights[COUNT_OF(sources)];
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        weights[i] = sources[i].percent;
    uint32_t source = random_weighted(random, weights, COUNT_OF(sources));
    uint64_t magnitude = sources[source].draw(format, random);
    bool can_be_negative = magnitude || !float_layouts[format].nan_replaces_negative_zero;
    return random_percent(random, 50) && can_be_negative ? magnitude | float_sign_bit(format)
                                                         : magnitude;
}
