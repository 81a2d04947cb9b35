#include "runners/emulators/common/junk.h"

#include <assert.h>
#include <string.h>

void junk_fill(Random *random, void *bytes, size_t size) {
    uint8_t *next = bytes;
    for (; size >= sizeof(uint64_t); next += sizeof(uint64_t), size -= sizeof(uint64_t)) {
        uint64_t bits = random_next(random);
        memcpy(next, &bits, sizeof bits);
    }
    random_fill(random, next, size);
}

void junk_memory_extend(JunkMemory *memory, uint32_t end) {
    assert(end > memory->filled);
    uint32_t start = memory->filled;
    memory->filled = (uint32_t)align_up(end, memory->granule);
    memory->fill(memory->source, start, memory->bytes + start, memory->filled - start);
}
