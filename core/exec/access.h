/* access.h: memory accesses, as the references and the runners log them.
 * The judge compares two logs to see whether atomic accesses stayed atomic. */
#ifndef LANESMITH_EXEC_ACCESS_H
#define LANESMITH_EXEC_ACCESS_H
#include <stdbool.h>

#include "core/base/list.h"

typedef enum AccessKind {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_UPDATE,
    ACCESS_COMPARE_SWAP,
    ACCESS_FENCE
} AccessKind;

/* ORDER_PLAIN is not atomic. Machine code does not show orderings: there, a
 * locked or atomic instruction is ORDER_RELAXED and all others are plain. */
typedef enum Ordering {
    ORDER_PLAIN,
    ORDER_UNORDERED,
    ORDER_RELAXED,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQ_REL,
    ORDER_SEQ_CST
} Ordering;

/* Narrowest first. */
typedef enum Scope {
    SCOPE_THREAD,
    SCOPE_WARP,
    SCOPE_BLOCK,
    SCOPE_CLUSTER,
    SCOPE_DEVICE,
    SCOPE_SYSTEM
} Scope;

typedef struct Access {
    AccessKind kind;
    Ordering ordering;
    Scope scope;
    uint32_t size;
    uint32_t where; /* a source line, or the offset of a machine instruction */
} Access;

/* Stands for `buffer` in a fence, and in an atomic access to anything else. */
#define NO_BUFFER UINT32_MAX

typedef struct LoggedAccess {
    Access access;
    uint32_t thread; /* over the whole grid */
    uint32_t buffer; /* the argument's index */
    uint32_t offset;
    bool changed; /* it wrote other bits than were there; references only */
} LoggedAccess;

/* Accesses to buffer arguments; from a reference also fences and other atomics.
 * Each thread's are in program order. */
typedef LIST(LoggedAccess) AccessLog;

/* A log under construction. One that outgrows its limit is emptied for good,
 * since a part of a log would mislead the judge. */
typedef struct AccessRecorder {
    AccessLog log;
    bool enabled;
} AccessRecorder;

/* Returns whether the entry is now the log's last. */
bool access_record(Arena *arena, AccessRecorder *recorder, const LoggedAccess *entry);

static inline bool access_is_atomic(const Access *access) {
    return access->ordering != ORDER_PLAIN;
}
static inline bool access_reads(const Access *access) {
    return access->kind != ACCESS_STORE && access->kind != ACCESS_FENCE;
}
static inline bool access_writes(const Access *access) {
    return access->kind != ACCESS_LOAD && access->kind != ACCESS_FENCE;
}
static inline bool ordering_acquires(Ordering ordering) {
    return ordering == ORDER_ACQUIRE || ordering >= ORDER_ACQ_REL;
}
static inline bool ordering_releases(Ordering ordering) {
    return ordering >= ORDER_RELEASE;
}

/* For messages: "store", "atomic load", "compare-and-swap"; "acq_rel"; "block". */
const char *access_name(const Access *access);
const char *ordering_name(Ordering ordering);
const char *scope_name(Scope scope);
/* "1 byte" or "4 bytes". */
const char *byte_count_text(Arena *arena, uint64_t count);

#endif
