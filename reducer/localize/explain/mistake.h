/* mistake.h: the words for what wrong code does. A mistake is a kind of edit to one instruction
 * of the kernel; a trait says how the wrong values relate to the right ones. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_MISTAKE_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_MISTAKE_H

/* Where several explain a bug, the first counts. So the narrower stand before the broader. */
typedef enum MistakeKind {
    MISTAKE_UNKNOWN,
    MISTAKE_ZERO_ADDEND_IGNORED, /* x + 0 as x, or 0 - x as -x */
    MISTAKE_MINUS_ZERO_LOST,
    MISTAKE_COUNT_WRAPS,
    MISTAKE_CARRY_FIXED,
    MISTAKE_OTHER_INCOMING_VALUE,
    MISTAKE_GUARD_IGNORED,
    MISTAKE_CONSTANT_RESULT,
    MISTAKE_FUSED,            /* or regrouped, or otherwise given the freedom of fast math */
    MISTAKE_CONSTANTS_MERGED, /* of two sums, though one saturates */
    MISTAKE_MODIFIER_LOST,
    MISTAKE_OTHER_SATURATION,
    MISTAKE_LEAST_NEGATED_WIDE,
    MISTAKE_NEGATION_LOST,
    MISTAKE_MASK_LOST,
    MISTAKE_DROPPED,
    MISTAKE_ALL_ONES_AS_ONE,
    MISTAKE_OTHER_ELEMENT,
    MISTAKE_SIGNEDNESS,
    MISTAKE_OTHER_OPCODE,
    MISTAKE_OTHER_MODIFIER,
    MISTAKE_OPERANDS_SWAPPED,
    MISTAKE_ROUNDED_TWICE,
    MISTAKE_OPERAND_LOST,
    MISTAKE_OTHER_WIDTH,
    MISTAKE_TRUNCATED,
    MISTAKE_SIGN_EXTENDED,
    MISTAKE_NEGATED,
    MISTAKE_INVERTED,
    MISTAKE_NAN_AS_ZERO,
    MISTAKE_NAN_QUIETED,
    MISTAKE_FLUSHED,
    MISTAKE_BITS_CONVERTED,
    MISTAKE_ONE_LANE_FOR_ALL,
    MISTAKE_KIND_COUNT,
} MistakeKind;

typedef enum Trait {
    TRAIT_ZERO_SIGN = 1 << 0,  /* only the sign of a zero is wrong */
    TRAIT_NAN_ONLY = 1 << 1,   /* only where some value is a NaN */
    TRAIT_LEAST_ONLY = 1 << 2, /* only where some value is the least signed integer */
    TRAIT_ONE_ULP = 1 << 3,
    TRAIT_OFF_BY_ONE = 1 << 4,
    TRAIT_HIGH_BITS = 1 << 5, /* the low half of each element is right */
    TRAIT_LOW_BITS = 1 << 6,
    TRAIT_MOST_INPUTS = 1 << 7,
    TRAIT_JUNK = 1 << 8,        /* the result depends on what the kernel never wrote */
    TRAIT_NEEDS_LANES = 1 << 9, /* no launch of one thread was seen to go wrong */
    TRAIT_CONSTANT = 1 << 10,   /* no input changes the wrong value */
    TRAIT_STORE_MISSING = 1 << 11,
    TRAIT_STRAY_STORE = 1 << 12, /* an element changes that the kernel does not write */
    TRAITS_END = 1 << 13,
} Trait;

/* The words of docs/formats.md. */
const char *mistake_name(MistakeKind mistake);
const char *trait_name(Trait trait);

#endif
