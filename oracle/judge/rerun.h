/* rerun.h: run a kernel's compiled code on other launches, without compiling it again.
 * The code stays loaded until the judge is next given a kernel. A kernel has no source here. */
#ifndef LANESMITH_ORACLE_JUDGE_RERUN_H
#define LANESMITH_ORACLE_JUDGE_RERUN_H
#include "oracle/judge/judge.h"

typedef struct LoadedCode {
    Judge *judge;
    const Function *entry;
    const char *prefix; /* of the kernel's names in the image */
} LoadedCode;

/* Loads Judgement.code. If that was not kept, compiles the kernel alone. */
bool judge_load_code(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                     LoadedCode *code, Error *err);
/* Runs a launch on which the reference gave `expected`, with RUN_OK. `junk` is as in RunRequest.
 * The judgement is that of the first comparison, with no further check. */
bool judge_rerun(const LoadedCode *code, Arena *arena, const Launch *launch,
                 const Outcome *expected, uint64_t junk, Judgement *judgement, Error *err);

#endif
