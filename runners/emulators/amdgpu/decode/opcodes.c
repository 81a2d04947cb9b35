#include "runners/emulators/amdgpu/decode/opcodes.h"

#include <string.h>

const TypeTraits gcn_type_traits[] = {
    [I8] = {8, 1, .is_signed = true},
    [U16] = {16, 1},
    [I16] = {16, 1, .is_signed = true},
    [U24] = {24, 1},
    [I24] = {24, 1, .is_signed = true},
    [U32] = {32, 1},
    [I32] = {32, 1, .is_signed = true},
    [U64] = {64, 2},
    [I64] = {64, 2, .is_signed = true},
    [B32] = {32, 1},
    [B64] = {64, 2},
    [F16] = {16, 1, .is_float = true, .format = FLOAT_F16},
    [BF16] = {16, 1, .is_float = true, .format = FLOAT_BF16},
    [F32] = {32, 1, .is_float = true, .format = FLOAT_F32},
    [F64] = {64, 2, .is_float = true, .format = FLOAT_F64},
    [U16X2] = {16, 1, .is_pair = true},
    [I16X2] = {16, 1, .is_pair = true, .is_signed = true},
    [F16X2] = {16, 1, .is_pair = true, .is_float = true, .format = FLOAT_F16},
    [BF16X2] = {16, 1, .is_pair = true, .is_float = true, .format = FLOAT_BF16},
    [B32X2] = {32, 2, .is_pair = true},
    [F32X2] = {32, 2, .is_pair = true, .is_float = true, .format = FLOAT_F32},
    [MASK] = {64, 2},
    [ANY] = {32, 0},
};

void gcn_opcode_add(GcnOpcodeTable *table, const Form *form, GcnOpcode row) {
    row.form = form;
    map_put(table->arena, &table->by_name, row.name, strlen(row.name), table->rows.count);
    LIST_PUSH(table->arena, &table->rows, row);
}

void gcn_opcode_add_all(GcnOpcodeTable *table, const Form *form, const GcnOpcode *rows,
                        size_t count) {
    for (size_t i = 0; i < count; i++)
        gcn_opcode_add(table, form, rows[i]);
}

/* Rows need not say which processors have them: the disassembler refuses the rest. */
GcnOpcodeTable gcn_opcode_table(Arena *arena, const Arch *arch) {
    GcnOpcodeTable table = {.arena = arena, .processor = arch->number};
    gcn_add_control_opcodes(&table);
    gcn_add_integer_opcodes(&table);
    gcn_add_bit_opcodes(&table);
    gcn_add_compare_opcodes(&table);
    gcn_add_float_opcodes(&table);
    gcn_add_division_opcodes(&table);
    gcn_add_small_float_opcodes(&table);
    gcn_add_matrix_opcodes(&table);
    gcn_add_cross_lane_opcodes(&table);
    gcn_add_memory_opcodes(&table);
    return table;
}

const GcnOpcode *gcn_opcode_find(const GcnOpcodeTable *table, Bytes name) {
    uint32_t index = 0;
    bool found = map_find(&table->by_name, name.data, name.size, &index);
    return found ? &table->rows.items[index] : NULL;
}
