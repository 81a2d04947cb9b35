/* memory.h: arrays, addresses, loads and stores. All but the first two are as in Dialect. */
#ifndef LANESMITH_GENERATOR_IR_MEMORY_H
#define LANESMITH_GENERATOR_IR_MEMORY_H
#include "generator/ir/emit.h"

/* A pointer to the first byte. */
Operand ir_address_of(Generator *gen, const AccessSite *ref);
/* Input of that type; OPERAND_NONE if there is none here, or the type is not whole bytes. */
Operand ir_load_input(Generator *gen, const Type *type);

Operand ir_declare_array(Generator *gen, Space space, uint32_t size, const uint8_t *bytes);
Operand ir_advance(Generator *gen, Operand pointer, Space space, Operand index, uint32_t stride);
Operand ir_load_integer(Generator *gen, const AccessSite *ref);
void ir_store_integer(Generator *gen, const AccessSite *ref, Operand value);
void ir_load_any(Generator *gen, const AccessSite *ref);
void ir_store_any(Generator *gen, const AccessSite *ref);

#endif
