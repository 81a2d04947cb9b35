/* wave_start.h: "Initial Kernel Execution State" of LLVM's AMDGPUUsage. All else is junk. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_WAVE_START_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_WAVE_START_H
#include "runners/emulators/amdgpu/machine/wave.h"

/* Each lane's scratch, with room for a dynamic stack if the kernel has one. */
uint32_t gcn_scratch_bytes(const LoadedKernel *kernel);
/* `index` counts the waves of the block. `scratch` has room for all of this wave's lanes. */
void gcn_wave_start(Wave *wave, Dispatch *dispatch, uint32_t block, uint32_t index,
                    uint8_t *scratch);

#endif
