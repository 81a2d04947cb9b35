/* slots.h: the shared code's variables, in SSA form.
 * A read that its block cannot answer becomes a phi. Once all the edges are known, the phis
 * get their operands, and those that choose between equal values are removed. */
#ifndef LANESMITH_GENERATOR_IR_SLOTS_H
#define LANESMITH_GENERATOR_IR_SLOTS_H
#include "generator/ir/emit.h"

void ir_slots_begin(Generator *gen);
/* Of any type. */
uint32_t ir_slot_add(Generator *gen, const Type *type);
Operand ir_slot_read(Generator *gen, uint32_t slot);
void ir_slot_write(Generator *gen, uint32_t slot, Operand value);
/* When every block of the function has its terminator. */
void ir_slots_finish(Generator *gen);

#endif
