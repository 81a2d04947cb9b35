/* emulator.h: an emulator holds one code object at a time, and runs its kernels. Blocks run one
 * after another. The wavefronts of a block take turns, each until a barrier, a spin or a limit. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_EMULATOR_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_EMULATOR_H
#include "runners/emulators/amdgpu/decode/decoder.h"
#include "runners/emulators/amdgpu/machine/code_object.h"
#include "runners/runner.h"

typedef struct GcnEmulator {
    GcnDecoder decoder;
    Arena image_arena; /* holds the next three, until the next load */
    GcnCodeObject object;
    const GcnInstruction **instructions; /* by word of the code; NULL until it is first reached */
    const char *unsupported;             /* why no kernel of the object can run, or NULL */
    /* Wavefronts, LDS and scratch: on the heap, kept between runs and never cleared. */
    uint8_t *workspace;
    size_t workspace_size;
} GcnEmulator;

/* `opcodes` is the table for `arch`. Its arena must outlive the emulator. */
bool gcn_emulator_open(GcnEmulator *emulator, const Arch *arch, const GcnOpcodeTable *opcodes,
                       Error *err);
void gcn_emulator_close(GcnEmulator *emulator);
/* These two are as in Runner. An object that is too large loads, and its runs are unsupported. */
bool gcn_emulator_load(GcnEmulator *emulator, Bytes image, Error *err);
bool gcn_emulator_run(GcnEmulator *emulator, Arena *arena, const RunRequest *request,
                      Outcome *outcome, Error *err);

/* For both, the address must satisfy gcn_is_code. */
RETURNS_NONNULL const GcnInstruction *gcn_instruction_at(GcnEmulator *emulator, uint64_t address);
GcnAssembly gcn_assembly_at(const GcnEmulator *emulator, uint64_t address);

#endif
