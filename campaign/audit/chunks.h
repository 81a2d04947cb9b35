/* chunks.h: a chunk is a part of a compiler's source that fits a prompt; users know it as a piece.
 * The cuts depend only on the nearby text, so an edit leaves most chunks of its file as they were.
 */
#ifndef LANESMITH_CAMPAIGN_AUDIT_CHUNKS_H
#define LANESMITH_CAMPAIGN_AUDIT_CHUNKS_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

typedef struct Chunk {
    const char *place; /* FILE:FIRST-LAST */
    const char *text;
    uint64_t key; /* of the text alone, so that it may move */
} Chunk;

typedef LIST(Chunk) ChunkList;

/* Appends chunks of at most `most_bytes` that together are `text`, less any that are blank. */
void chunks_cut(Arena *arena, const char *path, Bytes text, size_t most_bytes, ChunkList *chunks);
/* Cuts each of `paths` that is a file, and the source files under each that is a folder. */
bool chunks_load(Arena *arena, const StringList *paths, size_t most_bytes, ChunkList *chunks,
                 Error *err);

#endif
