/* decode.h: from a file as people save it to the plain text that they meant.
 * A file is UTF-16 if it starts with that byte-order mark, and otherwise its bytes are kept: no
 * encoding is guessed. Lines keep their numbers. */
#ifndef LANESMITH_CORE_KERNEL_FILE_DECODE_H
#define LANESMITH_CORE_KERNEL_FILE_DECODE_H
#include "core/base/error.h"
#include "core/base/text.h"

/* Undoes UTF-16, a byte-order mark, CR line ends, and Unicode's non-breaking and zero-width spaces.
 * Refuses broken UTF-16, a NUL, and Latin-1's non-breaking space in a launch line, a RUN line or a
 * fence. Even then `text` gets as much as was decoded. `raw` is followed by a NUL. */
bool source_decode(Arena *arena, const char *path, Bytes raw, Bytes *text, Error *err);
/* Refuses that space outside the comments and strings of a decoded kernel. A compiler would too,
 * but without naming it. */
bool source_check_code(Arena *arena, const char *path, const char *text, Error *err);

#endif
