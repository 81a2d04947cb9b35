/* trace_samples.h: a sample is one run of a miscompiled kernel, by the reference and by the traced
 * emulator. The first has the judged launch. The others vary its arguments, so that no value
 * matches another by chance in all of them. All are asked about one wrong output. */
#ifndef LANESMITH_REDUCER_LOCALIZE_TRACE_TRACE_SAMPLES_H
#define LANESMITH_REDUCER_LOCALIZE_TRACE_TRACE_SAMPLES_H
#include "oracle/judge/emulation.h"
#include "oracle/judge/outputs.h"
#include "reducer/localize/trace/value_flow.h"

enum { MOST_SAMPLES = 24 };

typedef struct TraceSample {
    Launch launch;
    Outcome expected, actual;
    RunRequest request;
    MachineTrace trace;
    bool is_wrong;
} TraceSample;

typedef struct TraceSamples {
    Arena *arena;
    const Emulation *emulation;
    TraceCode code;
    ThreadRange threads; /* that are traced: all, or if that is too much the wrong output's block */
    TraceSample items[MOST_SAMPLES];
    uint32_t count;
    ValueFlow flow; /* of the first sample */
    /* The wrong output: the bytes of its element that lie in the value flow's word. */
    OutputPosition at;
    uint32_t offset, size;
    uint32_t word_shift;  /* the bit of that word at which they start */
    uint64_t patch_steps; /* the cost of all calls of trace_samples_patch_repairs */
} TraceSamples;

/* Takes the first sample. False unless it has a wrong output, and a whole trace. */
bool trace_samples_start(TraceSamples *samples, Arena *arena, const Emulation *emulation,
                         const Outcome *expected);
/* Takes more, as far as that is cheap. */
void trace_samples_vary(TraceSamples *samples);
/* Runs the first sample with other junk in what nothing wrote. Whether that changes the output. */
bool trace_samples_junk_matters(TraceSamples *samples, MachineTrace *trace);
/* Whether the sample's output is right with the patch. */
bool trace_samples_patch_repairs(TraceSamples *samples, uint32_t sample, const TracePatch *patch);
/* The output's bytes in an outcome, where they lie in their word. */
uint32_t trace_samples_output_bits(const TraceSamples *samples, const uint8_t *buffer);

#endif
