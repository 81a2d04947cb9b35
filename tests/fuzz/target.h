/* target.h: what libFuzzer calls, and what each target wants besides.
 * A target is fuzz_NAME.c, a row of fuzz.mk and seeds, from data/NAME or gathered by ./run. */
#ifndef LANESMITH_TESTS_FUZZ_TARGET_H
#define LANESMITH_TESTS_FUZZ_TARGET_H
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
// NOLINTEND(readability-identifier-naming)

/* With the NUL that every reader is promised. */
static inline Bytes fuzz_text(Arena *arena, const uint8_t *data, size_t size) {
    return (Bytes){arena_substring(arena, (const char *)data, size), size};
}

static inline void fuzz_require(bool holds, const char *property, const char *evidence) {
    if (holds)
        return;
    fprintf(stderr, "this does not hold: %s\n%s\n", property, evidence);
    abort();
}

#endif
