#include "campaign/steer/libfuzzer.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* libFuzzer ships no header for these, and fixes their names. */
/* NOLINTBEGIN(readability-identifier-naming) */
int LLVMFuzzerRunDriver(int *argc, const char ***argv, int (*test)(const uint8_t *, size_t));
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room, unsigned seed);
/* NOLINTEND(readability-identifier-naming) */

/* The last is set by every input, since libFuzzer gives up on a corpus that sets none. */
static uint8_t counters[CORPUS_COUNTERS + sizeof(uint64_t)]
    __attribute__((used, aligned(sizeof(uint64_t)), section("__libfuzzer_extra_counters")));

/* Its callbacks take no context. */
static MutateFn *mutate;
static void *mutate_context;

static const char *const flags[] = {
    "lanesmith",
    /* Each mutant is of a corpus entry, and is offered as it is. */
    "-mutate_depth=1",
    "-len_control=0",
    /* Other workers read the folder, so no file may be replaced. */
    "-reduce_inputs=0",
    "-reload=0",
    "-prefer_small=0",
    /* The campaign watches over time, memory and signals. */
    "-timeout=0",
    "-rss_limit_mb=0",
    "-detect_leaks=0",
    "-handle_segv=0",
    "-handle_bus=0",
    "-handle_abrt=0",
    "-handle_ill=0",
    "-handle_fpe=0",
    "-handle_int=0",
    "-handle_term=0",
    "-handle_xfsz=0",
    "-handle_usr1=0",
    "-handle_usr2=0",
    "-verbosity=0",
};

bool libfuzzer_is_available(UNUSED Error *err) {
    return true;
}

static int mark_coverage(const uint8_t *data, size_t size) {
    counters[CORPUS_COUNTERS] = 1;
    corpus_entry_mark((Bytes){(const char *)data, size}, counters);
    return 0;
}

static size_t hand_over(Bytes parent, Bytes mate, uint8_t *out, size_t room) {
    Bytes entry = mutate(mutate_context, parent, mate);
    if (!entry.size || entry.size > room)
        entry = bytes_of_string("\n");
    memcpy(out, entry.data, entry.size);
    return entry.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, UNUSED unsigned seed) {
    return hand_over((Bytes){(const char *)data, size}, (Bytes){0}, data, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t room,
                                 UNUSED unsigned seed) {
    return hand_over((Bytes){(const char *)first, first_size},
                     (Bytes){(const char *)second, second_size}, out, room);
}

void libfuzzer_run(const StringList *folders, uint32_t seed, MutateFn *next_mutant, void *context) {
    Arena arena = {0};
    StringList arguments = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        LIST_PUSH(&arena, &arguments, flags[i]);
    LIST_PUSH(&arena, &arguments, arena_printf(&arena, "-max_len=%d", CORPUS_ENTRY_BYTES));
    /* 0 would ask for a random one. */
    LIST_PUSH(&arena, &arguments, arena_printf(&arena, "-seed=%u", seed | 1));
    LIST_EACH(folder, folders) {
        /* A relative path could be taken for a flag. */
        LIST_PUSH(&arena, &arguments,
                  arena_printf(&arena, "%s%s", **folder == '/' ? "" : "./", *folder));
    }
    int count = (int)arguments.count;
    LIST_PUSH(&arena, &arguments, NULL);
    mutate = next_mutant;
    mutate_context = context;
    LLVMFuzzerRunDriver(&count, &arguments.items, mark_coverage);
    _exit(EXIT_FAILURE);
}
