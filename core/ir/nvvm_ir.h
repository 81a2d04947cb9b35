/* nvvm_ir.h: NVVM IR, the part of LLVM IR that NVIDIA's specification for libNVVM supports, in its
 * modern dialect. libNVVM compiles more than that, but promises nothing for the rest. */
#ifndef LANESMITH_IR_NVVM_IR_H
#define LANESMITH_IR_NVVM_IR_H
#include "core/ir/table.h"

/* Every libNVVM that has the modern dialect reads the syntax of this LLVM. */
enum { NVVM_LLVM_MAJOR = 19 };

#define NVVM_DATA_LAYOUT                                                                           \
    "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-"   \
    "v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
/* The node of !nvvmir.version. */
#define NVVM_VERSION_NODE "!{i32 2, i32 0}"

/* `t` and `u` are the row's overloaded types. Each may be NULL, to ask about any. */
bool nvvm_supports_row(const IrOp *op, const Type *t, const Type *u);
/* Names the first thing in the module that is not NVVM IR; NULL if there is none. */
const char *nvvm_find_unsupported(Arena *arena, const Module *module);
/* Whether an atomic is stronger than monotonic. NVVM IR accepts that, but has no memory model. */
bool nvvm_relies_on_ordering(const Module *module);
/* Gives the text of a module the data layout, triple and version without which libNVVM refuses it.
 */
Bytes nvvm_adapt_text(Arena *arena, Bytes text);

#endif
