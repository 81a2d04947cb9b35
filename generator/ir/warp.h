/* warp.h: barriers, operations across lanes, and matrix products. Both are as in Dialect. */
#ifndef LANESMITH_GENERATOR_IR_WARP_H
#define LANESMITH_GENERATOR_IR_WARP_H
#include "generator/context.h"

void ir_barrier(Generator *gen);
void ir_cooperate(Generator *gen, Feature feature);

#endif
