#include "reducer/localize/explain/mistake.h"

#include "core/base/attributes.h"
#include "core/numeric/integer.h"

const char *mistake_name(MistakeKind mistake) {
    static const char *const names[MISTAKE_KIND_COUNT] = {
        [MISTAKE_UNKNOWN] = "unknown",
        [MISTAKE_ZERO_ADDEND_IGNORED] = "zero-addend-ignored",
        [MISTAKE_MINUS_ZERO_LOST] = "minus-zero-lost",
        [MISTAKE_COUNT_WRAPS] = "count-wraps",
        [MISTAKE_CARRY_FIXED] = "carry-fixed",
        [MISTAKE_OTHER_INCOMING_VALUE] = "other-incoming-value",
        [MISTAKE_CONSTANT_RESULT] = "constant-result",
        [MISTAKE_GUARD_IGNORED] = "guard-ignored",
        [MISTAKE_FUSED] = "fused",
        [MISTAKE_CONSTANTS_MERGED] = "constants-merged",
        [MISTAKE_MODIFIER_LOST] = "modifier-lost",
        [MISTAKE_OTHER_SATURATION] = "other-saturation",
        [MISTAKE_LEAST_NEGATED_WIDE] = "least-negated-wide",
        [MISTAKE_NEGATION_LOST] = "negation-lost",
        [MISTAKE_MASK_LOST] = "mask-lost",
        [MISTAKE_DROPPED] = "dropped",
        [MISTAKE_ALL_ONES_AS_ONE] = "all-ones-as-one",
        [MISTAKE_OTHER_ELEMENT] = "other-element",
        [MISTAKE_SIGNEDNESS] = "signedness",
        [MISTAKE_OTHER_OPCODE] = "other-opcode",
        [MISTAKE_OTHER_MODIFIER] = "other-modifier",
        [MISTAKE_OPERANDS_SWAPPED] = "operands-swapped",
        [MISTAKE_ROUNDED_TWICE] = "rounded-twice",
        [MISTAKE_OPERAND_LOST] = "operand-lost",
        [MISTAKE_OTHER_WIDTH] = "other-width",
        [MISTAKE_TRUNCATED] = "truncated",
        [MISTAKE_SIGN_EXTENDED] = "sign-extended",
        [MISTAKE_NEGATED] = "negated",
        [MISTAKE_INVERTED] = "inverted",
        [MISTAKE_NAN_AS_ZERO] = "nan-as-zero",
        [MISTAKE_NAN_QUIETED] = "nan-quieted",
        [MISTAKE_FLUSHED] = "flushed",
        [MISTAKE_BITS_CONVERTED] = "bits-converted",
        [MISTAKE_ONE_LANE_FOR_ALL] = "one-lane-for-all",
    };
    return names[mistake];
}

const char *trait_name(Trait trait) {
    static const char *const names[] = {"zero-sign",  "nan-only",    "least-only", "one-ulp",
                                        "off-by-one", "high-bits",   "low-bits",   "most-inputs",
                                        "junk",       "needs-lanes", "constant",   "store-missing",
                                        "stray-store"};
    _Static_assert(1 << COUNT_OF(names) == TRAITS_END, "a name for each trait");
    return names[count_trailing_zeros(trait, COUNT_OF(names) - 1)];
}
