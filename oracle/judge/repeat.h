/* repeat.h: judge one kernel several times, since a GPU need not fail every time. */
#ifndef LANESMITH_ORACLE_JUDGE_REPEAT_H
#define LANESMITH_ORACLE_JUDGE_REPEAT_H
#include "oracle/judge/judge.h"

typedef struct Reruns {
    uint32_t runs, faulty;
} Reruns;

/* `judgement` is that of the first run that blames the compiler, or else of the last. */
bool judge_repeatedly(Judge *judge, Arena *arena, const Kernel *kernel, uint32_t times,
                      unsigned judge_flags, Judgement *judgement, Reruns *reruns, Error *err);

#endif
