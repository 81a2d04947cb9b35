/* tokens.h: CUDA or HIP source as tokens, before any preprocessing and without its comments.
 * Any text will do. A directive is a pair of brackets: `#define` opens it, and the end of its line
 * closes it. A list starts and ends with a CXX_EDGE, so that index 0 can stand for no token. */
#ifndef LANESMITH_REDUCER_CXX_TOKENS_H
#define LANESMITH_REDUCER_CXX_TOKENS_H
#include "core/base/list.h"
#include "core/base/text.h"

typedef enum CxxTokenKind {
    CXX_EDGE,
    CXX_NAME,
    CXX_NUMBER,
    CXX_STRING, /* or a character, or the <name> of a header */
    CXX_PUNCTUATOR,
    CXX_DIRECTIVE,
    CXX_DIRECTIVE_END,
} CxxTokenKind;

typedef struct CxxToken {
    const char *text;
    CxxTokenKind kind;
    bool follows_space;
    uint32_t id;     /* stays the same through edits of other tokens; at first, its offset */
    uint32_t closer; /* of an opening bracket; else 0 */
} CxxToken;

typedef LIST(CxxToken) CxxTokens;

/* The tokens from `start` up to, but without, `end`. */
typedef struct Span {
    uint32_t start, end;
} Span;

typedef LIST(Span) SpanList;

/* Puts `text` in the place of a span, which may be empty. */
typedef struct Splice {
    Span span;
    const char *text;
} Splice;

typedef LIST(Splice) SpliceList;

CxxTokens tokens_read(Arena *arena, const char *text);
CxxTokens tokens_copy(Arena *arena, const CxxTokens *tokens);
/* The splices must not overlap. They are sorted. The result borrows from `tokens`. */
CxxTokens tokens_splice(Arena *arena, const CxxTokens *tokens, SpliceList *splices);

/* Whether the token is one of `words`, which are separated by spaces. `at` may be any index. */
bool tokens_match(const CxxTokens *tokens, uint32_t at, const char *words);
/* The next token, or for an opening bracket the one after its closer. */
uint32_t tokens_skip(const CxxTokens *tokens, uint32_t at);
/* The token after the template arguments or parameters that open at `at`; 0 if none seem to. */
uint32_t tokens_skip_angles(const CxxTokens *tokens, uint32_t at);
/* The first of `words` outside brackets; or the span's end. */
uint32_t tokens_find(const CxxTokens *tokens, Span span, const char *words);
/* The parts between the commas that are outside brackets and template arguments. */
SpanList tokens_split(Arena *arena, const CxxTokens *tokens, Span span);
/* Whether each #if has its #endif. */
bool tokens_close_conditionals(const CxxTokens *tokens);
/* What a reduction must lower. A name weighs more than a number, and that more than 0 or 1. */
uint32_t tokens_weigh(const CxxTokens *tokens, Span span);

static inline Span tokens_all(const CxxTokens *tokens) {
    return (Span){1, tokens->count - 1};
}
static inline Span tokens_inside(const CxxTokens *tokens, uint32_t opener) {
    return (Span){opener + 1, tokens->items[opener].closer};
}
static inline bool span_holds(Span span, uint32_t at) {
    return span.start <= at && at < span.end;
}

#endif
