/* alu.h: the forms of arithmetic. They fetch the sources, call a row's meaning once for each
 * active lane, and store the results. Every source is read before any result is written. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ALU_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ALU_H
#include "runners/emulators/amdgpu/decode/opcodes.h"
#include "runners/emulators/amdgpu/decode/syntax.h"
#include "runners/emulators/amdgpu/machine/wave.h"

extern const Form gcn_scalar_form;
/* VOP1, VOP2, VOPC and VOP3, with SDWA and DPP. */
extern const Form gcn_vector_form;
/* VOP3P. If the result is a pair, the meaning is called for each half. */
extern const Form gcn_packed_form;
/* VOP3P whose sources are each f32 or f16. The variant is the result's shift. */
extern const Form gcn_mixed_form;

void gcn_execute_vector(Wave *wave, const GcnInstruction *instruction);
/* The lane that `lane` takes its first source from, or -1 if there is none. */
int gcn_dpp_source(Wave *wave, const Dpp *dpp, unsigned lane);
/* The bits of an operand that has `may_repeat` set. */
uint64_t gcn_constant_pair(Wave *wave, const GcnOperand *operand);
/* A NaN as the hardware is taken to make it. `cause` is an operand in the same format. */
uint64_t gcn_nan(Wave *wave, FloatFormat format, uint64_t cause);

/* Whether an exact integer result lies outside the type. */
static inline bool overflows(uint64_t value, const TypeTraits *type) {
    return value != extend_as(type, value);
}

#endif
