#include "core/base/list.h"

#include <assert.h>
#include <string.h>

void *list_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    *capacity = count < 4 ? 4 : count * 2;
    void *grown = arena_alloc(arena, *capacity, item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void list_open_gap(void *items, uint32_t count, uint32_t at, size_t item_size) {
    assert(at <= count);
    char *gap = (char *)items + at * item_size;
    memmove(gap + item_size, gap, (count - at) * item_size);
}

void list_close_gap(void *items, uint32_t count, uint32_t at, size_t item_size) {
    assert(at < count);
    char *gap = (char *)items + at * item_size;
    memmove(gap, gap + item_size, (count - at - 1) * item_size);
}
