/* judges.h: the options that choose targets and runners, and the judges that they open. */
#ifndef LANESMITH_CLI_JUDGES_H
#define LANESMITH_CLI_JUDGES_H
#include "cli/command.h"
#include "oracle/judge/judge.h"

typedef LIST(Target) TargetList;

typedef struct JudgeSettings {
    TargetList targets;
    JudgeOptions options;
    bool both_runners;
} JudgeSettings;

/* -t, --runner, --timeout, --compile-timeout and --max-steps. */
extern const Option judge_options[];
/* Adds to a TargetList. */
OptionParser option_target;

/* Keeps the judges that it opens with one JudgeSettings, so that many files share them. Zeroed, it
 * is empty. */
typedef struct JudgePool {
    Arena arena;
    JudgeList judges;
} JudgePool;

/* Appends the target's judges: two with --runner both, if it has a GPU runner; else one. */
bool judge_pool_get(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                    const Target *target, JudgeList *judges, Error *err);
void judge_pool_close(JudgePool *pool);

/* Says on standard error which compiler and runner serve the target; fails if none can. */
bool announce_target(Arena *arena, const JudgeSettings *settings, const Target *target, Error *err);

#endif
