#include "core/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024 };

/* Under ASan, a poisoned gap after each allocation shows overruns inside a chunk. */
#ifdef LANESMITH_SANITIZED
#include <sanitizer/asan_interface.h>
enum { GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP_BYTES = 0 };
#endif

struct ArenaChunk {
    ArenaChunk *previous;
    max_align_t bytes[];
};

static _Noreturn void out_of_memory(void) {
    fputs("lanesmith: out of memory\n", stderr);
    abort();
}

void *heap_resize(void *block, size_t size) {
    void *resized = realloc(block, size ? size : 1);
    if (!resized)
        out_of_memory();
    return resized;
}

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = heap_resize(NULL, sizeof *chunk + size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return (char *)chunk->bytes;
}

static char *take(Arena *arena, size_t size) {
    size_t padded = (size + GAP_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    char *block;
    if (padded > CHUNK_BYTES / 4) {
        block = add_chunk(arena, padded);
    } else {
        if (!arena->next || padded > (size_t)(arena->end - arena->next)) {
            arena->next = add_chunk(arena, CHUNK_BYTES);
            arena->end = arena->next + CHUNK_BYTES;
        }
        block = arena->next;
        arena->next += padded;
    }
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > PTRDIFF_MAX / 2)
        out_of_memory();
    return memset(take(arena, total), 0, total);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    char *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_substring(Arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_string(Arena *arena, const char *text) {
    return arena_substring(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
    char small[128];
    va_list again;
    va_copy(again, args);
    int length = vsnprintf(small, sizeof small, format, args);
    if (length < 0)
        out_of_memory();
    size_t size = (size_t)length + 1;
    char *text = take(arena, size);
    if (size <= sizeof small)
        memcpy(text, small, size);
    else
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_free(Arena *arena) {
    /* The Arena may itself live in one of its chunks. */
    ArenaChunk *chunk = arena->chunks;
    *arena = (Arena){0};
    while (chunk) {
        ArenaChunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}
