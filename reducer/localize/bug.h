/* bug.h: a compiler's fault, held so that its stage can be rerun with other arguments. */
#ifndef LANESMITH_REDUCER_LOCALIZE_BUG_H
#define LANESMITH_REDUCER_LOCALIZE_BUG_H
#include "oracle/judge/judge.h"

typedef struct Fault {
    Judge *judge;
    Kernel kernel; /* with only the launch that shows it */
    Judgement judgement;
    Bytes source; /* the first stage's input */
    Pipeline pipeline;
    Build build;
    uint32_t stage; /* the one at fault; NO_INDEX if that cannot be told */
} Fault;

/* Compiles the kernel once more. `judgement` blames a compiler, and needs SCRUTINY_STAGE. */
bool fault_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                Fault *fault, Error *err);
/* NULL if it cannot be told. */
const Stage *fault_stage(const Fault *fault);
Bytes fault_stage_input(const Fault *fault, uint32_t stage);

typedef enum Presence { FAULT_ABSENT, FAULT_PRESENT, FAULT_UNDECIDED } Presence;

/* What another build's verdict says of this fault. */
Presence fault_presence(const Fault *fault, Verdict verdict);

typedef struct Probe {
    Verdict verdict;
    Bytes output, messages;
} Probe;

/* Judges `stage` in the place of the one at fault. */
bool fault_probe(const Fault *fault, Arena *arena, const Stage *stage, Probe *probe, Error *err);
/* A copy with one more argument. */
Stage stage_with(Arena *arena, const Stage *stage, const char *argument);

#endif
