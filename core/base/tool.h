/* tool.h: find the compilers and other programs that lanesmith runs. */
#ifndef LANESMITH_BASE_TOOL_H
#define LANESMITH_BASE_TOOL_H
#include "core/base/error.h"
#include "core/base/list.h"

/* Every installed copy of `name`, best first: PATH, then the usual places
 * (CUDA, ROCm, Debian's LLVM folders, scripts/setup's folder), newest first. */
StringList tool_candidates(Arena *arena, const char *name);
/* The installations in those usual places, each once: the folders that would hold a bin/. */
StringList tool_prefixes(Arena *arena);
/* The copy in `folder` if that is not NULL and has one, else the best candidate.
 * When there is none, the error says how to install it. */
const char *tool_find(Arena *arena, const char *name, const char *folder, Error *err);

#endif
