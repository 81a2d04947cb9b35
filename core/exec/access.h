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

#endif
