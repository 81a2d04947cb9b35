/* The PTX idioms, in the notation of idioms.h. */
#include "generator/ptx/idioms.h"

#include "core/base/attributes.h"

#define COMPARE "setp.eq|ne|lt|le|gt|ge.s#|u#"
#define ORDER "setp.lt|le|gt|ge.s#|u#"
#define MERGE "or|xor.b#"
#define LOGIC "and|or|xor.b#"
#define SUM "add|sub.s#"
#define RIGHT "shr.u#|s#"
#define EXTREME "min|max.s#|u#"
#define SET "set.eq|ne|lt|le|gt|ge.u32|s32.s#|u#"

const PtxIdiom ptx_integer_idioms[] = {
    /* Shifts, masks and fields. */
    {"shl.b# t, a, k", RIGHT " u, a, width-k", MERGE " d, t, u"},
    {"shl.b# t, a, k", RIGHT " u, b, width-k", SUM " d, t, u"},
    {"shl.b# t, a, k", RIGHT " d, t, k"},
    {"shl.b# t, a, width-k", RIGHT " d, t, ?"},
    {RIGHT " t, a, k", "shl.b# d, t, k"},
    {RIGHT " t, a, ?", "and.b# d, t, mask"},
    {LOGIC " t, a, x", RIGHT " d, t, k"},
    {LOGIC " t, a, ~mask", "shl.b# d, t, width-k"},
    {"and.b# t, a, mask", "and.b# u, b, ~mask", MERGE " d, t, u"},
    {"and.b# t, a, mask", "shl.b# u, b, k", MERGE " d, t, u"},
    {"shl.b# t, 1, ?", SUM " u, t, 1", LOGIC " d, a, u"},
    /* Scaled sums. */
    {"shl.b# t, a, k", SUM " d, b, t"},
    {RIGHT " t, a, k", SUM " u, t, b", SUM " d, u, ?"},
    {SUM " t, a, x", "shl.b# u, t, k", SUM " d, u, y"},
    {"mul.lo|hi.s#|u# t, a, ?", SUM " d, b, t"},
    {SUM " t, a, x", "mul.lo|hi.s#|u# d, t, y"},
    {"mul.lo.s# t, a, x", "mul.lo.s# u, a, y", SUM " d, t, u"},
    {"mul.wide.s#|u# t, a, ?", "add|sub.s@ u, t, ?", "shr.u@|s@ d, u, ?"},
    {SUM " t, a, b", SUM " u, t, c", SUM " d, u, a"},
    /* Negations, which most machine instructions can absorb. */
    {"neg|abs.s# t, ?", "any d, t"},
    {"not.b# t, a", "any d, t"},
    {"sub.s# t, x, a", "any d, t"},
    {"not.b# t, a", LOGIC " u, t, b", LOGIC " d, u, a"},
    {"neg.s# t, a", LOGIC " d, t, a"},
    {SUM " t, a, 1", LOGIC " u, t, a", COMPARE " d, u, 0"},
    /* Signs, minima and clamps. */
    {RIGHT " t, a, width-1", "xor.b# u, a, t", SUM " d, u, t"},
    {ORDER " p, a, 0", "neg.s# t, a", "selp.b# d, t, a, p"},
    {COMPARE " p, a, b", "selp.b# d, a, b, p"},
    {COMPARE " p, a, x", "selp.b# d, x, a, p"},
    {EXTREME " t, a, x", EXTREME " d, t, y"},
    {EXTREME " t, a, 0", EXTREME " u, t, mask", "any d, u"},
    {EXTREME " t, a, b", EXTREME " u, t, c", COMPARE " d, u, a"},
    {SUM " t, a, ?", EXTREME " d, t, ?"},
    {EXTREME " t, a, b", EXTREME " u, a, b", SUM " d, t, u"},
    {"sub.s# t, a, b", "neg.s# u, t", "max.s# v, t, u", SUM " d, v, c"},
    /* Comparisons, and truth values as numbers. */
    {SUM " t, a, b", ORDER " p, t, a", "selp.b# u, 1, 0, p", SUM " d, c, u"},
    {SUM " t, a, b", ORDER " p, t, a", "selp.b# d, -1, t, p"},
    {SUM " t, a, x", COMPARE " d, t, y"},
    {"sub.s# t, a, b", COMPARE " p, t, 0", COMPARE " d, a, b"},
    {COMPARE " p, a, x", COMPARE " q, a, y", "and|or|xor.pred d, p, q"},
    {COMPARE " p, a, ?", "selp.b# t, x, y, p", COMPARE " d, t, x"},
    {COMPARE " p, a, ?", "selp.b# t, -1, 0, p", "any d, t"},
    {COMPARE " p, a, ?", "selp.b# t, 1, 0, p", "any d, t"},
    {COMPARE " p, a, ?", SUM " t, b, ?", "selp.b# d, t, b, p"},
    {SET " t, a, ?", "any d, t"},
    {"any t, a", COMPARE " p, t, 0", "selp.b# d, ?, t, p"},
    /* What is known of a value's bits, handed to any instruction. */
    {"and.b# t, a, mask", "any d, t"},
    {"or.b# t, a, x", "any d, t"},
    {RIGHT " t, a, k", "any d, t"},
    {"shl.b# t, a, k", "any d, t"},
    {"cvt.s#|u#.s8|u8|s16|u16 t, a", "any d, t"},
    {"cvt.s@|u@.s#|u# t, a", "cvt.s@|u@.s#|u# u, b", "add|sub|min|max.s@ v, t, u",
     "shr.u@|s@ d, v, ?"},
};
const uint32_t ptx_integer_idiom_count = COUNT_OF(ptx_integer_idioms);

#define SIGN "neg|abs.$"
#define FLOAT_SUM "add|sub.*.$"
#define PRODUCT "mul.*.$"
#define BINARY "add|sub|mul.*.$"
#define FLOAT_EXTREME "min|max.$"
#define FLOAT_COMPARE "setp.eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu.$"
#define WHOLE "rni|rzi|rmi|rpi"
#define INTEGER "s32|u32|s16|u16|s64|u64"

/* A compiler folds these into one machine instruction's modifiers. Most such folds hold only away
 * from NaN, -0, subnormals or the edges of the range. */
const PtxIdiom ptx_float_idioms[] = {
    /* Signs, on the way in and on the way out. */
    {SIGN " t, a", BINARY " d, t, ?"},
    {SIGN " t, a", SIGN " u, b", BINARY " d, t, u"},
    {SIGN " t, a", "fma.*.$ d, t, a, b"},
    {BINARY " t, a, b", SIGN " u, t", BINARY " d, u, a"},
    {"fma.*.$ t, a, b, ?", SIGN " d, t"},
    {SIGN " t, a", FLOAT_EXTREME " d, t, a"},
    {SIGN " t, a", SIGN " u, b", FLOAT_EXTREME " v, t, u", SIGN " d, v"},
    {SIGN " t, a", FLOAT_COMPARE " d, t, ?"},
    {SIGN " t, a", "cvt." WHOLE ".$|" INTEGER ".$ d, t"},
    /* Identities and scales. */
    {FLOAT_SUM " t, 0.0, a", BINARY " d, t, b"},
    {PRODUCT " t, a, 2^n", PRODUCT " d, t, ?"},
    {PRODUCT " t, a, b", PRODUCT " d, t, 2^n"},
    {FLOAT_SUM " t, a, a", PRODUCT " d, t, b"},
    {"fma.*.$ t, a, 1.0, b", "fma.*.$ d, t, b, 0.0"},
    {FLOAT_SUM " t, a, 2^n", FLOAT_SUM " d, t, 2^n"},
    {"div.*.$ d, a, 2^n"},
    /* Clamps. */
    {BINARY " t, a, b", "max.$ u, t, 0.0", "min.$ d, u, 1.0"},
    {"fma.*.$ t, a, b, ?", "min.$ u, t, 1.0", "max.$ d, u, 0.0"},
    {"fma.*.$ t, a, b, ?", FLOAT_EXTREME " d, t, 0.0"},
    {BINARY " t, a, b", "cvt.sat.$.$ d, t"},
    {FLOAT_EXTREME " t, a, b", FLOAT_EXTREME " u, t, ?", FLOAT_COMPARE " d, u, a"},
    {"max.$ t, a, 0.0", "min.$ u, t, ?", "cvt." WHOLE "." INTEGER ".$ d, u"},
    /* Comparisons that choose. */
    {FLOAT_COMPARE " p, a, b", "selp.$ d, a, b, p"},
    {FLOAT_COMPARE " p, a, 0.0", "neg.$ t, a", "selp.$ d, t, a, p"},
    {FLOAT_COMPARE " p, a, ?", "selp.$ t, 1.0, 0.0, p", BINARY " d, t, b"},
    {FLOAT_COMPARE " p, a, b", FLOAT_COMPARE " q, b, a", "and|or|xor.pred d, p, q"},
    {"sub.*.$ t, a, b", FLOAT_COMPARE " d, t, 0.0"},
    /* There and back. */
    {"cvt.*.$." INTEGER " t, ?", "cvt." WHOLE "." INTEGER ".$ d, t"},
    {"cvt.*.$." INTEGER " t, ?", FLOAT_COMPARE " d, t, ?"},
    {"cvt." WHOLE ".$.$ t, a", "cvt." WHOLE ".$|" INTEGER ".$ d, t"},
    {"cvt.f32|f64.$ t, a", "cvt.*.$.f32|f64 d, t"},
    {"cvt.f32.$ t, a", "cvt.f32.$ u, b", "add|mul.*.f32 v, t, u", "cvt.*.$.f32 d, v"},
    {"cvt.f32.$ t, a", "neg|abs.f32 u, t", "min|max.f32 v, u, ?", "cvt.*.$.f32 d, v"},
    {"max.f32 t, ?, 0.0", "cvt.*.$.f32 d, t"},
};
const uint32_t ptx_float_idiom_count = COUNT_OF(ptx_float_idioms);
