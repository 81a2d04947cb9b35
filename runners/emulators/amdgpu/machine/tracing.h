/* tracing.h: the GCN emulator's part in a machine trace. A pair of scalar registers appears there
 * as its two words, and also as one boolean register that has a bit in each lane. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_TRACING_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_TRACING_H
#include "runners/emulators/amdgpu/machine/emulator.h"
#include "runners/emulators/amdgpu/machine/wave.h"

typedef void GcnExecute(GcnWave *wave, const GcnInstruction *instruction);

/* Calls `execute`, for a request that has a trace. */
void gcn_execute_traced(const GcnEmulator *emulator, GcnWave *wave,
                        const GcnInstruction *instruction, GcnExecute *execute);

#endif
