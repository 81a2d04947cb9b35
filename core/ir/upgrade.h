/* upgrade.h: rewrites what a newer LLVM would silently ignore in the text of older IR. LLVM itself
 * upgrades the rest, and all of bitcode. Lines keep their numbers. */
#ifndef LANESMITH_CORE_IR_UPGRADE_H
#define LANESMITH_CORE_IR_UPGRADE_H
#include "core/base/text.h"

/* `llvm` is a major version, or 0 if it is not known. Gives `text` itself if nothing changes. */
Bytes ir_upgrade(Arena *arena, Bytes text, uint32_t llvm);

#endif
