#include "core/exec/access.h"

#include <inttypes.h>

enum { MAX_LOGGED_ACCESSES = 1 << 20 };

bool access_record(Arena *arena, AccessRecorder *recorder, const LoggedAccess *entry) {
    if (recorder->log.count == MAX_LOGGED_ACCESSES) {
        recorder->log.count = 0;
        recorder->enabled = false;
    }
    if (recorder->enabled)
        LIST_PUSH(arena, &recorder->log, *entry);
    return recorder->enabled;
}

const char *access_name(const Access *access) {
    static const char *const names[][2] = {
        [ACCESS_LOAD] = {"load", "atomic load"},
        [ACCESS_STORE] = {"store", "atomic store"},
        [ACCESS_UPDATE] = {"update", "atomic update"},
        [ACCESS_COMPARE_SWAP] = {"compare-and-swap", "compare-and-swap"},
        [ACCESS_FENCE] = {"fence", "fence"},
    };
    return names[access->kind][access_is_atomic(access)];
}

const char *ordering_name(Ordering ordering) {
    static const char *const names[] = {
        [ORDER_PLAIN] = "plain",     [ORDER_UNORDERED] = "unordered", [ORDER_RELAXED] = "relaxed",
        [ORDER_ACQUIRE] = "acquire", [ORDER_RELEASE] = "release",     [ORDER_ACQ_REL] = "acq_rel",
        [ORDER_SEQ_CST] = "seq_cst",
    };
    return names[ordering];
}

const char *scope_name(Scope scope) {
    static const char *const names[] = {
        [SCOPE_THREAD] = "thread",   [SCOPE_WARP] = "warp",     [SCOPE_BLOCK] = "block",
        [SCOPE_CLUSTER] = "cluster", [SCOPE_DEVICE] = "device", [SCOPE_SYSTEM] = "system",
    };
    return names[scope];
}

const char *byte_count_text(Arena *arena, uint64_t count) {
    return arena_printf(arena, "%" PRIu64 " byte%s", count, count == 1 ? "" : "s");
}
