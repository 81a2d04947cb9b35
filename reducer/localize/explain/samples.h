/* samples.h: a sample is a launch with the outcomes of the reference and of the compiled code.
 * The first is the launch that shows the bug. The others differ from it in their inputs alone, and
 * are kept only if both runs end well. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SAMPLES_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SAMPLES_H
#include "oracle/judge/outputs.h"
#include "oracle/judge/rerun.h"
#include "oracle/reference/reference.h"
#include "reducer/localize/explain/suspects.h"

typedef struct Sample {
    Launch launch;
    Outcome expected, actual;
    bool is_wrong;
    OutputPosition first_wrong;
    bool is_fresh; /* it keeps none of the first's inputs that can be varied */
    /* Of the values that the reference read or wrote. */
    bool has_nan, has_least;
    uint64_t path;    /* equal in samples that run the same instructions */
    uint64_t *hashes; /* of each instruction's results, by its id */
} Sample;

typedef struct Samples {
    const Suspects *suspects;
    LoadedCode code;
    LIST(Sample) list; /* none if the kernel is too large, or shows no wrong element */
    uint32_t wrong_count;
    uint64_t run_cost; /* of one run of the reference, in steps or their equivalent */
} Samples;

bool samples_take(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                  const Suspects *suspects, Samples *samples, Error *err);
/* Runs one launch, and says whether it made a sample. */
bool sample_run(const Samples *samples, Arena *arena, const Launch *launch, Sample *sample,
                bool *is_usable, Error *err);
/* For a run that is to be compared with the first sample. */
ReferenceOptions samples_reference_options(const Samples *samples, Arena *arena);
uint64_t sample_hash_result(uint64_t hash, const Observation *observation);
/* Whether the samples differ in the results of the instruction with that id. */
bool samples_vary_at(const Samples *samples, uint32_t id);
/* Whether the samples give other operands to a suspect that has a result. One that only chooses by
 * a bit, or resizes a parameter, merely passes that on. */
bool samples_vary_before(const Samples *samples, const Suspect *suspect);
/* False if it computes the same from the same operands in every sample. */
bool samples_reach(const Samples *samples, const Suspect *suspect);
/* Whether several different values went wrong. One or two would have much in common by chance. */
bool samples_have_several_wrong_values(const Samples *samples);

#endif
