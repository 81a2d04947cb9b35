/* rounding.h: what the floating-point opcodes share: modes from modifiers, and NaN results. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_OPS_ROUNDING_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_OPS_ROUNDING_H
#include "runners/emulators/sass/ops/opcodes.h"

FloatMode sass_float_mode(const SassMachine *machine);
/* One element of a source, flushed if the instruction says so. */
uint64_t sass_float_input(const SassMachine *machine, uint64_t packed, unsigned index);
/* Applies .SAT and .RELU to a rounded value, and gives a NaN its bits. */
uint64_t sass_float_result(SassMachine *machine, FloatFormat format, uint64_t value);
/* The lesser or the greater of two values, following .NAN. */
uint64_t sass_float_extreme(const SassMachine *machine, bool takes_lesser, uint64_t a, uint64_t b);

#endif
