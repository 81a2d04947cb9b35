/* junk.h: memory that holds seeded junk until it is written.
 * Only the part below the highest byte touched is ever filled. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_JUNK_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_JUNK_H
#include "core/base/random.h"

typedef struct GcnJunkMemory {
    uint8_t *bytes; /* room for gcn_junk_capacity(size) */
    uint32_t size, filled;
    Random random;
} GcnJunkMemory;

/* `size` is a multiple of 8. */
void gcn_junk_fill(Random *random, void *bytes, size_t size);
size_t gcn_junk_capacity(uint32_t size);
/* NULL if any byte is out of range. A `widened` access may run into the padding at the end. */
uint8_t *gcn_junk_access(GcnJunkMemory *memory, uint32_t offset, uint32_t size, bool widened);

#endif
