#include "campaign/audit/answer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include <xxhash.h>

enum { SHORTEST_FENCE = 3 };

static const char *const marks[] = {"llvm", "llvm-ir", "ll", "ptx", NULL};
static const char *const definitions[] = {"define ", ".entry ", ".visible .entry ", NULL};
static const char *const first_lines[] = {"; lanesmith:",
                                          "// lanesmith:",
                                          ".version ",
                                          "target triple",
                                          "target datalayout",
                                          "declare ",
                                          "define ",
                                          "@",
                                          NULL};
static const char *const last_lines[] = {"}", "declare ", "attributes #", NULL};

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + (*line == '\n');
}

static const char *unindented(const char *line) {
    return line + strspn(line, " \t");
}

static bool starts_with_any(const char *line, const char *const *starts) {
    while (*starts && !string_starts_with(unindented(line), *starts))
        starts++;
    return *starts != NULL;
}

/* The first line from `line` on that starts in one of those ways; the end if there is none. */
static const char *find_line(const char *line, const char *const *starts) {
    while (*line && !starts_with_any(line, starts))
        line = next_line(line);
    return line;
}

static bool is_marked(const char *after_fence) {
    const char *word = unindented(after_fence);
    size_t length = strcspn(word, " \t\r\n");
    for (const char *const *mark = marks; *mark; mark++)
        if (strlen(*mark) == length && strncasecmp(word, *mark, length) == 0)
            return true;
    return false;
}

uint64_t answer_kernel_key(const char *kernel) {
    Text squeezed = {0};
    for (const char *c = kernel; *c; c++)
        if (!isspace((unsigned char)*c))
            text_append_char(&squeezed, *c);
    uint64_t key = XXH3_64bits(squeezed.data, squeezed.size);
    text_free(&squeezed);
    return key;
}

static void add_kernel(Arena *arena, const char *start, const char *end, bool marked,
                       StringList *kernels) {
    const char *kernel =
        arena_substring(arena, start, MIN_OF((size_t)(end - start), ANSWER_KERNEL_BYTES));
    if (marked || *find_line(kernel, definitions))
        LIST_PUSH(arena, kernels, kernel);
}

static void add_fenced(Arena *arena, const char *text, StringList *kernels) {
    for (const char *line = text; *line && kernels->count < ANSWER_MOST_KERNELS;) {
        const char *fence = unindented(line);
        size_t length = strspn(fence, *fence == '~' ? "~" : "`");
        line = next_line(line);
        if (length < SHORTEST_FENCE)
            continue;
        const char *end =
            find_line(line, (const char *const[]){arena_substring(arena, fence, length), NULL});
        add_kernel(arena, line, end, is_marked(fence + length), kernels);
        line = next_line(end);
    }
}

static void add_bare(Arena *arena, const char *text, StringList *kernels) {
    const char *start = find_line(text, first_lines), *end = start;
    for (const char *line = start; *(line = find_line(line, last_lines)); line = end)
        end = next_line(line);
    add_kernel(arena, start, end, false, kernels);
}

StringList answer_kernels(Arena *arena, Bytes answer) {
    char *text = arena_alloc(arena, answer.size + 1, 1);
    for (size_t i = 0; i < answer.size; i++)
        text[i] = (char)(answer.data[i] ? answer.data[i] : ' ');
    StringList kernels = {0};
    add_fenced(arena, text, &kernels);
    if (!kernels.count)
        add_bare(arena, text, &kernels);
    return kernels;
}
