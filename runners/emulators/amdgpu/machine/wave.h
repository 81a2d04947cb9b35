/* wave.h: the state of a launch and of its wavefronts, as instructions see it. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_WAVE_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_WAVE_H
#include "core/exec/device_memory.h"
#include "runners/emulators/amdgpu/machine/assumptions.h"
#include "runners/emulators/amdgpu/machine/code_object.h"
#include "runners/emulators/amdgpu/machine/counters.h"
#include "runners/emulators/amdgpu/machine/junk.h"
#include "runners/emulators/common/spin.h"

/* Where the scratch descriptor and the flat scratch register point, for the first wave. */
#define SCRATCH_ADDRESS UINT64_C(0x00007c00fff00000)

/* Fields of the MODE register. Those for f32 are followed by those for f16 and f64. */
enum {
    MODE_ROUNDING_SHIFT = 0,
    MODE_DENORMALS_SHIFT = 4,
    MODE_CLAMP_ZEROES_NAN = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_MODELLED = (1 << 10) - 1,
};

typedef struct Dispatch {
    Arena *arena;
    const RunRequest *request;
    Outcome *outcome;
    uint32_t processor;
    const CodeObject *object;
    LoadedKernel kernel;
    uint32_t vectors_allocated, accumulators_allocated;
    DeviceMemory *memory;
    uint64_t arguments_address, packet_address;
    uint8_t *variables; /* this run's copy of the image's, made on first use */
    JunkMemory shared;
} Dispatch;

typedef enum WaveState { WAVE_RUNNING, WAVE_AT_BARRIER, WAVE_ENDED, WAVE_STOPPED } WaveState;

struct Wave {
    Dispatch *dispatch;
    WaveState state;
    uint32_t first_thread; /* over the whole grid */
    uint64_t pc, next_pc;  /* an instruction may change the second */
    uint64_t lanes;        /* those that exist */
    Spin spin;
    bool spins_diverged; /* its last spin left some lanes out */
    uint32_t mode;
    bool scc;
    bool indexing; /* s_set_gpr_idx_on */
    uint32_t scalars[SCALAR_REGISTERS];
    Counters counters;
    uint64_t junk;
    uint64_t scratch_address;
    JunkMemory scratch[WAVE_LANES];
    bool row_filled[2 * REGISTERS_PER_FILE];
    uint32_t rows[2 * REGISTERS_PER_FILE][WAVE_LANES]; /* last: it is never cleared */
};

#define FOR_EACH_LANE(lane, mask)                                                                  \
    for (uint64_t lane##_left = (mask), lane = 0;                                                  \
         lane##_left && (lane = count_trailing_zeros(lane##_left, WAVE_LANES), true);              \
         lane##_left &= lane##_left - 1)

/* Ends the run. The first cause is kept, and the caller of `execute` adds the instruction. */
PRINTF_LIKE(3, 4) void gcn_stop(Wave *wave, RunStatus status, const char *format, ...);

/* Call only where the two readings can differ. True if the other one is asked for. */
static inline bool gcn_assumption(const Wave *wave, GcnAssumption doubt) {
    wave->dispatch->outcome->assumptions |= 1U << doubt;
    return wave->dispatch->request->assumptions >> doubt & 1;
}

static inline uint64_t gcn_either(Wave *wave, GcnAssumption doubt, uint64_t usual, uint64_t other) {
    return usual != other && gcn_assumption(wave, doubt) ? other : usual;
}

static inline uint64_t gcn_scalar_pair(const Wave *wave, unsigned first) {
    return wave->scalars[first] | (uint64_t)wave->scalars[first + 1] << 32;
}

static inline void gcn_set_scalar_pair(Wave *wave, unsigned first, uint64_t value) {
    wave->scalars[first] = (uint32_t)value;
    wave->scalars[first + 1] = (uint32_t)(value >> 32);
}

static inline uint64_t gcn_exec(const Wave *wave) {
    return gcn_scalar_pair(wave, REGISTER_EXEC);
}

/* All lanes of a vector register or accumulator, numbered as by operand_row. */
static inline uint32_t *gcn_row(Wave *wave, unsigned row) {
    if (!wave->row_filled[row]) {
        Random random = random_seeded(random_mix(wave->junk, row));
        gcn_junk_fill(&random, wave->rows[row], sizeof wave->rows[row]);
        wave->row_filled[row] = true;
    }
    return wave->rows[row];
}

/* One of an operand's registers in one lane. A constant is the same in all. */
static inline uint32_t gcn_read_word(Wave *wave, const GcnOperand *operand, unsigned word,
                                     uint64_t lane) {
    if (operand_is_per_lane(operand))
        return gcn_row(wave, operand_row(operand) + word)[lane];
    if (operand->kind == GCN_OPERAND_SCALAR)
        return wave->scalars[operand->first + word];
    return (uint32_t)(operand->constant >> (word % 2 * 32));
}

static inline void gcn_write_word(Wave *wave, const GcnOperand *operand, unsigned word,
                                  uint64_t lane, uint32_t value) {
    if (operand_is_per_lane(operand))
        gcn_row(wave, operand_row(operand) + word)[lane] = value;
    else
        wave->scalars[operand->first + word] = value;
}

/* An operand of up to 64 bits, as it lies in its registers. "off" is 0. */
static inline uint64_t gcn_read(Wave *wave, const GcnOperand *operand, uint64_t lane) {
    if (operand->count == 0)
        return operand->constant;
    uint64_t high = operand->count > 1 ? gcn_read_word(wave, operand, 1, lane) : 0;
    return high << 32 | gcn_read_word(wave, operand, 0, lane);
}

static inline void gcn_write(Wave *wave, const GcnOperand *operand, uint64_t lane, uint64_t value) {
    gcn_write_word(wave, operand, 0, lane, (uint32_t)value);
    if (operand->count > 1)
        gcn_write_word(wave, operand, 1, lane, (uint32_t)(value >> 32));
}

/* The rounding and flushing that the MODE register sets for a format. */
FloatMode gcn_float_mode(const Wave *wave, FloatFormat format);

#endif
