/* flow.h: the statements of a function, and the control flow around them.
 * Every loop counts to a small bound, so every kernel ends. The flow is uniform where all the
 * threads of a block arrive together; only there may they wait for one another. */
#ifndef LANESMITH_GENERATOR_FLOW_H
#define LANESMITH_GENERATOR_FLOW_H
#include "generator/context.h"

enum { MAX_HELPERS = 2, MAX_EXITS = 8, MAX_CARRIED = 4 };

typedef struct Helper {
    uint32_t function;
    FunctionSignature signature;
} Helper;

typedef struct Helpers {
    Helper items[MAX_HELPERS];
    uint32_t count;
} Helpers;

/* A block that a statement may jump to from within, as break and continue do. */
typedef struct Exit {
    uint32_t block;
    bool needs_uniform;
} Exit;

/* A slot that takes values into and out of branches and loops. */
typedef struct Carried {
    uint32_t slot, bits;
    bool uniform;
} Carried;

struct FlowState {
    const FunctionSignature *signature;
    const Helpers *helpers;
    bool uniform;
    uint32_t depth;
    uint32_t repeats; /* the most times that a thread can come here */
    Exit exits[MAX_EXITS];
    uint32_t exit_count;
    Carried carried[MAX_CARRIED];
    uint32_t carried_count;
};

/* Adds the function, and enters it with an empty pool. */
void flow_begin_function(Generator *gen, const FunctionSignature *signature,
                         const Helpers *helpers);
/* The rest of it, once the pool has a 32-bit value: until about `end` instructions are emitted. */
void flow_finish_function(Generator *gen, uint32_t end);
/* A scope of statements that takes a part of what is left before `end`. */
void flow_nested_body(Generator *gen, uint32_t end);
/* Stores or returns the checksums, and ends the block. */
void flow_return(Generator *gen);

static inline bool flow_is_uniform(const Generator *gen) {
    return gen->flow->uniform;
}
static inline uint32_t flow_repeats(const Generator *gen) {
    return gen->flow->repeats;
}

/* Code that only the threads with a true condition run. */
typedef struct Conditional {
    uint32_t rejoin, scope;
    bool was_uniform;
} Conditional;
Conditional conditional_begin(Generator *gen, Operand condition);
void conditional_end(Generator *gen, const Conditional *conditional);

/* The statements of branches.c and loops.c. */
void flow_if(Generator *gen, uint32_t end);
void flow_switch(Generator *gen, uint32_t end);
void flow_gotos(Generator *gen, uint32_t end);
void flow_exit_early(Generator *gen, uint32_t end);
void flow_loop(Generator *gen, uint32_t end);
void flow_two_entry_loop(Generator *gen, uint32_t end);

#endif
