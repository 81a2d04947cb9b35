/* session.h: rank the lines of a compiler's source by how likely each is to hold a bug.
 * A session mutates lines in a private copy of the current folder, rebuilds the compiler, and
 * reruns tests. Its trials are kept on disk, so a later session resumes it. Call open, prepare and
 * search in turn, and close even after a failure. Preparing changes the process's current folder
 * for good. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_SESSION_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_SESSION_H
#include "reducer/localize/input_bug.h"
#include "reducer/localize/source/mutant_runner.h"
#include "reducer/localize/source/ranking.h"

typedef struct SourceReport {
    RankedLineList ranked;
    Formula formula;
    TestCounts tests;
    uint32_t mutants; /* those that mutate a region together count as one */
    uint32_t resumed, unbuilt, hung, repairs;
    double seconds;   /* of CPU time, in builds and tests */
    bool is_complete; /* no mutant is left to try */
} SourceReport;

/* Of the numbers, 0 is the default, or no limit. */
typedef struct SourceOptions {
    StringList paths;                      /* the files and folders to mutate */
    const char *build;                     /* a shell command */
    StringList failing, passing;           /* the tests, as shell commands */
    StringList coverage, passing_coverage; /* their lcov files */
    const char *folder;                    /* for the trials and the copy; NULL for the cache */
    double seconds;                        /* no mutant starts after this long */
    double cpu_seconds;                    /* over all sessions */
    uint32_t most_mutants;                 /* likewise */
    double build_seconds, test_seconds;    /* for one run of a command */
    Formula formula;
    Isolation isolation;

    /* Both are needed. `announce` gets a line for the user at each step of preparing. `progress`
     * is called before each mutant is built, with the seconds since the search began. */
    void (*announce)(const char *line);
    void (*progress)(void *context, const SourceReport *so_far, const SourceFile *next,
                     double seconds);
    void *context;
} SourceOptions;

/* A kernel that shows the bug, as a failing test. */
typedef struct FailingKernel {
    InputKernel input;
    JudgeSettings judges; /* with one target, whose location is where the compiler is built */
    JudgePool *pool;      /* must stay open until the search has ended */
} FailingKernel;

/* Only `report` is for the caller. */
typedef struct SourceSession {
    Arena *arena;
    SourceOptions options;
    const char *tree; /* the user's folder */
    SourceList sources;
    MutantRunner runner;
    SourceReport report;
} SourceSession;

/* Reads the sources and their coverage. */
bool source_session_open(Arena *arena, const SourceOptions *options, SourceSession *session,
                         Error *err);
/* Builds the unchanged compiler in the copy, and runs each test on it. `kernel` may be NULL if
 * there is a failing command. */
bool source_session_prepare(SourceSession *session, const FailingKernel *kernel, Error *err);
/* Tries mutants until a limit. Even after a failure or a stop, the report ranks those so far. */
bool source_session_search(SourceSession *session, Error *err);
void source_session_close(SourceSession *session);

#endif
