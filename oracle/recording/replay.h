/* replay.h: run recorded kernels in an emulator, and compare it with what the GPU did.
 * It needs no GPU, but does need the version of the compiler that each recording names. */
#ifndef LANESMITH_ORACLE_RECORDING_REPLAY_H
#define LANESMITH_ORACLE_RECORDING_REPLAY_H
#include "oracle/judge/pool.h"
#include "oracle/recording/stats.h"

/* The caller sets all but the pool, and afterwards closes the pool. */
typedef struct Replayer {
    bool allows_standin; /* otherwise a recording of the tests' stand-in drivers is an error */
    RecordingStats stats;
    JudgePool pool;
} Replayer;

/* Counts each recording in the file. One whose compiler is not installed is undecided. */
bool replay_file(Replayer *replayer, Arena *arena, const char *path, Error *err);

#endif
