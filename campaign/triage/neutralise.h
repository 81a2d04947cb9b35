/* neutralise.h: to neutralise a pattern is to edit a kernel so that the compiler no longer sees
 * the pattern, while the kernel computes the same values. The edit depends on the pattern:
 *
 * - One with links, such as an add that feeds an add.sat: each linked source is hidden. It passes
 *   through instructions that keep its value, and that the compiler cannot see through.
 * - A single instruction: it is replaced by an input or a constant that holds its right result.
 *   In a loop, that is the result of the last iteration.
 * - A loop with two entries: one entry is closed. This does change what the kernel computes. */
#ifndef LANESMITH_CAMPAIGN_TRIAGE_NEUTRALISE_H
#define LANESMITH_CAMPAIGN_TRIAGE_NEUTRALISE_H
#include "core/program/pattern.h"
#include "reducer/state.h"

/* A kernel with one launch, and the index in which patterns are matched. */
typedef struct IndexedKernel {
    Kernel kernel;
    MatchIndex match_index;
    ReduceState *state; /* the values that it computes; NULL until they are needed */
} IndexedKernel;

typedef LIST(Pattern) PatternList;

/* Takes a copy of the kernel, with the judge's architecture. */
IndexedKernel indexed_kernel_create(Arena *arena, const Judge *judge, const Kernel *kernel);
/* A copy of the kernel with every match of every pattern neutralised. */
Kernel neutralise_patterns(IndexedKernel *indexed, const PatternList *patterns, Arena *arena);

/* Hide one source, or replace one instruction, in a copy; false if that cannot be done there. */
bool neutralise_source(IndexedKernel *indexed, uint32_t function, uint32_t node, uint32_t source,
                       Arena *arena, Kernel *copy);
bool neutralise_instr(IndexedKernel *indexed, uint32_t function, uint32_t node, Arena *arena,
                      Kernel *copy);

#endif
