/* float_layout.h: how each format encodes its values. Private to core/numeric. */
#ifndef LANESMITH_NUMERIC_FLOAT_LAYOUT_H
#define LANESMITH_NUMERIC_FLOAT_LAYOUT_H
#include "core/numeric/floating.h"

typedef struct FloatLayout {
    const char *name;
    unsigned width, mantissa_bits;
    int bias;
    /* Bit patterns. Magnitudes above `largest` are infinite or NaN. */
    uint64_t sign_bit, largest, infinity, nan;
    bool nan_replaces_negative_zero;
    bool lacks_zero; /* and subnormals: the exponent field 0 is an ordinary one */
} FloatLayout;

extern const FloatLayout float_layouts[FLOAT_FORMAT_COUNT];

static inline uint64_t layout_magnitude(const FloatLayout *layout, uint64_t bits) {
    return bits & low_mask(layout->width) & ~layout->sign_bit;
}

static inline bool layout_is_infinite(const FloatLayout *layout, uint64_t magnitude) {
    return magnitude == layout->infinity && magnitude != layout->nan;
}

/* The exponent of the least normal value. */
static inline int layout_least_exponent(const FloatLayout *layout) {
    return (layout->lacks_zero ? 0 : 1) - layout->bias;
}

#endif
