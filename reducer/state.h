/* state.h: the smallest kernel so far, with all that passes need to know of it:
 * its graphs, the values that the reference saw, and where the wrong output is. */
#ifndef LANESMITH_REDUCER_STATE_H
#define LANESMITH_REDUCER_STATE_H
#include "core/program/graph.h"
#include "oracle/judge/judge.h"
#include "reducer/size.h"

/* A value that one thread gave to a variable. */
typedef struct TracedValue {
    uint32_t thread, time;
    uint32_t id; /* of the instruction */
    bool exact;
    const Uint128 *elements;
} TracedValue;

typedef LIST(TracedValue) TracedValueList;

typedef struct VariableFacts {
    TracedValueList trace; /* by thread, then by time; a long run's are cut short */
    bool varies;           /* may differ between threads */
} VariableFacts;

typedef enum Suspicion {
    SUSPICION_NONE,
    SUSPICION_LOW,  /* its value goes into a wrong output */
    SUSPICION_HIGH, /* into every wrong output of the thread, and no right one if there are such */
    SUSPICION_COUNT
} Suspicion;

typedef struct ReduceState {
    Arena *arena;
    Kernel kernel; /* with one launch */
    Size size;
    Verdict verdict;
    uint32_t entry;
    Graph *graphs;
    VariableFacts **variables; /* by function, then by variable */
    AccessLog accesses;        /* `where` is an instruction's id */
    uint32_t wrong_thread;     /* that wrote the first wrong output; else 0 */
    uint32_t wrong_buffer;     /* as in OutputPosition; NO_BUFFER if no output is wrong */
    uint32_t wrong_offset;
    bool is_window;         /* as window_is_whole_kernel says */
    Suspicion **suspicions; /* by function, then by node */
} ReduceState;

/* Runs the reference once. `kernel` must outlive the state, and is not changed. */
ReduceState reduce_state_analyse(Arena *arena, const Kernel *kernel, const Judgement *judgement,
                                 uint64_t max_steps);
/* The thread's last value of the variable before `time`, from instruction `id` unless that is 0; or
 * NULL. */
const TracedValue *reduce_state_traced_value(const ReduceState *state, uint32_t function,
                                             uint32_t variable, uint32_t thread, uint32_t time,
                                             uint32_t id);

static inline const Launch *reduce_state_launch(const ReduceState *state) {
    return state->kernel.launches.items;
}
/* Small enough to try its edits one at a time. */
static inline bool reduce_state_is_small(const ReduceState *state) {
    enum { MOST_WORK = 24 };
    return state->size.work <= MOST_WORK;
}

#endif
