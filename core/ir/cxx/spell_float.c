/* Float rows, in the C++ that CUDA and HIP share. */
#include "core/ir/cxx/spellings.h"

/* clang-format off */
/* Rounding twice is harmless for these, since float has over twice the digits. */
#define VIA_FLOAT(row) {row, NULL, CXX_UNSIGNED, BOTH, HALVES}
#define FUNCTION(row, call)                                                                        \
    {"llvm." row, "$B" call, CXX_UNSIGNED, BOTH, REALS},                                           \
    {"llvm." row, "($T)$B" call, CXX_UNSIGNED, HIP, CXX_F16},                                          \
    VIA_FLOAT("llvm." row)
#define EXTREME(name) {"llvm." name, name "($0, $1)", CXX_UNSIGNED, BOTH, REALS}, VIA_FLOAT("llvm." name)
#define COMPARE(predicate, text) {"fcmp " predicate, text, CXX_UNSIGNED, BOTH}
/* Out of range, a conversion is poison in the IR and undefined in C++. */
#define TO_INTEGER(row, sign, clamped)                                                             \
    {row, "($T)$0", sign, BOTH, REALS, TO_64, CXX_IN_RANGE},                                       \
    {row, "($T)$0", sign, HIP, CXX_F16, TO_64, CXX_IN_RANGE},                                      \
    {row, clamped, sign, BOTH, REALS, TO_64},                                                      \
    {row, NULL, sign, BOTH, HALVES, TO_64},                                                        \
    {"llvm." row ".sat", clamped, sign, BOTH, REALS, TO_64},                                       \
    {"llvm." row ".sat", NULL, sign, BOTH, HALVES, TO_64}

static const CxxSpelling rows[] = {
    {"fadd", "$0 + $1", CXX_UNSIGNED, BOTH, .needs = CXX_PLAIN_SUM},
    {"fsub", "$0 - $1", CXX_UNSIGNED, BOTH, .needs = CXX_PLAIN_SUM},
    {"fmul", "$0 * $1", CXX_UNSIGNED, BOTH, .needs = CXX_PLAIN_PRODUCT},
    {"fdiv", "$0 / $1", CXX_UNSIGNED, BOTH, REALS, .needs = CXX_PLAIN_PRODUCT},
    {"llvm.fmuladd", "$0 * $1 + $2", CXX_UNSIGNED, BOTH, .needs = CXX_PLAIN_SUM},
    {"fadd", "__fadd_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F32},
    {"fsub", "__fsub_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F32},
    {"fmul", "__fmul_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F32},
    {"fdiv", "__fdiv_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F32},
    {"fadd", "__dadd_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F64},
    {"fsub", "__dsub_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F64},
    {"fmul", "__dmul_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F64},
    {"fdiv", "__ddiv_rn($0, $1)", CXX_UNSIGNED, CUDA, CXX_F64},
    {"fadd", "__hadd_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES},
    {"fsub", "__hsub_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES},
    {"fmul", "__hmul_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES},
    VIA_FLOAT("fdiv"),
    {"llvm.fmuladd", "fma$F($0, $1, $2)", CXX_UNSIGNED, CUDA, REALS},
    {"llvm.fmuladd", "__hfma($0, $1, $2)", CXX_UNSIGNED, CUDA, HALVES},
    {"llvm.fma", "$Bfma$F($0, $1, $2)", CXX_UNSIGNED, BOTH, REALS},

    /* CUDA's own forms may give any NaN for a NaN. */
    {"fneg", "-$0", CXX_UNSIGNED, HIP},
    {"fneg", "-$0", CXX_UNSIGNED, CUDA, .needs = CXX_ANY_NAN},
    {"fneg", "$b0 ^ 0x8000", CXX_BITS, CUDA, HALVES},
    {"fneg", "$b0 ^ 1u << 31", CXX_BITS, CUDA, CXX_F32},
    {"fneg", "$b0 ^ 1ull << 63", CXX_BITS, CUDA, CXX_F64},
    {"llvm.fabs", "__builtin_fabs$F($0)", CXX_UNSIGNED, HIP, REALS},
    {"llvm.fabs", "fabs$F($0)", CXX_UNSIGNED, CUDA, REALS, .needs = CXX_ANY_NAN},
    {"llvm.fabs", "$b0 << 1 >> 1", CXX_BITS, CUDA, REALS},
    {"llvm.fabs", "$b0 & 0x7fff", CXX_BITS, BOTH, HALVES},
    {"llvm.copysign", "$Bcopysign$F($0, $1)", CXX_UNSIGNED, BOTH, REALS},
    {"llvm.copysign", "($b0 & 0x7fff) | ($b1 & 0x8000)", CXX_BITS, BOTH, HALVES},

    FUNCTION("sqrt", "sqrt$F($0)"),
    FUNCTION("floor", "floor$F($0)"),
    FUNCTION("ceil", "ceil$F($0)"),
    FUNCTION("trunc", "trunc$F($0)"),
    FUNCTION("rint", "rint$F($0)"),
    FUNCTION("nearbyint", "rint$F($0)"),
    FUNCTION("roundeven", "rint$F($0)"),
    FUNCTION("round", "round$F($0)"),
    FUNCTION("minnum", "fmin$F($0, $1)"),
    FUNCTION("maxnum", "fmax$F($0, $1)"),
    EXTREME("minimum"),
    EXTREME("maximum"),
    EXTREME("minimumnum"),
    EXTREME("maximumnum"),

    {"fcmp ord", "$0 == $0", CXX_UNSIGNED, BOTH, .needs = CXX_SECOND_IS_FINITE},
    {"fcmp uno", "$0 != $0", CXX_UNSIGNED, BOTH, .needs = CXX_SECOND_IS_FINITE},
    COMPARE("false", "false"),
    COMPARE("true", "true"),
    COMPARE("oeq", "$0 == $1"),
    COMPARE("ogt", "$0 > $1"),
    COMPARE("oge", "$0 >= $1"),
    COMPARE("olt", "$0 < $1"),
    COMPARE("ole", "$0 <= $1"),
    COMPARE("one", "$0 < $1 || $0 > $1"),
    COMPARE("ord", "$0 == $0 && $1 == $1"),
    COMPARE("uno", "$0 != $0 || $1 != $1"),
    COMPARE("ueq", "!($0 < $1 || $0 > $1)"),
    COMPARE("ugt", "!($0 <= $1)"),
    COMPARE("uge", "!($0 < $1)"),
    COMPARE("ult", "!($0 >= $1)"),
    COMPARE("ule", "!($0 > $1)"),
    COMPARE("une", "$0 != $1"),

    {"fptrunc", "($T)$0", CXX_UNSIGNED, BOTH},
    {"fpext", "($T)(float)$0", CXX_UNSIGNED, CUDA, HALVES, CXX_F64},
    {"fpext", "($T)$0", CXX_UNSIGNED, BOTH},
    {"sitofp", "($T)$s0", CXX_UNSIGNED, BOTH, TO_64},
    {"uitofp", "($T)$u0", CXX_UNSIGNED, BOTH, TO_64},
    TO_INTEGER("fptosi", CXX_SIGNED, "$0 >= 0x1p$K$F ? $G : $0 > -0x1p$K$F ? ($T)$0 : $0 == $0 ? $L : 0"),
    TO_INTEGER("fptoui", CXX_UNSIGNED, "$0 >= 0x1p$N$F ? $M : $0 > 0 ? ($T)$0 : 0"),

    {"bitcast", "__float_as_uint($0)", CXX_UNSIGNED, BOTH, CXX_F32},
    {"bitcast", "__double_as_longlong($0)", CXX_SIGNED, BOTH, CXX_F64},
    {"bitcast", "__uint_as_float($u0)", CXX_UNSIGNED, BOTH, .results = CXX_F32},
    {"bitcast", "__longlong_as_double($s0)", CXX_UNSIGNED, BOTH, .results = CXX_F64},
};
/* clang-format on */

const CxxSpellingGroup cxx_float_spellings = {rows, COUNT_OF(rows)};
