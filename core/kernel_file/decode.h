/* decode.h: from a file as people save it to the plain text that they meant.
 * Lines keep their numbers, and a clean file keeps its bytes. */
#ifndef LANESMITH_CORE_KERNEL_FILE_DECODE_H
#define LANESMITH_CORE_KERNEL_FILE_DECODE_H
#include "core/base/text.h"

/* Undoes UTF-16, a byte-order mark, CR line ends, and non-breaking and zero-width spaces. */
Bytes source_decode(Arena *arena, Bytes raw);

#endif
