/* opcodes.h: the table of SASS instructions, with one file for each family.
 * The comment on a function gives its operands in the order that nvdisasm prints them. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_OPS_OPCODES_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_OPS_OPCODES_H
#include "runners/emulators/sass/machine/machine.h"

extern const SassOpcode sass_arithmetic_opcodes[], sass_bit_opcodes[], sass_compare_opcodes[],
    sass_move_opcodes[], sass_float_opcodes[], sass_convert_opcodes[], sass_memory_opcodes[],
    sass_atomic_opcodes[], sass_control_opcodes[], sass_warp_opcodes[], sass_matrix_opcodes[];

/* All of those, and then NULL. */
extern const SassOpcode *const sass_opcode_families[];

static inline bool has(const SassMachine *machine, SassModifier modifier) {
    return machine->instruction->flags[modifier];
}
static inline const SassType *result_type(const SassMachine *machine) {
    return machine->instruction->types[0];
}
static inline const SassType *source_type(const SassMachine *machine) {
    return machine->instruction->types[1];
}
static inline const SassOperand *operand_at(const SassMachine *machine, unsigned position) {
    return &machine->instruction->operands[position];
}
/* The operand behind a lane's a (0), b (1) and so on. */
static inline const SassOperand *source_operand(const SassMachine *machine, unsigned slot) {
    return operand_at(machine, machine->instruction->source_positions[slot]);
}
/* For operands that are the same in all lanes. */
static inline SassLane *first_lane(SassMachine *machine) {
    return &machine->lanes[__builtin_ctz(machine->active)];
}

static inline uint64_t element_of(const SassType *type, uint64_t packed, unsigned index) {
    return bit_field(packed, index * type->bits, type->bits);
}
static inline uint64_t element_placed(const SassType *type, uint64_t element, unsigned index) {
    return (element & low_mask(type->bits)) << index * type->bits;
}
/* The value of one element of an integer type. */
static inline Int128 integer_of(const SassType *type, uint64_t packed, unsigned index) {
    uint64_t bits = element_of(type, packed, index);
    return type->kind == SASS_SIGNED ? (Int128)sign_extend(bits, type->bits) : (Int128)bits;
}

/* The active lanes in which the first condition holds. */
static inline uint32_t lanes_where_true(const SassMachine *machine) {
    uint32_t lanes = 0;
    SASS_EACH_LANE(lane, machine->active)
        lanes |= (uint32_t)machine->lanes[lane].p << lane;
    return lanes;
}

#endif
