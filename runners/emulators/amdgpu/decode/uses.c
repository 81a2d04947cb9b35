#include "runners/emulators/amdgpu/decode/uses.h"

#include <assert.h>

static const struct {
    GcnImplicit implicit;
    RegisterUse use;
} implicit_registers[] = {
    {GCN_READS_EXEC, {USE_READ, REGISTER_EXEC, 2}},
    {GCN_WRITES_EXEC, {USE_WRITE, REGISTER_EXEC, 2}},
    {GCN_READS_VCC, {USE_READ, REGISTER_VCC, 2}},
    {GCN_READS_SCC, {USE_READ, GCN_USE_SCC, 1}},
    {GCN_WRITES_SCC, {USE_WRITE, GCN_USE_SCC, 1}},
    {GCN_READS_M0, {USE_READ, REGISTER_M0, 1}},
    {GCN_WRITES_M0, {USE_PARTIAL_WRITE, REGISTER_M0, 1}},
    {GCN_READS_MODE, {USE_READ, GCN_USE_MODE, 1}},
    {GCN_WRITES_MODE, {USE_PARTIAL_WRITE, GCN_USE_MODE, 1}},
    {GCN_READS_FLAT_SCRATCH, {USE_ADDRESS, REGISTER_FLAT_SCRATCH, 2}},
};

static bool has_float_operand(const GcnInstruction *instruction) {
    bool found = gcn_operand_traits(&instruction->results[0])->is_float;
    for (unsigned i = 0; i < instruction->source_count; i++)
        found |= gcn_operand_traits(&instruction->sources[i])->is_float;
    return found;
}

/* What the class and the row list, and what follows from the row's flags and types. */
static unsigned implicit_uses(const GcnInstruction *instruction) {
    const GcnOpcode *opcode = instruction->opcode;
    unsigned implicit = opcode->exec_class->implicit | opcode->implicit;
    if (opcode->flags & READS_SCC)
        implicit |= GCN_READS_SCC;
    if (opcode->flags & (FLAGS_NONZERO | FLAGS_OVERFLOW | YIELDS_FLAG) &&
        instruction->result_count < 2)
        implicit |= GCN_WRITES_SCC;
    if (opcode->flags & WRITES_EXEC)
        implicit |= GCN_WRITES_EXEC;
    if (has_float_operand(instruction))
        implicit |= GCN_READS_MODE;
    return implicit;
}

/* Whether an active lane may keep some bits of its first result. */
static bool keeps_bits(const GcnInstruction *instruction) {
    const GcnOperand *result = &instruction->results[0];
    bool is_field = result->width || gcn_operand_traits(result)->bits < 32;
    return (is_field && result->unused == GCN_UNUSED_KEEP) || instruction->dpp.kind != DPP_NONE ||
           instruction->opcode->flags & (KEEPS_HALF | MAY_KEEP_HALF);
}

/* If `is_indexed`, M0 is added to its number. */
static void add_operand(InstructionUses *uses, UseKind kind, const GcnOperand *operand,
                        bool is_indexed) {
    if (!operand->count)
        return;
    bool is_per_lane = gcn_is_per_lane(operand);
    unsigned first =
        is_per_lane ? GCN_USE_FIRST_VECTOR + gcn_vector_index(operand) : operand->first;
    if (!is_indexed) {
        uses_add(uses, kind, first, operand->count);
        return;
    }
    unsigned end = is_per_lane ? REGISTERS_PER_FILE : GENERAL_SCALARS;
    uses_add(uses, kind == USE_WRITE ? USE_PARTIAL_WRITE : kind, first,
             MAX_OF(end, operand->first + (unsigned)operand->count) - operand->first);
    /* Past the last register, a read gives the first. */
    if (kind == USE_READ)
        uses_add(uses, kind, first - operand->first, operand->count);
}

InstructionUses gcn_uses(const GcnInstruction *instruction, bool is_indexed) {
    assert(instruction->opcode && !instruction->unsupported);
    const GcnOpcode *opcode = instruction->opcode;
    is_indexed &= opcode->exec_class->execute_indexed != NULL;
    unsigned implicit = implicit_uses(instruction) | (is_indexed ? GCN_READS_M0 : 0);
    InstructionUses uses = {.memory = opcode->memory, .flow = opcode->flow};
    /* A branch tests whatever it reads without naming it. */
    uses.is_conditional = opcode->flow == FLOW_BRANCH && implicit;

    for (unsigned i = 0; i < instruction->source_count; i++) {
        const GcnOperand *source = &instruction->sources[i];
        add_operand(&uses, opcode->address_sources >> i & 1 ? USE_ADDRESS : USE_READ, source,
                    implicit & GCN_INDEXES_SOURCE ||
                        (is_indexed && source->kind == GCN_OPERAND_VECTOR));
    }
    for (unsigned i = 0; i < instruction->result_count; i++) {
        const GcnOperand *result = &instruction->results[i];
        bool is_partial =
            gcn_is_per_lane(result) && (implicit & GCN_KEEPS_LANES || keeps_bits(instruction));
        if (implicit & GCN_READS_RESULTS)
            add_operand(&uses, USE_READ, result, false);
        add_operand(&uses, is_partial ? USE_PARTIAL_WRITE : USE_WRITE, result,
                    implicit & GCN_INDEXES_RESULT ||
                        (is_indexed && result->kind == GCN_OPERAND_VECTOR));
    }
    for (size_t i = 0; i < COUNT_OF(implicit_registers); i++) {
        const RegisterUse *use = &implicit_registers[i].use;
        if (implicit & implicit_registers[i].implicit)
            uses_add(&uses, use->kind, use->first, use->count);
    }
    return uses;
}
