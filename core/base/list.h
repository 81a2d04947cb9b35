/* list.h: growable arrays in an arena. A zeroed list is empty.
 * Growth moves the items, so hold indices across a push, not pointers.
 * The macros evaluate `list` more than once. */
#ifndef LANESMITH_BASE_LIST_H
#define LANESMITH_BASE_LIST_H
#include <stdint.h>

#include "core/base/arena.h"

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

typedef LIST(const char *) StringList;
typedef LIST(uint32_t) IndexList;

/* Returns `items`, or a larger copy, with room for one more than `count`. */
RETURNS_NONNULL void *list_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity,
                                size_t item_size);
/* Moves the items from `at` onwards one place up, or one place down over `at`. */
void list_open_gap(void *items, uint32_t count, uint32_t at, size_t item_size);
void list_close_gap(void *items, uint32_t count, uint32_t at, size_t item_size);

#define LIST_ITEM_SIZE(list) sizeof(__typeof__(*(list)->items))
#define LIST_RESERVE(arena, list)                                                                  \
    ((list)->items = (__typeof__((list)->items))list_grow(                                         \
         (arena), (void *)(list)->items, (list)->count, &(list)->capacity, LIST_ITEM_SIZE(list)))

#define LIST_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                          \
        LIST_RESERVE(arena, list);                                                                 \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)

#define LIST_INSERT(arena, list, at, ...)                                                          \
    do {                                                                                           \
        __typeof__(*(list)->items) inserted_ = __VA_ARGS__;                                        \
        LIST_RESERVE(arena, list);                                                                 \
        list_open_gap((void *)(list)->items, (list)->count++, (at), LIST_ITEM_SIZE(list));         \
        (list)->items[(at)] = inserted_;                                                           \
    } while (0)

#define LIST_REMOVE(list, at)                                                                      \
    list_close_gap((void *)(list)->items, (list)->count--, (at), LIST_ITEM_SIZE(list))

/* Points `item` at each element in turn. */
#define LIST_EACH(item, list)                                                                      \
    for (__typeof__(*(list)->items) *item = (list)->items,                                         \
                                    *item##_end = item ? item + (list)->count : item;              \
         item != item##_end; item++)

#endif
