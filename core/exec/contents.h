/* contents.h: the bytes of one object, with all that a Value says about each.
 * A byte that is exactly known or never written costs a tag; any other has its
 * details in a page that is allocated when first needed. */
#ifndef LANESMITH_EXEC_CONTENTS_H
#define LANESMITH_EXEC_CONTENTS_H
#include "core/exec/outcome.h"
#include "core/exec/value.h"

typedef struct ByteDetail ByteDetail;

typedef struct Contents {
    size_t capacity;
    uint8_t *bytes, *tags;
    ByteDetail **pages;
} Contents;

/* Exact zeros. */
Contents contents_create(Arena *arena, size_t capacity);
/* Makes the first `size` bytes uninitialised. */
void contents_forget(Contents *contents, size_t size);

/* 1 to 8 bytes. `line` is blamed for bits that are not known and name no line. */
Value contents_read(const Contents *contents, size_t offset, unsigned size, uint32_t line);
void contents_write(Arena *arena, Contents *contents, size_t offset, unsigned size, Value value,
                    uint32_t line);

/* The bytes of an output that a compiler need not give exactly. */
typedef struct LooseBytes {
    bool any_poison;
    size_t offset;    /* this and the rest are about the first one */
    const char *what; /* "poison", "an address", ... */
    uint32_t line;
} LooseBytes;

/* Turns the contents into an output, whose bits are 0 where they are not known.
 * `loose` is filled if the buffer has a mask. */
Buffer contents_finish(Arena *arena, Contents *contents, size_t size, LooseBytes *loose);

#endif
