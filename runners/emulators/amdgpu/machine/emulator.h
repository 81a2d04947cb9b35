/* emulator.h: runs the kernels of one code object. Blocks run one after another, and the
 * wavefronts of a block take turns. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_EMULATOR_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_EMULATOR_H
#include "runners/emulators/amdgpu/decode/decoder.h"
#include "runners/emulators/amdgpu/machine/code_object.h"
#include "runners/runner.h"

typedef struct Emulator {
    Arch arch;
    Decoder decoder;
    CodeObject object;
    const GcnInstruction **instructions; /* by word of the code; NULL until it is first reached */
    /* Wavefronts, LDS and scratch: on the heap, kept between runs and never cleared. */
    uint8_t *workspace;
    size_t workspace_size;
} Emulator;

bool gcn_emulate(Emulator *emulator, Arena *arena, const RunRequest *request, Outcome *outcome,
                 Error *err);
/* The address must satisfy gcn_is_code. */
RETURNS_NONNULL const GcnInstruction *gcn_instruction_at(Emulator *emulator, uint64_t address);

#endif
