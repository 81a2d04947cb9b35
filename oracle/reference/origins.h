/* origins.h: why a value is unspecified. An origin is the line of the instruction that made it so,
 * as in Outcome.origins. A freedom is a clause of the specification that lets that instruction give
 * more than one result. Each call scans the module. */
#ifndef LANESMITH_ORACLE_REFERENCE_ORIGINS_H
#define LANESMITH_ORACLE_REFERENCE_ORIGINS_H
#include "core/program/program.h"

/* "it comes from ex2.approx.f32, an approximation", and so on for the first few.
 * NULL if no instruction made them. */
const char *origins_describe(Arena *arena, const Module *module, const IndexList *origins);
/* Whether any origin has a freedom, and so no exact result even for ordinary operands. Other
 * origins need special operands, such as a divisor of zero. */
bool origins_include_freedom(const Module *module, const IndexList *origins);

#endif
