#include "runners/emulators/amdgpu/machine/counters.h"

static Uint128 scalar_set(const GcnOperand *operand) {
    return (Uint128)low_mask(operand->count) << operand->first;
}

void gcn_counters_issue(GcnCounters *counters, GcnQueue queue, const GcnOperand *result) {
    GcnQueueState *state = &counters->queues[queue];
    state->issued++;
    if (!result)
        return;
    state->last_load = state->issued;
    for (unsigned i = 0; i < result->count; i++)
        state->loaded_by[gcn_vector_index(result) + i] = state->issued;
}

void gcn_counters_issue_scalar(GcnCounters *counters, const GcnOperand *result) {
    counters->scalars_in_flight |= scalar_set(result);
}

static void retire_all_but(GcnQueueState *state, uint64_t outstanding) {
    if (state->issued - state->retired > outstanding)
        state->retired = state->issued - outstanding;
}

void gcn_counters_wait(GcnCounters *counters, uint32_t immediate) {
    uint64_t vmcnt = bit_field(immediate, 0, 4) | bit_field(immediate, 14, 2) << 4;
    uint64_t lgkmcnt = bit_field(immediate, 8, 4);
    retire_all_but(&counters->queues[GCN_QUEUE_MEMORY], vmcnt);
    retire_all_but(&counters->queues[GCN_QUEUE_SHARED], lgkmcnt);
    /* Scalar loads return in any order. */
    if (lgkmcnt == 0)
        counters->scalars_in_flight = 0;
}

static bool in_flight(const GcnCounters *counters, const GcnOperand *operand,
                      unsigned ignored_queues) {
    if (!gcn_is_per_lane(operand))
        return operand->kind == GCN_OPERAND_SCALAR &&
               counters->scalars_in_flight & scalar_set(operand);
    for (unsigned queue = 0; queue < GCN_QUEUE_COUNT; queue++) {
        const GcnQueueState *state = &counters->queues[queue];
        if (state->last_load <= state->retired || ignored_queues >> queue & 1)
            continue;
        for (unsigned i = 0; i < operand->count; i++) {
            if (state->loaded_by[gcn_vector_index(operand) + i] > state->retired)
                return true;
        }
    }
    return false;
}

const GcnOperand *gcn_counters_conflict(const GcnCounters *counters,
                                        const GcnInstruction *instruction) {
    for (unsigned i = 0; i < instruction->source_count; i++) {
        if (in_flight(counters, &instruction->sources[i], 0))
            return &instruction->sources[i];
    }
    for (unsigned i = 0; i < instruction->result_count; i++) {
        if (in_flight(counters, &instruction->results[i], instruction->opcode->exec_class->queues))
            return &instruction->results[i];
    }
    return NULL;
}
