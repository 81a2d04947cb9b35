/* dce.h: clear up after edits. Neither function changes what a kernel computes. */
#ifndef LANESMITH_CORE_PROGRAM_DCE_H
#define LANESMITH_CORE_PROGRAM_DCE_H
#include "core/program/kernel.h"

/* Removes only what would make the module ill-formed: unreachable blocks and stale phi edges. */
void module_repair(Module *module);
/* Also removes idle branches, unused values, and the functions, symbols and kernel parameters
 * that nothing needs. All launches must start one function; they lose arguments likewise. */
void kernel_dce(Kernel *kernel);

/* The parts of those. */
void function_repair_blocks(Module *module, uint32_t function);
/* Whether it found a branch or block to remove. */
bool function_straighten(Module *module, uint32_t function);
void kernel_drop_unused(Kernel *kernel, uint32_t entry);

#endif
