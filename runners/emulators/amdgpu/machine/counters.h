/* counters.h: the check for a missing s_waitcnt. Loads take effect at once, but their
 * registers stay in flight until a wait covers them. Zeroed counters have nothing in flight. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_COUNTERS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_COUNTERS_H
#include "runners/emulators/amdgpu/decode/instruction.h"

/* The two queues that complete in order: vmcnt's, and the LDS part of lgkmcnt's. */
typedef enum Queue { QUEUE_MEMORY, QUEUE_SHARED, QUEUE_COUNT } Queue;

typedef struct QueueState {
    uint64_t issued, retired;
    uint64_t last_load;
    uint64_t loaded_by[2 * REGISTERS_PER_FILE]; /* the number of an operation, from 1 */
} QueueState;

typedef struct Counters {
    QueueState queues[QUEUE_COUNT];
    Uint128 scalars_in_flight;
} Counters;

/* Counts an operation, which loads `result` unless that is NULL. */
void gcn_counters_issue(Counters *counters, Queue queue, const GcnOperand *result);
void gcn_counters_issue_scalar(Counters *counters, const GcnOperand *result);
/* `immediate` is that of s_waitcnt. */
void gcn_counters_wait(Counters *counters, uint32_t immediate);
/* An operand that the instruction may not touch yet, or NULL. */
const GcnOperand *gcn_counters_conflict(const Counters *counters,
                                        const GcnInstruction *instruction);

#endif
