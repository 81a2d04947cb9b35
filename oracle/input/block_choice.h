/* block_choice.h: infer the block for a launch that has its arguments and no --block. */
#ifndef LANESMITH_ORACLE_INPUT_BLOCK_CHOICE_H
#define LANESMITH_ORACLE_INPUT_BLOCK_CHOICE_H
#include "core/program/launch.h"
#include "core/program/program.h"

/* Takes the first likely block on which the reference finds the kernel defined: a thread for each
 * element of a buffer, if that will do. Unless `has_grid`, it may add blocks to reach them all.
 * Returns a note for the user, or NULL if the kernel needs only one thread. */
const char *block_choose(Arena *arena, const Module *module, const Function *kernel, bool has_grid,
                         uint64_t max_steps, Launch *launch);

#endif
