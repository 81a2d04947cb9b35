/* compute.h: one step of straight-line code: a row, a tree, or an aggregate. */
#ifndef LANESMITH_GENERATOR_IR_COMPUTE_H
#define LANESMITH_GENERATOR_IR_COMPUTE_H
#include "generator/context.h"

/* As Dialect.compute. */
void ir_compute_step(Generator *gen, Feature feature);

#endif
