/* What a front end's output says of each of its lines: the source's line, and the type there. */
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "runners/compilers/frontend/frontend.h"

#define LINE_WORD "line "

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *find_in_line(const char *line, const char *word) {
    return line ? memmem(line, strcspn(line, "\n"), word, strlen(word)) : NULL;
}

/* 0 if the line, which may be NULL, lacks the word. */
static unsigned long number_after(const char *line, const char *word) {
    const char *at = find_in_line(line, word);
    return at ? strtoul(at + strlen(word), NULL, 10) : 0;
}

/* A header's inlined code follows a .loc for the place of its call. */
static const char *ptx_origin(Arena *arena, const FrontendOutput *output, const char *wanted) {
    const char *ending = arena_printf(arena, "%s\"", output->name);
    unsigned long file = 0, source_line = 0;
    for (const char *line = output->text.data; *line && !file; line = next_line(line))
        file = find_in_line(line, ending) ? number_after(line, ".file") : 0;
    for (const char *line = output->text.data; file && line < wanted; line = next_line(line)) {
        const char *start = line + strspn(line, " \t");
        char *rest;
        if (string_starts_with(start, ".loc") && strtoul(start + strlen(".loc"), &rest, 10) == file)
            source_line = strtoul(rest, NULL, 10);
    }
    return source_line ? arena_printf(arena, "%s:%lu", output->name, source_line) : NULL;
}

/* The line that defines the metadata which `line` names after `word`; or NULL. */
static const char *follow(Arena *arena, const FrontendOutput *output, const char *line,
                          const char *word) {
    const char *start = arena_printf(arena, "\n!%lu = ", number_after(line, word));
    const char *found = find_in_line(line, word) ? strstr(output->text.data, start) : NULL;
    return found ? found + 1 : NULL;
}

static const char *ir_origin(Arena *arena, const FrontendOutput *output, const char *line) {
    static const char word[] = "filename: \"";
    const char *location = follow(arena, output, line, "!dbg !");
    const char *scope = follow(arena, output, location, "scope: !");
    const char *name = find_in_line(follow(arena, output, scope, "file: !"), word);
    unsigned long source_line = number_after(location, "line: ");
    if (!name || !source_line)
        return NULL;
    name += strlen(word);
    return arena_printf(arena, "%s:%lu",
                        path_name(arena_substring(arena, name, strcspn(name, "\""))), source_line);
}

static const char *origin_of(Arena *arena, const FrontendOutput *output, unsigned long number) {
    const char *line = output->text.data;
    for (; number > 1 && *line; number--)
        line = next_line(line);
    return find_in_line(line, "!dbg !") ? ir_origin(arena, output, line)
                                        : ptx_origin(arena, output, line);
}

const char *frontend_translate_lines(Arena *arena, const FrontendOutput *output,
                                     const char *message) {
    if (!message || !output->text.size)
        return message;
    Text out = {0};
    for (const char *at; (at = strstr(message, LINE_WORD));) {
        char *end;
        unsigned long number = strtoul(at + strlen(LINE_WORD), &end, 10);
        const char *origin = number ? origin_of(arena, output, number) : NULL;
        text_append_bytes(&out, message, (size_t)((origin ? at : end) - message));
        text_append(&out, origin ? origin : "");
        message = end;
    }
    text_append(&out, message);
    return text_finish(&out, arena).data;
}

/* A tag is `!{!BASE, !TYPE, i64 OFFSET}`, and a type is `!{!"NAME", ...}`. */
static const char *type_of_tag(Arena *arena, const FrontendOutput *output, const char *line) {
    static const char word[] = "!{!\"";
    const char *tag = follow(arena, output, line, "!tbaa !");
    const char *name = find_in_line(follow(arena, output, tag, ", !"), word);
    return name ? arena_substring(arena, name + strlen(word), strcspn(name + strlen(word), "\""))
                : NULL;
}

StringList frontend_access_types(Arena *arena, const FrontendOutput *output) {
    StringList by_line = {0}, by_tag = {0};
    LIST_PUSH(arena, &by_line, NULL);
    for (const char *line = output->text.data; *line; line = next_line(line)) {
        unsigned long tag = number_after(line, "!tbaa !");
        /* HIP copies a struct such as float4 as a vector. */
        tag = tag < output->text.size && !find_in_line(line, " store <") ? tag : 0;
        while (by_tag.count <= tag)
            LIST_PUSH(arena, &by_tag, NULL);
        if (tag && !by_tag.items[tag])
            by_tag.items[tag] = type_of_tag(arena, output, line);
        LIST_PUSH(arena, &by_line, by_tag.items[tag]);
    }
    return by_line;
}
