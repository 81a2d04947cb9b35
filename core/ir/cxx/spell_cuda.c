/* CUDA's own spellings: its intrinsics, and inline PTX for what has none. */
#include "core/ir/cxx/spellings.h"

/* clang-format off */
#define NVVM(name, text, ...) {"llvm.nvvm." name, text, .chips = CUDA, .result = CXX_##__VA_ARGS__}
#define AXES(name, variable)                                                                       \
    NVVM("read.ptx.sreg." name ".x", variable ".x", UNSIGNED),                                     \
    NVVM("read.ptx.sreg." name ".y", variable ".y", UNSIGNED),                                     \
    NVVM("read.ptx.sreg." name ".z", variable ".z", UNSIGNED)
#define REGISTER(name, ptx)                                                                        \
    NVVM("read.ptx.sreg." name, "asm(\"mov.u32 %0, %%" ptx ";\" : \"=r\"($R))", UNSIGNED)
#define PTX_TWO(name, ptx)                                                                         \
    NVVM(name, "asm(\"" ptx " %0, %1, %2;\" : \"=r\"($R) : \"r\"($u0), \"r\"($u1))", UNSIGNED)
#define PTX_THREE(name, ptx)                                                                       \
    NVVM(name, "asm(\"" ptx " %0, %1, %2, %3;\" : \"=r\"($R) : \"r\"($u0), \"r\"($u1), \"r\"($u2))", UNSIGNED)

/* The SIMD intrinsics, on four bytes or two halfwords. */
#define SIMD(row, name, sources)                                                                   \
    {row, "__v" name "4" sources, CXX_BITS, CUDA, CXX_I8, VECTOR},                                 \
    {row, "__v" name "2" sources, CXX_BITS, CUDA, CXX_I16, VECTOR}
#define HALF(row, one, two, sources)                                                               \
    {row, one sources, CXX_UNSIGNED, CUDA, HALVES},                                                \
    {row, two sources, CXX_UNSIGNED, CUDA, HALVES, VECTOR}
#define HALF_COMPARE(predicate, name) {"fcmp " predicate, "__h" name "($0, $1)", CXX_UNSIGNED, CUDA, HALVES}

/* `make` gets LLVM's name for a rounding, then CUDA's. */
#define ROUNDINGS(make, ...)                                                                       \
    make("rn", "rn", __VA_ARGS__), make("rz", "rz", __VA_ARGS__),                                  \
    make("rm", "rd", __VA_ARGS__), make("rp", "ru", __VA_ARGS__)
#define ARITHMETIC(mode, cuda, name, single, double, sources)                                      \
    NVVM(name "." mode ".f", "__" single "_" cuda sources, UNSIGNED),                              \
    NVVM(name "." mode ".d", "__" double "_" cuda sources, UNSIGNED)
#define CONVERSION(mode, cuda, name, function, source)                                             \
    NVVM(name "." mode, "__" function "_" cuda "(" source ")", UNSIGNED)
/* The IR's rows saturate, where CUDA leaves the result undefined. */
#define TO_SIGNED(mode, cuda, name, function, nan)                                                 \
    NVVM(name "." mode, "$0 >= $G ? $G : $0 > $L ? __" function "_" cuda "($0) : $0 == $0 ? $L : " nan, SIGNED)
#define TO_UNSIGNED(mode, cuda, name, function, nan)                                               \
    NVVM(name "." mode, "$0 >= $M ? $M : $0 > 0 ? __" function "_" cuda "($0) : $0 == $0 ? 0 : " nan, UNSIGNED)
#define BOTH_FORMATS(name, text) NVVM(name ".f", text, UNSIGNED), NVVM(name ".d", text, UNSIGNED)
#define FP8(name, format)                                                                          \
    NVVM("ff.to." name ".rn", "__nv_cvt_float2_to_fp8x2(make_float2($1, $0), __NV_SATFINITE, " format ")", UNSIGNED), \
    NVVM("f16x2.to." name ".rn", "__nv_cvt_halfraw2_to_fp8x2($0, __NV_SATFINITE, " format ")", UNSIGNED), \
    NVVM(name ".to.f16x2.rn", "__half2(__nv_cvt_fp8x2_to_halfraw2($u0, " format "))", UNSIGNED)

#define SHUFFLE_OF(name, function, type, constraint, value)                                        \
    NVVM("shfl.sync." name "." type, function "($u0, " value ", $u2 & 31, 32 - ($i3 >> 8))", UNSIGNED, .needs = CXX_WHOLE_SEGMENTS), \
    NVVM("shfl.sync." name "." type, "asm volatile(\"shfl.sync." name ".b32 %0, %1, %2, %3, %4;\" : \"=" constraint "\"($R) : \"" \
         constraint "\"(" value "), \"r\"($u2), \"r\"($u3), \"r\"($u0))", UNSIGNED)
#define SHUFFLE(name, function) SHUFFLE_OF(name, function, "i32", "r", "$u1"), SHUFFLE_OF(name, function, "f32", "f", "$1")
#define REDUCTION(name, function, value, sign) NVVM("redux.sync." name, "__reduce_" function "_sync($u1, " value ")", sign)
#define BARRIER(name, text, sign) NVVM("barrier.cta." name, text, sign, .needs = CXX_FIRST_IS_ZERO)
#define ATOMIC(name, function, value, sign, types)                                                 \
    {"atomicrmw " name, "atomic" function "$X($p0, " value ")", CXX_##sign, CUDA, .results = (types)}

static const CxxSpelling rows[] = {
    AXES("tid", "threadIdx"),
    AXES("ctaid", "blockIdx"),
    AXES("ntid", "blockDim"),
    AXES("nctaid", "gridDim"),
    NVVM("read.ptx.sreg.warpsize", "warpSize", SIGNED),
    REGISTER("laneid", "laneid"),
    REGISTER("lanemask.lt", "lanemask_lt"),
    REGISTER("lanemask.ge", "lanemask_ge"),

    {"llvm.fshl", "__funnelshift_l($u1, $u0, $u2)", CXX_UNSIGNED, CUDA, CXX_I32},
    {"llvm.fshr", "__funnelshift_r($u1, $u0, $u2)", CXX_UNSIGNED, CUDA, CXX_I32},
    {"llvm.bswap", "__byte_perm($u0, 0, 0x0123)", CXX_UNSIGNED, CUDA, CXX_I32},
    NVVM("fshl.clamp", "__funnelshift_lc($u1, $u0, $u2)", UNSIGNED),
    NVVM("fshr.clamp", "__funnelshift_rc($u1, $u0, $u2)", UNSIGNED),
    NVVM("prmt", "__byte_perm($u0, $u1, $u2)", UNSIGNED, .needs = CXX_PLAIN_SELECTORS),
    PTX_THREE("prmt", "prmt.b32"),
    NVVM("mulhi.s", "$s0 * $s1 >> 16", SIGNED),
    NVVM("mulhi.us", "(unsigned)$u0 * $u1 >> 16", WRAPPING),
    NVVM("mulhi.i", "__mulhi($s0, $s1)", SIGNED),
    NVVM("mulhi.ui", "__umulhi($u0, $u1)", UNSIGNED),
    NVVM("mulhi.ll", "__mul64hi($s0, $s1)", SIGNED),
    NVVM("mulhi.ull", "__umul64hi($u0, $u1)", UNSIGNED),
    NVVM("mul24.i", "__mul24($s0, $s1)", SIGNED),
    NVVM("mul24.ui", "__umul24($u0, $u1)", UNSIGNED),
    NVVM("sad.s", "abs($s0 - $s1) + $2", WRAPPING),
    NVVM("sad.us", "abs($u0 - $u1) + $2", WRAPPING),
    NVVM("sad.i", "__sad($s0, $s1, $u2)", UNSIGNED),
    NVVM("sad.ui", "__usad($u0, $u1, $u2)", UNSIGNED),
    NVVM("idp4a.s.s", "__dp4a($s0, $s1, $s2)", SIGNED),
    NVVM("idp4a.u.u", "__dp4a($u0, $u1, $u2)", UNSIGNED),
    PTX_THREE("idp4a.s.u", "dp4a.s32.u32"),
    NVVM("idp2a.s.s", "__dp2a_lo($s0, $s1, $s3)", SIGNED, .needs = CXX_THIRD_IS_ZERO),
    NVVM("idp2a.u.u", "__dp2a_lo($u0, $u1, $u3)", UNSIGNED, .needs = CXX_THIRD_IS_ZERO),
    NVVM("idp2a.s.s", "__dp2a_hi($s0, $s1, $s3)", SIGNED),
    NVVM("idp2a.u.u", "__dp2a_hi($u0, $u1, $u3)", UNSIGNED),
    PTX_TWO("bmsk.clamp", "bmsk.clamp.b32"),
    PTX_TWO("sext.wrap", "szext.wrap.s32"),

    SIMD("add", "add", "($b0, $b1)"),
    SIMD("sub", "sub", "($b0, $b1)"),
    SIMD("llvm.abs", "abs", "($b0)"),
    SIMD("llvm.smin", "mins", "($b0, $b1)"),
    SIMD("llvm.smax", "maxs", "($b0, $b1)"),
    SIMD("llvm.umin", "minu", "($b0, $b1)"),
    SIMD("llvm.umax", "maxu", "($b0, $b1)"),
    SIMD("llvm.sadd.sat", "addss", "($b0, $b1)"),
    SIMD("llvm.uadd.sat", "addus", "($b0, $b1)"),
    SIMD("llvm.ssub.sat", "subss", "($b0, $b1)"),
    SIMD("llvm.usub.sat", "subus", "($b0, $b1)"),

    {"llvm.sqrt", "__fsqrt_rn($0)", CXX_UNSIGNED, CUDA, CXX_F32},
    ROUNDINGS(ARITHMETIC, "add", "fadd", "dadd", "($0, $1)"),
    ROUNDINGS(ARITHMETIC, "mul", "fmul", "dmul", "($0, $1)"),
    ROUNDINGS(ARITHMETIC, "div", "fdiv", "ddiv", "($0, $1)"),
    ROUNDINGS(ARITHMETIC, "fma", "fmaf", "fma", "($0, $1, $2)"),
    ROUNDINGS(ARITHMETIC, "sqrt", "fsqrt", "dsqrt", "($0)"),
    ROUNDINGS(ARITHMETIC, "rcp", "frcp", "drcp", "($0)"),
    ROUNDINGS(CONVERSION, "d2f", "double2float", "$0"),
    ROUNDINGS(CONVERSION, "i2f", "int2float", "$s0"),
    ROUNDINGS(CONVERSION, "ui2f", "uint2float", "$u0"),
    ROUNDINGS(CONVERSION, "ll2f", "ll2float", "$s0"),
    ROUNDINGS(CONVERSION, "ull2f", "ull2float", "$u0"),
    ROUNDINGS(CONVERSION, "ll2d", "ll2double", "$s0"),
    ROUNDINGS(CONVERSION, "ull2d", "ull2double", "$u0"),
    ROUNDINGS(TO_SIGNED, "f2i", "float2int", "0"),
    ROUNDINGS(TO_SIGNED, "f2ll", "float2ll", "$L"),
    ROUNDINGS(TO_SIGNED, "d2i", "double2int", "$L"),
    ROUNDINGS(TO_SIGNED, "d2ll", "double2ll", "$L"),
    ROUNDINGS(TO_UNSIGNED, "f2ui", "float2uint", "0"),
    ROUNDINGS(TO_UNSIGNED, "f2ull", "float2ull", "$M / 2 + 1"),
    ROUNDINGS(TO_UNSIGNED, "d2ui", "double2uint", "$M / 2 + 1"),
    ROUNDINGS(TO_UNSIGNED, "d2ull", "double2ull", "$M / 2 + 1"),
    BOTH_FORMATS("fmin", "fmin$F($0, $1)"),
    BOTH_FORMATS("fmax", "fmax$F($0, $1)"),
    NVVM("saturate.f", "__saturatef($0)", UNSIGNED),
    NVVM("div.approx.f", "__fdividef($0, $1)", UNSIGNED),
    NVVM("rsqrt.approx.f", "rsqrtf($0)", UNSIGNED),
    NVVM("lg2.approx.f", "__log2f($0)", UNSIGNED),
    NVVM("sin.approx.f", "__sinf($0)", UNSIGNED),
    NVVM("cos.approx.f", "__cosf($0)", UNSIGNED),
    NVVM("ex2.approx", "exp2f($0)", UNSIGNED, .sources = CXX_F32),

    {"bitcast", "__half_as_ushort($0)", CXX_UNSIGNED, CUDA, CXX_F16},
    {"bitcast", "__bfloat16_as_ushort($0)", CXX_UNSIGNED, CUDA, CXX_BF16},
    {"bitcast", "__ushort_as_half($u0)", CXX_UNSIGNED, CUDA, .results = CXX_F16},
    {"bitcast", "__ushort_as_bfloat16($u0)", CXX_UNSIGNED, CUDA, .results = CXX_BF16},
    {"fadd", "__hadd2_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES, VECTOR},
    {"fsub", "__hsub2_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES, VECTOR},
    {"fmul", "__hmul2_rn($0, $1)", CXX_UNSIGNED, CUDA, HALVES, VECTOR},
    HALF("llvm.fma", "__hfma", "__hfma2", "($0, $1, $2)"),
    {"fneg", "__hneg2($0)", CXX_UNSIGNED, CUDA, HALVES, .needs = CXX_ANY_NAN | CXX_WHOLE_VECTOR},
    {"llvm.fabs", "__habs($0)", CXX_UNSIGNED, CUDA, HALVES, .needs = CXX_ANY_NAN},
    {"llvm.fabs", "__habs2($0)", CXX_UNSIGNED, CUDA, HALVES, .needs = CXX_ANY_NAN | CXX_WHOLE_VECTOR},
    HALF("llvm.minnum", "__hmin", "__hmin2", "($0, $1)"),
    HALF("llvm.maxnum", "__hmax", "__hmax2", "($0, $1)"),
    HALF("llvm.minimum", "__hmin_nan", "__hmin2_nan", "($0, $1)"),
    HALF("llvm.maximum", "__hmax_nan", "__hmax2_nan", "($0, $1)"),
    HALF("llvm.floor", "hfloor", "h2floor", "($0)"),
    HALF("llvm.ceil", "hceil", "h2ceil", "($0)"),
    HALF("llvm.trunc", "htrunc", "h2trunc", "($0)"),
    HALF("llvm.rint", "hrint", "h2rint", "($0)"),
    HALF_COMPARE("one", "ne"),
    HALF_COMPARE("ueq", "equ"),
    HALF_COMPARE("ult", "ltu"),
    HALF_COMPARE("uge", "geu"),
    NVVM("f2f16.rn", "__float2half_rn($0)", UNSIGNED),
    NVVM("f2f16.rz", "__float2half_rz($0)", UNSIGNED),
    NVVM("f2bf16.rn", "__float2bfloat16_rn($0)", UNSIGNED),
    NVVM("f2bf16.rz", "__float2bfloat16_rz($0)", UNSIGNED),
    NVVM("ff2f16x2.rn", "__floats2half2_rn($1, $0)", UNSIGNED),
    NVVM("ff2bf16x2.rn", "__floats2bfloat162_rn($1, $0)", UNSIGNED),
    FP8("e4m3x2", "__NV_E4M3"),
    FP8("e5m2x2", "__NV_E5M2"),

    SHUFFLE("up", "__shfl_up_sync"),
    SHUFFLE("down", "__shfl_down_sync"),
    SHUFFLE("bfly", "__shfl_xor_sync"),
    SHUFFLE("idx", "__shfl_sync"),
    NVVM("vote.all.sync", "__all_sync($u0, $1) != 0", UNSIGNED),
    NVVM("vote.any.sync", "__any_sync($u0, $1) != 0", UNSIGNED),
    NVVM("vote.uni.sync", "__uni_sync($u0, $1) != 0", UNSIGNED),
    NVVM("vote.ballot.sync", "__ballot_sync($u0, $1)", UNSIGNED),
    NVVM("match.any.sync.i32", "__match_any_sync($u0, $u1)", UNSIGNED),
    NVVM("match.any.sync.i64", "__match_any_sync($u0, $u1)", UNSIGNED),
    NVVM("bar.warp.sync", "__syncwarp($u0)", UNSIGNED),
    REDUCTION("add", "add", "$u0", UNSIGNED),
    REDUCTION("and", "and", "$u0", UNSIGNED),
    REDUCTION("or", "or", "$u0", UNSIGNED),
    REDUCTION("xor", "xor", "$u0", UNSIGNED),
    REDUCTION("min", "min", "$s0", SIGNED),
    REDUCTION("max", "max", "$s0", SIGNED),
    REDUCTION("umin", "min", "$u0", UNSIGNED),
    REDUCTION("umax", "max", "$u0", UNSIGNED),
    BARRIER("sync.aligned.all", "__syncthreads()", UNSIGNED),
    BARRIER("red.and.aligned.all", "__syncthreads_and($1) != 0", UNSIGNED),
    BARRIER("red.or.aligned.all", "__syncthreads_or($1) != 0", UNSIGNED),
    BARRIER("red.popc.aligned.all", "__syncthreads_count($1)", SIGNED),

    {"fence", "__threadfence$X()", CXX_UNSIGNED, CUDA},
    /* PTX makes a volatile access a relaxed one, for the whole system. */
    {"load", "*(volatile $T *)$0", CXX_UNSIGNED, CUDA, .results = CXX_I8 | CXX_I16 | WORDS},
    {"store", "*(volatile $T *)$1 = $u0", CXX_UNSIGNED, CUDA, CXX_I8 | CXX_I16 | WORDS},
    {"cmpxchg", "atomicCAS$X($p0, $u1, $u2)", CXX_UNSIGNED, CUDA, .results = WORDS},
    {"cmpxchg", "atomicCAS($p0, ($T)$u1, ($T)$u2)", CXX_UNSIGNED, CUDA, .results = CXX_I16},
    ATOMIC("xchg", "Exch", "$u1", UNSIGNED, WORDS),
    ATOMIC("add", "Add", "$u1", UNSIGNED, WORDS),
    ATOMIC("sub", "Sub", "$u1", UNSIGNED, CXX_I32),
    ATOMIC("sub", "Add", "-$u1", UNSIGNED, CXX_I64),
    ATOMIC("and", "And", "$u1", UNSIGNED, WORDS),
    ATOMIC("or", "Or", "$u1", UNSIGNED, WORDS),
    ATOMIC("xor", "Xor", "$u1", UNSIGNED, WORDS),
    ATOMIC("min", "Min", "$s1", SIGNED, WORDS),
    ATOMIC("max", "Max", "$s1", SIGNED, WORDS),
    ATOMIC("umin", "Min", "$u1", UNSIGNED, WORDS),
    ATOMIC("umax", "Max", "$u1", UNSIGNED, WORDS),
    ATOMIC("uinc_wrap", "Inc", "$u1", UNSIGNED, CXX_I32),
    ATOMIC("udec_wrap", "Dec", "$u1", UNSIGNED, CXX_I32),
    ATOMIC("fadd", "Add", "$1", UNSIGNED, REALS),
    {"atomicrmw fadd", "atomicAdd($p0, $1)", CXX_UNSIGNED, CUDA, .results = HALVES},
};
/* clang-format on */

const CxxSpellingGroup cxx_cuda_spellings = {rows, COUNT_OF(rows)};
