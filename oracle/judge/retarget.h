/* retarget.h: a user's own text, for another architecture than the one it names.
 * Only the words that name the architecture and PTX's version change, the characters of comments
 * and strings that ptxas refuses, and IR that is too new or too old for the LLVM. Lines keep their
 * numbers. */
#ifndef LANESMITH_ORACLE_JUDGE_RETARGET_H
#define LANESMITH_ORACLE_JUDGE_RETARGET_H
#include "core/program/kernel.h"

/* The kernel's original text itself if nothing has to change. */
Bytes retarget_source(Arena *arena, const Kernel *kernel, const PrintOptions *options);
/* A note on what retarget_source rewrites in IR that is newer than the compiler, or NULL. */
const char *retarget_describe_downgrade(Arena *arena, const Kernel *kernel,
                                        const PrintOptions *options);
/* Whether the text is PTX of a later version than the compiler reads. */
bool retarget_lowers_version(const Kernel *kernel, const PrintOptions *options);
/* The first architecture other than `arch` that the original text names, or NULL. */
const char *retarget_replaced_arch(Arena *arena, const Kernel *kernel, const Arch *arch);
/* The first `target-cpu` of an IR function, or NULL. */
const char *retarget_first_cpu(Arena *arena, const Module *module);

#endif
