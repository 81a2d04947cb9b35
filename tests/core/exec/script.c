#include "tests/core/exec/script.h"

#include <string.h>

enum { SHARED_BYTES = 256, DEFAULT_STEPS = 1000000, SCHEDULES = 12 };

typedef struct Script {
    Machine *machine;
    const Step *steps;
    Value buffer, shared;
} Script;

typedef struct Progress {
    uint32_t next, repeats;
    uint64_t bits;
} Progress;

static void begin_block(void *context, UNUSED Arena *arena) {
    Script *script = context;
    script->shared =
        memory_create(script->machine, &(ObjectSpec){"tile", SPACE_SHARED, SHARED_BYTES, 16});
}

static void begin_thread(UNUSED void *context, Arena *arena, Thread *thread) {
    thread->state = ARENA_NEW(arena, Progress);
}

static void access_memory(Script *script, Thread *thread, const Step *step, uint32_t line) {
    static const AccessKind kinds[] = {
        [STEP_LOAD] = ACCESS_LOAD,  [STEP_STORE] = ACCESS_STORE,       [STEP_ADD] = ACCESS_UPDATE,
        [STEP_AWAIT] = ACCESS_LOAD, [STEP_LOCK] = ACCESS_COMPARE_SWAP, [STEP_CLEAR] = ACCESS_STORE};
    Progress *progress = thread->state;
    uint32_t size = step->size ? step->size : 4;
    MemoryRequest request = {.access = {kinds[step->kind], step->ordering, step->scope, size, line},
                             .address = step->shared ? script->shared : script->buffer,
                             .is_invariant = step->is_invariant};
    request.address.bits += step->offset + step->stride * thread->id;
    MemoryRef ref;
    if (!memory_access(script->machine, thread, &request, &ref))
        return;
    uint64_t old = memory_read(ref, 0, size).bits;
    if (step->kind == STEP_LOAD || step->kind == STEP_ADD)
        progress->bits = old;
    if (step->kind == STEP_AWAIT || step->kind == STEP_LOCK)
        progress->next -= old != step->value;
    if (step->kind == STEP_STORE || step->kind == STEP_ADD)
        memory_write(ref, 0, size, value_exact(progress->bits + step->value));
    if (step->kind == STEP_CLEAR || (step->kind == STEP_LOCK && !old))
        memory_write(ref, 0, size, value_exact(step->kind == STEP_LOCK));
}

/* Returns whether the thread can go on. */
static bool run_step(Script *script, Thread *thread) {
    Progress *progress = thread->state;
    Step step = script->steps[progress->next++];
    uint32_t line = step.barrier.line = step.warp.line = progress->next;
    if (step.threads && !(thread->id < 64 && (step.threads & THREAD(thread->id))))
        return true;
    switch (step.kind) {
    case STEP_EXIT_UNLESS:
    case STEP_END:
        if (step.kind == STEP_EXIT_UNLESS && progress->bits == step.value)
            return true;
        machine_exit_thread(script->machine, thread);
        return false;
    case STEP_FENCE:
        memory_fence(script->machine, thread, step.ordering, step.scope, line);
        return true;
    case STEP_BARRIER:
        machine_wait_barrier(script->machine, thread, &step.barrier);
        return step.barrier.arrive_only;
    case STEP_WARP_COUNT: machine_wait_warp(script->machine, thread, &step.warp); return false;
    case STEP_REPEAT:
        if (progress->repeats++ < step.value)
            progress->next = 0;
        return true;
    default: access_memory(script, thread, &step, line); return true;
    }
}

static uint32_t resume(void *context, Thread *thread, uint32_t budget) {
    Script *script = context;
    uint32_t steps = 1;
    while (run_step(script, thread) && !machine_stopped(script->machine) && steps < budget)
        steps++;
    return steps;
}

static void warp_arrived(UNUSED void *context, Thread *const *lanes, uint64_t mask) {
    for (uint64_t rest = mask; rest; rest &= rest - 1)
        ((Progress *)lanes[count_trailing_zeros(rest, 64)]->state)->bits = count_ones(mask);
}

static uint32_t current_line(UNUSED void *context, const Thread *thread) {
    return ((const Progress *)thread->state)->next + 1;
}

Outcome script_run(const char *launch, const Step *steps, MachineOptions options) {
    Launch parsed = test_launch(launch);
    if (!options.max_steps)
        options.max_steps = DEFAULT_STEPS;
    Script script = {machine_create(test_arena(), &parsed, &options), steps};
    Value parameter = memory_create_argument(script.machine, 0);
    script.buffer = memory_read(memory_ref(script.machine, parameter.object), 0, 8);
    Interpreter interpreter = {&script, begin_block,  begin_thread,
                               resume,  warp_arrived, .current_line = current_line};
    return machine_run(script.machine, &interpreter);
}

Outcome script_expect(const char *launch, const Step *steps, RunStatus status, const char *detail) {
    Outcome first = {0};
    for (unsigned schedule = 0; schedule < SCHEDULES; schedule++) {
        Outcome outcome = script_run(launch, steps, (MachineOptions){.schedule = schedule});
        if (outcome.status != status)
            fail_msg("schedule %u: %s", schedule, outcome.detail ? outcome.detail : "no fault");
        if (detail)
            assert_contains(outcome.detail, detail);
        if (!schedule)
            first = outcome;
        else if (status == RUN_OK && first.buffers)
            assert_memory_equal(outcome.buffers[0].bytes, first.buffers[0].bytes,
                                first.buffers[0].size);
    }
    return first;
}

uint32_t script_word(const Outcome *outcome, uint32_t index) {
    uint32_t word;
    REQUIRE(outcome->buffers);
    memcpy(&word, outcome->buffers[0].bytes + index * sizeof word, sizeof word);
    return word;
}
