/* caller.h: text for a kernel that calls a function. LLVM spells it, since only LLVM knows the
 * function's named types and its calling convention. */
#ifndef LANESMITH_CORE_IR_READER_CALLER_H
#define LANESMITH_CORE_IR_READER_CALLER_H
#include "core/ir/ir.h"

/* The kernel takes the function's parameters, but a buffer for any that is no pointer and no
 * number of up to 64 bits. Then come a buffer for the result, if there is one, and one for each
 * global. Integers of odd widths are widened to a power of two, and at least 8 bits. */
typedef struct IrCaller {
    const char *name, *callee;
    LIST(const Symbol *) globals; /* copied out after the call */
} IrCaller;

typedef LIST(IrCaller) IrCallerList;

/* Appends the kernels to `text`, which ir_read has read, and which is no bitcode. */
bool ir_append_callers(Arena *arena, Bytes *text, ArchFamily family, const IrCallerList *callers,
                       Error *err);

#endif
