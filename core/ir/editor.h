/* editor.h: the editor of ir_language. */
#ifndef LANESMITH_IR_EDITOR_H
#define LANESMITH_IR_EDITOR_H
#include "core/program/editor.h"

extern const Editor ir_editor;

#endif
