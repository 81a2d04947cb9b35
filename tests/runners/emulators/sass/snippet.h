/* snippet.h: run a few lines of SASS, written as nvdisasm prints them, without any tool.
 * Instructions and labels are parted by semicolons. R1 starts as the thread's number and
 * R62.64 as the address of its word of output, where R0 is stored when it runs off the end. */
#ifndef LANESMITH_TESTS_RUNNERS_EMULATORS_SASS_SNIPPET_H
#define LANESMITH_TESTS_RUNNERS_EMULATORS_SASS_SNIPPET_H
#include "runners/emulators/sass/machine/assumptions.h"
#include "runners/emulators/sass/machine/emulator.h"
#include "tests/support/test.h"

enum { SNIPPET_SHARED_BYTES = 2048 };

typedef struct SnippetCase {
    const char *code;
    uint32_t result;
    uint32_t thread, threads; /* whose R0 that is, among how many; 0 threads means 1 */
} SnippetCase;

/* The listing of a whole kernel, named k. */
Bytes snippet_listing(const char *code);
/* `settings` needs no kernel or launch. */
Outcome snippet_run_listing(Arena *arena, Bytes listing, uint32_t threads, RunRequest settings);
Outcome snippet_run(const char *code, uint32_t threads, RunRequest settings);
/* Fails the test unless the run ended well. */
uint32_t snippet_result(const Outcome *outcome, uint32_t thread);
void snippet_check(const SnippetCase *cases, size_t count);

#define CHECK_SNIPPETS(...)                                                                        \
    do {                                                                                           \
        static const SnippetCase cases[] = {__VA_ARGS__};                                          \
        snippet_check(cases, COUNT_OF(cases));                                                     \
    } while (0)

#endif
