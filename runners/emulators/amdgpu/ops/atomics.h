/* atomics.h: what each atomic instruction leaves in memory. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ATOMICS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ATOMICS_H
#include "runners/emulators/amdgpu/machine/wave.h"

typedef struct AtomicUpdate {
    uint64_t old, data, second; /* integers are extended as their type says */
    GcnOperandType type;
    bool in_shared;
    Wave *wave;
} AtomicUpdate;

typedef struct Atomic {
    const char *global_name; /* after "global_atomic_" or "flat_atomic_"; NULL if LDS only */
    const char *shared_name, *shared_type; /* around the "rtn_" of a returning form */
    GcnOperandType type;
    uint64_t (*update)(const AtomicUpdate *update);
    /* LDS takes `second` as another operand, and global memory in the data's upper registers. */
    bool has_second;
} Atomic;

extern const Atomic gcn_atomics[];
extern const size_t gcn_atomic_count;

#endif
