/* editor.h: the editor of ptx_language. */
#ifndef LANESMITH_PTX_EDITOR_H
#define LANESMITH_PTX_EDITOR_H
#include "core/program/editor.h"

extern const Editor ptx_editor;

/* Its members that naming.c has. */
void ptx_name_operation(const Instr *instr, Text *out);
bool ptx_name_kind(const Instr *instr, Text *out);

#endif
