/* known_bits.h: what holds of a value for every input, and the promises that follow.
 * KnownBits has an integer's clear bits and sign copies, and a bound on a float. It covers all the
 * elements of a vector. Zeroed, it claims nothing. A promise is an IR flag such as nsw. */
#ifndef LANESMITH_IR_KNOWN_BITS_H
#define LANESMITH_IR_KNOWN_BITS_H
#include "core/ir/table.h"

typedef struct KnownBits {
    Uint128 zeros;        /* of an integer: the bits that are clear */
    uint32_t spare_signs; /* of an integer: the bits below the sign that equal it */
    int32_t exponent;     /* of a finite float: its magnitude is at most 2^exponent */
    bool finite;
    bool nan_specified; /* of a float: if it is a NaN, its bits are specified */
    bool nonzero;       /* nor, if a float, a NaN */
} KnownBits;

KnownBits known_bits_of_constant(const Operand *constant);
/* Of an instruction's result, from those of its sources. Also gives the flags that hold. */
KnownBits known_bits_of_result(const Instr *instr, const KnownBits *sources, IrFlags *promises);

/* The greatest that an integer can be, read as unsigned. */
static inline Uint128 known_bits_maximum(KnownBits known, uint32_t width) {
    return ~known.zeros & low_mask128(width);
}

/* Whether it is a constant with the same bits in every element. */
bool constant_is_splat(const Operand *value, Uint128 *bits);

#endif
