#include "runners/emulators/amdgpu/machine/junk.h"

#include <assert.h>
#include <string.h>

#include "core/numeric/integer.h"

/* A compiler may widen a load up to its alignment, and none is wider than this. */
enum { GRANULE = 16 };

void gcn_junk_fill(Random *random, void *bytes, size_t size) {
    assert(size % sizeof(uint64_t) == 0);
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t bits = random_next(random);
        memcpy((uint8_t *)bytes + at, &bits, sizeof bits);
    }
}

size_t gcn_junk_capacity(uint32_t size) {
    return align_up(size, GRANULE);
}

uint8_t *gcn_junk_access(GcnJunkMemory *memory, uint32_t offset, uint32_t size, bool widened) {
    uint64_t end = (uint64_t)offset + size;
    if (offset >= memory->size || end > (widened ? gcn_junk_capacity(memory->size) : memory->size))
        return NULL;
    if (end > memory->filled) {
        uint32_t filled = (uint32_t)align_up(end, GRANULE);
        gcn_junk_fill(&memory->random, memory->bytes + memory->filled, filled - memory->filled);
        memory->filled = filled;
    }
    return memory->bytes + offset;
}
