/* mutant_runner.h: where mutants are built and tested. It writes only to the workspace. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_MUTANT_RUNNER_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_MUTANT_RUNNER_H
#include "reducer/localize/source/journal.h"
#include "reducer/localize/source/search.h"
#include "reducer/localize/source/suite.h"
#include "reducer/localize/source/workspace.h"

/* Zeroed before use; the caller fills in the first two. */
typedef struct MutantRunner {
    const char *build;    /* a shell command */
    double build_seconds; /* its limit with a mutant; 0 for one that suits it */
    Workspace workspace;
    Journal journal;
    Suite suite;
    const SourceFile *changed; /* the one file that is not as it was, or NULL */
} MutantRunner;

/* Builds the unchanged source in the open workspace. Tests can be added after this. */
bool mutant_runner_build_original(MutantRunner *runner, Error *err);
/* Reads the trials of earlier runs that had these sources, this build and these tests. */
bool mutant_runner_resume(MutantRunner *runner, const SourceList *sources, Error *err);
/* The result of an earlier trial of it, or NULL. */
const MutantTrial *mutant_runner_recall(const MutantRunner *runner, const Mutation *mutation);
bool mutant_runner_try(MutantRunner *runner, const Mutation *mutation, MutantTrial *trial,
                       Error *err);
/* Builds the unchanged source again, and fails unless the failing tests are as they were. */
bool mutant_runner_confirm_original(MutantRunner *runner, Error *err);

#endif
