/* floating.h: bit-exact floating point in integer code, rounded in one place.
 * Values are bit patterns in the low bits of a uint64_t (tf32 takes 19). Every
 * operation rounds once. A NaN result is always float_nan(format): payload
 * rules belong to the target that calls. ue8m0 has no sign and no zero: a result
 * drops its sign before it is rounded, and is at least 2^-127 (all bits clear). */
#ifndef LANESMITH_NUMERIC_FLOATING_H
#define LANESMITH_NUMERIC_FLOATING_H
#include "core/base/random.h"
#include "core/numeric/integer.h"

typedef enum FloatFormat {
    FLOAT_F64,
    FLOAT_F32,
    FLOAT_TF32,
    FLOAT_F16,
    FLOAT_BF16,
    FLOAT_E4M3,
    FLOAT_E5M2,
    FLOAT_E4M3_FNUZ,
    FLOAT_E5M2_FNUZ,
    FLOAT_E2M3,
    FLOAT_E3M2,
    FLOAT_E2M1,
    FLOAT_UE8M0,
    FLOAT_FORMAT_COUNT,
} FloatFormat;

typedef enum Rounding {
    ROUND_NEAREST_EVEN,
    ROUND_TOWARD_ZERO,
    ROUND_DOWN,
    ROUND_UP,
    ROUND_NEAREST_AWAY
} Rounding;

/* The two flushes differ only on a result that rounds up to the least normal. */
typedef enum Flush { FLUSH_NEVER, FLUSH_AFTER_ROUNDING, FLUSH_BEFORE_ROUNDING } Flush;

/* A zeroed mode is IEEE 754's default. */
typedef struct FloatMode {
    Rounding rounding;
    Flush flush_result;
    bool flush_inputs;
    /* Overflow and infinity give the largest finite value. Without it, a format
     * that has no infinity gives NaN, and one that has neither saturates anyway. */
    bool saturate_finite;
} FloatMode;

#define FLOAT_IEEE ((FloatMode){0})

typedef enum FloatClass {
    FLOAT_ZERO,
    FLOAT_SUBNORMAL,
    FLOAT_NORMAL,
    FLOAT_INFINITE,
    FLOAT_QUIET_NAN,
    FLOAT_SIGNALLING_NAN
} FloatClass;
typedef enum FloatOrder { FLOAT_LESS, FLOAT_EQUAL, FLOAT_GREATER, FLOAT_UNORDERED } FloatOrder;

const char *float_format_name(FloatFormat format);
unsigned float_width(FloatFormat format);
unsigned float_mantissa_bits(FloatFormat format);
int float_bias(FloatFormat format);
uint64_t float_sign_bit(FloatFormat format);
uint64_t float_one(FloatFormat format);
uint64_t float_largest(FloatFormat format);
uint64_t float_least_normal(FloatFormat format);
/* What a positive overflow gives by default: infinity, else NaN, else the largest value. */
uint64_t float_infinity(FloatFormat format);
/* All ones below the sign (0x80 for FNUZ); the largest value in a format without NaN. */
uint64_t float_nan(FloatFormat format);

FloatClass float_classify(FloatFormat format, uint64_t a);
bool float_is_nan(FloatFormat format, uint64_t a);
bool float_is_negative(FloatFormat format, uint64_t a);
/* A subnormal becomes a zero of its sign. */
uint64_t float_flush(FloatFormat format, uint64_t a);
FloatOrder float_compare(FloatFormat format, uint64_t a, uint64_t b);
/* -0 is below +0. One NaN gives the other operand; two give NaN. */
uint64_t float_min(FloatFormat format, uint64_t a, uint64_t b);
uint64_t float_max(FloatFormat format, uint64_t a, uint64_t b);
/* Limits to [+0, 1]; NaN gives +0. */
uint64_t float_clamp_unit(FloatFormat format, uint64_t a);
/* Anything with its sign set gives +0; NaN stays NaN. */
uint64_t float_relu(FloatFormat format, uint64_t a);

uint64_t float_add(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b);
uint64_t float_sub(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b);
uint64_t float_mul(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b);
uint64_t float_div(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b);
uint64_t float_fma(FloatFormat format, FloatMode mode, uint64_t a, uint64_t b, uint64_t c);
/* (a * b + c) * 2^scale from operands in `from`, rounded once into `to`. */
uint64_t float_fma_scaled(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t a, uint64_t b,
                          uint64_t c, int scale);
uint64_t float_sqrt(FloatFormat format, FloatMode mode, uint64_t a);
uint64_t float_rsqrt(FloatFormat format, FloatMode mode, uint64_t a);
/* C's fmod, which is exact. */
uint64_t float_rem(FloatFormat format, uint64_t a, uint64_t b);
uint64_t float_round_to_integral(FloatFormat format, FloatMode mode, uint64_t a);
uint64_t float_ldexp(FloatFormat format, FloatMode mode, uint64_t a, int64_t exponent);
/* A fraction in [0.5, 1). Zero, infinity and NaN come back with exponent 0. */
uint64_t float_frexp(FloatFormat format, uint64_t a, int *exponent);

uint64_t float_convert(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t a);
/* a * 2^scale, rounded once. */
uint64_t float_convert_scaled(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t a,
                              int scale);
/* `bits` is extended to 128 bits already. */
uint64_t float_from_integer(FloatFormat to, FloatMode mode, Uint128 bits, bool is_signed);

typedef struct FloatToInteger {
    Uint128 bits;  /* the low `width` bits: saturated, and 0 for NaN */
    bool in_range; /* false if it saturated or was NaN */
} FloatToInteger;
FloatToInteger float_to_integer(FloatFormat from, FloatMode mode, uint64_t a, unsigned width,
                                bool is_signed);

/* For reading and printing literals: to nearest even, and exact. */
uint64_t float_from_double(FloatFormat to, double value);
double float_to_double(FloatFormat from, uint64_t a);

/* A value that favours ties (for the narrower formats too), subnormals, signed
 * zeros and the edges of overflow. Sometimes infinite or NaN.
 * Stored launch lines name seeds for it, so its draws must never change. */
uint64_t float_random_edge(FloatFormat format, Random *random);

#endif
