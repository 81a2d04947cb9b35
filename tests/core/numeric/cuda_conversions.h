/* cuda_conversions.h: the host code of cuda_fp8.h, cuda_fp6.h and cuda_fp4.h, callable from C. */
#ifndef LANESMITH_TESTS_NUMERIC_CUDA_CONVERSIONS_H
#define LANESMITH_TESTS_NUMERIC_CUDA_CONVERSIONS_H
#ifdef __cplusplus
extern "C" {
#endif
#include "core/numeric/floating.h"

/* From f64, f32, f16 or bf16, in a mode that the headers offer for `to`. */
uint64_t cuda_narrow(FloatFormat to, FloatFormat from, FloatMode mode, uint64_t bits);
/* Gives bf16 for ue8m0, and f16 for the rest. */
uint64_t cuda_widen(FloatFormat from, uint8_t bits);

#ifdef __cplusplus
}
#endif
#endif
