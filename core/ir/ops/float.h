/* float.h: what the float rows share with the files that give them their freedoms. Private to
 * core/ir/ops. */
#ifndef LANESMITH_IR_OPS_FLOAT_H
#define LANESMITH_IR_OPS_FLOAT_H
#include "core/ir/ops/ops.h"
#include "core/numeric/approximate.h"

/* The variants of a sum. */
enum { FLOAT_ADD, FLOAT_SUBTRACT };

/* float.c: for both parts of frexp, whichever the step gives. */
IrBoundsFn ir_frexp_bounds;

/* rewrites.c: each is a row's `element`, and allows for contract, reassoc, arcp and afn. */
IrElementFn ir_rewrite_sum, ir_rewrite_product, ir_rewrite_quotient, ir_rewrite_fma,
    ir_rewrite_multiply_add, ir_rewrite_root, ir_rewrite_scaling, ir_rewrite_narrowing,
    ir_rewrite_widening;

/* accuracy.c: LLVM's own functions, AMD's instructions and NVIDIA's. The variant is a
 * MathFunction, and for NVIDIA these too. */
enum { MATH_FUNCTION_MASK = 0xff, MATH_FLUSHES = 1 << 8, MATH_FAST_QUOTIENT = 1 << 9 };
extern const IrEval ir_function_eval, ir_amd_function_eval, ir_nvidia_function_eval;
/* The `bounds` of the first. */
IrBoundsFn ir_function_bounds;

#endif
