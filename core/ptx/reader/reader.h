/* reader.h: PTX text to a module, in time and memory linear in the text.
 * It checks syntax, names and the shapes of operands; whether the target has an
 * instruction is for ptxas to say. */
#ifndef LANESMITH_PTX_READER_READER_H
#define LANESMITH_PTX_READER_READER_H
#include "core/program/language.h"

Module *ptx_read(Arena *arena, const Source *source, Error *err);

#endif
