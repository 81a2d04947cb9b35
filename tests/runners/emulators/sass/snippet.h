/* snippet.h: run a snippet, which is a few lines of SASS as nvdisasm prints them, without any tool.
 * Instructions and labels are separated by semicolons. R1 starts as the thread's number, and R62.64
 * as the address of its word of the one buffer. A thread that runs off the end stores R0 there. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_SASS_SNIPPET_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_SASS_SNIPPET_H
#include "runners/emulators/sass/machine/assumptions.h"
#include "runners/emulators/sass/machine/emulator.h"
#include "tests/support/test.h"

enum {
    SNIPPET_SHARED_BYTES = 2048,
    SNIPPET_PROLOGUE = 2, /* instructions before the snippet's own */
};

/* A decoder for the emulator's own table. */
const SassDecoder *snippet_decoder(void);
/* The listing of a whole kernel, named k. */
Bytes snippet_listing(const char *code);
/* `settings` needs no kernel or launch. */
Outcome snippet_run_listing(const SassDecoder *decoder, Arena *arena, Bytes listing,
                            uint32_t threads, RunRequest settings);
Outcome snippet_run(const char *code, uint32_t threads, RunRequest settings);
/* A thread's word of the buffer. Fails the test unless the run ended well. */
uint32_t snippet_result(const Outcome *outcome, uint32_t thread);

#endif
