/* Branches, the EXEC mask, waits, the MODE register and indexed registers. */
#include <inttypes.h>

#include "runners/emulators/amdgpu/ops/alu.h"

typedef enum Condition {
    ALWAYS,
    SCC_CLEAR,
    SCC_SET,
    VCC_ZERO,
    VCC_NONZERO,
    EXEC_ZERO,
    EXEC_NONZERO
} Condition;

enum { HARDWARE_REGISTER_MODE = 1 };

static uint32_t immediate_of(const GcnInstruction *instruction) {
    return instruction->first_word & UINT16_MAX;
}

static bool condition_holds(const GcnWave *wave, Condition condition) {
    switch (condition) {
    case SCC_CLEAR: return !wave->scc;
    case SCC_SET: return wave->scc;
    case VCC_ZERO: return gcn_scalar_pair(wave, REGISTER_VCC) == 0;
    case VCC_NONZERO: return gcn_scalar_pair(wave, REGISTER_VCC) != 0;
    case EXEC_ZERO: return gcn_exec(wave) == 0;
    case EXEC_NONZERO: return gcn_exec(wave) != 0;
    case ALWAYS: break;
    }
    return true;
}

static uint64_t branch(GcnLane *in) {
    uint64_t next = in->wave->next_pc;
    if (condition_holds(in->wave, (Condition)gcn_parameter(in)))
        in->wave->next_pc += in->a * WORD_BYTES;
    return next;
}

static uint64_t next_address(GcnLane *in) {
    return in->wave->next_pc;
}

static uint64_t jump(GcnLane *in) {
    uint64_t next = in->wave->next_pc;
    const char *symbol = gcn_undefined_symbol_at(in->wave->dispatch->object, in->a);
    if (symbol)
        gcn_stop(in->wave, RUN_UNSUPPORTED, "call to %s, which the object does not define", symbol);
    in->wave->next_pc = in->a;
    return next;
}

/* The parameter is a truth table: bit (2s + e) is the result for source bit s and EXEC bit e. */
static uint64_t save_exec(GcnLane *in) {
    uint64_t old = gcn_exec(in->wave), exec = 0;
    for (unsigned term = 0; term < 4; term++) {
        if (gcn_parameter(in) >> term & 1)
            exec |= (term & 2 ? in->a : ~in->a) & (term & 1 ? old : ~old);
    }
    gcn_set_scalar_pair(in->wave, REGISTER_EXEC, exec);
    in->flag = exec != 0;
    return in->instruction->opcode->flags & WRITES_EXEC ? exec : old;
}

static uint64_t nothing(UNUSED GcnLane *in) {
    return 0;
}

static uint64_t enter_state(GcnLane *in) {
    in->wave->state = (GcnWaveState)gcn_parameter(in);
    return 0;
}

static uint64_t trap(GcnLane *in) {
    gcn_stop(in->wave, RUN_FAULT, "trap");
    return 0;
}

static uint64_t wait_for_counters(GcnLane *in) {
    gcn_counters_wait(&in->wave->counters, immediate_of(in->instruction));
    return 0;
}

typedef struct ModeField {
    unsigned shift;
    uint32_t mask; /* in place */
} ModeField;

/* The bits of MODE that a hwreg(...) operand names. */
static ModeField mode_field(const GcnLane *in) {
    uint32_t immediate = immediate_of(in->instruction);
    if (bit_field(immediate, 0, 6) != HARDWARE_REGISTER_MODE)
        gcn_stop(in->wave, RUN_UNSUPPORTED, "a hardware register other than MODE");
    unsigned shift = (unsigned)bit_field(immediate, 6, 5);
    unsigned width = (unsigned)bit_field(immediate, 11, 5) + 1;
    return (ModeField){shift, (uint32_t)(low_mask(width) << shift)};
}

static uint64_t read_mode(GcnLane *in) {
    ModeField field = mode_field(in);
    return (in->wave->mode & field.mask) >> field.shift;
}

static uint64_t write_mode(GcnLane *in) {
    ModeField field = mode_field(in);
    uint32_t bits = (uint32_t)(in->a << field.shift) & field.mask;
    uint32_t unknown = bits & ~(uint32_t)MODE_MODELLED;
    if (unknown)
        gcn_stop(in->wave, RUN_UNSUPPORTED, "MODE bits 0x%" PRIx32, unknown);
    in->wave->mode = (in->wave->mode & ~field.mask) | bits;
    return 0;
}

static uint64_t set_index(GcnLane *in) {
    uint32_t *m0 = &in->wave->scalars[REGISTER_M0];
    *m0 = (*m0 & ~(uint32_t)INDEX_MASK) | (uint32_t)(in->a & INDEX_MASK);
    return 0;
}

static uint64_t start_indexing(GcnLane *in) {
    uint32_t *m0 = &in->wave->scalars[REGISTER_M0];
    uint32_t targets = (uint32_t)bit_field(in->instruction->first_word, 8, 4);
    *m0 = (*m0 & ~(0xfU << INDEX_TARGETS_SHIFT)) | targets << INDEX_TARGETS_SHIFT;
    in->wave->indexing = true;
    return set_index(in);
}

static uint64_t stop_indexing(GcnLane *in) {
    in->wave->indexing = false;
    return 0;
}

/* Past the last register, reads give s0 and writes are dropped. */
static void move_relative(GcnWave *wave, const GcnInstruction *instruction) {
    GcnOperand result = instruction->results[0], source = instruction->sources[0];
    bool indexes_result = instruction->opcode->parameter;
    GcnOperand *indexed = indexes_result ? &result : &source;
    uint64_t first = indexed->first + (uint64_t)wave->scalars[REGISTER_M0];
    bool in_range = first + indexed->count <= GENERAL_SCALARS;
    indexed->first = in_range ? (uint8_t)first : 0;
    if (in_range || !indexes_result)
        gcn_write(wave, &result, 0, gcn_read(wave, &source, 0));
}

static void execute_control(GcnWave *wave, const GcnInstruction *instruction) {
    GcnLane lane = {
        .a = gcn_read(wave, &instruction->sources[0], 0), .wave = wave, .instruction = instruction};
    uint64_t value = instruction->opcode->eval(&lane);
    if (instruction->result_count)
        gcn_write(wave, &instruction->results[0], 0, value);
}

static const GcnExecClass control_class = {.execute = execute_control, .reads_encoding = true};
static const GcnExecClass relative_class = {move_relative, .implicit = GCN_READS_M0};

/* clang-format off */
#define BRANCH_IF(condition, tested) \
    {0}, {I16}, branch, .parameter = (condition), .implicit = (tested), .flow = FLOW_BRANCH
#define SAVE_EXEC(flags, table) \
    {B64}, {B64}, save_exec, (flags), (table), .implicit = GCN_READS_EXEC | GCN_WRITES_EXEC
/* clang-format on */

static const GcnOpcode scalar_rows[] = {
    {"s_branch", {0}, {I16}, branch, .parameter = ALWAYS, .flow = FLOW_BRANCH},
    {"s_cbranch_scc0", BRANCH_IF(SCC_CLEAR, GCN_READS_SCC)},
    {"s_cbranch_scc1", BRANCH_IF(SCC_SET, GCN_READS_SCC)},
    {"s_cbranch_vccz", BRANCH_IF(VCC_ZERO, GCN_READS_VCC)},
    {"s_cbranch_vccnz", BRANCH_IF(VCC_NONZERO, GCN_READS_VCC)},
    {"s_cbranch_execz", BRANCH_IF(EXEC_ZERO, GCN_READS_EXEC)},
    {"s_cbranch_execnz", BRANCH_IF(EXEC_NONZERO, GCN_READS_EXEC)},
    {"s_call_b64", {B64}, {I16}, branch, .parameter = ALWAYS, .flow = FLOW_CALL},
    {"s_setpc_b64", {0}, {B64}, jump, .flow = FLOW_RETURN},
    {"s_swappc_b64", {B64}, {B64}, jump, .flow = FLOW_CALL},
    {"s_and_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x8)},
    {"s_or_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0xe)},
    {"s_xor_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x6)},
    {"s_nand_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x7)},
    {"s_nor_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x1)},
    {"s_xnor_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x9)},
    {"s_andn1_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x2)},
    {"s_andn2_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0x4)},
    {"s_orn1_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0xb)},
    {"s_orn2_saveexec_b64", SAVE_EXEC(YIELDS_FLAG, 0xd)},
    {"s_andn1_wrexec_b64", SAVE_EXEC(YIELDS_FLAG | WRITES_EXEC, 0x2)},
    {"s_andn2_wrexec_b64", SAVE_EXEC(YIELDS_FLAG | WRITES_EXEC, 0x4)},
};

static const GcnOpcode control_rows[] = {
    {"s_nop", {0}, {0}, nothing},
    {"v_nop", {0}, {0}, nothing},
    {"s_sleep", {0}, {0}, nothing},
    {"s_setprio", {0}, {0}, nothing},
    {"s_icache_inv", {0}, {0}, nothing},
    {"s_dcache_inv", {0}, {0}, nothing},
    {"s_dcache_wb", {0}, {0}, nothing},
    {"s_endpgm", {0}, {0}, enter_state, .parameter = WAVE_ENDED, .flow = FLOW_EXIT},
    {"s_barrier", {0}, {0}, enter_state, .parameter = WAVE_AT_BARRIER},
    {"s_trap", {0}, {0}, trap, .flow = FLOW_TRAP},
    {"s_waitcnt", {0}, {0}, wait_for_counters},
    {"s_getpc_b64", {B64}, {0}, next_address},
    {"s_getreg_b32", {B32}, {0}, read_mode, .implicit = GCN_READS_MODE},
    {"s_set_gpr_idx_on", {0}, {B32}, start_indexing, .implicit = GCN_WRITES_M0},
    {"s_set_gpr_idx_idx", {0}, {B32}, set_index, .implicit = GCN_WRITES_M0},
    {"s_set_gpr_idx_off", {0}, {0}, stop_indexing},
    {"s_setreg_b32", {0}, {B32}, write_mode, .implicit = GCN_WRITES_MODE},
    {"s_setreg_imm32_b32", {0}, {B32}, write_mode, .implicit = GCN_WRITES_MODE},
};

static const GcnOpcode relative_rows[] = {
    {"s_movrels_b32", {B32}, {B32}, .implicit = GCN_INDEXES_SOURCE},
    {"s_movrels_b64", {B64}, {B64}, .implicit = GCN_INDEXES_SOURCE},
    {"s_movreld_b32", {B32}, {B32}, .parameter = true, .implicit = GCN_INDEXES_RESULT},
    {"s_movreld_b64", {B64}, {B64}, .parameter = true, .implicit = GCN_INDEXES_RESULT},
};

void gcn_add_control_opcodes(GcnOpcodeTable *table) {
    ADD_OPCODES(table, &gcn_scalar_class, scalar_rows);
    ADD_OPCODES(table, &control_class, control_rows);
    ADD_OPCODES(table, &relative_class, relative_rows);
}
