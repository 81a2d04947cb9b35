/* import.h: read LLVM IR, as text or bitcode, through LLVM-C.
 * Attributes and metadata that the reference does not check are dropped, which
 * only ever makes a program more defined. Anything else that is not modelled is
 * kept as text. Cost: two parses by LLVM, and one fork. */
#ifndef LANESMITH_CORE_IR_READER_IMPORT_H
#define LANESMITH_CORE_IR_READER_IMPORT_H
#include "core/ir/ir.h"

/* NULL on bad input, with file, line and cause in `err`. */
Module *ir_import(Arena *arena, const Source *source, Error *err);

static inline bool ir_is_bitcode(Bytes module) {
    return string_starts_with(module.data, "BC\xc0\xde");
}
/* Disassembles bitcode that ir_import has read; returns text as it is. */
Bytes ir_text_of(Arena *arena, Bytes module);

#endif
