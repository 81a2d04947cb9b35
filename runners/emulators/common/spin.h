/* spin.h: how an emulator notices that a warp is waiting for another thread's store.
 * A warp spins when a pass of its loop reads the same values from the same addresses as an
 * earlier pass. Its registers may differ, as they do in a loop that backs off, so a spin is no
 * proof of a hang. Zeroed structures have seen nothing. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_SPIN_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_SPIN_H
#include "runners/runner.h"

/* Finds a cycle of any length in a sequence of hashes, by Brent's method. */
typedef struct CycleFinder {
    uint64_t count, remembered;
} CycleFinder;

bool cycle_closes(CycleFinder *finder, uint64_t hash);

typedef struct Spin {
    CycleFinder passes;
    uint64_t reads;       /* a hash of this pass's, or 0 if there are none */
    bool reads_global;    /* since the last repeat */
    bool waits_on_global; /* the loop of the last repeat does */
    uint32_t passes_left; /* until the last repeat is too old to count */
} Spin;

/* Notes a read of memory that other threads can write. Of an ACCESS_UPDATE only the address
 * counts: a lock that is tried by adding to it never holds the same value twice. */
void spin_read(Spin *spin, AccessKind kind, uint64_t address, Bytes value, bool is_global);
/* Ends a pass; true if it repeats an earlier one. */
bool spin_repeats(Spin *spin);

static inline bool spin_is_waiting(const Spin *spin) {
    return spin->passes_left > 0;
}

/* For a block that does not end, and waits on global memory: why that may be no hang, or NULL. */
const char *spin_reason_for_no_hang(Arena *arena, const RunRequest *request, uint32_t block);

#endif
