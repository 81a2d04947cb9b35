/* opcodes.h: the opcode table. Each family of instructions has a file, with its rows at the end.
 * To add an instruction, add a row (SassOpcode, in decode/instruction.h), its eval function and a
 * case in the tests' data. The comment on an eval function lists its operands in nvdisasm's order.
 */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_OPS_OPCODES_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_OPS_OPCODES_H
#include "runners/emulators/sass/decode/instruction.h"

extern const SassOpcode sass_arithmetic_opcodes[], sass_bit_opcodes[], sass_compare_opcodes[],
    sass_move_opcodes[], sass_float_opcodes[], sass_convert_opcodes[], sass_memory_opcodes[],
    sass_atomic_opcodes[], sass_control_opcodes[], sass_warp_opcodes[], sass_matrix_opcodes[];

/* All of those, and then NULL. */
extern const SassOpcode *const sass_opcode_families[];

#endif
