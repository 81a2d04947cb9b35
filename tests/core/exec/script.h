/* script.h: a tiny interpreter, to drive a Machine from a list of steps.
 * A step's line is its position, from 1. Each thread has one register, at first 0. */
#ifndef LANESMITH_TESTS_CORE_EXEC_SCRIPT_H
#define LANESMITH_TESTS_CORE_EXEC_SCRIPT_H
#include "core/exec/memory.h"
#include "tests/support/test.h"

typedef enum StepKind {
    STEP_END,
    STEP_LOAD,
    STEP_STORE,       /* the register plus `value` */
    STEP_ADD,         /* atomically adds `value`; the register gets what was there */
    STEP_AWAIT,       /* loads until it sees `value` */
    STEP_LOCK,        /* swaps 0 for 1, until it succeeds; the register is unchanged */
    STEP_CLEAR,       /* stores 0 */
    STEP_EXIT_UNLESS, /* the register holds `value` */
    STEP_FENCE,
    STEP_BARRIER,
    STEP_WARP_COUNT, /* the register gets the number of lanes that met */
    STEP_REPEAT,     /* goes back to the first step, `value` times */
} StepKind;

typedef struct Step {
    StepKind kind;
    uint64_t threads; /* a bit for each thread id that runs it; 0 for all */
    uint32_t value;
    /* The address is `offset + stride * id` in argument 0, or in 256 shared bytes. */
    uint32_t offset, stride;
    uint32_t size; /* 0 for 4 */
    bool shared, is_invariant;
    Ordering ordering;
    Scope scope;
    BarrierWait barrier;
    WarpWait warp;
} Step;

#define THREAD(id) (UINT64_C(1) << (id))
#define RELAXED .ordering = ORDER_RELAXED, .scope = SCOPE_DEVICE
#define SYNC_THREADS                                                                               \
    {                                                                                              \
        STEP_BARRIER, .barrier = {.orders_memory = true }                                          \
    }
#define SCRIPT(...) ((const Step[]){__VA_ARGS__, {STEP_END}})

/* Zeroed options get a step limit. */
Outcome script_run(const char *launch, const Step *steps, MachineOptions options);
/* Runs it in order and under shuffled schedules, and returns the first outcome. All must give
 * `status`, and contain `detail` unless that is NULL; with RUN_OK, the same argument 0 too. */
Outcome script_expect(const char *launch, const Step *steps, RunStatus status, const char *detail);
uint32_t script_word(const Outcome *outcome, uint32_t index);

#endif
