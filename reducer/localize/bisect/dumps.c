#include "reducer/localize/bisect/dumps.h"

#include <string.h>

#define DUMP_TITLE "*** IR Dump "

enum { MAX_TEXT_LENGTH = 120 };

const char *printable_text(Arena *arena, const char *name, size_t length) {
    char *copy = arena_substring(arena, name, MIN_OF(length, MAX_TEXT_LENGTH));
    for (char *c = copy; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    return copy;
}

static bool ends_code(const char *line) {
    static const char *const starts[] = {"\nBISECT: ", "\n" DUMP_TITLE, "\n# " DUMP_TITLE,
                                         "\n# After "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(line, starts[i]))
            return true;
    return !*line;
}

/* The code under a title, up to whatever LLVM says next. */
static const char *code_under(Arena *arena, const char *title) {
    const char *body = strchrnul(title, '\n'), *end = body;
    while (!ends_code(end))
        end = strchrnul(end + 1, '\n');
    body += strspn(body, "\n");
    while (end > body && end[-1] == '\n')
        end--;
    return end > body ? arena_printf(arena, "%.*s\n", (int)(end - body), body) : NULL;
}

/* From "*** IR Dump After Machine code sinking (machine-sink) on kernel ***". A description may
 * have brackets of its own, but with spaces or capitals in them. */
static const char *pass_in_title(Arena *arena, const char *title) {
    const char *end = strchrnul(title, '\n');
    for (const char *at = title; (at = memchr(at, '(', (size_t)(end - at)));) {
        size_t length = strcspn(++at, " )\n");
        if (string_starts_with(at + length, ") on ") || string_starts_with(at + length, ") ***"))
            return printable_text(arena, at, length);
    }
    return NULL;
}

static DumpKind kind_of(const char *code) {
    if (code && string_starts_with(code, "# Machine code for function"))
        return DUMP_MIR;
    return code && string_starts_with(code, "; ModuleID") ? DUMP_MODULE : DUMP_PART_OF_IR;
}

DumpList dumps_read(Arena *arena, Bytes messages) {
    DumpList dumps = {0};
    for (const char *title = messages.data; (title = strstr(title, DUMP_TITLE)); title++) {
        const char *code = code_under(arena, title);
        LIST_PUSH(arena, &dumps,
                  (Dump){title, pass_in_title(arena, title),
                         string_starts_with(title, DUMP_TITLE "Before"), kind_of(code), code});
    }
    return dumps;
}
