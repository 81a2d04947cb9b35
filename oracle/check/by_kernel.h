/* by_kernel.h: judge each kernel of a module apart, so that one which is wrong or cannot be run
 * hides no other, and sum their verdicts up as the module's. */
#ifndef LANESMITH_ORACLE_CHECK_BY_KERNEL_H
#define LANESMITH_ORACLE_CHECK_BY_KERNEL_H
#include "oracle/input/input.h"
#include "oracle/judge/judge.h"

typedef struct KernelVerdict {
    const char *symbol;
    Verdict verdict;
    Evidence evidence;
    const char *detail;
} KernelVerdict;

/* For one input, these are in the same order on every target. */
typedef LIST(KernelVerdict) KernelVerdictList;

/* What matters most to the user is last. */
typedef enum Rank { RANK_AGREE, RANK_PARTIAL, RANK_UNDECIDED, RANK_UNCONFIRMED, RANK_BUG } Rank;
Rank verdict_rank(Verdict verdict, Evidence evidence);

bool input_has_several_kernels(const InputKernel *input);
/* As judge_repeatedly, but for a module. The judge should hold the module. `judgement` is that of
 * the first kernel with a bug, or else with a match, which is `partial` if another is undecided.
 * `kernels` stays empty unless there are several. */
bool judge_by_kernel(Judge *judge, Arena *arena, const InputKernel *input, uint32_t repeat,
                     unsigned flags, Judgement *judgement, Reruns *reruns,
                     KernelVerdictList *kernels, Error *err);

#endif
