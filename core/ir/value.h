/* value.h: one number or pointer of up to 128 bits, with what is known of it.
 * Vectors and aggregates are runs of these, so each element has its own state. */
#ifndef LANESMITH_IR_VALUE_H
#define LANESMITH_IR_VALUE_H
#include "core/base/arena.h"
#include "core/exec/cases.h"

enum { IR_MAX_WIDTH = 128 };

typedef enum IrMark {
    IR_MARK_UNDEF = 1 << 0,          /* the unknown bits are undef, not merely unspecified */
    IR_MARK_POISON = 1 << 1,         /* no bit is known */
    IR_MARK_PERHAPS_POISON = 1 << 2, /* poison for some choice of unspecified bits; none is known */
    IR_MARK_NAN = 1 << 3,            /* some NaN of `format` */
    /* A float of `format` has at most one of these, for the rewrites that its user may be in. */
    IR_MARK_PRODUCT = 1 << 4,  /* it may be fused into a sum */
    IR_MARK_ROOT = 1 << 5,     /* a square root that may be fused into a division */
    IR_MARK_CHAIN = 1 << 6,    /* its sums and products may be regrouped */
    IR_MARK_NARROWED = 1 << 7, /* it may be fused into another conversion */
    IR_MARKS_POISON = IR_MARK_POISON | IR_MARK_PERHAPS_POISON,
    IR_MARKS_DERIVED = IR_MARK_PRODUCT | IR_MARK_ROOT | IR_MARK_CHAIN | IR_MARK_NARROWED,
} IrMark;

/* How a float was computed. It lives in the BoundsPool. */
typedef struct IrDerivation IrDerivation;

typedef struct IrValue {
    Uint128 bits;                   /* 0 where unknown */
    Uint128 known;                  /* as in Value, the bits above the width are known zeros */
    const IrDerivation *derivation; /* with IR_MARKS_DERIVED */
    const BoundedFields *bounded;   /* as in Value */
    uint32_t line;                  /* where the unknown bits came from */
    uint32_t object;                /* as in Value */
    uint8_t marks;
    uint8_t format;
    Bases bases; /* as in Value */
} IrValue;

#define IR_ALL_KNOWN (~(Uint128)0)

static inline IrValue ir_exact(Uint128 bits) {
    return (IrValue){.bits = bits, .known = IR_ALL_KNOWN};
}
static inline IrValue ir_unknown(unsigned width, uint32_t line, IrMark marks) {
    return (IrValue){.known = ~low_mask128(width), .line = line, .marks = (uint8_t)marks};
}
static inline bool ir_is_known(const IrValue *value) {
    return value->known == IR_ALL_KNOWN;
}

/* Known in every bit, and not derived from an address. */
static inline bool ir_is_exact(const IrValue *value) {
    return ir_is_known(value) && value->object == NO_OBJECT;
}
static inline Uint128 ir_sign_bit(unsigned width) {
    return low_mask128(width) ^ (low_mask128(width) >> 1);
}

/* An array of exact zeros. A zeroed IrValue has no known bit. */
IrValue *ir_zero_values(Arena *arena, size_t count);
/* To and from the Value that memory and core/exec/bounded.h work on, 64 bits at a time. */
IrValue ir_from_memory(Value value, unsigned width);
Value ir_to_memory(const IrValue *value, unsigned first_bit);
/* As value_within. */
IrValue ir_within(BoundsPool *pool, const Bounds *bounds, Encoding encoding, uint32_t line);
/* Makes the bits of `mask` unknown. */
void ir_mark_unknown(IrValue *value, Uint128 mask, uint32_t line);
/* The known bits of a value that may be either. ir_choose gives bounds too. */
IrValue ir_either(const IrValue *a, const IrValue *b, unsigned width, uint32_t line);

IrValue ir_some_nan(FloatFormat format, bool is_quiet, uint32_t line);
/* Whether it is a NaN whatever its unknown bits are. */
bool ir_is_nan(const IrValue *value, FloatFormat format);
uint64_t ir_quiet_bit(FloatFormat format);
/* The bit of llvm.is.fpclass's mask for a class, and for the class of `bits`. */
uint32_t ir_class_bit(FloatClass class, bool is_negative);
uint32_t ir_float_class(FloatFormat format, uint64_t bits);

/* Copies `width` bits of `from`, with their marks, bounds and origin. */
void ir_move_bits(IrValue *to, unsigned to_start, const IrValue *from, unsigned from_start,
                  unsigned width);
/* `width` bits, from bit `start` of elements that lie end to end. */
IrValue ir_gather_bits(const IrValue *elements, unsigned element_width, size_t start,
                       unsigned width);
/* Overwrites those bits with `part`. The rest of a poison element stays unknown. */
void ir_scatter_bits(IrValue *elements, unsigned element_width, size_t start, unsigned width,
                     const IrValue *part);

#endif
