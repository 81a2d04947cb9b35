/* traits.h: what all the wrong values of the samples have in common. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_TRAITS_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_TRAITS_H
#include "reducer/localize/explain/mistake.h"
#include "reducer/localize/explain/samples.h"

/* Gives a set of Trait. Runs the code a few more times. */
bool traits_find(Arena *arena, const Samples *samples, unsigned *traits, Error *err);

#endif
