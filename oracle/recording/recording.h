/* recording.h: a recording is what a GPU did with a kernel, kept so that an emulator can be checked
 * against it on machines without one. It is one line of JSON; docs/formats.md has the fields. */
#ifndef LANESMITH_ORACLE_RECORDING_RECORDING_H
#define LANESMITH_ORACLE_RECORDING_RECORDING_H
#include "core/base/json.h"
#include "oracle/judge/judge.h"

typedef struct Recording {
    const char *name;
    Bytes text; /* as the compiler got it, but for retargeting */
    Launch launch;
    Target target; /* with no folder and no compiler options */
    const char *compiler, *device;
    Outcome outcome; /* RUN_OK with every bit of the outputs, RUN_HANG or RUN_FAULT */
} Recording;

json_t *recording_to_json(const Recording *recording);
bool recording_parse(Arena *arena, const char *line, Recording *recording, Error *err);
/* Whether the device was one of the tests' stand-in drivers, which prove nothing. */
bool recording_is_from_standin(const Recording *recording);

/* Whether the compiled kernel ran, so that `actual` says what it did. */
bool judgement_has_run(const Judgement *judgement);
/* Whether the GPU's run holds any result that the reference specifies, or did not finish. */
bool recording_has_results(Arena *arena, const Launch *launch, const Outcome *on_gpu,
                           const Outcome *expected);
/* How an emulator's run differs from a GPU's, in what the reference specifies; else NULL. */
const char *recording_difference(Arena *arena, const Launch *launch, const Outcome *on_gpu,
                                 const Judgement *emulated);

#endif
