#include "core/kernel_file/comments.h"

#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

/* These three return the length of what starts at `at`; 0 if it has no end. */
static size_t block_comment_length(const char *at) {
    const char *close = strstr(at + strlen("/*"), "*/");
    return close ? (size_t)(close - at) + strlen("*/") : 0;
}

static size_t raw_string_length(Arena *arena, const char *at) {
    const char *delimiter = at + strlen("R\"");
    size_t length = strcspn(delimiter, "( \n");
    if (delimiter[length] != '(' || length > LONGEST_RAW_DELIMITER)
        return 0;
    const char *ending = arena_printf(arena, ")%.*s\"", (int)length, delimiter);
    const char *close = strstr(delimiter + length, ending);
    return close ? (size_t)(close - at) + strlen(ending) : 0;
}

static size_t quoted_length(const char *at) {
    size_t length = 1;
    while (at[length] && at[length] != '\n' && at[length] != *at)
        length += at[length] == '\\' && at[length + 1] ? 2 : 1;
    return at[length] == *at ? length + 1 : 0;
}

const char *source_without_comments(Arena *arena, const char *text) {
    char *copy = arena_string(arena, text);
    /* To look for a missing end more than once would take quadratic time. */
    bool comments_end = true, raw_strings_end = true;
    for (char *at = copy; *(at += strcspn(at, "/R\"'"));) {
        size_t length = 0;
        if (string_starts_with(at, "//"))
            length = strcspn(at, "\n");
        else if (comments_end && string_starts_with(at, "/*"))
            comments_end = (length = block_comment_length(at)) != 0;
        else if (raw_strings_end && string_starts_with(at, "R\""))
            raw_strings_end = (length = raw_string_length(arena, at)) != 0;
        else if (*at == '"' || *at == '\'')
            length = quoted_length(at);
        bool is_hidden = *at == '/' || memchr(at, '\n', length);
        for (size_t i = 0; is_hidden && i < length; i++)
            at[i] = at[i] == '\n' ? '\n' : ' ';
        at += MAX_OF(length, 1);
    }
    return copy;
}
