/* builder.h: make PTX instructions. ptx.h shows the operands of each kind.
 * Spellings are cached, so a call costs a hash look-up and a copy of the operands. */
#ifndef LANESMITH_CORE_PTX_BUILDER_H
#define LANESMITH_CORE_PTX_BUILDER_H
#include "core/ptx/table.h"

/* `operands` has ptx_operand_count(form) of them. A constant's type does not matter:
 * its bits are taken as the operand's type. */
Instr ptx_build_form(Arena *arena, const Instr *form, const Operand *operands);
/* The same from a spelling such as "mad.lo.s32", which the table must have with these operands. */
Instr ptx_build(Arena *arena, const char *spelling, const Operand *operands, uint32_t count);

#define PTX_BUILD(arena, spelling, ...)                                                            \
    ptx_build((arena), (spelling), (const Operand[]){__VA_ARGS__},                                 \
              sizeof((const Operand[]){__VA_ARGS__}) / sizeof(Operand))

/* The forms that have one spelling; they differ in their operands. */
typedef LIST(Instr) PtxForms;

/* None if the table lacks it. As in ptxas, only the order of the types matters. */
PtxForms ptx_forms_spelled(const char *spelling, size_t length);
/* Whether there are as many operands as the form takes, with lists of the right lengths. */
bool ptx_form_takes(const Instr *form, const Operand *operands, uint32_t count);

#endif
