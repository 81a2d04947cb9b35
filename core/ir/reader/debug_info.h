/* debug_info.h: the debug information in the text of IR. It changes no result, but its syntax
 * changes with every LLVM, so an LLVM that cannot read it is given the text without it. */
#ifndef LANESMITH_CORE_IR_READER_DEBUG_INFO_H
#define LANESMITH_CORE_IR_READER_DEBUG_INFO_H
#include "core/base/text.h"

typedef struct DebugInfo {
    Bytes stripped; /* the text without it; all else keeps its line and column */
    uint32_t since; /* the oldest LLVM that is known to read all of it; 0 for 19 */
} DebugInfo;

/* One pass over the text. Bitcode stays as it is. */
DebugInfo ir_find_debug_info(Arena *arena, Bytes text);

#endif
