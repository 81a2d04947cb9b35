#include "core/ir/tokens.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"

const char *ir_word_end(const char *at) {
    while (isalnum((unsigned char)*at) || (*at && strchr("-+$._%@!#", *at)))
        at++;
    return at;
}

bool ir_is_word(const char *at, const char *word) {
    return string_starts_with(at, word) && ir_word_end(at) == at + strlen(word);
}

static const char *skip_past(const char *at, const char *closing) {
    const char *found = strstr(at, closing);
    return found ? found + strlen(closing) : at + strlen(at);
}

const char *ir_token_end(const char *at) {
    if (*at == ';')
        return at + strcspn(at, "\n");
    if (*at == '"')
        return skip_past(at + 1, "\"");
    if (string_starts_with(at, "/*"))
        return skip_past(at + strlen("/*"), "*/");
    const char *end = ir_word_end(at);
    return end > at ? end : at + 1;
}

const char *ir_skip_blanks(const char *at) {
    return at + strspn(at, " \t");
}
