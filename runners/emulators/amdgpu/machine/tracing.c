#include "runners/emulators/amdgpu/machine/tracing.h"

#include <string.h>

#include "runners/emulators/amdgpu/decode/syntax.h"
#include "runners/emulators/amdgpu/decode/uses.h"
#include "runners/emulators/common/trace.h"
#include "runners/machine/listing/assembly.h"

/* The boolean register of the pair s[2n:2n+1] has this number plus n. */
enum { FIRST_MASK = GCN_USE_FIRST_VECTOR + 2 * REGISTERS_PER_FILE };

typedef struct Executed {
    const GcnEmulator *emulator;
    GcnWave *wave;
    const GcnInstruction *instruction;
} Executed;

static TraceRegister trace_register(unsigned number) {
    return (TraceRegister){(uint16_t)number, number == GCN_USE_SCC, number < GCN_USE_FIRST_VECTOR};
}

static TraceRegister mask_register(unsigned scalar) {
    return (TraceRegister){(uint16_t)(FIRST_MASK + scalar / 2), true, .is_mask = true};
}

static bool is_scalar_pair(const RegisterUse *use) {
    return use->first < SCALAR_REGISTERS && use->count == 2;
}

static bool is_mask_operand(const GcnInstruction *decoded, const RegisterUse *use) {
    for (const GcnOperand *source = decoded->sources;
         source < decoded->sources + decoded->source_count; source++)
        if (source->type == MASK && source->count && source->first == use->first)
            return true;
    return false;
}

static void add_words(Arena *arena, const RegisterUse *use, TraceRegisterList *list) {
    for (unsigned i = 0; i < use->count; i++)
        LIST_PUSH(arena, list, trace_register(use->first + i));
}

static void add_write(Arena *arena, const RegisterUse *use, TraceInstruction *instruction) {
    add_words(arena, use, &instruction->writes);
    for (unsigned pair = use->first / 2U;
         use->first < SCALAR_REGISTERS && 2 * pair < use->first + (unsigned)use->count; pair++)
        LIST_PUSH(arena, &instruction->writes, mask_register(2 * pair));
}

static void add_read(Arena *arena, const GcnInstruction *decoded, const RegisterUse *use,
                     TraceInstruction *instruction) {
    const GcnOpcode *opcode = decoded->opcode;
    bool is_scalar = string_starts_with(opcode->name, "s_");
    bool is_pair = is_scalar_pair(use), is_branch = opcode->flow == FLOW_BRANCH;
    if (is_pair && ((use->first == REGISTER_EXEC && !is_scalar) || is_branch)) {
        LIST_PUSH(arena, &instruction->conditions, mask_register(use->first));
    } else if (is_branch) {
        add_words(arena, use, &instruction->conditions);
    } else if (is_pair && is_mask_operand(decoded, use)) {
        LIST_PUSH(arena, &instruction->reads, mask_register(use->first));
        LIST_PUSH(arena, &instruction->boolean_reads, mask_register(use->first));
    } else {
        add_words(arena, use, &instruction->reads);
        if (is_pair && is_scalar && string_ends_with(opcode->name, "_b64"))
            LIST_PUSH(arena, &instruction->boolean_reads, mask_register(use->first));
        else
            add_words(arena, use, &instruction->boolean_reads);
    }
}

static bool writes_one_lane(const GcnInstruction *decoded) {
    return string_equal(decoded->opcode->name, "v_writelane_b32");
}

static void add_uses(Arena *arena, const Executed *executed, TraceInstruction *instruction) {
    const GcnInstruction *decoded = executed->instruction;
    InstructionUses uses = gcn_uses(decoded, executed->wave->indexing);
    for (const RegisterUse *use = uses.items; use < uses.items + uses.count; use++) {
        if (use->first == GCN_USE_MODE)
            continue;
        if (use_is_write(use))
            add_write(arena, use, instruction);
        if (use->kind == USE_ADDRESS)
            add_words(arena, use, &instruction->addresses);
        else if (use->kind == USE_READ ||
                 (use->kind == USE_PARTIAL_WRITE && !writes_one_lane(decoded)))
            add_read(arena, decoded, use, instruction);
    }
}

static void add_modifiers(Arena *arena, const GcnStatement *statement,
                          TraceInstruction *instruction) {
    static const char *const names[GCN_MODIFIER_COUNT] = {
        [GCN_MODIFIER_CLAMP] = "clamp",   [GCN_MODIFIER_OP_SEL] = "op_sel",
        [GCN_MODIFIER_NEG_LO] = "neg",    [GCN_MODIFIER_OP_SEL_HI] = "op_sel",
        [GCN_MODIFIER_NEG_HI] = "neg",    [GCN_MODIFIER_NEG] = "neg",
        [GCN_MODIFIER_SRC0_SEL] = "sdwa", [GCN_MODIFIER_DPP] = "dpp",
        [GCN_MODIFIER_MUL] = "omod",      [GCN_MODIFIER_DIV] = "omod"};
    for (unsigned i = 0; i < GCN_MODIFIER_COUNT; i++)
        if (names[i] && statement->present >> i & 1)
            trace_add_modifier(arena, instruction, names[i]);
    for (const GcnOperand *operand = statement->operands;
         operand < statement->operands + statement->operand_count; operand++) {
        if (operand->negate)
            trace_add_modifier(arena, instruction, "neg");
        if (operand->absolute)
            trace_add_modifier(arena, instruction, "abs");
        if (operand->sign_extends)
            trace_add_modifier(arena, instruction, "sext");
    }
}

static void describe(void *context, Arena *arena, TraceInstruction *instruction) {
    const Executed *executed = context;
    uint64_t address = instruction->address;
    const GcnCodeSymbol *function = gcn_function_at(&executed->emulator->object, address);
    GcnAssembly assembly = gcn_assembly_at(executed->emulator, address);
    GcnStatement statement;
    instruction->offset = (uint32_t)(address - (function ? function->address : IMAGE_ADDRESS));
    instruction->text = arena_string(arena, assembly.text);
    gcn_parse_statement(instruction->text, &statement);
    instruction->opcode = arena_substring(arena, statement.mnemonic.data, statement.mnemonic.size);
    instruction->crosses_lanes =
        executed->instruction->dpp.kind != DPP_NONE ||
        assembly_matches(instruction->opcode,
                         "*permute* ds_swizzle* v_permlane* v_mfma* v_smfmac* *_tr_*");
    instruction->picks_lane = string_equal(instruction->opcode, "v_readfirstlane_b32");
    add_modifiers(arena, &statement, instruction);
    add_uses(arena, executed, instruction);
    instruction->is_move =
        !instruction->modifiers.count &&
        (assembly_matches(instruction->opcode, "s_mov_* s_movk_* v_mov_* v_accvgpr_*") ||
         (!instruction->reads.count &&
          assembly_matches(instruction->opcode, "s_brev_* v_bfrev_* s_not_* v_not_*")));
}

static uint32_t read_register(void *context, TraceRegister from, uint32_t lane) {
    GcnWave *wave = ((const Executed *)context)->wave;
    if (from.number >= FIRST_MASK)
        return gcn_scalar_pair(wave, 2U * (from.number - FIRST_MASK)) >> lane & 1;
    if (from.number >= GCN_USE_FIRST_VECTOR)
        return gcn_vector_register(wave, from.number - GCN_USE_FIRST_VECTOR)[lane];
    return from.is_boolean ? wave->scc : wave->scalars[from.number];
}

static void write_register(void *context, TraceRegister to, uint32_t lane, uint32_t value) {
    GcnWave *wave = ((const Executed *)context)->wave;
    if (to.number >= FIRST_MASK) {
        unsigned first = 2U * (to.number - FIRST_MASK);
        uint64_t others = gcn_scalar_pair(wave, first) & ~(UINT64_C(1) << lane);
        gcn_set_scalar_pair(wave, first, others | (uint64_t)value << lane);
    } else if (to.number >= GCN_USE_FIRST_VECTOR) {
        gcn_vector_register(wave, to.number - GCN_USE_FIRST_VECTOR)[lane] = value;
    } else if (to.is_boolean) {
        wave->scc = value;
    } else {
        wave->scalars[to.number] = value;
    }
}

static TraceLanes lanes_of(GcnWave *wave, const GcnInstruction *instruction) {
    const char *name = instruction->opcode->name;
    TraceLanes lanes = {wave->lanes, wave->lanes, gcn_exec(wave)};
    bool reads_one_lane = string_equal(name, "v_readlane_b32");
    if (reads_one_lane || writes_one_lane(instruction)) {
        uint64_t lane = UINT64_C(1) << gcn_read(wave, &instruction->sources[1], 0) % WAVE_LANES;
        lanes.active = reads_one_lane ? UINT64_MAX : lane;
        lanes.read = reads_one_lane ? lane : 0;
    } else if (string_starts_with(name, "s_")) {
        lanes.active = UINT64_MAX;
    }
    return lanes;
}

void gcn_execute_traced(const GcnEmulator *emulator, GcnWave *wave,
                        const GcnInstruction *instruction, GcnExecute *execute) {
    static const TraceHooks hooks = {describe, read_register, write_register, WAVE_LANES};
    TraceLanes lanes = lanes_of(wave, instruction);
    execute(wave, instruction);
    if (wave->state != WAVE_STOPPED)
        trace_step(wave->dispatch->request->trace, &hooks, &(Executed){emulator, wave, instruction},
                   (TraceStepId){wave->pc, wave->first_thread}, lanes);
}
