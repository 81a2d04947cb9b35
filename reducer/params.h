/* params.h: new kernel parameters that bring a number in or take one out.
 * One that varies between threads is an array with an element for each thread. Each function that
 * adds a parameter has a partner that makes its argument. */
#ifndef LANESMITH_REDUCER_PARAMS_H
#define LANESMITH_REDUCER_PARAMS_H
#include "core/program/edit.h"
#include "core/program/launch.h"

typedef struct IoParam {
    const Type *type;
    bool varies;
} IoParam;

/* `launch` gives the geometry, and does not have the new argument yet. */
Operand io_read_input(Cursor *at, const Launch *launch, IoParam param);
/* `values` has each thread's elements, or NULL for zeros; only the first unless the parameter
 * varies. */
Arg io_input_arg(Arena *arena, IoParam param, const Uint128 *const *values, uint32_t threads);

void io_write_output(Cursor *at, const Launch *launch, Operand value);
Arg io_output_arg(Arena *arena, const Type *type, uint32_t threads);
/* Both of those, for each result of the instruction at the cursor. */
void io_output_results(const Cursor *at, Launch *launch);

#endif
