/* editor.h: the editor of ir_language. */
#ifndef LANESMITH_IR_EDITOR_H
#define LANESMITH_IR_EDITOR_H
#include "core/program/editor.h"

extern const Editor ir_editor;

/* Its members that naming.c has. */
void ir_name_operation(const Instr *instr, Text *out);
bool ir_name_kind(const Instr *instr, Text *out);

#endif
