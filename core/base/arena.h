/* arena.h: memory that is freed all at once.
 * Allocations are zeroed, aligned for any type, and never move. Running out of
 * memory ends the process, so callers do not check. A zeroed Arena is empty. */
#ifndef LANESMITH_BASE_ARENA_H
#define LANESMITH_BASE_ARENA_H
#include <stdarg.h>
#include <stddef.h>

#include "core/base/attributes.h"

typedef struct ArenaChunk ArenaChunk;
typedef struct Arena {
    ArenaChunk *chunks;
    char *next, *end;
} Arena;

RETURNS_NONNULL void *arena_alloc(Arena *arena, size_t count, size_t size);
RETURNS_NONNULL void *arena_copy(Arena *arena, const void *bytes, size_t size);
RETURNS_NONNULL char *arena_string(Arena *arena, const char *text);
RETURNS_NONNULL char *arena_substring(Arena *arena, const char *text, size_t length);
RETURNS_NONNULL PRINTF_LIKE(2, 3) char *arena_printf(Arena *arena, const char *format, ...);
RETURNS_NONNULL PRINTF_LIKE(2, 0) char *arena_vprintf(Arena *arena, const char *format,
                                                      va_list args);
/* Frees everything; the arena can be used again. */
void arena_free(Arena *arena);

/* realloc that ends the process instead of failing. */
RETURNS_NONNULL void *heap_resize(void *block, size_t size);

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), (count), sizeof(type)))

#endif
