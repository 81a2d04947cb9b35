/* source_rules.h: the rules of C++, as clang's IR keeps them before any pass has run. */
#ifndef LANESMITH_ORACLE_JUDGE_SOURCE_RULES_H
#define LANESMITH_ORACLE_JUDGE_SOURCE_RULES_H
#include "oracle/judge/source_build.h"

typedef struct SourceFault {
    const char *detail;    /* with lines of the IR; NULL if the run broke no rule */
    bool is_certain;       /* otherwise CUDA defines it, or it may be of clang's making */
    bool is_race;          /* which is certain once another front end's output is undefined too */
    const char *suspicion; /* a result that only a broken rule is likely to leave open; or NULL */
} SourceFault;

/* The rule that the source broke in this run of its IR. One that touched no result is not seen. */
SourceFault source_find_fault(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                              const Outcome *outcome);
/* Whether the run's uninitialised bytes may be those of a union. clang passes one by value as if
 * it were one of its members, whose padding is then lost. */
bool source_may_lose_bytes(Arena *arena, const Kernel *kernel, const Outcome *outcome);
/* Whether `__restrict__` may stand on something other than a parameter. nvcc heeds that, and
 * clang's IR does not show it. */
bool source_has_unchecked_restrict(Arena *arena, Bytes text);
/* Whether it calls a function of libdevice whose result is not correctly rounded. */
bool source_calls_math_library(const Module *module);
/* A copy of PTX or IR in which each variable is aligned enough to be read as a vector. */
Module *source_align_variables(Arena *arena, const Module *module);
/* A copy of IR without the rules that everyday CUDA breaks: a pointer may also leave its array and
 * come back. */
Module *source_relax_rules(Arena *arena, const Module *module);

#endif
