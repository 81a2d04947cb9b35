/* pool.h: a pool keeps judges open, so that many kernels share the cost of opening them.
 * It holds one for each target and runner, and owns them until it is closed. */
#ifndef LANESMITH_ORACLE_JUDGE_POOL_H
#define LANESMITH_ORACLE_JUDGE_POOL_H
#include "oracle/judge/judge.h"

/* Which judges a user asks for. */
typedef struct JudgeSettings {
    TargetList targets; /* empty to leave the choice to each kernel */
    JudgeOptions options;
    bool both_runners;   /* a GPU and the emulator, for a target that has both */
    bool omits_controls; /* nobody will see them, and each costs another build */
} JudgeSettings;

/* Zeroed, it is empty. Judges are found by their target alone, so every use of one pool must give
 * the same options and runners. */
typedef struct JudgePool {
    Arena arena;
    JudgeList judges;
    /* Called after a target's judges are first opened. May be NULL. */
    void (*on_open)(const JudgeSettings *settings, const Target *target);
} JudgePool;

/* Appends the target's judge; or with both runners, the GPU's and then the emulator's. */
bool judge_pool_get(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                    const Target *target, JudgeList *judges, Error *err);
/* The judge to compare with where the reference cannot run a kernel. It has the same target and
 * runner, at O0; or at the default level, if `judge` is itself at O0. NULL on failure. */
Judge *judge_pool_get_control(JudgePool *pool, Arena *arena, const JudgeSettings *settings,
                              const Judge *judge, Error *err);
void judge_pool_close(JudgePool *pool);

#endif
