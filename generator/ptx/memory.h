/* memory.h: the PTX dialect's loads, stores and atomics. dialect.h says what each does.
 * A pointer is a symbol or a register that holds an address in the MemoryRef's own space. */
#ifndef LANESMITH_GENERATOR_PTX_MEMORY_H
#define LANESMITH_GENERATOR_PTX_MEMORY_H
#include "generator/context.h"

Operand ptx_declare(Generator *gen, Space space, uint32_t size, const uint8_t *bytes);
Operand ptx_advance(Generator *gen, Operand pointer, Space space, Operand index, uint32_t stride);
Operand ptx_load(Generator *gen, const AccessSite *ref);
void ptx_store(Generator *gen, const AccessSite *ref, Operand value);
void ptx_load_any(Generator *gen, const AccessSite *ref);
void ptx_store_any(Generator *gen, const AccessSite *ref);
bool ptx_has_atomic(const Generator *gen, AtomicOp op, const Type *type, Space space);
Operand ptx_atomic(Generator *gen, const AtomicAccess *atomic);
Operand ptx_whole_float(Generator *gen, const Type *type, Operand whole);

/* The address operand with which `form` reaches the bytes; generic if the form names no space. */
Operand ptx_address(Generator *gen, const Instr *form, const AccessSite *ref);

#endif
