/* samples.h: a sample is one run of a miscompiled kernel, by the reference and by the traced
 * emulator. The first has the judged launch. The others vary its arguments, so that no value
 * matches another by chance in all of them. All are asked about one wrong output. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_SAMPLES_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_SAMPLES_H
#include "oracle/judge/emulation.h"
#include "oracle/judge/outputs.h"
#include "reducer/localize/trace/value_flow.h"

enum { MOST_SAMPLES = 24 };

typedef struct Sample {
    Launch launch;
    Outcome expected, actual;
    RunRequest request;
    MachineTrace trace;
    bool is_wrong;
} Sample;

typedef struct Samples {
    Arena *arena;
    const Emulation *emulation;
    TraceCode code;
    Sample items[MOST_SAMPLES];
    uint32_t count;
    ValueFlow flow; /* of the first sample */
    /* The wrong output: the bytes of its element that lie in the value flow's word. */
    OutputPosition at;
    uint32_t offset, size;
    uint32_t word_shift;  /* the bit of that word at which they start */
    uint64_t patch_steps; /* the cost of all calls of samples_patch_repairs */
} Samples;

/* Takes the first sample. False unless it has a wrong output, and a whole trace. */
bool samples_start(Samples *samples, Arena *arena, const Emulation *emulation,
                   const Outcome *expected);
/* Takes more, as far as that is cheap. */
void samples_vary(Samples *samples);
/* Runs the first sample with other junk in what nothing wrote. Whether that changes the output. */
bool samples_junk_matters(Samples *samples, MachineTrace *trace);
/* Whether the sample's output is right with the patch. */
bool samples_patch_repairs(Samples *samples, uint32_t sample, const TracePatch *patch);
/* The output's bytes in an outcome, where they lie in their word. */
uint32_t samples_output_bits(const Samples *samples, const uint8_t *buffer);

#endif
