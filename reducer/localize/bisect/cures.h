/* cures.h: which switches (switches.h) of the stage at fault, each alone, make a kernel right.
 * Kernels with one bug tend to have the same cures, but for those that are broad.
 *
 * A build that turns off many switches at once comes first, and they are tried in halves only for
 * the kernels that it cures. So one kernel costs five to twelve runs of the stage. Kernels share
 * those runs, and each start of nvdisasm, so give many at once. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BISECT_CURES_H
#define LANESMITH_REDUCER_LOCALIZE_BISECT_CURES_H
#include "oracle/judge/judge.h"

/* Names of switches, sorted. One whose build is undecided is in neither list. */
typedef struct Cures {
    StringList tried, curing;
    StringList arguments; /* of each switch in `curing` */
} Cures;

/* Fills `cures[i]` for each kernel. The kernels are as for judge_kernels, and their judgements were
 * made with JUDGE_STAGE. Nothing is tried unless opt, llc or ptxas wrote wrong code. */
bool cures_find(Judge *judge, Arena *arena, const Kernel *kernels, const Judgement *judgements,
                uint32_t count, Cures *cures, Error *err);

#endif
