/* comments.h: source text without what its compiler would not read as code. */
#ifndef LANESMITH_CORE_KERNEL_FILE_COMMENTS_H
#define LANESMITH_CORE_KERNEL_FILE_COMMENTS_H
#include "core/base/text.h"

/* A copy with spaces for C++'s comments and for strings that span lines, so that all else keeps
 * its place. Any text will do: a comment that never ends is taken to be none. */
const char *source_without_comments(Arena *arena, const char *text);

#endif
