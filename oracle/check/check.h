/* check.h: the policy of `lanesmith check`: judge a kernel on all its builds, and decide what the
 * results prove. A user's target may stand for several builds, as `-t amdgpu` does for IR with and
 * without opt. Their results are ranked: a confirmed bug, an unconfirmed one, an undecided verdict,
 * a partial match, agreement. */
#ifndef LANESMITH_ORACLE_CHECK_CHECK_H
#define LANESMITH_ORACLE_CHECK_CHECK_H
#include "oracle/check/results.h"

typedef struct KernelCheck {
    InputKernel input;
    /* First comes the highest-ranked result for each of the user's targets, in their order. */
    TargetResultList results;
    bool by_runner; /* each runner's results are ranked apart */
} KernelCheck;

/* Those of one file. */
typedef LIST(KernelCheck) KernelCheckList;

/* A match that says nothing of what the file asks for, such as one without a finding's compiler
 * options, becomes undecided, and its detail says how to try that. */
bool kernel_check_run(Arena *arena, JudgePool *pool, const JudgeSettings *settings,
                      const InputKernel *input, uint32_t repeat, KernelCheck *check, Error *err);
/* Whether `result`, one of the check's, is the first for its runner and the user's target. */
bool kernel_check_is_first_for_target(const KernelCheck *check, const TargetResult *result);

/* Where one kernel was read for several families, puts the highest-ranked first. */
void kernel_checks_sort(KernelCheckList *file);
/* For `agree`, whether every result is that. For another verdict, whether each target and runner
 * that the user asked for gives it on one of the file's kernels and builds. */
bool kernel_checks_meet(const KernelCheckList *file, const JudgeSettings *settings,
                        Verdict expected);

#endif
