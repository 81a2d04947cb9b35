/* params.h: new kernel parameters that bring a number in or take one out.
 * A port that varies is an array with an element for each thread. Each function that adds a
 * parameter has a partner that makes its argument. */
#ifndef LANESMITH_REDUCER_PARAMS_H
#define LANESMITH_REDUCER_PARAMS_H
#include "core/program/edit.h"
#include "core/program/launch.h"

typedef struct Port {
    const Type *type;
    bool varies;
} Port;

/* Only the geometry of `launch` counts. */
Operand plumb_input(Cursor *at, const Launch *launch, Port port);
/* `values` has each thread's elements, or NULL for zeros; only the first unless the port varies. */
Arg plumb_input_arg(Arena *arena, Port port, const Uint128 *const *values, uint32_t threads);

void plumb_output(Cursor *at, const Launch *launch, Operand value);
Arg plumb_output_arg(Arena *arena, const Type *type, uint32_t threads);

#endif
