/* emulation.h: an emulation is the machine code of one judged kernel, loaded into an emulator, so
 * that it can be run again on other inputs or with a trace. It replaces the judge's loaded image,
 * and lasts only until the judge is used for something else. */
#ifndef LANESMITH_ORACLE_JUDGE_EMULATION_H
#define LANESMITH_ORACLE_JUDGE_EMULATION_H
#include "oracle/judge/rerun.h"
#include "oracle/reference/reference.h"

typedef struct Emulation {
    /* Its judge is the one given, or for a GPU's another; NULL if the code cannot be emulated. */
    LoadedCode code;
    bool owns_judge;
    Module module;         /* the kernel's, for the target's architecture */
    const Launch *launch;  /* the judged one */
    uint32_t group_orders; /* as in Runner */
} Emulation;

/* Takes the judgement's code if it has any, and otherwise compiles the kernel alone. */
bool emulation_open(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                    Emulation *emulation, Error *err);
void emulation_close(Emulation *emulation);

/* The request with which a judge would run `launch`, for which the reference gave `expected`. */
RunRequest emulation_request(const Emulation *emulation, Arena *arena, const Launch *launch,
                             const Outcome *expected);
/* Whether the code ran to its end. Its outputs are then labelled as `expected`'s. */
bool emulation_run(const Emulation *emulation, Arena *arena, const RunRequest *request,
                   const Outcome *expected, Outcome *actual);

#endif
