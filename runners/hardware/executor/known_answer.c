#include "runners/hardware/executor/known_answer.h"

#include <string.h>

#include "core/base/random.h"

/* The limit leaves room for a GPU that other programs keep busy. */
enum { THREADS = 256, FACTOR = 0x3779b1, SEED = 1, TIMEOUT_SECONDS = 20 };
enum { INPUT, OUTPUT };

RunRequest known_answer_request(Arena *arena) {
    Launch *launch = ARENA_NEW(arena, Launch);
    *launch = launch_single_thread();
    launch->block.x = THREADS;
    Random random = random_seeded(SEED);
    for (int buffer = INPUT; buffer <= OUTPUT; buffer++) {
        uint8_t *bytes = arena_alloc(arena, THREADS, sizeof(uint32_t));
        random_fill(&random, bytes, THREADS * sizeof(uint32_t));
        LIST_PUSH(arena, &launch->args,
                  (Arg){ARG_BUFFER, type_unsigned(32), .count = THREADS, .bytes = bytes});
    }
    LIST_PUSH(arena, &launch->args, (Arg){ARG_SCALAR, type_unsigned(32), FACTOR});
    return (RunRequest){KNOWN_ANSWER_KERNEL, launch, TIMEOUT_SECONDS};
}

bool known_answer_check(const RunRequest *request, const Outcome *outcome, Error *err) {
    if (outcome->status != RUN_OK)
        return FAIL(err, "%s", outcome->detail);
    uint32_t input[THREADS], output[THREADS];
    memcpy(input, request->launch->args.items[INPUT].bytes, sizeof input);
    memcpy(output, outcome->buffers[OUTPUT].bytes, sizeof output);
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        uint32_t right = input[thread] * FACTOR + thread;
        if (output[thread] != right)
            return FAIL(err, "thread %u gave 0x%08x instead of 0x%08x", thread, output[thread],
                        right);
    }
    return true;
}
