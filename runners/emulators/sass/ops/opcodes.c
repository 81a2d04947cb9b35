#include "runners/emulators/sass/ops/opcodes.h"

#include <stddef.h>

const SassOpcode *const sass_opcode_families[] = {
    sass_arithmetic_opcodes, sass_bit_opcodes,     sass_compare_opcodes, sass_move_opcodes,
    sass_float_opcodes,      sass_convert_opcodes, sass_memory_opcodes,  sass_atomic_opcodes,
    sass_control_opcodes,    sass_warp_opcodes,    sass_matrix_opcodes,  NULL,
};
