/* comparison.h: the tally that `record` and `replay` keep of an emulator against a GPU. */
#ifndef LANESMITH_CLI_COMPARISON_H
#define LANESMITH_CLI_COMPARISON_H
#include "cli/command.h"
#include "oracle/recording/recording.h"

typedef struct Tally {
    uint32_t agreed, differed, undecided;
} Tally;

/* Each counts one kernel, and prints a line unless it agrees. */
void tally_compare(Tally *tally, const Recording *recording, const Judgement *emulated);
void tally_undecided(Tally *tally, const char *name, const char *reason);
/* The reason for a judgement that did not run. */
const char *tally_reason(Arena *arena, const char *side, const Judgement *judgement);
/* Prints the totals. The status is 1 if any differed, and 3 if none was compared. */
ExitStatus tally_finish(const Tally *tally);

#endif
