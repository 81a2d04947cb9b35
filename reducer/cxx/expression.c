/* Reads expressions, by precedence climbing. Each function takes tokens off the front of `rest`,
 * and returns NULL if it finds no expression there. */
#include "reducer/cxx/parser.h"

/* Loosest first. The first row groups from the right. */
static const char *const binary_operators[] = {
    "? = += -= *= /= %= &= |= ^= <<= >>=",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== !=",
    "< > <= >=",
    "<< >>",
    "+ -",
    "* / %",
};

static SyntaxNode *parse_binary(SyntaxParser *parser, Span *rest, unsigned least);

static bool starts_with(const SyntaxParser *parser, const Span *rest, const char *words) {
    return rest->start < rest->end && tokens_match(parser->tokens, rest->start, words);
}

static bool starts_with_bracket(const SyntaxParser *parser, const Span *rest, const char *words) {
    return starts_with(parser, rest, words) && parser->tokens->items[rest->start].closer;
}

/* A node from `start` to where the reading is now. */
static SyntaxNode *finish(SyntaxParser *parser, SyntaxKind kind, uint32_t start, const Span *rest,
                          SyntaxNode *operand) {
    SyntaxNode *node = syntax_node_create(parser, kind, (Span){start, rest->start});
    syntax_node_adopt(parser, node, operand);
    return node;
}

static SyntaxNode *finish_bracket(SyntaxParser *parser, SyntaxKind kind, uint32_t start, Span *rest,
                                  SyntaxNode *operand) {
    uint32_t opener = rest->start;
    rest->start = tokens_skip(parser->tokens, opener);
    SyntaxNode *node = finish(parser, kind, start, rest, operand);
    node->parenthesis = opener;
    syntax_parse_expressions(parser, node, tokens_inside(parser->tokens, opener));
    return node;
}

static void skip_name(const SyntaxParser *parser, Span *rest) {
    const CxxTokens *tokens = parser->tokens;
    do {
        rest->start += starts_with(parser, rest, "::");
        rest->start += starts_with(parser, rest, "template");
        rest->start += rest->start < rest->end;
        uint32_t after = tokens_skip_angles(tokens, rest->start);
        if (after && (after == rest->end ||
                      (after < rest->end && tokens_match(tokens, after, "( { :: <<<"))))
            rest->start = after;
    } while (starts_with(parser, rest, "::"));
}

static SyntaxNode *parse_lambda(SyntaxParser *parser, Span *rest) {
    uint32_t start = rest->start;
    rest->start = tokens_find(parser->tokens, *rest, "{");
    if (!starts_with_bracket(parser, rest, "{"))
        return NULL;
    SyntaxNode *body = syntax_parse_braces(parser, SYNTAX_BLOCK, rest->start);
    rest->start = body->span.end;
    return finish(parser, SYNTAX_PRIMARY, start, rest, body);
}

static SyntaxNode *parse_primary(SyntaxParser *parser, Span *rest) {
    uint32_t start = rest->start;
    CxxTokenKind kind = start < rest->end ? parser->tokens->items[start].kind : CXX_EDGE;
    if (starts_with_bracket(parser, rest, "("))
        return finish_bracket(parser, SYNTAX_PARENTHESES, start, rest, NULL);
    if (starts_with_bracket(parser, rest, "{"))
        return finish_bracket(parser, SYNTAX_PRIMARY, start, rest, NULL);
    if (starts_with(parser, rest, "["))
        return parse_lambda(parser, rest);
    if (kind == CXX_NAME || starts_with(parser, rest, "::"))
        skip_name(parser, rest);
    else
        rest->start += kind == CXX_NUMBER || kind == CXX_STRING;
    return rest->start > start ? finish(parser, SYNTAX_PRIMARY, start, rest, NULL) : NULL;
}

static SyntaxNode *parse_postfix(SyntaxParser *parser, Span *rest) {
    uint32_t start = rest->start;
    SyntaxNode *node = parse_primary(parser, rest);
    while (node) {
        if (starts_with_bracket(parser, rest, "( { [")) {
            SyntaxKind kind = starts_with(parser, rest, "[") ? SYNTAX_POSTFIX : SYNTAX_CALL;
            node = finish_bracket(parser, kind, start, rest, node);
        } else if (starts_with(parser, rest, ". -> ++ --")) {
            if (tokens_match(parser->tokens, rest->start++, ". ->"))
                skip_name(parser, rest);
            node = finish(parser, SYNTAX_POSTFIX, start, rest, node);
        } else {
            break;
        }
    }
    return node;
}

/* `(name) - 1` is taken for a difference, unless the name ends as `size_t` does. */
static bool starts_with_cast(const SyntaxParser *parser, const Span *rest) {
    const CxxTokens *tokens = parser->tokens;
    if (!starts_with_bracket(parser, rest, "("))
        return false;
    uint32_t closer = tokens->items[rest->start].closer, next = closer + 1;
    if (next >= rest->end)
        return false;
    bool has_type =
        tokens_match(tokens, closer - 1, CXX_TYPE_WORDS " * & >") ||
        (closer == rest->start + 2 && string_ends_with(tokens->items[closer - 1].text, "_t"));
    return has_type || tokens->items[next].kind != CXX_PUNCTUATOR ||
           tokens_match(tokens, next, "( ~ !");
}

static SyntaxNode *parse_prefix(SyntaxParser *parser, Span *rest) {
    uint32_t start = rest->start;
    SyntaxNode *node = NULL;
    if (parser->depth >= SYNTAX_MOST_DEPTH)
        return NULL;
    parser->depth++;
    if (starts_with(parser, rest, "+ - ~ ! * & ++ --") || starts_with_cast(parser, rest)) {
        rest->start = tokens_skip(parser->tokens, start);
        SyntaxNode *operand = parse_prefix(parser, rest);
        node = operand ? finish(parser, SYNTAX_PREFIX, start, rest, operand) : NULL;
    } else {
        node = parse_postfix(parser, rest);
    }
    parser->depth--;
    return node;
}

static SyntaxNode *parse_operation(SyntaxParser *parser, Span *rest, SyntaxNode *left,
                                   unsigned level) {
    bool is_choice = tokens_match(parser->tokens, rest->start++, "?");
    SyntaxNode *middle = is_choice ? parse_binary(parser, rest, 0) : NULL;
    if (is_choice && !(middle && starts_with(parser, rest, ":")))
        return NULL;
    rest->start += is_choice;
    SyntaxNode *right = parse_binary(parser, rest, level ? level + 1 : 0);
    if (!right)
        return NULL;
    SyntaxKind kind = level || is_choice ? SYNTAX_BINARY : SYNTAX_ASSIGNMENT;
    SyntaxNode *node = finish(parser, kind, left->span.start, rest, left);
    syntax_node_adopt(parser, node, middle);
    syntax_node_adopt(parser, node, right);
    return node;
}

static SyntaxNode *parse_binary(SyntaxParser *parser, Span *rest, unsigned least) {
    SyntaxNode *node = parse_prefix(parser, rest);
    parser->depth++;
    for (unsigned level = least;
         node && rest->start < rest->end && level < COUNT_OF(binary_operators);) {
        if (starts_with(parser, rest, binary_operators[level])) {
            node = parse_operation(parser, rest, node, level);
            level = least;
        } else {
            level++;
        }
    }
    parser->depth--;
    return node;
}

void syntax_parse_expressions(SyntaxParser *parser, SyntaxNode *parent, Span span) {
    SpanList parts = tokens_split(parser->arena, parser->tokens, span);
    LIST_EACH(part, &parts) {
        Span rest = *part;
        SyntaxNode *node = parse_binary(parser, &rest, 0);
        if (!node || rest.start != rest.end)
            node = syntax_node_create(parser, SYNTAX_PRIMARY, *part);
        if (part->start < part->end)
            syntax_node_adopt(parser, parent, node);
    }
}
