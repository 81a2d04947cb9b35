/* judges.h: the options that choose targets and runners, and the judges that they open. */
#ifndef LANESMITH_CLI_JUDGES_H
#define LANESMITH_CLI_JUDGES_H
#include "cli/command.h"
#include "oracle/judge/judge.h"

typedef LIST(Target) TargetList;
typedef LIST(Judge *) JudgeList;

typedef struct JudgeSettings {
    TargetList targets;
    JudgeOptions options;
    bool both_runners;
} JudgeSettings;

/* -t, --runner, --timeout, --compile-timeout and --max-steps. */
extern const Option judge_options[];
/* Adds to a TargetList. */
OptionParser option_target;

/* Keeps each judge that it opens, so that many files share it. Zeroed, it is empty. */
typedef struct JudgePool {
    Arena arena;
    StringList keys;
    JudgeList judges;
} JudgePool;

/* Appends the target's judges: two with --runner both, if it has a GPU runner; else one. */
bool judge_pool_get(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                    const Target *target, JudgeList *judges, Error *err);
void judge_pool_close(JudgePool *pool);

#endif
