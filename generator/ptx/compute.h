/* compute.h: the PTX dialect's straight-line code. */
#ifndef LANESMITH_GENERATOR_PTX_COMPUTE_H
#define LANESMITH_GENERATOR_PTX_COMPUTE_H
#include "generator/context.h"

/* Dialect.compute. */
void ptx_compute(Generator *gen, Feature feature);
/* The same for some feature of the mix that is made of single instructions. */
void ptx_compute_plain(Generator *gen);
/* Its part for FEATURE_IDIOMS, in trees.c. */
void ptx_integer_idiom(Generator *gen);
/* The same for a format from FEATURE_F32 to FEATURE_BF16; false if it emitted nothing. */
bool ptx_float_idiom(Generator *gen, Feature feature);

#endif
