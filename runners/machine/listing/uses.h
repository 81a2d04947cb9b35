/* uses.h: what one machine instruction reads and writes, and where control goes after it.
 * An instruction set gives every register that it has a number, whatever its kind: general
 * registers, predicates and flags alike. Its decoder derives the uses from the opcode table. */
#ifndef LANESMITH_RUNNERS_MACHINE_LISTING_USES_H
#define LANESMITH_RUNNERS_MACHINE_LISTING_USES_H
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum UseKind {
    USE_READ,
    USE_ADDRESS,       /* read, but only to choose a place in memory */
    USE_WRITE,         /* replaced, in each lane that executes the instruction */
    USE_PARTIAL_WRITE, /* some or all of the old contents may survive */
} UseKind;

/* Consecutive registers. */
typedef struct RegisterUse {
    UseKind kind;
    uint16_t first, count;
} RegisterUse;

/* Private memory is what the host cannot see: the stack, and a block's shared memory. */
typedef enum MemoryUse {
    READS_GLOBAL = 1 << 0,
    WRITES_GLOBAL = 1 << 1,
    READS_PRIVATE = 1 << 2,
    WRITES_PRIVATE = 1 << 3,
    UPDATES_GLOBAL = READS_GLOBAL | WRITES_GLOBAL,
    UPDATES_PRIVATE = READS_PRIVATE | WRITES_PRIVATE,
    READS_GENERIC = READS_GLOBAL | READS_PRIVATE,
    WRITES_GENERIC = WRITES_GLOBAL | WRITES_PRIVATE,
    UPDATES_GENERIC = READS_GENERIC | WRITES_GENERIC,
} MemoryUse;

typedef enum ControlFlow {
    FLOW_NEXT,
    FLOW_BRANCH,
    FLOW_CALL,
    FLOW_RETURN,
    FLOW_EXIT,
    FLOW_TRAP,
} ControlFlow;

enum { MAX_REGISTER_USES = 24 };

typedef struct InstructionUses {
    RegisterUse items[MAX_REGISTER_USES];
    uint32_t count;
    unsigned memory; /* a set of MemoryUse */
    ControlFlow flow;
    bool is_conditional; /* it may write nothing, and go on to the next instruction */
} InstructionUses;

static inline bool use_is_write(const RegisterUse *use) {
    return use->kind == USE_WRITE || use->kind == USE_PARTIAL_WRITE;
}

static inline void uses_add(InstructionUses *uses, UseKind kind, unsigned first, unsigned count) {
    assert(uses->count < MAX_REGISTER_USES);
    uses->items[uses->count++] = (RegisterUse){kind, (uint16_t)first, (uint16_t)count};
}

#endif
