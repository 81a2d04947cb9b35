/* eval.h: what the eval functions of the opcode table share: the current instruction's modifiers
 * and operands, packed elements, transfers to and from registers, and the rules for floats. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_OPS_EVAL_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_OPS_EVAL_H
#include "runners/emulators/sass/decode/uses.h"
#include "runners/emulators/sass/machine/spaces.h"
#include "runners/emulators/sass/ops/opcodes.h"

static inline bool has(const SassMachine *machine, SassModifier modifier) {
    return machine->instruction->has_modifier[modifier];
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
/* The operand that a lane's a (slot 0), b (slot 1) and so on were read from. */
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
    EACH_LANE(lane, machine->active)
        lanes |= (uint32_t)machine->lanes[lane].p << lane;
    return lanes;
}

/* What a lane loads or stores: as registers, as bytes, or as the elements of a type. */
typedef union SassData {
    uint32_t words[SASS_WIDEST_ACCESS / 4];
    uint8_t bytes[SASS_WIDEST_ACCESS];
} SassData;

static inline uint32_t access_size(const SassMachine *machine) {
    return sass_access_size(machine->instruction);
}

static inline void registers_read(SassMachine *machine, const SassOperand *first, uint32_t lane,
                                  uint32_t *words, uint32_t size) {
    for (unsigned i = 0; 4 * i < size; i++)
        words[i] = sass_read_register(machine, first->index, i)[lane];
}

static inline void registers_write(SassMachine *machine, const SassOperand *first, uint32_t lane,
                                   const uint32_t *words, uint32_t size) {
    for (unsigned i = 0; 4 * i < size; i++) {
        uint32_t *lanes = sass_write_register(machine, first->index, i);
        EACH_LANE(each, first->index < SASS_FIRST_UNIFORM ? 1U << lane : UINT32_MAX)
            lanes[each] = words[i];
    }
}

/* The rounding, flushing and saturation that the modifiers ask for. */
FloatMode sass_float_mode(const SassMachine *machine);
/* One element of a source, flushed if the instruction says so. */
uint64_t sass_float_input(const SassMachine *machine, uint64_t packed, unsigned index);
/* Applies .SAT and .RELU to a rounded value, and gives a NaN its bits. */
uint64_t sass_float_result(SassMachine *machine, FloatFormat format, uint64_t value);
/* The lesser or the greater of two values, following .NAN. */
uint64_t sass_float_min_max(const SassMachine *machine, bool takes_lesser, uint64_t a, uint64_t b);

#endif
