#include "tests/core/numeric/cuda_conversions.h"

#include <cstring>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>

template <typename Value> static Value from_bits(uint64_t bits) {
    Value value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

/* The headers have one function for each pair of source type and family. */
#define NARROW(family, from_half, ...)                                                             \
    (from == FLOAT_F64   ? __nv_cvt_double_to_##family(from_bits<double>(bits), __VA_ARGS__)       \
     : from == FLOAT_F32 ? __nv_cvt_float_to_##family(from_bits<float>(bits), __VA_ARGS__)         \
     : from == FLOAT_F16                                                                           \
         ? from_half(from_bits<__half_raw>(bits), __VA_ARGS__)                                     \
         : __nv_cvt_bfloat16raw_to_##family(from_bits<__nv_bfloat16_raw>(bits), __VA_ARGS__))

static uint8_t half_to_e8m0(__half_raw half, __nv_saturation_t saturation, cudaRoundMode rounding) {
    return __nv_cvt_float_to_e8m0(__half2float(half), saturation, rounding);
}

static __nv_fp8_interpretation_t fp8_kind(FloatFormat format) {
    return format == FLOAT_E4M3 ? __NV_E4M3 : __NV_E5M2;
}

static __nv_fp6_interpretation_t fp6_kind(FloatFormat format) {
    return format == FLOAT_E2M3 ? __NV_E2M3 : __NV_E3M2;
}

uint64_t cuda_narrow(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t bits) {
    __nv_saturation_t saturation = mode.saturate_finite ? __NV_SATFINITE : __NV_NOSAT;
    cudaRoundMode rounding = mode.rounding == ROUND_TOWARD_ZERO ? cudaRoundZero
                             : mode.rounding == ROUND_UP        ? cudaRoundPosInf
                                                                : cudaRoundNearest;
    if (to == FLOAT_UE8M0)
        return NARROW(e8m0, half_to_e8m0, saturation, rounding);
    if (float_width(to) == 8)
        return NARROW(fp8, __nv_cvt_halfraw_to_fp8, saturation, fp8_kind(to));
    if (float_width(to) == 6)
        return NARROW(fp6, __nv_cvt_halfraw_to_fp6, fp6_kind(to), rounding);
    return NARROW(fp4, __nv_cvt_halfraw_to_fp4, __NV_E2M1, rounding);
}

uint64_t cuda_widen(FloatFormat from, uint8_t bits) {
    if (from == FLOAT_UE8M0)
        return __nv_cvt_e8m0_to_bf16raw(bits).x;
    if (float_width(from) == 8)
        return __nv_cvt_fp8_to_halfraw(bits, fp8_kind(from)).x;
    if (float_width(from) == 6)
        return __nv_cvt_fp6_to_halfraw(bits, fp6_kind(from)).x;
    return __nv_cvt_fp4_to_halfraw(bits, __NV_E2M1).x;
}
