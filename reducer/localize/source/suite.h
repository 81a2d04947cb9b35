/* suite.h: the failing and the passing tests, which are shell commands, kernels, or both.
 * Add them while the compiler is unchanged. A zeroed suite is empty. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_SUITE_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_SUITE_H
#include "reducer/localize/bug.h"
#include "reducer/localize/source/neighbours.h"
#include "reducer/localize/source/shell_test.h"
#include "reducer/localize/source/trial.h"

typedef LIST(ShellTest) ShellTests;

typedef struct Suite {
    ShellTests failing, passing;
    const Bug *bug; /* a failing test too, or NULL */
    Neighbours neighbours;
} Suite;

/* `seconds` limits each run, or is 0 for a limit that suits the command. */
bool suite_add_commands(Arena *arena, Suite *suite, const StringList *commands, bool should_pass,
                        double seconds, Error *err);
/* Its kernel fails, and the kernel's neighbours pass. `bug` must outlive the suite. */
bool suite_add_bug(Arena *arena, Suite *suite, const Bug *bug, Error *err);

TestCounts suite_counts(const Suite *suite);
/* Differs for suites whose trials cannot stand for each other's. */
uint64_t suite_hash(const Suite *suite);
/* Fills in the trial's results. After a repair, all passing tests run. After a mere change of a
 * failing test, a sample does, unless the mutant is known to spare them. Otherwise none does. */
bool suite_run(const Suite *suite, bool spares_passing, MutantTrial *trial, Error *err);

#endif
