/* editor.h: the editor of ptx_language. */
#ifndef LANESMITH_PTX_EDITOR_H
#define LANESMITH_PTX_EDITOR_H
#include "core/program/editor.h"

extern const Editor ptx_editor;

#endif
