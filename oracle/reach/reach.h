/* reach.h: a bug's reach is the plainest kind of input from which it is known to show. The plainer
 * that is, the more programs can meet the bug. This is the data, its JSON and its words;
 * classify.h finds it. */
#ifndef LANESMITH_ORACLE_REACH_REACH_H
#define LANESMITH_ORACLE_REACH_REACH_H
#include "core/base/json.h"

/* From the plainest on. */
typedef enum ReachKind {
    REACH_UNKNOWN,     /* the kernel has not been reduced, or an earlier release filed it */
    REACH_SOURCE,      /* CUDA or HIP */
    REACH_IR,          /* LLVM IR that is not particular to the target */
    REACH_TARGET_IR,   /* IR with the target's intrinsics or inline assembly */
    REACH_EMITTED_PTX, /* PTX in forms that compilers emit */
    REACH_INLINE_PTX,  /* PTX that a program gets only from inline assembly */
    REACH_KIND_COUNT
} ReachKind;

typedef struct Reach {
    ReachKind kind;
    const char *needs; /* the instruction that makes it REACH_TARGET_IR or REACH_INLINE_PTX */
} Reach;

/* As in "plain IR" or "needs inline PTX for vadd.s32.s32.s32"; NULL if it is unknown. */
const char *reach_describe(Arena *arena, Reach reach);
/* Sets the members `reach` and `reach_needs`. */
void reach_to_json(Reach reach, json_t *object);
/* `needs` is borrowed from `object`. What is missing or malformed is unknown. */
Reach reach_from_json(const json_t *object);

#endif
