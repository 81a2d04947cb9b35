#include "campaign/steer/coverage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "core/base/map.h"
#include "core/base/random.h"

static size_t number_length(const char *text) {
    if (string_starts_with(text, "0x"))
        return 2 + strspn(text + 2, "0123456789abcdef");
    size_t whole = strspn(text, "0123456789");
    bool has_fraction = whole && text[whole] == '.' && isdigit((unsigned char)text[whole + 1]);
    return has_fraction ? strspn(text, "0123456789.e+-") : whole;
}

/* Only the letters and signs of an operand count, so R3 is like R9, and unlike -R3, UR3 or 0x3. */
static uint64_t mix_operand(uint64_t hash, const char *operand) {
    for (const char *at = operand; *at;) {
        size_t digits = number_length(at);
        /* A hint for the register cache, which says nothing of what is computed. */
        if (string_starts_with(at, ".reuse")) {
            at += strlen(".reuse");
            continue;
        }
        hash = random_mix(hash, digits ? '0' : (unsigned char)*at);
        at += MAX_OF(digits, 1);
    }
    return hash;
}

static uint64_t stem_hash(const AssemblyLine *line) {
    return XXH3_64bits(line->opcode, strcspn(line->opcode, "."));
}

static void add_counter(Arena *arena, IndexList *coverage, uint64_t hash) {
    LIST_PUSH(arena, coverage, (uint32_t)(hash % COVERAGE_COUNTERS));
}

/* Operands count one by one: their combinations would make every kernel look new. */
static void add_instruction(Arena *arena, const AssemblyLine *line, IndexList *coverage) {
    add_counter(arena, coverage, XXH3_64bits(line->opcode, strlen(line->opcode)));
    /* Labels and symbols have the names of their kernels in them. */
    if (line->target || assembly_matches(line->opcode, "call* CALL* *.param*"))
        return;
    for (uint32_t i = 0; i < line->operands.count; i++)
        if (!strpbrk(line->operands.items[i], "`<$"))
            add_counter(arena, coverage, mix_operand(stem_hash(line) + i, line->operands.items[i]));
}

static int ascending(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort_unique(IndexList *numbers) {
    uint32_t kept = 0;
    if (numbers->count)
        qsort(numbers->items, numbers->count, sizeof *numbers->items, ascending);
    LIST_EACH(number, numbers) {
        if (!kept || numbers->items[kept - 1] != *number)
            numbers->items[kept++] = *number;
    }
    numbers->count = kept;
}

IndexList coverage_of_code(Arena *arena, const AssemblyLines *lines) {
    IndexList coverage = {0};
    Map writers = {0};
    for (uint32_t i = 0; i < lines->count; i++) {
        const AssemblyLine *line = &lines->items[i];
        if (!line->opcode)
            continue;
        add_instruction(arena, line, &coverage);
        LIST_EACH(name, &line->reads) {
            uint32_t writer;
            /* Nearly everything follows a write to these two. */
            if (assembly_matches(*name, "exec " PRIVATE_MEMORY) ||
                !map_find(&writers, *name, strlen(*name), &writer))
                continue;
            add_counter(arena, &coverage,
                        random_mix(stem_hash(&lines->items[writer]), stem_hash(line)));
        }
        LIST_EACH(name, &line->writes) {
            map_put(arena, &writers, *name, strlen(*name), i);
        }
    }
    sort_unique(&coverage);
    return coverage;
}
