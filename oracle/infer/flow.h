/* flow.h: where a program's values go, roughly: through copies, sums, calls and memory at fixed
 * places, whatever the order of the instructions. It serves guesses, and proves nothing. */
#ifndef LANESMITH_ORACLE_INFER_FLOW_H
#define LANESMITH_ORACLE_INFER_FLOW_H
#include "core/base/map.h"
#include "core/program/program.h"

typedef struct FlowNode FlowNode;

typedef struct Flow {
    Arena *arena;
    Module *module;
    LIST(FlowNode) nodes;
    Map nodes_by_place;
    uint32_t searches;
    const Type *matrix_input; /* the float type that its matrix products take, or NULL */
} Flow;

/* What becomes of one value. */
typedef struct Use {
    bool is_address;     /* it, or a sum with it, is accessed */
    bool is_pointer;     /* it is converted as only an address is */
    bool is_number;      /* it is multiplied, shifted, compared or the like */
    const Type *real;    /* the float type that it is taken for, or NULL */
    const Type *pointee; /* a number's type, by the accesses; NULL if they do not tell */
} Use;

Flow flow_build(Arena *arena, Module *module);
/* Of an IR parameter, or of what ld.param reads at that offset of a PTX one. */
Use flow_use(Flow *flow, uint32_t function, const Operand *param, uint32_t offset);
/* The size of the narrowest ld.param at that offset; 0 if there is none. */
uint32_t flow_read_size(Flow *flow, const Operand *param, uint32_t offset);

#endif
