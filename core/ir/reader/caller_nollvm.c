#include "core/ir/reader/caller.h"

bool ir_append_callers(UNUSED Arena *arena, UNUSED Bytes *text, UNUSED ArchFamily family,
                       UNUSED const IrCallerList *callers, Error *err) {
    return FAIL(err, "this lanesmith was built without LLVM");
}
