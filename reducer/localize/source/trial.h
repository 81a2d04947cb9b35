/* trial.h: a trial builds one mutant of the compiler, and runs the tests on it. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_TRIAL_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_TRIAL_H
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct MutantTrial {
    bool was_built;
    bool has_hung;                      /* the build or a test ran over its limit */
    uint32_t changed;                   /* failing tests whose result is no longer the same */
    uint32_t repaired;                  /* those of them that now pass */
    uint32_t sampled;                   /* passing tests that were run */
    uint32_t broken;                    /* those of them that now fail */
    double build_seconds, test_seconds; /* of CPU time */
} MutantTrial;

typedef struct TestCounts {
    uint32_t failing, passing;
} TestCounts;

/* How many of all the passing tests it breaks, to judge by those that were run. */
static inline double trial_breakage(const MutantTrial *trial, TestCounts tests) {
    return trial->sampled ? (double)trial->broken * tests.passing / trial->sampled : 0;
}

/* Ochiai's measure, from 0 to 1, of how nearly it affects the failing tests and only those. */
static inline double trial_ochiai(const MutantTrial *trial, TestCounts tests) {
    double affected = trial->changed + trial_breakage(trial, tests);
    return trial->changed ? trial->changed / sqrt(tests.failing * affected) : 0;
}

#endif
