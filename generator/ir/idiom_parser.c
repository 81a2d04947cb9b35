#include "generator/ir/idioms.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Arena *arena;
    const char *at;
} Parser;

static const char *const keywords[] = {
    [IDIOM_WIDTH] = "width",   [IDIOM_MAX] = "max",       [IDIOM_MIN] = "min",
    [IDIOM_BYTE] = "byte",     [IDIOM_LET] = "let",       [IDIOM_IN] = "in",
    [IDIOM_SIGNED] = "signed", [IDIOM_EXTEND] = "extend", [IDIOM_UNSIGNED] = "unsigned",
    [IDIOM_BITS] = "bits",     [IDIOM_VALUE] = "value",   [IDIOM_FLAG] = "flag",
    [IDIOM_LANE] = "lane",     [IDIOM_LANES] = "lanes",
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

static void add_predicates(Arena *arena, IdiomNode *node, const char *comparison) {
    for (uint32_t i = 0; i < ir_op_count(); i++) {
        const IrOp *op = ir_op_at(i);
        const char *name = op->opcode.name;
        if (string_starts_with(name, comparison) && !string_ends_with(name, "true") &&
            !string_ends_with(name, "false"))
            LIST_PUSH(arena, &node->rows, (RowChoice){op, op});
    }
}

static void add_rows(Arena *arena, IdiomNode *node, char *choices) {
    for (char *choice; (choice = strsep(&choices, "|"));) {
        const char *first = strsep(&choice, "/");
        if (string_equal(first, "icmp") || string_equal(first, "fcmp"))
            add_predicates(arena, node, first);
        else
            LIST_PUSH(
                arena, &node->rows,
                (RowChoice){find_row(arena, first), find_row(arena, choice ? choice : first)});
    }
}

static IdiomNode read_atom(Parser *parser) {
    const char *word = read_word(parser);
    if (isupper((unsigned char)*word))
        return (IdiomNode){.kind = IDIOM_RULE, .rule = word};
    if (strchr(word, '.'))
        return (IdiomNode){.kind = IDIOM_REAL, .real = strtod(word, NULL)};
    if (!isalpha((unsigned char)*word))
        return (IdiomNode){.kind = IDIOM_INTEGER, .integer = strtoll(word, NULL, 0)};
    IdiomNode atom = {.kind = find_word(keywords, COUNT_OF(keywords), word, IDIOM_LETTER),
                      .letter = *word};
    assert(atom.kind != IDIOM_LETTER || !word[1]);
    return atom;
}

static IdiomNode read_node(Parser *parser) {
    if (*parser->at != '(')
        return read_atom(parser);
    parser->at++;
    char *head = read_word(parser);
    IdiomNode node = {.kind = find_word(keywords, COUNT_OF(keywords), head, IDIOM_ROW)};
    if (node.kind == IDIOM_ROW)
        add_rows(parser->arena, &node, head);
    else if (node.kind == IDIOM_LET)
        node.letter = *read_word(parser);
    else if (node.kind >= IDIOM_IN && node.kind <= IDIOM_BITS)
        node.type = read_type(parser);
    while (*parser->at != ')')
        LIST_PUSH(parser->arena, &node.operands, read_node(parser));
    parser->at += 1 + strspn(parser->at + 1, " ");
    return node;
}

IdiomNode idiom_parse(Arena *arena, const char *text) {
    Parser parser = {arena, text};
    IdiomNode node = read_node(&parser);
    assert(!*parser.at);
    return node;
}
