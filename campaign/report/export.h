/* export.h: what is checked before a user's kernel is written out for others to read or run, as
 * a reduction, a report or a recording. */
#ifndef LANESMITH_CAMPAIGN_REPORT_EXPORT_H
#define LANESMITH_CAMPAIGN_REPORT_EXPORT_H
#include "core/base/output_file.h"
#include "reducer/localize/input_bug.h"

/* Sets the output's `inputs` and `origin`. Two runs have one origin if they write the same `kind`
 * of result from the same kernel, launches, target and compiler version, wherever the file is. */
void export_set_origin(Arena *arena, const char *kind, const InputKernel *input,
                       const InputOptions *options, const JudgeSettings *judges,
                       OutputFile *output);
/* Fails if the kernel, or what a compiler makes of it, could hold a file from outside its
 * folder. Call this before a verdict is shown, since that can quote the compiler. */
bool export_check_includes(Arena *arena, const InputKernel *input, const JudgeSettings *judges,
                           Error *err);
/* If the module has code that runs when it is loaded, such as a constructor, opens the bug again
 * without that code, and fails unless the verdict stays. `dropped` then says what the code was;
 * otherwise it is NULL. */
bool export_drop_load_time_code(Arena *arena, JudgePool *pool, const JudgeSettings *judges,
                                InputBug *found, const char **dropped, Error *err);

#endif
