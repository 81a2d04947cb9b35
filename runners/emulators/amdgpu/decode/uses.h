/* uses.h: which registers and memory a decoded instruction reads and writes. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_USES_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_USES_H
#include "runners/emulators/amdgpu/decode/instruction.h"

/* In a RegisterUse, a scalar register has its own number, and these come after the last one. */
enum {
    GCN_USE_SCC = SCALAR_REGISTERS,
    GCN_USE_MODE,
    GCN_USE_FIRST_VECTOR, /* plus gcn_vector_index */
};

/* The instruction must be modelled. `is_indexed` says that s_set_gpr_idx_on is in force, so that a
 * vector operand may stand for any later register too. */
InstructionUses gcn_uses(const GcnInstruction *instruction, bool is_indexed);

#endif
