#include "core/base/map.h"

#include <string.h>

#include <xxhash.h>

struct MapSlot {
    const char *key; /* NULL while the slot is free */
    uint32_t length;
    uint32_t value;
};

/* The slot that holds the key, or the free one where it belongs. */
static MapSlot *probe(const Map *map, const char *key, size_t length) {
    for (uint64_t at = XXH3_64bits(key, length);; at++) {
        MapSlot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->key || (slot->length == length && memcmp(slot->key, key, length) == 0))
            return slot;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 32;
    map->slots = ARENA_ARRAY(arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *probe(map, old.slots[i].key, old.slots[i].length) = old.slots[i];
}

bool map_find(const Map *map, const char *key, size_t length, uint32_t *value) {
    const MapSlot *slot = map->count ? probe(map, key, length) : NULL;
    if (!slot || !slot->key)
        return false;
    *value = slot->value;
    return true;
}

void map_put(Arena *arena, Map *map, const char *key, size_t length, uint32_t value) {
    if (map->count >= map->capacity / 2)
        grow(arena, map);
    MapSlot *slot = probe(map, key, length);
    map->count += slot->key == NULL;
    *slot = (MapSlot){key, (uint32_t)length, value};
}
