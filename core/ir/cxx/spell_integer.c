/* Integer rows, in the C++ that CUDA and HIP share. */
#include "core/ir/cxx/spellings.h"

/* clang-format off */
#define ARITHMETIC(row, operator)                                                                  \
    {row, "$s0 " operator " $s1", CXX_SIGNED, BOTH, .needs = CXX_NO_SIGNED_OVERFLOW},              \
    {row, "$w0 " operator " $w1", CXX_WRAPPING, BOTH}
#define ORDER(predicate, operator)                                                                 \
    {"icmp u" predicate, "$u0 " operator " $u1", CXX_UNSIGNED, BOTH, INTEGERS},                    \
    {"icmp s" predicate, "$s0 " operator " $s1", CXX_UNSIGNED, BOTH, INTEGERS}
#define EXTREME(name, operator)                                                                    \
    {"llvm.u" name, name "($u0, $u1)", CXX_UNSIGNED, BOTH, TO_64 & ~CXX_I1},                       \
    {"llvm.s" name, name "($s0, $s1)", CXX_SIGNED, BOTH, TO_64 & ~CXX_I1},                         \
    {"llvm.u" name, "$u0 " operator " $u1 ? $u0 : $u1", CXX_UNSIGNED, BOTH},                       \
    {"llvm.s" name, "$s0 " operator " $s1 ? $s0 : $s1", CXX_SIGNED, BOTH}
#define BY_WIDTH(row, before, function, after)                                                     \
    {row, before "__" function "($u0)" after, CXX_LOW_BITS, BOTH, TO_32},                          \
    {row, before "__" function "ll($u0)" after, CXX_LOW_BITS, BOTH, TO_64},                        \
    {row, before function "128($u0)" after, CXX_LOW_BITS, BOTH}
#define CHECKED(name, operator)                                                                    \
    {"llvm.u" name ".with.overflow", "$w0 " operator " $w1", CXX_WRAPPING, BOTH},                  \
    {"llvm.s" name ".with.overflow", "$w0 " operator " $w1", CXX_WRAPPING, BOTH}
#define OVERFLOWS(name, text, types)                                                               \
    {"llvm." name ".with.overflow", text, CXX_UNSIGNED, BOTH, types, .field = 1}

static const CxxSpelling rows[] = {
    {"sub", "-$w1", CXX_WRAPPING, BOTH, .needs = CXX_FIRST_IS_ZERO},
    /* Promotion leaves room for these. */
    {"add", "$0 + $1", CXX_WRAPPING, BOTH, TO_16},
    {"sub", "$0 - $1", CXX_WRAPPING, BOTH, TO_16},
    {"mul", "$0 * $1", CXX_WRAPPING, BOTH, CXX_I8},
    {"mul", "$s0 * $s1", CXX_WRAPPING, BOTH, CXX_I16},
    ARITHMETIC("add", "+"),
    ARITHMETIC("sub", "-"),
    ARITHMETIC("mul", "*"),
    {"udiv", "$u0 / $u1", CXX_UNSIGNED, BOTH},
    {"urem", "$u0 % $u1", CXX_UNSIGNED, BOTH},
    {"sdiv", "$s0 / $s1", CXX_SIGNED, BOTH},
    {"srem", "$s0 % $s1", CXX_SIGNED, BOTH},

    {"and", "$u0 && $u1", CXX_UNSIGNED, BOTH, CXX_I1},
    {"or", "$u0 || $u1", CXX_UNSIGNED, BOTH, CXX_I1},
    {"xor", "!$u0", CXX_UNSIGNED, BOTH, CXX_I1, .needs = CXX_SECOND_IS_ONES},
    {"xor", "~$c0", CXX_COMMON, BOTH, WORDS, .needs = CXX_SECOND_IS_ONES},
    {"and", "$c0 & $c1", CXX_COMMON, BOTH},
    {"or", "$c0 | $c1", CXX_COMMON, BOTH},
    {"xor", "$c0 ^ $c1", CXX_COMMON, BOTH},

    {"shl", "$w0 << $n1", CXX_WRAPPING, BOTH},
    {"lshr", "$u0 >> $n1", CXX_UNSIGNED, BOTH},
    {"ashr", "$s0 >> $n1", CXX_SIGNED, BOTH},
    {"llvm.fshl", "$w0 << $n2 | $u1 >> ($N - $n2)", CXX_WRAPPING, BOTH, .needs = CXX_LAST_IS_NONZERO},
    {"llvm.fshr", "$w0 << ($N - $n2) | $u1 >> $n2", CXX_WRAPPING, BOTH, .needs = CXX_LAST_IS_NONZERO},
    {"llvm.fshl", "$w0 << $n2 | $u1 >> 1 >> ($K - $n2)", CXX_WRAPPING, BOTH},
    {"llvm.fshr", "$w0 << 1 << ($K - $n2) | $u1 >> $n2", CXX_WRAPPING, BOTH},

    {"icmp eq", "$c0 == $c1", CXX_UNSIGNED, BOTH, INTEGERS},
    {"icmp ne", "$c0 != $c1", CXX_UNSIGNED, BOTH, INTEGERS},
    ORDER("lt", "<"),
    ORDER("le", "<="),
    ORDER("gt", ">"),
    ORDER("ge", ">="),
    {"llvm.scmp", "($s0 > $s1) - ($s0 < $s1)", CXX_LOW_BITS, BOTH},
    {"llvm.ucmp", "($u0 > $u1) - ($u0 < $u1)", CXX_LOW_BITS, BOTH},
    EXTREME("min", "<"),
    EXTREME("max", ">"),
    {"llvm.abs", "$Babs($s0)", CXX_WRAPPING, BOTH, TO_16},
    {"llvm.abs", "$Babs($s0)", CXX_SIGNED, BOTH, CXX_I32, .needs = CXX_NO_SIGNED_OVERFLOW},
    {"llvm.abs", "$s0 < 0 ? -$w0 : $w0", CXX_WRAPPING, BOTH},

    {"llvm.ctlz", "__clz($u0)", CXX_SIGNED, BOTH, CXX_I32},
    {"llvm.bitreverse", "__brev($u0)", CXX_UNSIGNED, BOTH, CXX_I32},
    BY_WIDTH("llvm.ctpop", "", "popc", ""),
    BY_WIDTH("llvm.ctlz", "", "clz", " - $P"),
    BY_WIDTH("llvm.cttz", "$u0 ? ", "ffs", " - 1 : $N"),
    BY_WIDTH("llvm.bitreverse", "", "brev", " >> $P"),
    {"llvm.bswap", "$u0 << 8 | $u0 >> 8", CXX_WRAPPING, BOTH, CXX_I16},
    {"llvm.bswap", "bswap64($u0) >> $P", CXX_UNSIGNED, BOTH, CXX_I64 | CXX_BELOW_64},
    {"llvm.bswap", "bswap128($u0) >> $P", CXX_UNSIGNED, BOTH, CXX_I128 | CXX_BELOW_128},

    {"llvm.uadd.sat", "min($u0 + $u1, $M)", CXX_UNSIGNED, BOTH, TO_16 & ~CXX_I1},
    {"llvm.sadd.sat", "max(min($s0 + $s1, $G), $L)", CXX_SIGNED, BOTH, TO_16},
    {"llvm.ssub.sat", "min(max($s0 - $s1, $L), $G)", CXX_SIGNED, BOTH, TO_16},
    {"llvm.uadd.sat", "$u0 > $M - $u1 ? $M : $u0 + $u1", CXX_UNSIGNED, BOTH},
    {"llvm.usub.sat", "$u0 > $u1 ? $u0 - $u1 : 0", CXX_UNSIGNED, BOTH},
    {"llvm.sadd.sat", "$s1 > 0 ? ($s0 > $G - $s1 ? $G : $s0 + $s1) : $s0 < $L - $s1 ? $L : $s0 + $s1", CXX_SIGNED, BOTH},
    {"llvm.ssub.sat", "$s1 < 0 ? ($s0 > $G + $s1 ? $G : $s0 - $s1) : $s0 < $L + $s1 ? $L : $s0 - $s1", CXX_SIGNED, BOTH},
    {"llvm.ushl.sat", "$u0 > $M >> $n1 ? $M : $u0 << $n1", CXX_UNSIGNED, BOTH},
    {"llvm.sshl.sat", "$s0 > $G >> $n1 ? $G : $s0 < $L >> $n1 ? $L : ($S)(($U)$s0 << $n1)", CXX_SIGNED, BOTH},

    CHECKED("add", "+"),
    CHECKED("sub", "-"),
    CHECKED("mul", "*"),
    OVERFLOWS("uadd", "$u0 + $u1 < $u0", WORDS | CXX_I128),
    OVERFLOWS("uadd", "$u0 + $u1 > $M", INTEGERS),
    OVERFLOWS("usub", "$u0 < $u1", INTEGERS),
    OVERFLOWS("sadd", "$s1 > 0 ? $s0 > $G - $s1 : $s0 < $L - $s1", INTEGERS),
    OVERFLOWS("ssub", "$s1 < 0 ? $s0 > $G + $s1 : $s0 < $L + $s1", INTEGERS),
    OVERFLOWS("umul", "(unsigned long long)$u0 * $u1 > $M", TO_32),
    OVERFLOWS("umul", "(unsigned __int128)$u0 * $u1 > $M", TO_64),
    OVERFLOWS("umul", "$u1 && $u0 > $M / $u1", INTEGERS),
    OVERFLOWS("smul", "(long long)$s0 * $s1 > $G || (long long)$s0 * $s1 < $L", TO_32),
    OVERFLOWS("smul", "(__int128)$s0 * $s1 > $G || (__int128)$s0 * $s1 < $L", TO_64),
    OVERFLOWS("smul", "product_overflows($s0, $s1, $G)", INTEGERS),

    {"llvm.memset", "$Bmemset($0, $u1, $u2)", CXX_UNSIGNED, BOTH},
    {"llvm.memset.inline", "$Bmemset($0, $u1, $u2)", CXX_UNSIGNED, BOTH},
};
/* clang-format on */

const CxxSpellingGroup cxx_integer_spellings = {rows, COUNT_OF(rows)};
