/* neutralise.h: keep a pattern from the compiler's sight, and the kernel's values as they are.
 * A linked source takes a detour that the compiler cannot see through. An instruction that is wrong
 * by itself gives way to an input that holds its right result, which in a loop is the last one.
 * A loop with two entries loses one, and that does change values. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_NEUTRALISE_H
#define LANESMITH_CAMPAIGN_TRIAGE_NEUTRALISE_H
#include "core/program/pattern.h"
#include "reducer/state.h"

/* A kernel with one launch, ready to be searched and neutralised. */
typedef struct Specimen {
    Kernel kernel;
    MatchIndex match_index;
    ReduceState *state; /* once it is needed */
} Specimen;

typedef LIST(Pattern) PatternList;

/* Takes a copy of the kernel, with the judge's architecture. */
Specimen specimen_create(Arena *arena, const Judge *judge, const Kernel *kernel);
/* A copy of the specimen with every match of every pattern neutralised. */
Kernel specimen_neutralise(Specimen *specimen, const PatternList *patterns, Arena *arena);

/* The two means, each on its own copy; false if it does not apply there. */
bool specimen_hide_source(Specimen *specimen, uint32_t function, uint32_t node, uint32_t source,
                          Arena *arena, Kernel *copy);
bool specimen_replace(Specimen *specimen, uint32_t function, uint32_t node, Arena *arena,
                      Kernel *copy);

#endif
