/* opcodes.h: the table of every instruction that is modelled. Each family adds its own rows. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_OPCODES_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_OPCODES_H
#include "core/base/list.h"
#include "core/base/map.h"
#include "core/base/text.h"
#include "core/program/arch.h"
#include "runners/emulators/amdgpu/decode/instruction.h"

enum { GFX90A = 0x90a, GFX942 = 0x942, GFX950 = 0x950 };

typedef struct GcnOpcodeTable {
    Arena *arena;
    uint32_t processor;
    LIST(GcnOpcode) rows;
    Map by_name;
} GcnOpcodeTable;

/* An atomic that returns the old value has a row of its own, with this after its name. */
#define RETURNING_SUFFIX " (returning)"

GcnOpcodeTable gcn_opcode_table(Arena *arena, const Arch *arch);
/* NULL if there is none. */
const GcnOpcode *gcn_opcode_find(const GcnOpcodeTable *table, Bytes name);

void gcn_opcode_add(GcnOpcodeTable *table, const Form *form, GcnOpcode row);
void gcn_opcode_add_all(GcnOpcodeTable *table, const Form *form, const GcnOpcode *rows,
                        size_t count);
#define ADD_OPCODES(table, form, rows) gcn_opcode_add_all((table), (form), (rows), COUNT_OF(rows))

void gcn_add_control_opcodes(GcnOpcodeTable *table);
void gcn_add_integer_opcodes(GcnOpcodeTable *table);
void gcn_add_bit_opcodes(GcnOpcodeTable *table);
void gcn_add_compare_opcodes(GcnOpcodeTable *table);
void gcn_add_float_opcodes(GcnOpcodeTable *table);
void gcn_add_division_opcodes(GcnOpcodeTable *table);
void gcn_add_small_float_opcodes(GcnOpcodeTable *table);
void gcn_add_matrix_opcodes(GcnOpcodeTable *table);
void gcn_add_cross_lane_opcodes(GcnOpcodeTable *table);
void gcn_add_memory_opcodes(GcnOpcodeTable *table);

#endif
