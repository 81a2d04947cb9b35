#include "runners/emulators/amdgpu/machine/counters.h"

static Uint128 scalar_set(const GcnOperand *operand) {
    return (Uint128)low_mask(operand->count) << operand->first;
}

void gcn_counters_issue(Counters *counters, Queue queue, const GcnOperand *result) {
    QueueState *state = &counters->queues[queue];
    state->issued++;
    if (!result)
        return;
    state->last_load = state->issued;
    for (unsigned i = 0; i < result->count; i++)
        state->loaded_by[operand_row(result) + i] = state->issued;
}

void gcn_counters_issue_scalar(Counters *counters, const GcnOperand *result) {
    counters->scalars_in_flight |= scalar_set(result);
}

static void retire_all_but(QueueState *state, uint64_t outstanding) {
    if (state->issued - state->retired > outstanding)
        state->retired = state->issued - outstanding;
}

void gcn_counters_wait(Counters *counters, uint32_t immediate) {
    uint64_t vmcnt = bit_field(immediate, 0, 4) | bit_field(immediate, 14, 2) << 4;
    uint64_t lgkmcnt = bit_field(immediate, 8, 4);
    retire_all_but(&counters->queues[QUEUE_MEMORY], vmcnt);
    retire_all_but(&counters->queues[QUEUE_SHARED], lgkmcnt);
    /* Scalar loads return in any order. */
    if (lgkmcnt == 0)
        counters->scalars_in_flight = 0;
}

static bool in_flight(const Counters *counters, const GcnOperand *operand,
                      unsigned ignored_queues) {
    if (!operand_is_per_lane(operand))
        return operand->kind == GCN_OPERAND_SCALAR &&
               counters->scalars_in_flight & scalar_set(operand);
    for (unsigned queue = 0; queue < QUEUE_COUNT; queue++) {
        const QueueState *state = &counters->queues[queue];
        if (state->last_load <= state->retired || ignored_queues >> queue & 1)
            continue;
        for (unsigned i = 0; i < operand->count; i++) {
            if (state->loaded_by[operand_row(operand) + i] > state->retired)
                return true;
        }
    }
    return false;
}

const GcnOperand *gcn_counters_conflict(const Counters *counters,
                                        const GcnInstruction *instruction) {
    for (unsigned i = 0; i < instruction->source_count; i++) {
        if (in_flight(counters, &instruction->sources[i], 0))
            return &instruction->sources[i];
    }
    for (unsigned i = 0; i < instruction->result_count; i++) {
        if (in_flight(counters, &instruction->results[i], instruction->opcode->form->queues))
            return &instruction->results[i];
    }
    return NULL;
}
