#include "reducer/signature.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_$", text[length])))
        length++;
    return length;
}

/* A number, or a selection node such as t12. */
static bool is_numbered(const char *word, size_t length) {
    return isdigit((unsigned char)word[0]) ||
           (word[0] == 't' && length > 1 && strspn(word + 1, "0123456789") == length - 1);
}

/* The compiler's name and how it ended come before the first colon, and stay as they are. */
const char *crash_signature(Arena *arena, const char *detail) {
    Text text = {0};
    const char *c = detail ? detail : "";
    text_append_bytes(&text, c, strcspn(c, ":"));
    c += strcspn(c, ":");
    const char *equals = strstr(c, " = ");
    const char *end = equals ? equals + 3 + strcspn(equals + 3, " <") : c + strlen(c);
    while (c < end) {
        size_t length = word_length(c);
        if (*c == '@' || *c == '%')
            length = 1 + strcspn(c + 1, " ,:'\"()");
        bool is_name = (*c == '@' || *c == '%') && !string_starts_with(c + 1, "llvm.");
        if (length && (is_name || is_numbered(c, length)))
            text_append_char(&text, '#');
        else
            text_append_bytes(&text, c, MAX_OF(length, 1));
        c += MAX_OF(length, 1);
    }
    return text_finish(&text, arena).data;
}
