/* source_build.h: the builds that front ends make of a kernel's source, for one target.
 * The tested build is the target's own. The others are witnesses, which say what the source means:
 * another front end's output, and nvcc's own without its optimiser. Each is made on first use, and
 * the source keeps it. */
#ifndef LANESMITH_ORACLE_JUDGE_SOURCE_BUILD_H
#define LANESMITH_ORACLE_JUDGE_SOURCE_BUILD_H
#include "oracle/judge/judge.h"
#include "oracle/reference/reference.h"
#include "runners/compilers/frontend/frontend.h"

/* A target's own front end, and the one to hold it against. Zeroed, none has been looked for. */
typedef struct Frontends {
    Compiler own, other; /* `other` has no path if none is installed */
} Frontends;

/* Finds them, unless that has been done. */
bool frontends_find(Arena *arena, const Target *target, Frontends *frontends, Error *err);

typedef struct SourceCase {
    Arena *arena;
    const Kernel *kernel; /* with a source */
    const Target *target;
    const JudgeOptions *options;
    const Frontends *frontends;
} SourceCase;

typedef struct SourceBuild {
    const char *name;             /* for the user, as in "nvcc's unoptimised build" */
    const FrontendOutput *output; /* NULL if no front end ran */
    Kernel kernel;       /* the output with the case's launches, under its own names; no source */
    const char *problem; /* why there is no kernel; else NULL */
    bool may_differ;     /* the source or its options ask each front end for another program */
    bool relaxes_floats; /* an option is one such reason */
} SourceBuild;

/* Fails unless there is a kernel, or the front end broke. */
bool source_build_tested(const SourceCase *source, SourceBuild *build, Error *err);
/* These fail only if a stop was requested. */
bool source_build_other(const SourceCase *source, SourceBuild *build, Error *err);
bool source_build_unoptimised(const SourceCase *source, SourceBuild *build, Error *err);
/* The tested build, with every `__restrict__` defined away. */
bool source_build_unrestricted(const SourceCase *source, SourceBuild *build, Error *err);

/* Runs a launch in the reference. A build without a kernel gives RUN_UNSUPPORTED. */
Outcome source_build_run(const SourceCase *source, const SourceBuild *build, uint32_t launch);
/* The same with other options, such as an observer. */
Outcome source_build_observe(const SourceCase *source, const SourceBuild *build, uint32_t launch,
                             ReferenceOptions options);

#endif
