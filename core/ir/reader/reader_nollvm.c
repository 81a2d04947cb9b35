#include "core/ir/reader/bitcode.h"

Module *ir_read(UNUSED Arena *arena, const Source *source, Error *err) {
    error_set(err,
              "%s: this lanesmith was built without LLVM, so it cannot read LLVM IR; install "
              "llvm-22-dev and run `make`",
              source->path);
    return NULL;
}

Bytes ir_text_of(UNUSED Arena *arena, Bytes module) {
    return module;
}
