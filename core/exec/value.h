/* value.h: a Value is up to 64 bits as a reference sees them. A bit is known if every correct
 * compiler must give it, and otherwise unspecified; the line that made it so is its origin.
 * Memory keeps this for each byte, so it survives a store and a load. */
#ifndef LANESMITH_EXEC_VALUE_H
#define LANESMITH_EXEC_VALUE_H
#include "core/numeric/floating.h"

#define NO_OBJECT 0

typedef struct BoundedFields BoundedFields;

/* A bit for each of the thread's noalias parameters that an address is based on, outermost first.
 * They mean nothing without BASES_KNOWN. */
typedef uint16_t Bases;
enum { BASES_TRACKED = 15, BASES_KNOWN = 1 << BASES_TRACKED };

typedef struct Value {
    uint64_t bits;                /* 0 where not known */
    uint64_t known;               /* the bits that every correct compiler must give */
    const BoundedFields *bounded; /* bounded.h: what the others are confined to; or NULL */
    uint32_t line;                /* where the bits that are not known came from */
    /* The object that this address was derived from. Such bits count as known,
     * but are unspecified once they reach an output. No object's id has the top bit set. */
    uint32_t object;
    uint8_t poison;     /* a bit for each byte that is IR poison */
    uint8_t unwritten;  /* a bit for each byte that was never initialised */
    uint8_t nan;        /* a bit for each byte of an element that is some NaN */
    uint8_t nan_format; /* the FloatFormat of those elements */
    uint8_t padded;     /* a bit for each byte whose high bits are padding, as after a bit-field */
    /* A bit for each byte of a rounded PTX product that ptxas may still fuse into a sum. Only a
     * thread's own memory keeps this. */
    uint8_t fusable;
    Bases bases; /* of an address */
} Value;

/* Bits above a value's width are known zeros. */
static inline Value value_exact(uint64_t bits) {
    return (Value){.bits = bits, .known = UINT64_MAX};
}
static inline Value value_unspecified(unsigned width, uint32_t line) {
    return (Value){.known = ~low_mask(width), .line = line};
}
static inline bool value_is_known(Value value) {
    return value.known == UINT64_MAX;
}

/* For `padded`, in a value whose unknown bits were never initialised. */
static inline uint8_t bytes_with_unknown_top(uint64_t known) {
    uint8_t bytes = 0;
    for (unsigned i = 0; i < sizeof known; i++) {
        uint64_t byte = bit_field(known, 8 * i, 8);
        bytes |= (uint8_t)((byte && byte != UINT8_MAX && !(byte & (byte + 1))) << i);
    }
    return bytes;
}

/* The bytes that a float of this format takes in memory. */
static inline unsigned nan_element_size(FloatFormat format) {
    unsigned bytes = 1;
    while (bytes * 8 < float_width(format))
        bytes *= 2;
    return bytes;
}

#endif
