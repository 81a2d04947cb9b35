/* recorder.h: run kernels on a GPU and in its emulator, compare the two, and save what the GPU did
 * as recordings. */
#ifndef LANESMITH_ORACLE_RECORDING_RECORDER_H
#define LANESMITH_ORACLE_RECORDING_RECORDER_H
#include <stdio.h>

#include "oracle/judge/pool.h"
#include "oracle/recording/stats.h"

/* The caller sets all but the pool, and afterwards closes the pool and the output. */
typedef struct Recorder {
    JudgeOptions options; /* its choice of runner is ignored */
    FILE *output;         /* gets a line for each recording, flushed at once */
    const char *output_path;
    double deadline; /* by clock_now; 0 for none */
    RecordingStats stats;
    JudgePool pool;
} Recorder;

/* Consecutive seeds, and the way to make a kernel of each for a judge's target and compiler. */
typedef struct SeedRange {
    uint64_t first;
    uint32_t count;
    Kernel (*generate)(Arena *arena, const Judge *judge, uint64_t seed);
} SeedRange;

/* Records the first launch of a kernel that has its original text. The target must have an
 * emulator and no compiler options, or that is an error. */
bool recorder_add_kernel(Recorder *recorder, Arena *arena, const Target *target, const char *name,
                         const Kernel *kernel, Error *err);
/* Counts each seed's kernel, until the deadline. It saves the first few, and those that either
 * side gets wrong. A target without an architecture takes the GPU's. */
bool recorder_add_generated(Recorder *recorder, Arena *arena, Target target, const SeedRange *seeds,
                            Error *err);
bool recorder_is_out_of_time(const Recorder *recorder);

/* The same target, moved if need be to an architecture that a GPU of this machine runs. */
Target target_for_local_gpu(Target target);

#endif
