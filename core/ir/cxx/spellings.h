/* spellings.h: how C++ writes each IR row that is one expression or statement.
 * A row's first spelling that fits is used. Its text has these placeholders, where 0 stands for
 * the number of any source:
 *   $0   the source as it is              $s0  with a sign           $u0  without one
 *   $c0  with the sign of the first       $w0  unsigned and never promoted, for its low bits
 *   $n0  a count, modulo the width        $b0  its bits, as an unsigned integer
 *   $i0  a constant, in decimal           $p0  as a pointer to $T
 * These describe the first source if that is an integer, and otherwise the result:
 *   $N   its width      $K  that less one        $P  the bits that promotion adds to it
 *   $L   its least      $G  its greatest         $M  its greatest without a sign
 *   $S   its promoted type with a sign           $U  and without one
 * The others are:
 *   $T   the result's type                       $R  the variable that an asm statement sets
 *   $F   the suffix of a math function           $B  "__builtin_" in HIP
 *   $O   the ordering    $E  that on failure     $X  the scope     $Y  LLVM's name for it */
#ifndef LANESMITH_IR_CXX_SPELLINGS_H
#define LANESMITH_IR_CXX_SPELLINGS_H
#include "core/ir/table.h"

/* What the text gives for an integer. */
typedef enum CxxResult {
    CXX_UNSIGNED, /* these three are as CxxValue demands */
    CXX_SIGNED,
    CXX_COMMON,   /* the sign of $c */
    CXX_WRAPPING, /* the right low bits, in the type of $w or a narrower one */
    CXX_LOW_BITS, /* the right low bits, in any type */
    CXX_BITS,     /* the bits of a float or a vector, as an unsigned integer */
} CxxResult;

/* A set of element types, by the standard type that holds them. */
typedef enum CxxTypes {
    CXX_I1 = 1 << 0,
    CXX_I8 = 1 << 1,
    CXX_I16 = 1 << 2,
    CXX_I32 = 1 << 3,
    CXX_I64 = 1 << 4,
    CXX_I128 = 1 << 5,
    CXX_BELOW_16 = 1 << 6, /* the odd widths */
    CXX_BELOW_32 = 1 << 7,
    CXX_BELOW_64 = 1 << 8,
    CXX_BELOW_128 = 1 << 9,
    CXX_F16 = 1 << 10,
    CXX_BF16 = 1 << 11,
    CXX_F32 = 1 << 12,
    CXX_F64 = 1 << 13,
} CxxTypes;

/* What the printer may know of one use of a row. */
typedef enum CxxFacts {
    CXX_NO_SIGNED_OVERFLOW = 1 << 0, /* and signed arithmetic is the natural choice */
    CXX_IN_RANGE = 1 << 1,           /* a float fits the result; a shift count is below the width */
    CXX_FIRST_IS_ZERO = 1 << 2,
    CXX_SECOND_IS_ONES = 1 << 3,
    CXX_SECOND_IS_FINITE = 1 << 4,
    CXX_LAST_IS_NONZERO = 1 << 5, /* a constant, modulo the width */
    CXX_PLAIN_SELECTORS = 1 << 6, /* the last source's nibbles are below 8 */
    CXX_WHOLE_SEGMENTS = 1 << 7,  /* a shuffle's clamp is one that CUDA's width can give */
    CXX_PLAIN_SUM = 1 << 8,       /* these two may be written with an operator */
    CXX_PLAIN_PRODUCT = 1 << 9,
    CXX_THIRD_IS_ZERO = 1 << 10,
    CXX_ANY_NAN = 1 << 11, /* the bits of a NaN do not matter */
    /* The function has `nounwind`, which asks for HIP's classes of 16-bit floats. */
    CXX_HIP_CLASSES = 1 << 12,
    /* The spelling is for a whole native vector, which in CUDA has 32 bits. */
    CXX_WHOLE_VECTOR = 1 << 13,
} CxxFacts;

typedef struct CxxSpelling {
    const char *row;
    const char *text; /* NULL: convert 16-bit floats to float, and use the spelling for that */
    CxxResult result;
    IrChips chips;
    CxxTypes sources, results; /* the first source's and the result's; 0 for any */
    CxxFacts needs;
    uint32_t field; /* of a result that is a struct */
} CxxSpelling;

typedef struct CxxSpellingGroup {
    const CxxSpelling *rows;
    uint32_t count;
} CxxSpellingGroup;

extern const CxxSpellingGroup cxx_integer_spellings, cxx_float_spellings, cxx_cuda_spellings,
    cxx_hip_spellings;

/* NULL if none fits. A type that is NULL fits any. */
const CxxSpelling *cxx_find_spelling(const Arch *arch, const char *row, const Type *source,
                                     const Type *result, CxxFacts facts, uint32_t field);
/* Whether any spelling of the row gives this source a sign. */
bool cxx_wants_sign(const char *row, uint32_t source);

/* The vocabulary of the tables. */
#define CUDA IR_NVIDIA
#define HIP IR_AMD
#define BOTH (IR_NVIDIA | IR_AMD)
#define TO_16 (CXX_I1 | CXX_I8 | CXX_I16 | CXX_BELOW_16)
#define TO_32 (TO_16 | CXX_I32 | CXX_BELOW_32)
#define TO_64 (TO_32 | CXX_I64 | CXX_BELOW_64)
#define INTEGERS (TO_64 | CXX_I128 | CXX_BELOW_128)
#define WORDS (CXX_I32 | CXX_I64)
#define HALVES (CXX_F16 | CXX_BF16)
#define REALS (CXX_F32 | CXX_F64)
#define VECTOR .needs = CXX_WHOLE_VECTOR

#endif
