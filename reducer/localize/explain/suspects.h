/* suspects.h: the instructions that can make a stored value wrong. Those that only lead to an
 * address are left out, and so are the functions that the kernel does not call. They point into a
 * copy of the module, whose ids run from 1. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SUSPECTS_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SUSPECTS_H
#include "core/program/launch.h"
#include "reducer/localize/explain/dialect.h"

typedef enum SuspectRole {
    ROLE_COMPUTE, /* also calls, and whatever involves other threads */
    ROLE_CAST,    /* it resizes, or picks and places parts */
    ROLE_LOAD,
    ROLE_STORE,
    ROLE_PHI,
    ROLE_MOVE,
    ROLE_BRANCH,
} SuspectRole;

/* A source that is a number. */
typedef struct SuspectSource {
    uint32_t operand;
    const Type *type;
    bool is_constant;
    bool has_bits; /* it is a constant with `bits` in each element */
    Uint128 bits;
    const Suspect *writer; /* the only one, behind any copies; else NULL */
    IndexList writer_ids;  /* of all whose result it may read; none for a parameter */
} SuspectSource;

struct Suspect {
    Instr *instr;
    uint32_t given_id; /* in the caller's module */
    Cursor at;
    Effects effects;
    SuspectRole role;
    const Type *type; /* of its first result, if that is a number; else NULL */
    LIST(SuspectSource) sources;
    const Suspect *consumer; /* the last that reads its result; or NULL */
};

typedef struct Suspects {
    Module *module;
    const ExplainDialect *dialect;
    LIST(Suspect) list; /* as they are laid out */
    uint32_t last_id;
    bool has_branches, has_loops;
} Suspects;

Suspects suspects_find(Arena *arena, const Module *module, const Launch *launch, const Arch *arch);
/* `opcodes` are separated by spaces. */
bool suspect_is(const Suspect *suspect, const char *opcodes);

#endif
