/* newer_bitcode.h: bitcode that the LLVM which lanesmith links is too old to read. */
#ifndef LANESMITH_ORACLE_INPUT_NEWER_BITCODE_H
#define LANESMITH_ORACLE_INPUT_NEWER_BITCODE_H
#include "core/base/text.h"

/* The text of such bitcode, if the newest installed opt can write it; otherwise `file` itself. */
Bytes newer_bitcode_as_text(Arena *arena, Bytes file);

#endif
