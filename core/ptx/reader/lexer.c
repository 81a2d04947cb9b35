#include "core/ptx/reader/lexer.h"

#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool continues_name(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

static const char *skip_name(const char *at) {
    while (continues_name(*at))
        at++;
    return at;
}

/* Stops at the start of a comment that has no end. */
static void skip_blanks(Lexer *lexer) {
    for (const char *at = lexer->next;; lexer->next = at) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            lexer->line += *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            if (!close)
                return;
            while (at < close + 2)
                lexer->line += *at++ == '\n';
        } else {
            return;
        }
    }
}

/* As in .shared::cta and .L2::128B. */
static const char *skip_dotted(const char *at) {
    at = skip_name(at + 1);
    while (at[0] == ':' && at[1] == ':' && continues_name(at[2]))
        at = skip_name(at + 2);
    return at;
}

static const char *skip_number(const char *start) {
    const char *at = start + strspn(start, "0123456789");
    if (*at == '.')
        at += 1 + strspn(at + 1, "0123456789");
    if ((at[0] == 'e' || at[0] == 'E') && (at[1] == '+' || at[1] == '-'))
        at += 2;
    return skip_name(at);
}

/* NULL if the line ends first. */
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '\n' && *at != '"'; at++)
        at += at[0] == '\\' && at[1] && at[1] != '\n';
    return *at == '"' ? at + 1 : NULL;
}

static TokenKind scan(const char *at, const char **end) {
    if (is_digit(*at)) {
        *end = skip_number(at);
        return TOKEN_NUMBER;
    }
    if (continues_name(*at) || (*at == '%' && continues_name(at[1]))) {
        *end = skip_name(at + 1);
        return TOKEN_NAME;
    }
    if (*at == '.' && continues_name(at[1])) {
        *end = skip_dotted(at);
        return TOKEN_DOTTED;
    }
    if (*at == '"' && skip_string(at)) {
        *end = skip_string(at);
        return TOKEN_STRING;
    }
    *end = at + 1 + ((*at == '<' || *at == '>') && at[1] == *at);
    bool opens_comment = at[0] == '/' && at[1] == '*';
    return *at && !opens_comment && strchr(",;[]{}()+-@!|:<>=*/%&^~?", *at) ? TOKEN_MARK
                                                                            : TOKEN_INVALID;
}

Token ptx_lexer_next(Lexer *lexer) {
    skip_blanks(lexer);
    Token token = {.kind = TOKEN_END, .line = lexer->line, .text = lexer->next};
    if (lexer->next < lexer->end) {
        token.kind = scan(token.text, &lexer->next);
        token.length = (size_t)(lexer->next - token.text);
    }
    return token;
}

bool token_is(Token token, const char *text) {
    return token.length && token.text[0] == text[0] &&
           strncmp(token.text, text, token.length) == 0 && !text[token.length];
}
