// Goes before a HIP source. It has what older HIP headers expect of clang, and what they need from
// ROCm's device library if the machine lacks that. A function that is not here then stays a
// declaration, and a call to it is `unsupported`.
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE LANESMITH_WAVE_SIZE
#endif
typedef _Float16 lanesmith_half2 __attribute__((ext_vector_type(2)));
typedef short lanesmith_short2 __attribute__((ext_vector_type(2)));

// From version 23, clang declares only the library's functions that its own headers call.
#if __clang_major__ >= 23
#define LANESMITH_EXTERN extern "C" __attribute__((device))
#define LANESMITH_DECLARE(name)                                                                    \
    LANESMITH_EXTERN _Float16 __ocml_##name##_f16(_Float16);                                       \
    LANESMITH_EXTERN lanesmith_half2 __ocml_##name##_2f16(lanesmith_half2);                        \
    LANESMITH_EXTERN float __ocml_##name##_f32(float);                                             \
    LANESMITH_EXTERN double __ocml_##name##_f64(double);
LANESMITH_DECLARE(ceil) LANESMITH_DECLARE(cos) LANESMITH_DECLARE(exp) LANESMITH_DECLARE(exp10)
LANESMITH_DECLARE(exp2) LANESMITH_DECLARE(fabs) LANESMITH_DECLARE(floor) LANESMITH_DECLARE(log)
LANESMITH_DECLARE(log10) LANESMITH_DECLARE(log2) LANESMITH_DECLARE(rint) LANESMITH_DECLARE(rsqrt)
LANESMITH_DECLARE(sin) LANESMITH_DECLARE(sqrt) LANESMITH_DECLARE(trunc)
LANESMITH_EXTERN int __ocml_isinf_f16(_Float16), __ocml_isnan_f16(_Float16);
LANESMITH_EXTERN lanesmith_short2 __ocml_isinf_2f16(lanesmith_half2);
LANESMITH_EXTERN lanesmith_short2 __ocml_isnan_2f16(lanesmith_half2);
LANESMITH_EXTERN _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
LANESMITH_EXTERN lanesmith_half2 __ocml_fma_2f16(lanesmith_half2, lanesmith_half2, lanesmith_half2);
LANESMITH_EXTERN float __ockl_fdot2(lanesmith_half2, lanesmith_half2, float, bool);
#endif
#include <hip/hip_runtime.h>

#define LANESMITH_DEVICE extern "C" __attribute__((device, always_inline)) inline

#ifdef LANESMITH_NO_DEVICE_LIBRARY
#define LANESMITH_BY_AXIS(name, value)                                                             \
    LANESMITH_DEVICE unsigned long __ockl_get_##name(unsigned axis) {                              \
        return axis == 0 ? value##_x() : axis == 1 ? value##_y() : value##_z();                    \
    }
LANESMITH_BY_AXIS(local_id, __builtin_amdgcn_workitem_id)
LANESMITH_BY_AXIS(group_id, __builtin_amdgcn_workgroup_id)
LANESMITH_BY_AXIS(local_size, __builtin_amdgcn_workgroup_size)

// Code object 5's implicit arguments start with the block counts.
LANESMITH_DEVICE unsigned long __ockl_get_num_groups(unsigned axis) {
    return ((const __attribute__((address_space(4))) unsigned *)
                __builtin_amdgcn_implicitarg_ptr())[axis];
}
LANESMITH_DEVICE unsigned long __ockl_get_global_size(unsigned axis) {
    return __ockl_get_num_groups(axis) * __ockl_get_local_size(axis);
}
LANESMITH_DEVICE unsigned long __ockl_get_global_id(unsigned axis) {
    return __ockl_get_group_id(axis) * __ockl_get_local_size(axis) + __ockl_get_local_id(axis);
}
LANESMITH_DEVICE unsigned __ockl_lane_u32() {
    return __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
}
LANESMITH_DEVICE bool __ockl_wfany_i32(int x) { return __builtin_amdgcn_ballot_w64(x != 0); }
LANESMITH_DEVICE bool __ockl_wfall_i32(int x) { return !__builtin_amdgcn_ballot_w64(x == 0); }

// HIP gives these only 0 or 1.
LANESMITH_DEVICE int __ockl_wgred_add_i32(int x) {
    __shared__ int sum;
    __syncthreads();
    __atomic_store_n(&sum, 0, __ATOMIC_RELAXED);
    __syncthreads();
    __atomic_fetch_add(&sum, x, __ATOMIC_RELAXED);
    __syncthreads();
    return sum;
}
LANESMITH_DEVICE int __ockl_wgred_or_i32(int x) { return __ockl_wgred_add_i32(x) != 0; }
LANESMITH_DEVICE int __ockl_wgred_and_i32(int x) { return !__ockl_wgred_add_i32(!x); }

LANESMITH_DEVICE unsigned __ockl_clz_u32(unsigned x) { return x ? __builtin_clz(x) : 32; }
LANESMITH_DEVICE unsigned long __ockl_clz_u64(unsigned long x) {
    return x ? __builtin_clzl(x) : 64;
}
LANESMITH_DEVICE int __ockl_mul24_i32(int a, int b) { return (long)(a << 8 >> 8) * (b << 8 >> 8); }
LANESMITH_DEVICE unsigned __ockl_mul24_u32(unsigned a, unsigned b) {
    return (a & 0xffffff) * (b & 0xffffff);
}
LANESMITH_DEVICE unsigned __ockl_sadd_u32(unsigned a, unsigned b, unsigned sum) {
    return (a > b ? a - b : b - a) + sum;
}
LANESMITH_DEVICE int __ockl_mul_hi_i32(int a, int b) { return (long)a * b >> 32; }
LANESMITH_DEVICE unsigned __ockl_mul_hi_u32(unsigned a, unsigned b) {
    return (unsigned long)a * b >> 32;
}

LANESMITH_DEVICE float __ocml_rsqrt_f32(float x) { return __builtin_amdgcn_rsqf(x); }
LANESMITH_DEVICE float __ocml_native_sqrt_f32(float x) { return __builtin_amdgcn_sqrtf(x); }
LANESMITH_DEVICE float __ocml_fmod_f32(float a, float b) { return __builtin_fmodf(a, b); }
LANESMITH_DEVICE float __ocml_fdim_f32(float a, float b) { return a <= b ? 0 : a - b; }
LANESMITH_DEVICE double __ocml_fdim_f64(double a, double b) { return a <= b ? 0 : a - b; }

// Conversions such as __double2int_rd call these.
#define LANESMITH_ROUNDING(name)                                                                   \
    LANESMITH_DEVICE float __ocml_##name##_f32(float x) { return __builtin_##name##f(x); }         \
    LANESMITH_DEVICE double __ocml_##name##_f64(double x) { return __builtin_##name(x); }
LANESMITH_ROUNDING(ceil)
LANESMITH_ROUNDING(floor)
LANESMITH_ROUNDING(rint)
LANESMITH_ROUNDING(trunc)

#define LANESMITH_HALF(name)                                                                       \
    LANESMITH_DEVICE _Float16 __ocml_##name##_f16(_Float16 x) { return __builtin_##name##f16(x); } \
    LANESMITH_DEVICE lanesmith_half2 __ocml_##name##_2f16(lanesmith_half2 x) {                     \
        return lanesmith_half2{__ocml_##name##_f16(x.x), __ocml_##name##_f16(x.y)};                \
    }
LANESMITH_HALF(ceil)
LANESMITH_HALF(exp)
LANESMITH_HALF(exp2)
LANESMITH_HALF(fabs)
LANESMITH_HALF(floor)
LANESMITH_HALF(log)
LANESMITH_HALF(log2)
LANESMITH_HALF(rint)
LANESMITH_HALF(sqrt)
LANESMITH_HALF(trunc)

LANESMITH_DEVICE _Float16 __ocml_fma_f16(_Float16 a, _Float16 b, _Float16 c) {
    return __builtin_fmaf16(a, b, c);
}
LANESMITH_DEVICE lanesmith_half2 __ocml_fma_2f16(lanesmith_half2 a, lanesmith_half2 b,
                                                 lanesmith_half2 c) {
    return __builtin_elementwise_fma(a, b, c);
}

// A failed assert prints through these, and then traps. They only have to link.
LANESMITH_DEVICE unsigned long __ockl_fprintf_stderr_begin() { return 0; }
LANESMITH_DEVICE unsigned long __ockl_fprintf_append_string_n(unsigned long, const char *,
                                                              unsigned long, unsigned) {
    return 0;
}
LANESMITH_DEVICE unsigned long __ockl_fprintf_append_args(unsigned long, unsigned, unsigned long,
                                                          unsigned long, unsigned long,
                                                          unsigned long, unsigned long,
                                                          unsigned long, unsigned long, unsigned) {
    return 0;
}
#endif

// Debian 12's headers want these too.
#if HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR <= 2
#if __clang_major__ > 19
LANESMITH_DEVICE _Float16 __llvm_amdgcn_rcp_f16(_Float16 x) { return __builtin_amdgcn_rcph(x); }
LANESMITH_DEVICE lanesmith_half2 __llvm_amdgcn_rcp_2f16(lanesmith_half2 x) {
    return lanesmith_half2{__llvm_amdgcn_rcp_f16(x.x), __llvm_amdgcn_rcp_f16(x.y)};
}
#endif

// A stronger fence is never wrong.
LANESMITH_DEVICE void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order,
                                               __memory_scope scope) {
    if (scope == __memory_scope_work_group)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    else if (scope == __memory_scope_device)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
    else
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}
#endif
