/* layout.h: each target's data layout and address spaces, as LLVM has them. */
#ifndef LANESMITH_IR_LAYOUT_H
#define LANESMITH_IR_LAYOUT_H
#include "core/program/arch.h"
#include "core/program/type.h"

const char *ir_triple(ArchFamily family);

/* The number in `addrspace(N)`. On x86 every space is 0. */
unsigned ir_address_space(ArchFamily family, Space space);
/* False for an address space that is not modelled. */
bool ir_space_of(unsigned address_space, Space *space);
/* The space of the pointer that an alloca gives: local on AMDGPU, else generic. */
Space ir_stack_space(ArchFamily family);

/* The width of a number, a pointer, or a whole vector of either. */
uint32_t ir_bit_width(ArchFamily family, const Type *type);
/* The bytes that a load or store touches. */
uint64_t ir_store_size(ArchFamily family, const Type *type);
/* The distance between array elements. Sizes beyond IR_HUGE_SIZE are cut to it. */
uint64_t ir_allocation_size(ArchFamily family, const Type *type);
uint32_t ir_type_alignment(ArchFamily family, const Type *type);
uint64_t ir_field_offset(ArchFamily family, const Type *structure, uint32_t field);

#define IR_HUGE_SIZE (UINT64_C(1) << 48)

#endif
