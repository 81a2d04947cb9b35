#include "core/kernel_file/markdown.h"

#include <string.h>

#include "core/kernel_file/kind.h"

enum { SHORTEST_FENCE = 3 };

typedef struct Fence {
    char mark; /* 0 if the line has no fence */
    size_t length;
    bool is_quoted;
    const char *rest; /* of the line */
} Fence;

typedef struct Splitter {
    Arena *arena;
    TextBlockList blocks;
    TextBlock block; /* in hand; its text is in `lines` */
    Text lines;
} Splitter;

/* It may open a quotation or the item of a list. */
static Fence find_fence(const char *line) {
    const char *start = line + strspn(line, " \t>");
    size_t bullet = strspn(start, "-+*.)0123456789");
    if (start[bullet] == ' ')
        start += bullet + strspn(start + bullet, " ");
    size_t length = strspn(start, *start == '~' ? "~" : "`");
    const char *rest = start + length + strspn(start + length, " \t");
    if (length < SHORTEST_FENCE || rest[strcspn(rest, "`~^\n")] > '\n')
        return (Fence){0};
    return (Fence){*start, length, memchr(line, '>', (size_t)(start - line)) != NULL, rest};
}

bool markdown_has_fence(const char *text) {
    while (*text && !find_fence(text).mark)
        text = line_after(text);
    return *text;
}

static bool is_blank(const char *line) {
    return !strcspn(line + strspn(line, " \t"), "\n");
}

static void start_block(Splitter *splitter, uint32_t line, bool is_code, const char *tag) {
    splitter->block.text = text_finish(&splitter->lines, splitter->arena).data;
    if (*splitter->block.text)
        LIST_PUSH(splitter->arena, &splitter->blocks, splitter->block);
    splitter->block = (TextBlock){NULL, line, is_code, tag};
}

TextBlockList markdown_blocks(Arena *arena, const char *text) {
    Splitter splitter = {arena, .block = {.line = 1, .tag = ""}};
    Fence open = {0};
    bool follows_blank = true;
    uint32_t number = 1;
    for (const char *line = text; *line; line = line_after(line), number++) {
        Fence fence = find_fence(line);
        if (open.mark
                ? fence.mark == open.mark && fence.length >= open.length && is_blank(fence.rest)
                : fence.mark) {
            open = open.mark ? (Fence){0} : fence;
            start_block(&splitter, number + 1, open.mark,
                        arena_substring(arena, fence.rest, strcspn(fence.rest, " \t\n")));
            continue;
        }
        bool is_indented = *line == '\t' || string_starts_with(line, "    ");
        if (!open.mark && !is_blank(line) && is_indented != splitter.block.is_code &&
            (follows_blank || !is_indented))
            start_block(&splitter, number, is_indented, "");
        follows_blank = is_blank(line);
        const char *start = open.is_quoted ? line + strspn(line, " >") : line;
        text_append_bytes(&splitter.lines, start, (size_t)(line_after(line) - start));
    }
    start_block(&splitter, number, false, "");
    return splitter.blocks;
}
