/* inline_only.h: the PTX that a program gets only by writing inline assembly, since no compiler
 * emits it and CUDA's headers have no intrinsic for it. docs/campaigns.md says how that was found.
 * It goes by an instruction's form and the marks on its operands, never by their values. */
#ifndef LANESMITH_PTX_INLINE_ONLY_H
#define LANESMITH_PTX_INLINE_ONLY_H
#include "core/program/program.h"

/* What makes it so, as in "mad24.lo.s32" or "a guard on add.s32". NULL if nothing does. */
const char *ptx_inline_only(Arena *arena, const Instr *instr);

#endif
