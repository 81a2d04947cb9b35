/* machine.h: the state of one launch, as the rows of the opcode table see it.
 * An instruction runs once for a group of lanes. The machine reads its sources into
 * `lanes`, calls the row's function, and then writes the results: so a function never
 * sees a register that its own instruction has written. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_MACHINE_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_MACHINE_H
#include "core/exec/device_memory.h"
#include "runners/emulators/common/spin.h"
#include "runners/emulators/sass/machine/assumptions.h"
#include "runners/emulators/sass/machine/cubin.h"

enum {
    SASS_WARP_SIZE = 32,
    SASS_BLOCK_BARRIERS = 16,
    SASS_WIDEST_OPERAND = 16, /* registers */
    SASS_REGISTER_ROWS = SASS_REGISTER_COUNT + SASS_WIDEST_OPERAND,
};

/* Sets `number` to each lane of a mask in turn, lowest first. */
#define SASS_EACH_LANE(number, mask)                                                               \
    for (uint32_t number##_rest_ = (mask), number;                                                 \
         number##_rest_ && (number = (uint32_t)__builtin_ctz(number##_rest_), true);               \
         number##_rest_ &= number##_rest_ - 1)

/* One lane's operands, named by their order within each role. Values are zero-extended. */
struct SassLane {
    union {
        struct {
            uint64_t a, b, c, d, e;
        };
        uint64_t sources[SASS_MAX_SOURCES];
    };
    uint64_t result;
    union {
        struct {
            bool p, q, r;
        };
        bool conditions[SASS_MAX_CONDITIONS];
    };
    bool flags[SASS_MAX_FLAGS];
    uint32_t number;
};

typedef enum SassWaitKind {
    SASS_RUNNABLE,
    SASS_AT_CONVERGENCE, /* BSYNC: `subject` is the barrier */
    SASS_AT_WARP_SYNC,   /* `subject` is the mask */
    SASS_AT_EXCLUSIVE_SYNC,
    SASS_AT_BARRIER, /* BAR: `subject` is the barrier */
    SASS_AT_ARRIVAL, /* BAR.ARV, which waits only for its own warp */
} SassWaitKind;

/* Lanes that execute together. It has no padding, so that it can be hashed. */
typedef struct SassGroup {
    uint64_t pc;
    uint32_t lanes;
    SassWaitKind wait;
    uint64_t subject;
} SassGroup;

/* A thread's local memory, from the top of its stack down as far as it has reached. */
typedef struct SassStack {
    uint8_t *bytes;
    uint32_t size;
} SassStack;

/* A uniform register or predicate is stored like any other, with the same value in all lanes. */
typedef uint32_t SassRow[SASS_WARP_SIZE];

typedef struct SassWarp {
    uint32_t first_thread;            /* within the block */
    uint32_t live;                    /* the lanes that exist and have not exited */
    SassGroup groups[SASS_WARP_SIZE]; /* a stack: the last runnable one runs */
    uint32_t group_count;
    uint32_t predicates[SASS_PREDICATE_COUNT];
    uint32_t convergence[SASS_CONVERGENCE_BARRIERS];
    uint32_t met_elsewhere; /* lanes whose partners in a collective are at another address */
    uint32_t barrier_count; /* the results of the last BAR.RED */
    bool barrier_verdict;
    uint32_t yielded; /* lanes that stand aside after a YIELD */
    bool was_split;   /* a BSYNC has gone on without such lanes */
    Spin spin;
    SassStack stacks[SASS_WARP_SIZE];
    bool is_touched[SASS_REGISTER_ROWS]; /* other rows hold nothing yet, not even junk */
    SassRow *registers;
} SassWarp;

typedef struct SassBlockBarrier {
    uint32_t arrived_warps; /* a mask */
    uint32_t expected;      /* threads, or 0 for the whole block */
    uint32_t votes_for, votes_against;
    uint32_t needs_all; /* the verdict is AND, not OR */
} SassBlockBarrier;

typedef struct SassBlock {
    Arena arena;
    uint32_t number;
    SassWarp *warps;
    uint32_t warp_count;
    SassBlockBarrier barriers[SASS_BLOCK_BARRIERS];
    uint8_t *shared;
    uint32_t shared_size, shared_filled;
    size_t stack_bytes;
} SassBlock;

typedef struct SassBank {
    uint8_t *bytes;
    size_t size;
} SassBank;

/* Where a section of the module lies in global memory during this launch. */
typedef struct SassSegment {
    uint32_t section;
    uint64_t address;
    uint8_t *bytes;
} SassSegment;

/* What the running warp has done since it was last picked. */
typedef struct SassTurn {
    uint32_t loops, yields;
    bool has_polled;    /* it may be waiting for another thread's store */
    bool has_published; /* it has changed global or shared memory */
    bool is_over;
} SassTurn;

struct SassMachine {
    Arena *arena;
    SassCubin *cubin;
    const RunRequest *request;
    Outcome *outcome;
    DeviceMemory *memory;
    LIST(SassSegment) segments;
    SassBank banks[SASS_CONSTANT_BANKS];
    const bool *is_driver_word_known; /* bank 0, below the parameters */
    uint32_t driver_bytes;
    uint64_t memory_changes;
    SassBlock block;

    SassWarp *warp;
    SassTurn turn;
    uint64_t pc;
    const SassInstruction *instruction;
    uint32_t active; /* the running group's lanes that pass the guard */
    SassLane lanes[SASS_WARP_SIZE];
    SassRow discarded;
};

/* Ends the run, unless it has ended already. The detail gains the current instruction. */
PRINTF_LIKE(3, 4) void sass_stop(SassMachine *machine, RunStatus status, const char *format, ...);

static inline bool sass_stopped(const SassMachine *machine) {
    return machine->outcome->status != RUN_OK;
}

/* The lanes in which the current instruction's guard holds. */
static inline uint32_t sass_guard(const SassMachine *machine) {
    uint32_t guard = machine->warp->predicates[machine->instruction->guard];
    return machine->instruction->guard_inverted ? ~guard : guard;
}

/* Records that the result depends on a doubt, and says whether to take its second reading. */
static inline bool sass_assumption(SassMachine *machine, SassAssumption doubt) {
    machine->outcome->assumptions |= 1U << doubt;
    return machine->request->assumptions >> doubt & 1;
}

/* Junk for one place of the current block; `place` tells it from the others. */
uint64_t sass_junk(const SassMachine *machine, uint64_t place);

/* The lanes of register `index + step`. RZ reads as zeros, and writes to it vanish. */
const uint32_t *sass_read_row(SassMachine *machine, uint16_t index, unsigned step);
uint32_t *sass_write_row(SassMachine *machine, uint16_t index, unsigned step);
/* Writes the active lanes; a uniform predicate takes the lowest one's value. */
void sass_write_predicate(SassMachine *machine, unsigned index, uint32_t values);
/* The address that a SASS_ADDRESS or SASS_CONSTANT operand names in one lane. */
uint64_t sass_operand_address(SassMachine *machine, const SassOperand *operand, uint32_t lane);
/* Executes machine->instruction for the `lanes` of machine->warp. */
void sass_execute(SassMachine *machine, uint32_t lanes);

#endif
