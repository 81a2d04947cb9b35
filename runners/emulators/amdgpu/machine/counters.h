/* counters.h: finds a missing s_waitcnt. Hardware counts the memory operations that are in flight,
 * and s_waitcnt waits for a count to fall. Here a load takes effect at once, but no instruction
 * may name its registers until a wait has covered it. Zeroed counters have nothing in flight. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_COUNTERS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_COUNTERS_H
#include "runners/emulators/amdgpu/decode/instruction.h"

/* The two queues that complete in order: vmcnt's, and the LDS part of lgkmcnt's. */
typedef enum GcnQueue { GCN_QUEUE_MEMORY, GCN_QUEUE_SHARED, GCN_QUEUE_COUNT } GcnQueue;

typedef struct GcnQueueState {
    uint64_t issued, retired; /* counts of operations, which are numbered from 1 */
    uint64_t last_load;
    uint64_t loaded_by[2 * REGISTERS_PER_FILE]; /* the last load into each register */
} GcnQueueState;

typedef struct GcnCounters {
    GcnQueueState queues[GCN_QUEUE_COUNT];
    Uint128 scalars_in_flight;
} GcnCounters;

/* Counts an operation, which loads `result` unless that is NULL. */
void gcn_counters_issue(GcnCounters *counters, GcnQueue queue, const GcnOperand *result);
void gcn_counters_issue_scalar(GcnCounters *counters, const GcnOperand *result);
/* `immediate` is that of s_waitcnt. */
void gcn_counters_wait(GcnCounters *counters, uint32_t immediate);
/* An operand that the instruction may not touch yet, or NULL. */
const GcnOperand *gcn_counters_conflict(const GcnCounters *counters,
                                        const GcnInstruction *instruction);

#endif
