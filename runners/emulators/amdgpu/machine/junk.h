/* junk.h: memory that holds seeded junk until it is written.
 * Only the part below the highest byte touched is ever filled. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_JUNK_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_JUNK_H
#include "core/base/random.h"

typedef struct JunkMemory {
    uint8_t *bytes; /* room for gcn_junk_capacity(size) */
    uint32_t size, filled;
    Random random;
} JunkMemory;

/* `size` is a multiple of 8. */
void gcn_junk_fill(Random *random, void *bytes, size_t size);
size_t gcn_junk_capacity(uint32_t size);
/* NULL if any byte is out of range. With `widened`, only the first must be in range. */
uint8_t *gcn_junk_access(JunkMemory *memory, uint32_t offset, uint32_t size, bool widened);

#endif
