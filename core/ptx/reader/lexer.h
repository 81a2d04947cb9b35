/* lexer.h: PTX text as tokens, one at a time. Private to the reader. */
#ifndef LANESMITH_PTX_READER_LEXER_H
#define LANESMITH_PTX_READER_LEXER_H
#include "core/base/text.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_DOTTED, /* a directive or a suffix, with its dot */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_MARK,    /* one character, or << or >> */
    TOKEN_INVALID, /* a stray byte, or a string or comment without an end */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    uint32_t line;
    const char *text;
    size_t length;
} Token;

typedef struct Lexer {
    const char *next, *end; /* a NUL stands at `end` */
    uint32_t line;
} Lexer;

Token ptx_lexer_next(Lexer *lexer);
bool token_is(Token token, const char *text);

#endif
