/* lexemes.h: source text of any language as names, numbers, strings and signs.
 * All that is known of a language is how it writes comments and strings. Any bytes are accepted. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_LEXEMES_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_LEXEMES_H
#include "core/base/list.h"
#include "core/base/map.h"
#include "core/base/text.h"

typedef enum LexemeKind {
    LEXEME_EDGE, /* before the first and after the last, so that each has two neighbours */
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_SIGN,
} LexemeKind;

typedef struct Lexeme {
    LexemeKind kind;
    uint32_t start, end; /* in the text */
    uint32_t line;       /* from 1 */
    uint32_t closer;     /* of an opening bracket; 0 for none */
    uint32_t opener;     /* of the bracket that this is inside or closes; 0 for none */
} Lexeme;

typedef struct Lexemes {
    Bytes text;
    LIST(Lexeme) list;
    uint32_t line_count;
    uint32_t *line_starts; /* line N has the lexemes from line_starts[N] to line_starts[N + 1] */
    Map spellings;         /* of all names and signs */
} Lexemes;

/* Whether the file's name is that of a known kind of source. */
bool lexemes_know_file(const char *path);
/* Files of unknown kinds are read as C is. Borrows `text`. */
Lexemes lexemes_read(Arena *arena, const char *path, Bytes text);
/* Whether the lexeme is one of `words`, which are separated by spaces. */
bool lexeme_is(const Lexemes *lexemes, uint32_t index, const char *words);
bool lexemes_include(const Lexemes *lexemes, const char *spelling);

#endif
