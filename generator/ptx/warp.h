/* warp.h: the PTX dialect's barriers, warp operations and matrix instructions. */
#ifndef LANESMITH_GENERATOR_PTX_WARP_H
#define LANESMITH_GENERATOR_PTX_WARP_H
#include "generator/context.h"

/* As dialect.h describes them. */
void ptx_barrier(Generator *gen);
void ptx_cooperate(Generator *gen, Feature feature);

#endif
