/* source.h: what commands need of a kernel that has a source, beyond judge_kernels. */
#ifndef LANESMITH_ORACLE_JUDGE_SOURCE_H
#define LANESMITH_ORACLE_JUDGE_SOURCE_H
#include "oracle/judge/source_build.h"

/* What the judge's own front end makes of the source, as source_build_tested gives it. */
bool judge_compile_source(Judge *judge, Arena *arena, const Kernel *kernel, SourceBuild *build,
                          Error *err);
/* What another front end makes of it, as source_build_other gives it. */
bool judge_compile_witness(Judge *judge, Arena *arena, const Kernel *kernel, SourceBuild *build,
                           Error *err);
/* What the source must give on its first launch, with no runner. `note` is as in Judgement. */
bool source_run_reference(Arena *arena, const Kernel *kernel, const Target *target,
                          const JudgeOptions *options, Outcome *outcome, const char **note,
                          Error *err);

#endif
