#include "runners/emulators/common/spin.h"

#include <xxhash.h>

#include "core/numeric/integer.h"

/* Enough for a loop that scans many flags, or that has a delay loop inside it. */
enum { PASSES_BETWEEN_REPEATS = 1 << 14 };

bool cycle_closes(CycleFinder *finder, uint64_t hash) {
    if (finder->count > 0 && hash == finder->remembered)
        return true;
    if (count_ones(++finder->count) == 1)
        finder->remembered = hash;
    return false;
}

void spin_read(Spin *spin, AccessKind kind, uint64_t address, Bytes value, bool is_global) {
    size_t size = kind == ACCESS_UPDATE ? 0 : value.size;
    spin->reads = XXH3_64bits_withSeed(value.data, size, spin->reads + address);
    spin->reads_global |= is_global;
}

bool spin_repeats(Spin *spin) {
    if (spin->reads && cycle_closes(&spin->passes, spin->reads)) {
        *spin =
            (Spin){.waits_on_global = spin->reads_global, .passes_left = PASSES_BETWEEN_REPEATS};
        return true;
    }
    spin->reads = 0;
    spin->passes_left -= spin->passes_left > 0;
    return false;
}

const char *spin_reason_for_no_hang(Arena *arena, const RunRequest *request, uint32_t block) {
    /* A log of the reference's shows that these blocks can finish one after another. */
    if (request->watch || block + 1 == dim3_volume(request->launch->grid))
        return NULL;
    return arena_printf(arena,
                        "block %u may be waiting for a later one, and the emulator runs blocks "
                        "one after another; use --grid 1 or --runner gpu",
                        block);
}
