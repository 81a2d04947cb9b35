/* integer.h: fixed-width integers, held zero-extended in 64 or 128 bits. */
#ifndef LANESMITH_NUMERIC_INTEGER_H
#define LANESMITH_NUMERIC_INTEGER_H
#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 Uint128;
__extension__ typedef __int128 Int128;

/* The low `width` bits set; any width from 0 up. */
static inline uint64_t low_mask(unsigned width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}
static inline Uint128 low_mask128(unsigned width) {
    return width >= 128 ? ~(Uint128)0 : ((Uint128)1 << width) - 1;
}

/* The low `width` bits as a signed number; width is at least 1. */
static inline int64_t sign_extend(uint64_t bits, unsigned width) {
    uint64_t sign = low_mask(width) ^ (low_mask(width) >> 1);
    return (int64_t)(((bits & low_mask(width)) ^ sign) - sign);
}

static inline Int128 sign_extend128(Uint128 bits, unsigned width) {
    Uint128 sign = low_mask128(width) ^ (low_mask128(width) >> 1);
    return (Int128)(((bits & low_mask128(width)) ^ sign) - sign);
}

/* `width` bits starting at bit `start`, which is below 64. */
static inline uint64_t bit_field(uint64_t bits, unsigned start, unsigned width) {
    return bits >> start & low_mask(width);
}

/* The counts of zeros give `width` for 0. */
static inline unsigned count_ones(uint64_t bits) {
    return (unsigned)__builtin_popcountll(bits);
}
static inline unsigned count_leading_zeros(uint64_t bits, unsigned width) {
    return bits ? (unsigned)__builtin_clzll(bits) - (64 - width) : width;
}
static inline unsigned count_trailing_zeros(uint64_t bits, unsigned width) {
    return bits ? (unsigned)__builtin_ctzll(bits) : width;
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

uint64_t reverse_bits(uint64_t bits, unsigned width);
/* The nearest value that a `width`-bit integer (1 to 64) can hold, as its bits. */
uint64_t saturate(Int128 value, unsigned width, bool is_signed);
/* Each result bit is bit (4a + 2b + c) of `table`. */
uint32_t truth_table3(uint32_t a, uint32_t b, uint32_t c, uint8_t table);

#endif
