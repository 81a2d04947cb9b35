/* bug.h: a kernel that shows a compiler's bug, with each stage's output, so that the stage at
 * fault can be rerun with other arguments. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BUG_H
#define LANESMITH_REDUCER_LOCALIZE_BUG_H
#include "oracle/judge/judge.h"

typedef struct Bug {
    Judge *judge;
    Kernel kernel; /* with only the launch that shows it */
    Judgement judgement;
    Bytes source; /* the first stage's input */
    Pipeline pipeline;
    Build build;
    uint32_t stage; /* the one at fault; NO_INDEX if that cannot be told */
} Bug;

/* Compiles the kernel once more. `judgement` blames a compiler, and needs JUDGE_STAGE. */
bool bug_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
              Bug *bug, Error *err);
/* NULL if it cannot be told. */
const Stage *bug_stage(const Bug *bug);
/* Whether `source` is CUDA or HIP: a user's, whose front end is at fault, or printed IR. */
bool bug_starts_from_cxx(const Bug *bug);
Bytes bug_stage_input(const Bug *bug, uint32_t stage);

typedef enum Presence { BUG_ABSENT, BUG_PRESENT, BUG_UNDECIDED } Presence;

/* What another build's verdict says of a bug. */
Presence verdict_presence(Verdict original, Verdict verdict);
Presence bug_presence(const Bug *bug, Verdict verdict);
/* The same of the code at some point within the stage. The reference models lowered code less well
 * than source, so the bug is present only if it accounts for the runner's very result. */
Presence bug_presence_in(const Bug *bug, const Language *language, Bytes code);

typedef struct Probe {
    Verdict verdict;
    Bytes output, messages;
} Probe;

/* Judges `stage` in the place of the one at fault. */
bool bug_probe(const Bug *bug, Arena *arena, const Stage *stage, Probe *probe, Error *err);
/* Judges the front end, which is at fault, with one more option. */
bool bug_probe_frontend(const Bug *bug, Arena *arena, const char *option, Verdict *verdict,
                        Error *err);

#endif
