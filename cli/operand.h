/* operand.h: a FILE operand, which is a kernel file or a finding's folder, and its launch options.
 */
#ifndef LANESMITH_CLI_OPERAND_H
#define LANESMITH_CLI_OPERAND_H
#include "cli/command.h"
#include "oracle/input/input.h"

/* They fill an InputOptions: --grid, --block, --shared, --kernel, --arg, --launch-from, --inputs
 * and --source-option. */
extern const Option launch_options[];

/* As input_load_all, input_load_first and input_load_buggy. */
bool operand_load_all(Arena *arena, const char *name, const InputOptions *options,
                      const JudgeSettings *judges, LoadedFile *file, Error *err);
bool operand_load_first(Arena *arena, const char *name, const InputOptions *options,
                        const JudgeSettings *judges, InputKernel *input, Error *err);
bool operand_load_buggy(Arena *arena, const char *name, const InputOptions *options,
                        const JudgeSettings *judges, JudgePool *pool, InputKernel *input,
                        Error *err);

#endif
