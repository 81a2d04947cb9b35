/* junk.h: memory that holds seeded junk until it is written. Only the part below the highest byte
 * that has been accessed is ever filled. The emulator supplies the storage and the junk. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_JUNK_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_JUNK_H
#include "core/base/random.h"
#include "core/numeric/integer.h"

/* Writes the junk that belongs at `offset`. Successive calls cover the memory from 0 upwards. */
typedef void JunkFill(void *source, uint32_t offset, void *bytes, size_t size);

typedef struct JunkMemory {
    uint8_t *bytes; /* room for `size`, rounded up to a whole granule */
    uint32_t size;
    uint32_t granule; /* it is filled in multiples of this */
    JunkFill *fill;
    void *source;
    uint32_t filled; /* starts as 0 */
} JunkMemory;

/* Gives the bytes that random_fill does, a word at a time. */
void junk_fill(Random *random, void *bytes, size_t size);
/* Fills up to `end` at least, which lies beyond `filled`. */
void junk_memory_extend(JunkMemory *memory, uint32_t end);

/* NULL if any byte is out of range. A `widened` access may run on to the end of the last granule.
 */
static inline uint8_t *junk_memory_access(JunkMemory *memory, uint32_t offset, uint32_t size,
                                          bool widened) {
    uint64_t end = (uint64_t)offset + size;
    if (offset >= memory->size ||
        (end > memory->size && (!widened || end > align_up(memory->size, memory->granule))))
        return NULL;
    if (end > memory->filled)
        junk_memory_extend(memory, (uint32_t)end);
    return memory->bytes + offset;
}

#endif
