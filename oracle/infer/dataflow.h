/* dataflow.h: a flow-insensitive graph of where a module's values go: through copies, sums, calls
 * and memory at fixed offsets. It is good enough for guessing a launch, and proves nothing. */
#ifndef LANESMITH_ORACLE_INFER_DATAFLOW_H
#define LANESMITH_ORACLE_INFER_DATAFLOW_H
#include "core/base/map.h"
#include "core/program/program.h"

typedef struct DataFlowNode DataFlowNode;

typedef struct DataFlow {
    Arena *arena;
    Module *module;
    LIST(DataFlowNode) nodes;
    Map nodes_by_location;
    uint32_t searches;
    const Type *matrix_input; /* the float type that its matrix products take, or NULL */
} DataFlow;

/* What becomes of one value. */
typedef struct ValueUse {
    bool is_address;        /* it, or a sum with it, is accessed */
    bool is_pointer;        /* it is converted as only an address is */
    bool is_number;         /* it is multiplied, shifted, compared or the like */
    const Type *float_type; /* the float type that it is taken for, or NULL */
    const Type *pointee;    /* a number's type, by the accesses; NULL if they do not tell */
} ValueUse;

DataFlow dataflow_build(Arena *arena, Module *module);
/* Of an IR parameter, or of what ld.param reads at that offset of a PTX one. */
ValueUse dataflow_use(DataFlow *flow, uint32_t function, const Operand *param, uint32_t offset);
/* The size of the narrowest ld.param at that offset; 0 if there is none. */
uint32_t dataflow_read_size(DataFlow *flow, const Operand *param, uint32_t offset);

#endif
