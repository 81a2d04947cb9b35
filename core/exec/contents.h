/* contents.h: the bytes of one object, with all that a Value says about each.
 * A byte that is exactly known or never written costs a tag; any other has its
 * details in a page that is allocated when first needed. */
#ifndef LANESMITH_EXEC_CONTENTS_H
#define LANESMITH_EXEC_CONTENTS_H
#include "core/base/arena.h"
#include "core/exec/bounded.h"

typedef struct ByteDetail {
    /* Of the value that was stored, if this byte is in one of its fields; and the byte's place in
     * that value. */
    const BoundedFields *bounded;
    uint32_t line, object;
    uint8_t position;
    uint8_t known;
    bool poison : 1, unwritten : 1, padded : 1, fusable : 1;
    uint8_t nan_format;
    uint8_t nan_position; /* within an element that is some NaN, from 1; else 0 */
    Bases bases;
} ByteDetail;

typedef struct Contents {
    size_t capacity;
    uint8_t *bytes, *tags;
    ByteDetail **pages;
} Contents;

/* Exact zeros. */
Contents contents_create(Arena *arena, size_t capacity);
/* Makes the first `size` bytes uninitialised. */
void contents_forget(Contents *contents, size_t size);

/* 1 to 8 bytes. `line` becomes the origin of unknown bits that have none yet. */
Value contents_read(const Contents *contents, size_t offset, unsigned size, uint32_t line);
void contents_write(Arena *arena, Contents *contents, size_t offset, unsigned size, Value value,
                    uint32_t line);

ByteDetail contents_detail(const Contents *contents, size_t offset);
/* The first offset from `start` whose byte is not exactly known; `end` if there is none before. */
size_t contents_skip_exact(const Contents *contents, size_t start, size_t end);

#endif
