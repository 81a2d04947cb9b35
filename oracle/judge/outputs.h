/* outputs.h: hash, compare and describe the buffers that a run leaves.
 * The expected outcome's mask of specified bits applies to both sides. */
#ifndef LANESMITH_ORACLE_JUDGE_OUTPUTS_H
#define LANESMITH_ORACLE_JUDGE_OUTPUTS_H
#include "core/exec/outcome.h"
#include "core/program/launch.h"

/* An element of a buffer argument. */
typedef struct OutputPosition {
    uint32_t argument, element;
} OutputPosition;

/* Copies what a judgement keeps of an outcome, so that the run's own memory can go. */
Outcome outcome_keep(Arena *arena, const Outcome *outcome);

/* XXH3 of the buffers in order, with the bits that `expected` leaves unspecified zeroed. */
uint64_t outputs_hash(const Outcome *outcome, const Outcome *expected);
/* Counts the elements that differ in a bit that both specify, and finds the first. */
uint32_t outputs_count_differences(const Launch *launch, const Outcome *expected,
                                   const Outcome *actual, OutputPosition *first);
/* Whether `actual` specifies every bit that `expected` does. */
bool outputs_as_specified(const Outcome *expected, const Outcome *actual);
/* "argument 1[0..3,7]" for the elements that have unspecified bits; NULL if none has. */
const char *outputs_describe_unspecified(Arena *arena, const Launch *launch,
                                         const Outcome *outcome);
/* Whether the run changed any element that it specifies in full. */
bool outputs_have_specified_change(const Launch *launch, const Outcome *outcome);

uint64_t output_bits(const Launch *launch, const Outcome *outcome, OutputPosition at);
uint64_t output_known_bits(const Launch *launch, const Outcome *outcome, OutputPosition at);
bool output_is_specified(const Launch *launch, const Outcome *outcome, OutputPosition at);
/* As 0x and all the element's digits. */
const char *output_text(Arena *arena, const Launch *launch, const Outcome *outcome,
                        OutputPosition at);

#endif
