/* directive.h: edits of a PTX file's `.version` and `.target` that leave its other bytes alone. */
#ifndef LANESMITH_PTX_DIRECTIVE_H
#define LANESMITH_PTX_DIRECTIVE_H
#include "core/base/text.h"

/* "8.4" for 84. */
const char *ptx_version_name(Arena *arena, uint32_t version);
/* Replaces the word after the first such directive that starts a line. */
Bytes ptx_replace_directive(Arena *arena, Bytes text, const char *directive, const char *word);

#endif
