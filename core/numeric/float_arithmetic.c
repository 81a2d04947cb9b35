/* Arithmetic. Operands have at most 53 bits, so the low bits of a significand start as zeros:
 * that leaves room to shift without loss, and for the sticky bit. */
#include <math.h>

#include "core/numeric/float_number.h"

/* A finite non-zero addend, wide enough for an exact product: significand * 2^scale.
 * Its leading bit is bit 126, which leaves room for a carry. */
typedef struct Term {
    Uint128 significand;
    int scale;
    bool negative;
} Term;

static inline Term term_of(Number a) {
    return (Term){(Uint128)a.significand << LEADING_BIT, a.exponent - 2 * LEADING_BIT, a.negative};
}

static inline Term term_of_product(Number a, Number b) {
    Uint128 product = (Uint128)a.significand * b.significand;
    int carry = (int)(product >> 127);
    return (Term){product >> carry, a.exponent + b.exponent - 2 * LEADING_BIT + carry,
                  a.negative != b.negative};
}

static Number cancelled(Rounding rounding) {
    return number_special(NUMBER_ZERO, rounding == ROUND_DOWN);
}

static inline Number add_terms(Term a, Term b, Rounding rounding) {
    bool a_is_larger = a.scale != b.scale ? a.scale > b.scale : a.significand > b.significand;
    Term large = a_is_larger ? a : b, small = a_is_larger ? b : a;
    Uint128 aligned = shift_right_sticky(small.significand, (unsigned)(large.scale - small.scale));
    Uint128 sum = large.significand + (a.negative == b.negative ? aligned : -aligned);
    return sum ? number_scaled128(large.negative, sum, large.scale) : cancelled(rounding);
}

static bool both_finite(Number a, Number b) {
    return a.kind == NUMBER_FINITE && b.kind == NUMBER_FINITE;
}

/* The sum when an operand is zero, infinite or NaN. */
static Number add_special(Number a, Number b, Rounding rounding) {
    if (a.kind == b.kind && a.negative != b.negative)
        return a.kind == NUMBER_ZERO ? cancelled(rounding) : number_nan();
    return a.kind > b.kind ? a : b;
}

static inline Number multiply(Number a, Number b) {
    bool negative = a.negative != b.negative;
    if (both_finite(a, b))
        return number_scaled128(negative, (Uint128)a.significand * b.significand,
                                a.exponent + b.exponent - 2 * LEADING_BIT);
    bool has_zero = a.kind == NUMBER_ZERO || b.kind == NUMBER_ZERO;
    bool has_infinity = a.kind == NUMBER_INFINITE || b.kind == NUMBER_INFINITE;
    if (a.kind == NUMBER_NAN || b.kind == NUMBER_NAN || (has_zero && has_infinity))
        return number_nan();
    return number_special(has_zero ? NUMBER_ZERO : NUMBER_INFINITE, negative);
}

static uint64_t add_or_subtract(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b,
                                bool subtracts) {
    Number x = number_unpack(format, mode, a), y = number_unpack(format, mode, b);
    y.negative ^= subtracts;
    Number sum = both_finite(x, y) ? add_terms(term_of(x), term_of(y), mode.rounding)
                                   : add_special(x, y, mode.rounding);
    return number_pack(format, mode, sum);
}

uint64_t float_add(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b) {
    return add_or_subtract(format, mode, a, b, false);
}

uint64_t float_sub(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b) {
    return add_or_subtract(format, mode, a, b, true);
}

uint64_t float_mul(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b) {
    Number x = number_unpack(format, mode, a), y = number_unpack(format, mode, b);
    return number_pack(format, mode, multiply(x, y));
}

uint64_t float_fma_scaled(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t a, uint64_t b,
                          uint64_t c, int scale) {
    Number x = number_unpack(from, mode, a), y = number_unpack(from, mode, b);
    Number z = number_unpack(from, mode, c);
    Number sum = both_finite(x, y) && z.kind == NUMBER_FINITE
                     ? add_terms(term_of_product(x, y), term_of(z), mode.rounding)
                     : add_special(multiply(x, y), z, mode.rounding);
    return number_pack(to, mode, number_ldexp(sum, scale));
}

uint64_t float_fma(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b, uint64_t c) {
    return float_fma_scaled(format, format, mode, a, b, c, 0);
}

/* Swaps zero and infinity, which are each other's reciprocals. */
static Number invert_kind(Number a) {
    if (a.kind == NUMBER_ZERO || a.kind == NUMBER_INFINITE)
        a.kind = a.kind == NUMBER_ZERO ? NUMBER_INFINITE : NUMBER_ZERO;
    return a;
}

static Number divide(Number a, Number b) {
    if (!both_finite(a, b))
        return multiply(a, invert_kind(b));
    Uint128 dividend = (Uint128)a.significand << LEADING_BIT;
    uint64_t quotient = (uint64_t)(dividend / b.significand);
    bool inexact = (Uint128)quotient * b.significand != dividend;
    return number_scaled(a.negative != b.negative, quotient | inexact,
                         a.exponent - b.exponent - LEADING_BIT);
}

uint64_t float_div(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b) {
    Number x = number_unpack(format, mode, a), y = number_unpack(format, mode, b);
    return number_pack(format, mode, divide(x, y));
}

/* The root of radicand * 2^scale, for a radicand from 2^120 to 2^126 and an even scale.
 * `truncated` says that the true radicand has a fraction too. */
static Number root_of(Uint128 radicand, int scale, bool truncated) {
    /* The host only supplies a guess: a Newton step from any guess lands on or above the root. */
    uint64_t root = (uint64_t)sqrt((double)radicand);
    root = (uint64_t)((root + radicand / root) / 2);
    while ((Uint128)root * root > radicand)
        root--;
    bool inexact = truncated || (Uint128)root * root != radicand;
    return number_scaled(false, root | inexact, scale / 2);
}

/* A negative operand, other than -0, has no root. */
static Number unpack_radicand(FloatFormat format, FloatMode mode, uint64_t a) {
    Number x = number_unpack(format, mode, a);
    return x.negative && x.kind != NUMBER_ZERO ? number_nan() : x;
}

uint64_t float_sqrt(FloatFormat format, FloatMode mode, uint64_t a) {
    Number x = unpack_radicand(format, mode, a);
    if (x.kind != NUMBER_FINITE)
        return number_pack(format, mode, x);
    int scale = x.exponent - LEADING_BIT, shift = 60 + (scale % 2 != 0);
    Number root = root_of((Uint128)x.significand << shift, scale - shift, false);
    return number_pack(format, mode, root);
}

uint64_t float_rsqrt(FloatFormat format, FloatMode mode, uint64_t a) {
    Number x = unpack_radicand(format, mode, a);
    if (x.kind != NUMBER_FINITE)
        return number_pack(format, mode, invert_kind(x));
    /* 2^(shift + 64) / significand, by long division in two 64-bit digits. */
    int scale = x.exponent - LEADING_BIT, shift = 122 + (scale % 2 != 0);
    Uint128 first = (Uint128)1 << shift, second = first % x.significand << 64;
    Uint128 reciprocal = first / x.significand << 64 | second / x.significand;
    Number root = root_of(reciprocal, -scale - shift - 64, second % x.significand != 0);
    return number_pack(format, mode, root);
}

static Number remainder_of(Number a, Number b) {
    if (a.kind == NUMBER_INFINITE || b.kind == NUMBER_ZERO || b.kind == NUMBER_NAN)
        return number_nan();
    if (!both_finite(a, b) || a.exponent < b.exponent)
        return a;
    uint64_t rest = a.significand % b.significand;
    for (int distance = a.exponent - b.exponent; distance > 0; distance -= 64)
        rest = (uint64_t)(((Uint128)rest << MIN_OF(distance, 64)) % b.significand);
    return number_scaled(a.negative, rest, b.exponent - LEADING_BIT);
}

uint64_t float_rem(FloatFormat format, uint64_t a, uint64_t b) {
    Number x = number_unpack(format, FLOAT_IEEE, a), y = number_unpack(format, FLOAT_IEEE, b);
    return number_pack(format, FLOAT_IEEE, remainder_of(x, y));
}
