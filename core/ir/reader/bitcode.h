/* bitcode.h: LLVM bitcode, which the reader takes as it does text. */
#ifndef LANESMITH_CORE_IR_READER_BITCODE_H
#define LANESMITH_CORE_IR_READER_BITCODE_H
#include "core/ir/ir.h"

static inline bool ir_is_bitcode(Bytes module) {
    return string_starts_with(module.data, "BC\xc0\xde");
}
/* Disassembles bitcode that ir_read has read; returns text as it is. */
Bytes ir_text_of(Arena *arena, Bytes module);

#endif
