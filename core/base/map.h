/* map.h: a hash map from names to indices, in an arena. A zeroed map is empty.
 * Keys are borrowed, need no terminator, and must outlive the map. */
#ifndef LANESMITH_BASE_MAP_H
#define LANESMITH_BASE_MAP_H
#include <stdbool.h>
#include <stdint.h>

#include "core/base/arena.h"

typedef struct MapSlot MapSlot;
typedef struct Map {
    MapSlot *slots;
    uint32_t count, capacity;
} Map;

bool map_find(const Map *map, const char *key, size_t length, uint32_t *value);
/* Replaces the value if the key is present. */
void map_put(Arena *arena, Map *map, const char *key, size_t length, uint32_t value);

#endif
