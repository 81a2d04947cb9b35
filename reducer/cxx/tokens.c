#include "reducer/cxx/tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static const char long_punctuators[] = "<<< >>> <<= >>= ... << >> <= >= == != && || ++ -- += -= *= "
                                       "/= %= &= |= ^= -> :: ##";

static bool is_among(const char *text, size_t length, const char *words) {
    for (const char *word = words; length && (word = strchr(word, *text)); word++)
        if ((word == words || word[-1] == ' ') && strncmp(word, text, length) == 0 &&
            (word[length] == ' ' || !word[length]))
            return true;
    return false;
}

bool tokens_match(const CxxTokens *tokens, uint32_t at, const char *words) {
    const char *text = at < tokens->count ? tokens->items[at].text : "";
    return is_among(text, strlen(text), words);
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '$' ||
           !isascii(text[length]))
        length++;
    return length;
}

static size_t number_length(const char *text) {
    size_t length = 1;
    while (isalnum((unsigned char)text[length]) || text[length] == '.' || text[length] == '_' ||
           (text[length] == '\'' && isalnum((unsigned char)text[length + 1])) ||
           ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
        length++;
    return length;
}

/* 0 for a quote that its line does not close, as in prose under `#if 0`. */
static size_t quoted_length(const char *text) {
    for (size_t i = 1; text[i] && text[i] != '\n'; i += text[i] == '\\' && text[i + 1] ? 2 : 1)
        if (text[i] == *text)
            return i + 1;
    return 0;
}

/* Of "delimiter(...)delimiter"; 0 if it never ends. */
static size_t raw_length(const char *text) {
    size_t delimiter = strcspn(text + 1, "(\n");
    for (const char *end = text + 1 + delimiter; (end = strchr(end, ')')); end++)
        if (strncmp(end + 1, text + 1, delimiter) == 0 && end[1 + delimiter] == '"')
            return (size_t)(end - text) + delimiter + 2;
    return 0;
}

static size_t token_length(const char *text, CxxTokenKind *kind) {
    *kind = CXX_NUMBER;
    if (isdigit((unsigned char)text[*text == '.']))
        return number_length(text);
    size_t name = name_length(text), quoted = 0;
    if (text[name] == '"' && is_among(text, name, "R LR uR UR u8R"))
        quoted = raw_length(text + name);
    else if ((text[name] == '"' || text[name] == '\'') &&
             (!name || is_among(text, name, "L u U u8")))
        quoted = quoted_length(text + name);
    *kind = quoted ? CXX_STRING : name ? CXX_NAME : CXX_PUNCTUATOR;
    if (name || quoted)
        return name + quoted;
    size_t length = strnlen(text, 3);
    while (length > 1 &&
           (isspace((unsigned char)text[length - 1]) || !is_among(text, length, long_punctuators)))
        length--;
    return length;
}

/* Of a space or a comment, but never of a newline, which may end a directive. */
static size_t space_length(const char *text) {
    if (string_starts_with(text, "//"))
        return strcspn(text, "\n");
    const char *end = string_starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end - text) + 2 : *text != '\n' && isspace((unsigned char)*text);
}

static const char *with_lines_joined(Arena *arena, const char *text) {
    char *joined = arena_string(arena, text), *to = joined;
    for (; *text; text++) {
        if (string_starts_with(text, "\\\n"))
            text++;
        else
            *to++ = *text;
    }
    *to = '\0';
    return joined;
}

static bool closes(const CxxToken *opener, const CxxToken *token) {
    return token->kind == CXX_PUNCTUATOR && *token->text == (*opener->text == '('   ? ')'
                                                             : *opener->text == '[' ? ']'
                                                             : *opener->text == '{' ? '}'
                                                                                    : '\0');
}

/* While a bracket is open, its `closer` holds the one around it. */
static void match_brackets(CxxTokens *tokens) {
    CxxToken *items = tokens->items;
    uint32_t open = 0;
    for (uint32_t i = 1; i < tokens->count; i++) {
        CxxToken *token = &items[i];
        bool ends_all = token->kind == CXX_DIRECTIVE_END || token->kind == CXX_EDGE;
        token->closer = 0;
        while (open && (ends_all || closes(&items[open], token))) {
            CxxToken *opener = &items[open];
            bool is_pair = !ends_all || opener->kind == CXX_DIRECTIVE;
            open = opener->closer;
            opener->closer = is_pair ? i : 0;
            if (is_pair)
                break;
        }
        if (token->kind == CXX_DIRECTIVE ||
            (token->kind == CXX_PUNCTUATOR && strchr("([{", *token->text))) {
            token->closer = open;
            open = i;
        }
    }
}

typedef struct Lexer {
    Arena *arena;
    const char *text, *at;
    bool follows_space;
    CxxTokens tokens;
} Lexer;

static void take(Lexer *lexer, CxxTokenKind kind, size_t length) {
    LIST_PUSH(lexer->arena, &lexer->tokens,
              (CxxToken){arena_substring(lexer->arena, lexer->at, length), kind,
                         lexer->follows_space, (uint32_t)(lexer->at - lexer->text)});
    lexer->at += length;
    lexer->follows_space = false;
}

static void skip_space(Lexer *lexer) {
    for (size_t length; (length = space_length(lexer->at)); lexer->at += length)
        lexer->follows_space = true;
}

static void take_directive_name(Lexer *lexer) {
    take(lexer, CXX_DIRECTIVE, 1);
    skip_space(lexer);
    uint32_t last = lexer->tokens.count - 1;
    size_t length = name_length(lexer->at);
    lexer->tokens.items[last].text = arena_printf(lexer->arena, "#%.*s", (int)length, lexer->at);
    lexer->at += length;
    skip_space(lexer);
    if (*lexer->at == '<' && tokens_match(&lexer->tokens, last, "#include"))
        take(lexer, CXX_STRING, MIN_OF(strcspn(lexer->at, ">") + 1, strcspn(lexer->at, "\n")));
}

static void take_line(Lexer *lexer) {
    skip_space(lexer);
    bool is_directive = *lexer->at == '#';
    if (is_directive)
        take_directive_name(lexer);
    for (skip_space(lexer); *lexer->at && *lexer->at != '\n'; skip_space(lexer)) {
        CxxTokenKind kind;
        size_t length = token_length(lexer->at, &kind);
        take(lexer, kind, length);
    }
    if (is_directive)
        take(lexer, CXX_DIRECTIVE_END, 0);
    lexer->follows_space = true;
    lexer->at += *lexer->at == '\n';
}

CxxTokens tokens_read(Arena *arena, const char *text) {
    text = with_lines_joined(arena, text);
    Lexer lexer = {arena, text, text};
    take(&lexer, CXX_EDGE, 0);
    while (*lexer.at)
        take_line(&lexer);
    take(&lexer, CXX_EDGE, 0);
    match_brackets(&lexer.tokens);
    return lexer.tokens;
}

CxxTokens tokens_copy(Arena *arena, const CxxTokens *tokens) {
    CxxTokens copy = {arena_copy(arena, tokens->items, tokens->count * sizeof *tokens->items),
                      tokens->count, tokens->count};
    LIST_EACH(token, &copy) {
        token->text = arena_string(arena, token->text);
    }
    return copy;
}

static int compare_splices(const void *left, const void *right) {
    Span a = ((const Splice *)left)->span, b = ((const Splice *)right)->span;
    return a.start != b.start ? (a.start > b.start) - (a.start < b.start)
                              : (a.end > b.end) - (a.end < b.end);
}

static bool ends_operand(const CxxToken *token) {
    return token->kind != CXX_PUNCTUATOR || strchr(")]", *token->text);
}

/* A token that moves up into the place of `replaced` is spaced as that was. */
static void append(Arena *arena, CxxTokens *tokens, CxxToken token, const CxxToken **replaced) {
    bool continues = token.kind == CXX_PUNCTUATOR && tokens->count &&
                     (strchr(")],;", *token.text) ||
                      (*token.text != '(' && ends_operand(&tokens->items[tokens->count - 1])));
    if (*replaced && !continues)
        token.follows_space = (*replaced)->follows_space;
    *replaced = NULL;
    LIST_PUSH(arena, tokens, token);
}

/* A splice may take one end of a directive, and leave the other. */
static void pair_directives(Arena *arena, CxxTokens *tokens) {
    bool is_open = false;
    for (uint32_t at = 1; at < tokens->count; at++) {
        CxxTokenKind kind = tokens->items[at].kind;
        if (is_open && (kind == CXX_DIRECTIVE || kind == CXX_EDGE)) {
            LIST_INSERT(arena, tokens, at, (CxxToken){"", CXX_DIRECTIVE_END});
            kind = CXX_DIRECTIVE_END;
        } else if (!is_open && kind == CXX_DIRECTIVE_END) {
            LIST_REMOVE(tokens, at--);
        }
        is_open = kind == CXX_DIRECTIVE || (is_open && kind != CXX_DIRECTIVE_END);
    }
}

CxxTokens tokens_splice(Arena *arena, const CxxTokens *tokens, SpliceList *splices) {
    if (splices->count)
        qsort(splices->items, splices->count, sizeof *splices->items, compare_splices);
    CxxTokens result = {ARENA_ARRAY(arena, CxxToken, tokens->count), 0, tokens->count};
    const CxxToken *replaced = NULL;
    uint32_t at = 0;
    LIST_EACH(splice, splices) {
        for (; at < splice->span.start; at++)
            append(arena, &result, tokens->items[at], &replaced);
        replaced = replaced ? replaced : &tokens->items[at];
        CxxTokens added = tokens_read(arena, splice->text);
        for (uint32_t i = 1; i + 1 < added.count; i++) {
            added.items[i].id = XXH32(&i, sizeof i, tokens->items[at].id);
            if (replaced)
                added.items[i].follows_space = replaced->follows_space;
            append(arena, &result, added.items[i], &replaced);
        }
        at = splice->span.end;
    }
    for (; at < tokens->count; at++)
        append(arena, &result, tokens->items[at], &replaced);
    pair_directives(arena, &result);
    match_brackets(&result);
    return result;
}

uint32_t tokens_skip(const CxxTokens *tokens, uint32_t at) {
    return MAX_OF(at, tokens->items[at].closer) + 1;
}

uint32_t tokens_skip_angles(const CxxTokens *tokens, uint32_t at) {
    enum { MOST_STEPS = 200 };
    if (!tokens_match(tokens, at, "<") || tokens->items[at - 1].kind != CXX_NAME)
        return 0;
    for (int depth = 0, step = 0; step < MOST_STEPS && tokens->items[at].kind != CXX_EDGE; step++) {
        if (tokens_match(tokens, at, "; ) ] { } && || ?"))
            return 0;
        depth += tokens_match(tokens, at, "<");
        depth -= tokens_match(tokens, at, "> >> >>>") ? (int)strlen(tokens->items[at].text) : 0;
        at = tokens_skip(tokens, at);
        if (depth <= 0)
            return depth ? 0 : at;
    }
    return 0;
}

uint32_t tokens_find(const CxxTokens *tokens, Span span, const char *words) {
    while (span.start < span.end && !tokens_match(tokens, span.start, words))
        span.start = tokens_skip(tokens, span.start);
    return MIN_OF(span.start, span.end);
}

SpanList tokens_split(Arena *arena, const CxxTokens *tokens, Span span) {
    SpanList parts = {0};
    for (uint32_t at = span.start; at < span.end;) {
        uint32_t after_angles = tokens_skip_angles(tokens, at);
        if (tokens_match(tokens, at, ",")) {
            LIST_PUSH(arena, &parts, (Span){span.start, at});
            span.start = at + 1;
        }
        at = after_angles && after_angles <= span.end ? after_angles : tokens_skip(tokens, at);
    }
    if (span.start < span.end)
        LIST_PUSH(arena, &parts, span);
    return parts;
}

bool tokens_close_conditionals(const CxxTokens *tokens) {
    uint32_t depth = 0;
    for (uint32_t at = 0; at < tokens->count; at++) {
        if (tokens->items[at].kind != CXX_DIRECTIVE)
            continue;
        if (!depth && tokens_match(tokens, at, "#elif #else #endif"))
            return false;
        depth += tokens_match(tokens, at, "#if #ifdef #ifndef");
        depth -= tokens_match(tokens, at, "#endif");
    }
    return !depth;
}

uint32_t tokens_weigh(const CxxTokens *tokens, Span span) {
    uint32_t weight = 0;
    for (const CxxToken *token = tokens->items + span.start; token < tokens->items + span.end;
         token++) {
        size_t length = token->kind == CXX_PUNCTUATOR ? strlen(token->text) : 0;
        if (token->kind == CXX_NUMBER)
            weight += string_equal(token->text, "0") ? 1 : string_equal(token->text, "1") ? 2 : 3;
        else
            weight += length ? 1U + (length > 1) : 4;
    }
    return weight;
}
