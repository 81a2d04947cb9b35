/* targets.h: the options that choose targets and runners, and what the user is told of the choice.
 */
#ifndef LANESMITH_CLI_TARGETS_H
#define LANESMITH_CLI_TARGETS_H
#include "cli/command.h"
#include "oracle/judge/pool.h"

/* For --quick, in `localize` and `report`. */
#define QUICK_HELP "do not try other selectors, options, architectures and versions"

/* They fill a JudgeSettings: -t, --runner, --timeout, --compile-timeout and --max-steps. */
extern const Option judge_options[];
/* Adds to a TargetList. */
OptionParser option_target;
/* For --language: sets a bool, for `c++`. */
OptionParser option_language;
#define LANGUAGE_HELP "c++: plain CUDA or HIP, which goes through nvcc or clang first"

/* An empty pool. It warns on standard error if the emulator is chosen because a GPU is there but
 * cannot be reached. */
JudgePool judge_pool_with_warnings(void);
/* Says on standard error which compiler and runner serve the target; fails if none can.
 * `note` says why it is that compiler, and may be NULL. */
bool announce_target(Arena *arena, const JudgeSettings *settings, const Target *target,
                     const char *note, Error *err);

#endif
