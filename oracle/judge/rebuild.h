/* rebuild.h: judges the same kernels again and again, with other arguments for one stage.
 * The reference runs each kernel once, the stages before that one run once for each batch, and
 * those after it not at all. As in judge_stage, the reference runs an output that is PTX or IR. */
#ifndef LANESMITH_ORACLE_JUDGE_REBUILD_H
#define LANESMITH_ORACLE_JUDGE_REBUILD_H
#include "oracle/judge/judge.h"

typedef struct Rebuilder Rebuilder;

/* The kernels are as for judge_kernels, and only the first launch of each is tried. `bugs` are
 * as for judge_stage, one each. `stage` is an index into their pipeline. The result lives in
 * `arena`, and grows there. */
Rebuilder *rebuilder_open(Judge *judge, Arena *arena, const Kernel *kernels, const Judgement *bugs,
                          uint32_t count, uint32_t stage, Error *err);
/* Sets `verdicts[i]` for each `i` in `chosen`, which ascends. It costs one run of the stage, unless
 * that fails on some of the kernels. */
bool rebuilder_judge(Rebuilder *rebuilder, const StringList *arguments, const IndexList *chosen,
                     Verdict *verdicts, Error *err);

#endif
