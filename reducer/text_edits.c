#include "reducer/text_edits.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t"

static const char *unindented(const char *line) {
    return line + strspn(line, BLANKS);
}

static bool names_target(const char *line) {
    static const char *const starts[] = {".version", ".target", ".address_size", "target triple"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(unindented(line), starts[i]))
            return true;
    return false;
}

Lines lines_of_text(Arena *arena, const char *text) {
    Lines lines = {0};
    for (char *rest = arena_string(arena, text); rest && *rest;)
        LIST_PUSH(arena, &lines, strsep(&rest, "\n"));
    return lines;
}

Lines lines_without(Arena *arena, const Lines *lines, uint32_t first, uint32_t end) {
    Lines rest = {0};
    for (uint32_t i = 0; i < lines->count; i++)
        if (i < first || i >= end || names_target(lines->items[i]))
            LIST_PUSH(arena, &rest, lines->items[i]);
    return rest;
}

/* The line on which the braces that open from `first` onwards close again; else lines->count. */
static uint32_t closing_line(const Lines *lines, uint32_t first) {
    int depth = 0;
    for (uint32_t i = first; i < lines->count; i++) {
        bool was_open = depth > 0;
        for (const char *c = lines->items[i]; *c; c++)
            depth += (*c == '{') - (*c == '}');
        if (was_open && depth <= 0)
            return i;
    }
    return lines->count;
}

bool text_drop_braces(Arena *arena, const Lines *lines, uint32_t at, uint32_t nth, Lines *edited) {
    const char *line = unindented(lines->items[at]);
    bool is_scope = *line == '{';
    bool is_definition = string_starts_with(line, "define ") || strstr(line, ".func") ||
                         strstr(line, ".entry") || string_starts_with(line, ".section");
    uint32_t last = is_scope || is_definition ? closing_line(lines, at) : lines->count;
    if (last == lines->count || nth > is_scope)
        return false;
    *edited = lines_without(arena, lines, nth ? last : at, last + 1);
    if (nth)
        LIST_REMOVE(edited, at);
    return true;
}

static size_t name_length(const char *name) {
    size_t length = 1;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("_.$", name[length])))
        length++;
    return length;
}

static const char *replace_name(Arena *arena, const char *line, const char *name,
                                const char *value) {
    Text out = {0};
    for (const char *found; (found = strstr(line, name)); line = found + strlen(name)) {
        text_append_bytes(&out, line, (size_t)(found - line));
        text_append(&out, name_length(found) == strlen(name) ? value : name);
    }
    text_append(&out, line);
    return text_finish(&out, arena).data;
}

/* The first name on a line is taken for its result. PTX's declarations start with a dot. */
bool text_bypass_value(Arena *arena, const Lines *lines, uint32_t at, uint32_t nth, Lines *edited) {
    const char *line = unindented(lines->items[at]);
    StringList values = {0};
    for (const char *name = line; (name = strchr(name, '%')); name += name_length(name))
        LIST_PUSH(arena, &values, arena_substring(arena, name, name_length(name)));
    if (!values.count || strchr(".@", *line) || string_starts_with(line, "define "))
        return false;
    LIST_PUSH(arena, &values, "0");
    LIST_PUSH(arena, &values, "1");
    if (nth + 1 >= values.count)
        return false;
    *edited = lines_without(arena, lines, at, at + 1);
    LIST_EACH(other, edited) {
        if (*unindented(*other) != '.' && !string_starts_with(*other, "define "))
            *other = replace_name(arena, *other, values.items[0], values.items[nth + 1]);
    }
    return true;
}

bool text_drop_word(Arena *arena, const Lines *lines, uint32_t at, uint32_t nth, Lines *edited) {
    const char *line = lines->items[at];
    bool keeps_words = names_target(line);
    for (const char *start = unindented(line); *start; start++) {
        size_t length = 0;
        if (*start == ',')
            length = 1 + strcspn(start + 1, ",;)}");
        else if (strchr(BLANKS, *start) && !keeps_words)
            length = 1 + strcspn(start + 1, BLANKS ",;");
        if (length < 2 || nth--)
            continue;
        *edited = lines_without(arena, lines, 0, 0);
        edited->items[at] =
            arena_printf(arena, "%.*s%s", (int)(start - line), line, start + length);
        return true;
    }
    return false;
}
