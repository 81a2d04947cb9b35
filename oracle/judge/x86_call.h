/* x86_call.h: the x86 runner sees a launch and not the function, so it picks each
 * argument's register and extension from the argument's own type. */
#ifndef LANESMITH_ORACLE_JUDGE_X86_CALL_H
#define LANESMITH_ORACLE_JUDGE_X86_CALL_H
#include "core/program/launch.h"
#include "core/program/program.h"

/* Retypes the arguments of `launch`, which fits the function, as its parameters want them.
 * Returns NULL, or why the function cannot be called. */
const char *x86_fit_call(Arena *arena, const Function *function, Launch *launch);

#endif
