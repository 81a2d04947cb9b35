/* neighbours.h: kernels one edit away from one that shows a bug, which the compiler gets right. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_NEIGHBOURS_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_NEIGHBOURS_H
#include "oracle/judge/judge.h"

typedef LIST(Kernel) Neighbours;

/* `kernel` has one launch, and `judgement` is its. The same kernel always gets the same ones. */
bool neighbours_find(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     Neighbours *neighbours, Error *err);

#endif
