/* Executes scalar arithmetic, and sets SCC as the row's flags say. */
#include "runners/emulators/amdgpu/ops/alu.h"

static uint64_t read_typed(GcnWave *wave, const GcnOperand *operand) {
    return gcn_extend_as(gcn_operand_traits(operand), gcn_read(wave, operand, 0));
}

static void execute_scalar(GcnWave *wave, const GcnInstruction *instruction) {
    const GcnOpcode *opcode = instruction->opcode;
    const GcnOperand *result = instruction->result_count ? &instruction->results[0] : NULL;
    const GcnTypeTraits *type = gcn_operand_traits(result ? result : &instruction->sources[0]);
    GcnLane lane = {
        .a = read_typed(wave, &instruction->sources[0]),
        .b = instruction->source_count > 1 ? read_typed(wave, &instruction->sources[1]) : 0,
        .c = opcode->flags & READS_SCC && wave->scc,
        .width = type->bits,
        .wave = wave,
        .instruction = instruction,
    };
    uint64_t value = opcode->eval(&lane);
    if (result)
        gcn_write(wave, result, 0, value);

    if (opcode->flags & FLAGS_NONZERO)
        wave->scc = (value & low_mask(type->bits)) != 0;
    else if (opcode->flags & FLAGS_OVERFLOW)
        wave->scc = gcn_overflows(value, type);
    else if (opcode->flags & YIELDS_FLAG)
        wave->scc = lane.flag;
}

const GcnExecClass gcn_scalar_class = {.execute = execute_scalar};
