/* atomics.h: the atomic operations, and what each leaves in memory. memory.c makes an opcode of
 * each for every address space that has it. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ATOMICS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ATOMICS_H
#include "runners/emulators/amdgpu/machine/wave.h"

typedef struct GcnAtomicUpdate {
    uint64_t old, data, second; /* integers are extended as their type says */
    GcnOperandType type;
    bool in_shared;
    GcnWave *wave;
} GcnAtomicUpdate;

typedef struct GcnAtomic {
    const char *global_name; /* after "global_atomic_" or "flat_atomic_"; NULL if LDS only */
    const char *shared_name, *shared_type; /* around the "rtn_" of a returning opcode */
    GcnOperandType type;
    uint64_t (*update)(const GcnAtomicUpdate *update);
    /* LDS takes `second` as another operand, and global memory in the data's upper registers. */
    bool has_second;
} GcnAtomic;

extern const GcnAtomic gcn_atomics[];
extern const size_t gcn_atomic_count;

#endif
