/* uses.h: checks gcn_uses against what the emulator does. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_USES_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_AMDGPU_USES_H
#include "runners/emulators/amdgpu/decode/table.h"

/* Makes each instruction that is decoded with this table check itself when it is first executed.
 * The test fails if it changes a register that it is not said to write, or if what it writes
 * depends on one that it is not said to read. It serves one table at a time. */
void gcn_test_check_uses(GcnOpcodeTable *table);

#endif
