#include "generator/ir/pattern.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Arena *arena;
    const char *at;
} Parser;

static const char *const keywords[] = {
    [PATTERN_WIDTH] = "width",   [PATTERN_MAX] = "max",       [PATTERN_MIN] = "min",
    [PATTERN_BYTE] = "byte",     [PATTERN_LET] = "let",       [PATTERN_IN] = "in",
    [PATTERN_SIGNED] = "signed", [PATTERN_EXTEND] = "extend", [PATTERN_UNSIGNED] = "unsigned",
    [PATTERN_BITS] = "bits",     [PATTERN_VALUE] = "value",   [PATTERN_FLAG] = "flag",
    [PATTERN_LANE] = "lane",     [PATTERN_LANES] = "lanes",
};

static const char *const retypes[] = {
    [RETYPE_SAME] = "same", [RETYPE_NARROW] = "narrow", [RETYPE_WIDE] = "wide",
    [RETYPE_SOME] = "some", [RETYPE_INTEGER] = "int",   [RETYPE_ROOT] = "root",
    [RETYPE_REAL] = "real",
};

/* The word's index, or `otherwise`. */
static uint32_t find_word(const char *const *words, uint32_t count, const char *word,
                          uint32_t otherwise) {
    for (uint32_t i = 0; i < count; i++)
        if (words[i] && string_equal(words[i], word))
            return i;
    return otherwise;
}

static char *read_word(Parser *parser) {
    size_t length = strcspn(parser->at, " )");
    char *word = arena_substring(parser->arena, parser->at, length);
    assert(length > 0);
    parser->at += length + strspn(parser->at + length, " ");
    return word;
}

static TypeWord read_type(Parser *parser) {
    char *word = read_word(parser);
    TypeWord type = {0};
    if (*word == 'v')
        type.lanes = (uint32_t)strtoul(word + 1, &word, 10);
    type.retype = find_word(retypes, COUNT_OF(retypes), word, RETYPE_FIXED);
    if (type.retype == RETYPE_FIXED)
        type.element = string_equal(word, "f32") ? type_float(FLOAT_F32)
                                                 : type_bits((uint32_t)strtoul(word + 1, NULL, 10));
    return type;
}

static const IrOp *find_row(Arena *arena, const char *name) {
    static const char *const prefixes[] = {"", "llvm.", "icmp ", "fcmp "};
    const IrOp *op = NULL;
    for (uint32_t i = 0; !op && i < COUNT_OF(prefixes); i++)
        op = ir_op_find(arena_printf(arena, "%s%s", prefixes[i], name));
    assert(op);
    return op;
}

static void add_predicates(Arena *arena, Pattern *pattern, const char *comparison) {
    for (uint32_t i = 0; i < ir_op_count(); i++) {
        const IrOp *op = ir_op_at(i);
        const char *name = op->opcode.name;
        if (string_starts_with(name, comparison) && !string_ends_with(name, "true") &&
            !string_ends_with(name, "false"))
            LIST_PUSH(arena, &pattern->rows, (RowChoice){op, op});
    }
}

static void add_rows(Arena *arena, Pattern *pattern, char *choices) {
    for (char *choice; (choice = strsep(&choices, "|"));) {
        const char *first = strsep(&choice, "/");
        if (string_equal(first, "icmp") || string_equal(first, "fcmp"))
            add_predicates(arena, pattern, first);
        else
            LIST_PUSH(
                arena, &pattern->rows,
                (RowChoice){find_row(arena, first), find_row(arena, choice ? choice : first)});
    }
}

static Pattern read_atom(Parser *parser) {
    const char *word = read_word(parser);
    if (isupper((unsigned char)*word))
        return (Pattern){.kind = PATTERN_RULE, .rule = word};
    if (strchr(word, '.'))
        return (Pattern){.kind = PATTERN_REAL, .real = strtod(word, NULL)};
    if (!isalpha((unsigned char)*word))
        return (Pattern){.kind = PATTERN_INTEGER, .integer = strtoll(word, NULL, 0)};
    Pattern atom = {.kind = find_word(keywords, COUNT_OF(keywords), word, PATTERN_LETTER),
                    .letter = *word};
    assert(atom.kind != PATTERN_LETTER || !word[1]);
    return atom;
}

static Pattern read_pattern(Parser *parser) {
    if (*parser->at != '(')
        return read_atom(parser);
    parser->at++;
    char *head = read_word(parser);
    Pattern pattern = {.kind = find_word(keywords, COUNT_OF(keywords), head, PATTERN_ROW)};
    if (pattern.kind == PATTERN_ROW)
        add_rows(parser->arena, &pattern, head);
    else if (pattern.kind == PATTERN_LET)
        pattern.letter = *read_word(parser);
    else if (pattern.kind >= PATTERN_IN && pattern.kind <= PATTERN_BITS)
        pattern.type = read_type(parser);
    while (*parser->at != ')')
        LIST_PUSH(parser->arena, &pattern.operands, read_pattern(parser));
    parser->at += 1 + strspn(parser->at + 1, " ");
    return pattern;
}

Pattern pattern_parse(Arena *arena, const char *text) {
    Parser parser = {arena, text};
    Pattern pattern = read_pattern(&parser);
    assert(!*parser.at);
    return pattern;
}
