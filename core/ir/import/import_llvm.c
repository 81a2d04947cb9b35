#include "core/ir/import/import.h"

Module *ir_import(UNUSED Arena *arena, const Source *source, Error *err) {
    error_set(err, "%s: reading LLVM IR is not implemented", source->path);
    return NULL;
}
