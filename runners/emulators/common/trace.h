/* trace.h: a machine trace is what an emulator executed in one run, in terms that fit every
 * instruction set: its steps, and the registers and memory that each one wrote. A step is one
 * instruction in one warp. In place of recording, a trace may patch the result of one step.
 * An emulator whose RunRequest has no trace pays one test for each step and each access. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_TRACE_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_TRACE_H
#include "core/base/list.h"
#include "core/base/map.h"
#include "core/exec/access.h"

enum { TRACE_LANES = 64 };

/* It holds a word or a boolean in each lane. */
typedef struct TraceRegister {
    uint16_t number;
    bool is_boolean;
    bool is_uniform; /* it has one value for the whole warp */
    bool is_mask;    /* a boolean that every write replaces in all lanes, active or not */
} TraceRegister;

typedef LIST(TraceRegister) TraceRegisterList;

typedef struct TraceInstruction {
    uint64_t address;
    uint32_t offset;      /* as listed */
    const char *text;     /* as listed, without the address */
    const char *opcode;   /* without modifiers, or a suffix that names its encoding */
    StringList modifiers; /* sorted, each once */
    TraceRegisterList writes;
    TraceRegisterList reads;         /* in the order of its operands; for a store, the data */
    TraceRegisterList boolean_reads; /* what a boolean result depends on, in place of `reads` */
    TraceRegisterList addresses;     /* read only to choose a place in memory */
    TraceRegisterList conditions;    /* they decide whether it acts, or where it jumps */
    bool reads_input;                /* a kernel parameter, or a special register */
    bool is_move;                    /* it only copies, or is a usual way to load a constant */
    bool crosses_lanes;              /* a lane's result may depend on any active lane */
    bool picks_lane;                 /* all lanes get the value that the first one has */
} TraceInstruction;

/* The instructions that the runs of one loaded image have met. A zeroed one needs only `arena`. */
typedef struct TraceCode {
    Arena *arena;
    Map by_address;
    LIST(const TraceInstruction *) instructions;
} TraceCode;

/* Names the same step in runs on different inputs. */
typedef struct TraceStepId {
    uint64_t address;
    uint32_t first_thread; /* of the warp, over the whole grid */
    uint32_t pass;         /* how often the warp has executed the instruction before */
} TraceStepId;

/* Each is a mask. */
typedef struct TraceLanes {
    uint64_t existing; /* in the warp */
    uint64_t reached;  /* those that came to the instruction */
    uint64_t active;   /* those that it acted in */
    uint64_t read;     /* the ones whose registers it read, if it names them; else 0 */
} TraceLanes;

typedef struct TraceAccess {
    uint64_t place; /* of its first byte: the same number for every access to that byte */
    uint32_t size, lane;
    AccessKind kind;
} TraceAccess;

typedef struct TraceStep {
    TraceStepId id;
    const TraceInstruction *instruction;
    TraceLanes lanes;
    const uint32_t (*values)[TRACE_LANES]; /* afterwards, for each of the instruction's writes */
    uint32_t first_access, access_count;
} TraceStep;

/* After a step, the bits in `mask` of one of its results become those of `values`. */
typedef struct TracePatch {
    TraceStepId step;
    TraceRegister target;
    uint64_t lanes;
    uint32_t mask, values[TRACE_LANES];
} TracePatch;

typedef struct ThreadRange {
    uint32_t first, count;
} ThreadRange;

/* For one run. Set the first three fields, or only `patch`, and zero the rest. */
typedef struct MachineTrace {
    Arena *arena;
    TraceCode *code;
    ThreadRange threads; /* whose warps are recorded */
    const TracePatch *patch;
    LIST(TraceStep) steps;
    LIST(TraceAccess) accesses;
    bool is_cut_short; /* the run was too long to record */
    Map latest;        /* a step by its id; and by its id without `pass`, the last such */
    uint32_t patch_passes, recorded_values, recorded_accesses;
} MachineTrace;

static inline uint64_t trace_lanes_written(TraceLanes lanes, TraceRegister written) {
    return written.is_mask || (written.is_uniform && lanes.active) ? UINT64_MAX : lanes.active;
}

/* NULL if the run has no such step. */
const TraceStep *trace_find_step(const MachineTrace *trace, TraceStepId id);

/* The rest is for the emulators. */

/* `machine` is the emulator's own state, at the instruction that it has just executed. */
typedef struct TraceHooks {
    void (*describe)(void *machine, Arena *arena, TraceInstruction *instruction);
    uint32_t (*read)(void *machine, TraceRegister from, uint32_t lane);
    void (*write)(void *machine, TraceRegister to, uint32_t lane, uint32_t value);
    uint32_t warp_size;
} TraceHooks;

/* During a step. Where memory is an output, `place` must be the host's address of it. */
void trace_access(MachineTrace *trace, TraceAccess access);
/* After a step. It works out `id.pass`. */
void trace_step(MachineTrace *trace, const TraceHooks *hooks, void *machine, TraceStepId id,
                TraceLanes lanes);
void trace_add_modifier(Arena *arena, TraceInstruction *instruction, const char *modifier);

#endif
