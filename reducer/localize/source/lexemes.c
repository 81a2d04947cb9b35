#include "reducer/localize/source/lexemes.h"

#include <ctype.h>
#include <string.h>

#include "core/base/file.h"

typedef struct Delimiter {
    const char *open, *close;
    bool is_comment;
} Delimiter;

/* The first delimiter that fits wins. Every language also has "..." and '...' within a line. */
typedef struct Syntax {
    const char *files; /* extensions and whole names */
    Delimiter delimiters[4];
} Syntax;

static const Syntax syntaxes[] = {
    {".c .h .cc .cpp .cxx .hh .hpp .inc .def .cu .cuh .hip .cl .td .mlir .pdll .dasc .S .rs .go "
     ".java .js .ts .swift .scala .kt .zig .y .l",
     {{"//", "\n", true}, {"/*", "*/", true}, {"R\"(", ")\""}}},
    {".py .pyx .bzl .jl .rb .pl .sh .awk .sed .cmake .mk .s Makefile CMakeLists.txt",
     {{"#", "\n", true}, {"\"\"\"", "\"\"\""}, {"'''", "'''"}}},
    {".lua", {{"--[[", "]]", true}, {"--", "\n", true}, {"[[", "]]"}}},
    {".hs", {{"--", "\n", true}, {"{-", "-}", true}}},
    {".ml .mli", {{"(*", "*)", true}}},
    {".ll .isle .lisp .scm .asm", {{";", "\n", true}}},
};

static const char long_signs[] =
    "<<= >>= === !== ... << >> <= >= == != ~= && || ++ -- += -= *= /= %= &= |= ^= -> => :: .. **";

static bool is_among(const char *text, size_t length, const char *words) {
    for (const char *word = words; *word; word += *word == ' ') {
        size_t word_length = strcspn(word, " ");
        if (word_length == length && memcmp(word, text, length) == 0)
            return true;
        word += word_length;
    }
    return false;
}

static const Syntax *syntax_of(const char *path) {
    const char *name = path_name(path), *extension = strrchr(name, '.');
    for (const Syntax *syntax = syntaxes; syntax < syntaxes + COUNT_OF(syntaxes); syntax++)
        if (is_among(name, strlen(name), syntax->files) ||
            (extension && is_among(extension, strlen(extension), syntax->files)))
            return syntax;
    return NULL;
}

bool lexemes_know_file(const char *path) {
    return syntax_of(path) != NULL;
}

static const Delimiter *delimiter_at(const Syntax *syntax, Bytes rest) {
    for (const Delimiter *delimiter = syntax->delimiters; delimiter->open; delimiter++) {
        size_t length = strlen(delimiter->open);
        if (length <= rest.size && memcmp(rest.data, delimiter->open, length) == 0)
            return delimiter;
    }
    return NULL;
}

static size_t delimited_length(const Delimiter *delimiter, Bytes rest) {
    size_t open = strlen(delimiter->open), close = strlen(delimiter->close);
    const char *end = memmem(rest.data + open, rest.size - open, delimiter->close, close);
    return end ? (size_t)(end - rest.data) + close : rest.size;
}

/* 0 for a quote that its line does not close, as in a Rust lifetime. */
static size_t quoted_length(Bytes rest) {
    if (*rest.data != '"' && *rest.data != '\'')
        return 0;
    for (size_t i = 1; i < rest.size && rest.data[i] != '\n'; i += rest.data[i] == '\\' ? 2 : 1)
        if (rest.data[i] == *rest.data)
            return i + 1;
    return 0;
}

static bool is_name_byte(char c) {
    return isalnum((unsigned char)c) || c == '_' || (unsigned char)c > '~';
}

static size_t word_length(Bytes rest) {
    bool is_number = isdigit((unsigned char)*rest.data);
    size_t length = 0;
    while (length < rest.size &&
           (is_name_byte(rest.data[length]) ||
            (is_number && rest.data[length] == '.' && length + 1 < rest.size &&
             isdigit((unsigned char)rest.data[length + 1]))))
        length++;
    return length;
}

static size_t sign_length(Bytes rest) {
    size_t length = MIN_OF(rest.size, 3);
    while (length > 1 && !(ispunct((unsigned char)rest.data[length - 1]) &&
                           is_among(rest.data, length, long_signs)))
        length--;
    return length;
}

/* Spaces and comments are LEXEME_EDGE. */
static size_t scan(const Syntax *syntax, Bytes rest, LexemeKind *kind) {
    *kind = LEXEME_EDGE;
    if (isspace((unsigned char)*rest.data))
        return 1;
    const Delimiter *delimiter = delimiter_at(syntax, rest);
    size_t length = delimiter ? delimited_length(delimiter, rest) : quoted_length(rest);
    if (length) {
        *kind = delimiter && delimiter->is_comment ? LEXEME_EDGE : LEXEME_STRING;
        return length;
    }
    length = word_length(rest);
    *kind = !length                              ? LEXEME_SIGN
            : isdigit((unsigned char)*rest.data) ? LEXEME_NUMBER
                                                 : LEXEME_NAME;
    return length ? length : sign_length(rest);
}

static void match_brackets(Lexemes *lexemes) {
    Lexeme *list = lexemes->list.items;
    for (uint32_t i = 1, open = 0; i < lexemes->list.count; i++) {
        list[i].opener = open;
        if (lexeme_is(lexemes, i, "( [ {")) {
            open = i;
        } else if (open && lexeme_is(lexemes, i, ") ] }")) {
            list[open].closer = i;
            open = list[open].opener;
        }
    }
}

static void index_lines(Arena *arena, Lexemes *lexemes) {
    lexemes->line_starts = ARENA_ARRAY(arena, uint32_t, lexemes->line_count + 2);
    for (uint32_t line = 1, index = 1; line <= lexemes->line_count + 1; line++) {
        while (lexemes->list.items[index].line < line)
            index++;
        lexemes->line_starts[line] = index;
    }
}

Lexemes lexemes_read(Arena *arena, const char *path, Bytes text) {
    const Syntax *known = syntax_of(path), *syntax = known ? known : syntaxes;
    Lexemes lexemes = {.text = text, .line_count = 1};
    LIST_PUSH(arena, &lexemes.list, (Lexeme){LEXEME_EDGE});
    for (uint32_t at = 0; at < text.size;) {
        LexemeKind kind;
        uint32_t length = (uint32_t)scan(syntax, (Bytes){text.data + at, text.size - at}, &kind);
        if (kind != LEXEME_EDGE)
            LIST_PUSH(arena, &lexemes.list, (Lexeme){kind, at, at + length, lexemes.line_count});
        if (kind == LEXEME_NAME || kind == LEXEME_SIGN)
            map_put(arena, &lexemes.spellings, text.data + at, length, 0);
        for (; length; length--)
            lexemes.line_count += text.data[at++] == '\n';
    }
    uint32_t size = (uint32_t)text.size;
    LIST_PUSH(arena, &lexemes.list, (Lexeme){LEXEME_EDGE, size, size, lexemes.line_count + 1});
    match_brackets(&lexemes);
    index_lines(arena, &lexemes);
    return lexemes;
}

bool lexeme_is(const Lexemes *lexemes, uint32_t index, const char *words) {
    const Lexeme *lexeme = &lexemes->list.items[index];
    return is_among(lexemes->text.data + lexeme->start, lexeme->end - lexeme->start, words);
}

bool lexemes_include(const Lexemes *lexemes, const char *spelling) {
    uint32_t unused;
    return map_find(&lexemes->spellings, spelling, strlen(spelling), &unused);
}
