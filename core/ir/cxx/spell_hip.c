/* HIP's own spellings: clang's builtins, and its operations on whole vectors. */
#include "core/ir/cxx/spellings.h"

/* clang-format off */
#define AMDGCN(name, call, ...) {"llvm.amdgcn." name, "__builtin_amdgcn_" call, .chips = HIP, .result = CXX_##__VA_ARGS__}
#define AXES(name, variable)                                                                       \
    {"llvm.amdgcn." name ".id.x", "(unsigned)" variable ".x", CXX_UNSIGNED, HIP},                  \
    {"llvm.amdgcn." name ".id.y", "(unsigned)" variable ".y", CXX_UNSIGNED, HIP},                  \
    {"llvm.amdgcn." name ".id.z", "(unsigned)" variable ".z", CXX_UNSIGNED, HIP}
/* For operands of two types, these would be worked out in double. */
#define EXTREME(name)                                                                              \
    {"llvm.u" name, name "((int)$u0, (int)$u1)", CXX_UNSIGNED, HIP, TO_16},                        \
    {"llvm.s" name, name "((int)$s0, (int)$s1)", CXX_SIGNED, HIP, TO_32}
#define THREE_WORDS(name, builtin) AMDGCN(name, builtin "($u0, $u1, $u2)", UNSIGNED)
#define DOTS(count)                                                                                \
    AMDGCN("udot" count, "udot" count "($u0, $u1, $u2, $3)", UNSIGNED),                            \
    AMDGCN("sdot" count, "sdot" count "($s0, $s1, $s2, $3)", SIGNED, .sources = CXX_I16 | CXX_I32)
#define BY_FORMAT(name, arguments)                                                                 \
    {"llvm.amdgcn." name, "($T)__builtin_amdgcn_" name "h" arguments, CXX_UNSIGNED, HIP, CXX_F16}, \
    AMDGCN(name, name "$F" arguments, UNSIGNED, .sources = REALS)
#define FP8(name)                                                                                  \
    AMDGCN("cvt.f32." name, "cvt_f32_" name "($s0, $i1)", UNSIGNED),                               \
    AMDGCN("cvt.pk.f32." name, "cvt_pk_f32_" name "($s0, $1)", UNSIGNED),                          \
    AMDGCN("cvt.pk." name ".f32", "cvt_pk_" name "_f32($0, $1, $s2, $3)", SIGNED)
#define LIBRARY(name) {"llvm." name, "($T)__builtin_" name "$F($0)", CXX_UNSIGNED, HIP, CXX_F16 | CXX_F32}

/* Vectors are not promoted. */
#define WHOLE(row, text, sign, types) {row, text, CXX_##sign, HIP, types, VECTOR}
#define SHIFT(row, text, sign) {row, text, CXX_##sign, HIP, .needs = CXX_WHOLE_VECTOR | CXX_IN_RANGE}
#define ELEMENTWISE(name, builtin)                                                                 \
    WHOLE("llvm.u" name, "__builtin_elementwise_" builtin "($u0, $u1)", UNSIGNED, INTEGERS),       \
    WHOLE("llvm.s" name, "__builtin_elementwise_" builtin "($s0, $s1)", SIGNED, INTEGERS)
#define IEEE (CXX_F16 | REALS)
#define ROUNDING(name) WHOLE("llvm." name, "__builtin_elementwise_" name "($0)", UNSIGNED, IEEE)
#define CONVERT(row, source, sign) WHOLE(row, "__builtin_convertvector(" source ", $T)", sign, 0)

#define BY_CLASS(row, text, sign, from, to) {row, text, CXX_##sign, HIP, from, to, CXX_HIP_CLASSES}
#define HALF(row, name)                                                                            \
    BY_CLASS(row, "__half_raw(__h" name "(__half($0), __half($1))).data", UNSIGNED, CXX_F16, 0),   \
    {row, "__half2_raw(__h" name "2(__half2($0), __half2($1))).data", CXX_UNSIGNED, HIP, CXX_F16,  \
     .needs = CXX_HIP_CLASSES | CXX_WHOLE_VECTOR}

#define ATOMIC_TYPES (CXX_I8 | CXX_I16 | WORDS)
#define ATOMIC(name, builtin, value, sign, types)                                                  \
    {"atomicrmw " name, "__hip_atomic_" builtin "($p0, " value ", $O, $X)", CXX_##sign, HIP, .results = (types)}
#define COUNTER(name, builtin)                                                                     \
    {"atomicrmw " name, "__builtin_amdgcn_atomic_" builtin "$N($p0, $u1, $O, \"$Y\")", CXX_UNSIGNED, HIP, .results = CXX_I32}

static const CxxSpelling rows[] = {
    AXES("workitem", "threadIdx"),
    AXES("workgroup", "blockIdx"),
    AMDGCN("mbcnt.lo", "mbcnt_lo($u0, $u1)", UNSIGNED),
    AMDGCN("mbcnt.hi", "mbcnt_hi($u0, $u1)", UNSIGNED),

    {"llvm.bswap", "__builtin_bswap$N($u0)", CXX_LOW_BITS, HIP, CXX_I16 | WORDS},
    EXTREME("min"),
    EXTREME("max"),
    THREE_WORDS("perm", "perm"),
    THREE_WORDS("alignbyte", "alignbyte"),
    THREE_WORDS("lerp", "lerp"),
    THREE_WORDS("sad.u8", "sad_u8"),
    THREE_WORDS("sad.hi.u8", "sad_hi_u8"),
    THREE_WORDS("sad.u16", "sad_u16"),
    THREE_WORDS("msad.u8", "msad_u8"),
    THREE_WORDS("ubfe", "ubfe"),
    THREE_WORDS("sbfe", "sbfe"),
    DOTS("2"),
    DOTS("4"),
    DOTS("8"),
    AMDGCN("cvt.pk.u16", "cvt_pk_u16($u0, $u1)", UNSIGNED),
    AMDGCN("cvt.pk.i16", "cvt_pk_i16($s0, $s1)", SIGNED),

    HALF("fadd", "add"),
    HALF("fsub", "sub"),
    HALF("fmul", "mul"),
    BY_CLASS("fcmp olt", "__hlt(__half($0), __half($1))", UNSIGNED, CXX_F16, 0),
    BY_CLASS("fpext", "__half2float(__half($0))", UNSIGNED, CXX_F16, CXX_F32),
    BY_CLASS("fptrunc", "__half_raw(__float2half($0)).data", UNSIGNED, CXX_F32, CXX_F16),
    BY_CLASS("fptrunc", "hip_bfloat16($0).data", BITS, CXX_F32, CXX_BF16),
    /* A cast drops the excess precision that __bf16 may have. */
    {"fadd", "($T)($0 + $1)", CXX_UNSIGNED, HIP, CXX_BF16},
    {"fsub", "($T)($0 - $1)", CXX_UNSIGNED, HIP, CXX_BF16},
    {"fmul", "($T)($0 * $1)", CXX_UNSIGNED, HIP, CXX_BF16},
    {"llvm.fmuladd", "($T)(($T)($0 * $1) + $2)", CXX_UNSIGNED, HIP, CXX_BF16},
    {"fneg", "$b0 ^ 0x8000", CXX_BITS, HIP, CXX_BF16},
    {"fdiv", "$0 / $1", CXX_UNSIGNED, HIP, CXX_F16},
    {"llvm.fma", "__builtin_elementwise_fma($0, $1, $2)", CXX_UNSIGNED, HIP, HALVES},
    {"llvm.fabs", "($T)__builtin_fabsf16($0)", CXX_UNSIGNED, HIP, CXX_F16},
    {"llvm.copysign", "($T)__builtin_copysignf16($0, $1)", CXX_UNSIGNED, HIP, CXX_F16},
    {"llvm.ldexp", "($T)__builtin_ldexp$F($0, $s1)", CXX_UNSIGNED, HIP, IEEE},
    {"llvm.canonicalize", "($T)__builtin_canonicalize$F($0)", CXX_UNSIGNED, HIP, IEEE},
    {"llvm.is.fpclass", "__builtin_isfpclass($0, $i1) != 0", CXX_UNSIGNED, HIP, IEEE},
    /* A cast hides clang/bit-cast-takes-first-element.ll. Only this row has none, to keep it rare. */
    {"bitcast", "__builtin_bit_cast(unsigned short, $0)", CXX_UNSIGNED, HIP, CXX_F16},
    {"bitcast", "__builtin_bit_cast(unsigned short, (__bf16)$0)", CXX_UNSIGNED, HIP, CXX_BF16},
    {"bitcast", "__builtin_bit_cast($T, (unsigned short)$0)", CXX_UNSIGNED, HIP, .results = HALVES},
    LIBRARY("exp"),
    LIBRARY("exp2"),
    LIBRARY("log"),
    LIBRARY("log2"),
    LIBRARY("log10"),
    BY_FORMAT("rcp", "($0)"),
    BY_FORMAT("rsq", "($0)"),
    BY_FORMAT("sqrt", "($0)"),
    BY_FORMAT("fract", "($0)"),
    BY_FORMAT("fmed3", "($0, $1, $2)"),
    AMDGCN("exp2", "exp2f($0)", UNSIGNED, .sources = CXX_F32),
    AMDGCN("log", "logf($0)", UNSIGNED, .sources = CXX_F32),
    {"llvm.amdgcn.cvt.pkrtz", "__builtin_bit_cast($T, __builtin_amdgcn_cvt_pkrtz($0, $1))", CXX_UNSIGNED, HIP},
    FP8("fp8"),
    FP8("bf8"),

    WHOLE("add", "$u0 + $u1", UNSIGNED, 0),
    WHOLE("sub", "$u0 - $u1", UNSIGNED, 0),
    WHOLE("mul", "$u0 * $u1", UNSIGNED, 0),
    WHOLE("udiv", "$u0 / $u1", UNSIGNED, 0),
    WHOLE("srem", "$s0 % $s1", SIGNED, 0),
    WHOLE("and", "$c0 & $c1", COMMON, 0),
    WHOLE("or", "$c0 | $c1", COMMON, 0),
    WHOLE("xor", "$c0 ^ $c1", COMMON, 0),
    SHIFT("shl", "$u0 << $u1", UNSIGNED),
    SHIFT("lshr", "$u0 >> $u1", UNSIGNED),
    SHIFT("ashr", "$s0 >> $s1", SIGNED),
    ELEMENTWISE("min", "min"),
    ELEMENTWISE("max", "max"),
    ELEMENTWISE("add.sat", "add_sat"),
    ELEMENTWISE("sub.sat", "sub_sat"),
    WHOLE("fadd", "$0 + $1", UNSIGNED, IEEE),
    WHOLE("fsub", "$0 - $1", UNSIGNED, IEEE),
    WHOLE("fmul", "$0 * $1", UNSIGNED, IEEE),
    WHOLE("fdiv", "$0 / $1", UNSIGNED, IEEE),
    WHOLE("fneg", "-$0", UNSIGNED, IEEE),
    WHOLE("llvm.fabs", "__builtin_elementwise_abs($0)", UNSIGNED, IEEE),
    WHOLE("llvm.fma", "__builtin_elementwise_fma($0, $1, $2)", UNSIGNED, IEEE),
    WHOLE("llvm.copysign", "__builtin_elementwise_copysign($0, $1)", UNSIGNED, IEEE),
    ROUNDING("floor"),
    ROUNDING("ceil"),
    ROUNDING("trunc"),
    ROUNDING("rint"),
    CONVERT("trunc", "$u0", UNSIGNED),
    CONVERT("zext", "$u0", UNSIGNED),
    CONVERT("sext", "$s0", SIGNED),
    CONVERT("fpext", "$0", UNSIGNED),
    CONVERT("fptrunc", "$0", UNSIGNED),
    CONVERT("sitofp", "$s0", UNSIGNED),
    CONVERT("uitofp", "$u0", UNSIGNED),

    AMDGCN("ballot", "ballot_w$N($0)", LOW_BITS),
    AMDGCN("readfirstlane", "readfirstlane($s0)", SIGNED, .sources = CXX_I32),
    AMDGCN("readlane", "readlane($s0, $s1)", SIGNED, .sources = CXX_I32),
    AMDGCN("ds.bpermute", "ds_bpermute($s0, $s1)", SIGNED),
    AMDGCN("ds.permute", "ds_permute($s0, $s1)", SIGNED),
    AMDGCN("ds.swizzle", "ds_swizzle($s0, $i1)", SIGNED),
    AMDGCN("mov.dpp", "mov_dpp((int)$s0, $i1, $i2, $i3, $4)", SIGNED, .sources = CXX_I32),
    AMDGCN("update.dpp", "update_dpp((int)$s0, (int)$s1, $i2, $i3, $i4, $5)", SIGNED, .sources = CXX_I32),
    AMDGCN("wave.barrier", "wave_barrier()", UNSIGNED),
    AMDGCN("s.barrier", "s_barrier()", UNSIGNED),

    {"fence", "__builtin_amdgcn_fence($O, \"$Y\")", CXX_UNSIGNED, HIP},
    {"load", "__hip_atomic_load($p0, $O, $X)", CXX_UNSIGNED, HIP, .results = ATOMIC_TYPES},
    {"store", "__hip_atomic_store($p1, $u0, $O, $X)", CXX_UNSIGNED, HIP, ATOMIC_TYPES},
    {"cmpxchg", "compare_swap<$T, $O, $E, $X>($p0, $u1, $u2)", CXX_UNSIGNED, HIP, .results = ATOMIC_TYPES},
    ATOMIC("xchg", "exchange", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("add", "fetch_add", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("sub", "fetch_sub", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("and", "fetch_and", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("or", "fetch_or", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("xor", "fetch_xor", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("min", "fetch_min", "$s1", SIGNED, ATOMIC_TYPES),
    ATOMIC("max", "fetch_max", "$s1", SIGNED, ATOMIC_TYPES),
    ATOMIC("umin", "fetch_min", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("umax", "fetch_max", "$u1", UNSIGNED, ATOMIC_TYPES),
    ATOMIC("fadd", "fetch_add", "$1", UNSIGNED, IEEE),
    ATOMIC("fsub", "fetch_sub", "$1", UNSIGNED, IEEE),
    ATOMIC("fmin", "fetch_min", "$1", UNSIGNED, REALS),
    ATOMIC("fmax", "fetch_max", "$1", UNSIGNED, REALS),
    COUNTER("uinc_wrap", "inc"),
    COUNTER("udec_wrap", "dec"),
};
/* clang-format on */

const CxxSpellingGroup cxx_hip_spellings = {rows, COUNT_OF(rows)};
