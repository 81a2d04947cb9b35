/* outputs.h: a run's outputs are the buffers and variables that it leaves. These functions hash,
 * compare and describe them. Only the bits that the expected outcome specifies are compared. Where
 * it has a NaN with an unspecified payload, any NaN matches, and where it has bounds, any number
 * within them. */
#ifndef LANESMITH_ORACLE_JUDGE_OUTPUTS_H
#define LANESMITH_ORACLE_JUDGE_OUTPUTS_H
#include "core/exec/outcome.h"
#include "core/program/launch.h"

/* An element of an output. `argument` indexes Outcome.buffers: arguments, then variables. */
typedef struct OutputPosition {
    uint32_t argument, element;
} OutputPosition;

/* Copies what a judgement keeps of an outcome, so that the run's own memory can go. */
Outcome outcome_keep(Arena *arena, const Outcome *outcome);

/* Gives a runner's outputs the names and element sizes of the reference's. */
void outputs_label(Outcome *actual, const Outcome *expected);

/* `outcome` with the variables of `model`, in its order. One that it lacks has no known bit. */
Outcome outputs_align(Arena *arena, const Outcome *outcome, const Outcome *model);

/* XXH3 of the outputs in order, with the bits that `expected` leaves unspecified zeroed. A number
 * in place of a NaN changes it too, and so does one outside its bounds. So outcomes that match have
 * one hash. */
uint64_t outputs_hash(const Outcome *outcome, const Outcome *expected);
/* Counts the elements that differ, and finds the first. */
uint32_t outputs_count_differences(const Launch *launch, const Outcome *expected,
                                   const Outcome *actual, OutputPosition *first);
/* Whether `actual` specifies every bit that `expected` does, or needs to test its bounds. */
bool outputs_as_specified(const Outcome *expected, const Outcome *actual);

/* The elements that a reference's run wrote. One that is all padding is in no count. */
typedef struct WrittenCounts {
    uint64_t exact, bounded, left_out;
} WrittenCounts;
WrittenCounts outputs_count_written(const Outcome *expected);
/* Whether it wrote any output at all. */
bool outputs_were_written(const Outcome *expected);

/* "argument 1[0..3,7]" for the elements that are left out; NULL if none is. */
const char *outputs_describe_left_out(Arena *arena, const Launch *launch, const Outcome *expected);
/* The same for those that hold padding bytes. */
const char *outputs_describe_padding(Arena *arena, const Launch *launch, const Outcome *expected);
/* The same for the elements that are neither known nor within bounds that mean something. */
const char *outputs_describe_unspecified(Arena *arena, const Launch *launch,
                                         const Outcome *outcome);
/* Whether the run changed any element that it specifies in full, or bounds. */
bool outputs_have_specified_change(const Launch *launch, const Outcome *outcome);

/* "argument 1", or a variable's name. */
const char *output_name(Arena *arena, const Outcome *outcome, uint32_t output);
/* Its elements; 0 for an argument that is no buffer. */
uint32_t output_length(const Launch *launch, const Outcome *outcome, uint32_t output);
unsigned output_element_bits(const Launch *launch, const Outcome *outcome, uint32_t output);

/* In a bit that both specify, by a number in place of a NaN, or by one outside its bounds. */
bool output_differs(const Launch *launch, const Outcome *expected, const Outcome *actual,
                    OutputPosition at);
/* Where in its buffer an element that differs first does so. */
uint32_t output_wrong_byte(const Launch *launch, const Outcome *expected, const Outcome *actual,
                           OutputPosition at);
/* The last access that wrote that byte of an argument, or NULL. */
const LoggedAccess *output_last_write(const AccessLog *log, uint32_t argument, uint32_t offset);
/* Whether the element holds some NaN, or the start of one. */
bool output_holds_nan(const Launch *launch, const Outcome *expected, OutputPosition at);
/* One byte that is left out decides for the element, then one that is bounded, then one that is
 * compared. */
ByteUse output_use(const Outcome *expected, OutputPosition at);
/* The bounded results that lie in an element, or reach into it. */
BoundedResultList output_bounded(const Outcome *expected, OutputPosition at);
/* The first of them that `actual` is outside; or NULL. */
const BoundedResult *output_missed_bounds(const Outcome *expected, const Outcome *actual,
                                          OutputPosition at);
uint64_t output_bits(const Launch *launch, const Outcome *outcome, OutputPosition at);
uint64_t output_known_bits(const Launch *launch, const Outcome *outcome, OutputPosition at);
bool output_is_specified(const Launch *launch, const Outcome *outcome, OutputPosition at);
/* As 0x and all the element's digits. */
const char *output_text(Arena *arena, const Launch *launch, const Outcome *outcome,
                        OutputPosition at);

/* Whether what `buffer` has in the result's place lies outside the result's bounds. */
bool buffer_is_outside(const Buffer *buffer, const BoundedResult *result);

/* A number outside its bounds, in words. */
typedef struct BoundsMiss {
    const char *place; /* "argument 1[5]", with its bits unless it is the whole element */
    const char *value, *range;
} BoundsMiss;
BoundsMiss output_describe_miss(Arena *arena, const Outcome *expected, const Outcome *actual,
                                uint32_t output, const BoundedResult *result);

#endif
