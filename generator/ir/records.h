/* records.h: steps whose IR is printed as what only C++ has: bit-fields, unions, structs that are
 * passed by value or by reference, member functions, and objects that are read as bytes. */
#ifndef LANESMITH_GENERATOR_IR_RECORDS_H
#define LANESMITH_GENERATOR_IR_RECORDS_H
#include "generator/ir/emit.h"

/* It adds its results to the pool. It may add blocks and functions, so it cannot be rolled back. */
void ir_record_step(Generator *gen);

#endif
