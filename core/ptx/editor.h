/* editor.h: the editor of ptx_language. */
#ifndef LANESMITH_PTX_EDITOR_H
#define LANESMITH_PTX_EDITOR_H
#include "core/program/editor.h"

extern const Editor ptx_editor;

/* Moves one element of an ld or st between `value`, which the access names, and `holder`, a
 * register of the access's width that stands for the memory. */
void ptx_copy_as_access(Cursor *at, const Instr *access, Operand value, Operand holder);

/* Its members that naming.c has. */
void ptx_name_operation(const Instr *instr, Text *out);
bool ptx_name_kind(const Instr *instr, Text *out);

#endif
