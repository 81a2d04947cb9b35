#include "reducer/cxx/parser.h"

SyntaxNode *syntax_node_create(SyntaxParser *parser, SyntaxKind kind, Span span) {
    SyntaxNode *node = ARENA_NEW(parser->arena, SyntaxNode);
    *node = (SyntaxNode){kind, span};
    return node;
}

void syntax_node_adopt(SyntaxParser *parser, SyntaxNode *parent, SyntaxNode *child) {
    if (!child)
        return;
    child->parent = parent;
    LIST_PUSH(parser->arena, &parent->children, child);
}

static bool is_at(const SyntaxParser *parser, uint32_t at, const char *words) {
    return tokens_match(parser->tokens, at, words);
}

static bool opens_at(const SyntaxParser *parser, uint32_t at, const char *words) {
    return is_at(parser, at, words) && parser->tokens->items[at].closer;
}

static bool is_name(const SyntaxParser *parser, uint32_t at) {
    return parser->tokens->items[at].kind == CXX_NAME;
}

/* Past one token, one pair of brackets, template arguments, or an attribute. */
static uint32_t skip_part(const SyntaxParser *parser, uint32_t at) {
    uint32_t after_angles = tokens_skip_angles(parser->tokens, at);
    if (after_angles)
        return after_angles;
    bool is_attribute = opens_at(parser, at + 1, "(") && is_at(parser, at, CXX_ATTRIBUTE_WORDS);
    return tokens_skip(parser->tokens, at + is_attribute);
}

static SyntaxNode *add_name(SyntaxParser *parser, SyntaxNode *item, Span span, uint32_t name) {
    SyntaxNode *node = syntax_node_create(parser, SYNTAX_DECLARATOR, span);
    node->name = name;
    syntax_node_adopt(parser, item, node);
    return node;
}

/* Its name is the last before its size, its width or its initialiser. */
static SyntaxNode *add_declarator(SyntaxParser *parser, SyntaxNode *item, Span span) {
    uint32_t name = 0, at = span.start;
    for (; at < span.end && !is_at(parser, at, "= [ ( { :"); at = skip_part(parser, at))
        if (is_name(parser, at) && !is_at(parser, at, CXX_ATTRIBUTE_WORDS " __restrict__"))
            name = is_at(parser, at, CXX_TYPE_WORDS) ? 0 : at;
    SyntaxNode *node = add_name(parser, item, span, name);
    if (at < span.end && opens_at(parser, at, "( {")) {
        node->parenthesis = at;
        syntax_parse_expressions(parser, node, tokens_inside(parser->tokens, at));
    }
    uint32_t equals = tokens_find(parser->tokens, (Span){at, span.end}, "=");
    syntax_parse_expressions(parser, node, (Span){equals + 1, span.end});
    return node;
}

static void add_declarators(SyntaxParser *parser, SyntaxNode *item, Span span, SyntaxKind kind) {
    SpanList parts = tokens_split(parser->arena, parser->tokens, span);
    LIST_EACH(part, &parts) {
        add_declarator(parser, item, *part)->kind = kind;
    }
}

/* As `Pair<int> *p = ...` does, and `a * b + c` does not. */
static bool starts_declaration(const SyntaxParser *parser, Span span) {
    uint32_t at = span.start;
    if (!is_name(parser, at) || is_at(parser, at, "return goto asm __asm__ delete"))
        return false;
    if (is_at(parser, at, CXX_TYPE_WORDS))
        return true;
    for (at = skip_part(parser, at); at < span.end && is_at(parser, at, ":: <");)
        at = is_at(parser, at, "::") ? at + 2 : skip_part(parser, at);
    uint32_t after_type = at;
    while (at < span.end && is_at(parser, at, "* & &&"))
        at++;
    return at < span.end && is_name(parser, at) &&
           (at == after_type || is_name(parser, at + 1) || is_at(parser, at + 1, "= ; , [ :"));
}

/* The operands of an asm statement, or the arguments of a kernel's launch. */
static void add_parenthesised(SyntaxParser *parser, SyntaxNode *node, Span span) {
    for (uint32_t at = span.start; at < span.end; at++) {
        if (opens_at(parser, at, "(") && !is_name(parser, at - 1)) {
            syntax_parse_expressions(parser, node, tokens_inside(parser->tokens, at));
            at = parser->tokens->items[at].closer;
        }
    }
}

/* `span` lacks the semicolon. */
static SyntaxNode *parse_simple(SyntaxParser *parser, Span span, bool must_declare) {
    bool declares = span.start < span.end && (must_declare || starts_declaration(parser, span));
    SyntaxNode *node =
        syntax_node_create(parser, declares ? SYNTAX_DECLARATION : SYNTAX_STATEMENT, span);
    if (declares)
        add_declarators(parser, node, span, SYNTAX_DECLARATOR);
    else if (is_at(parser, span.start, "asm __asm__") ||
             tokens_find(parser->tokens, span, "<<<") < span.end)
        add_parenthesised(parser, node, span);
    else if (!is_at(parser, span.start, "break continue goto"))
        syntax_parse_expressions(
            parser, node, (Span){span.start + is_at(parser, span.start, "return"), span.end});
    return node;
}

/* What comes before an item's first brace, or its semicolon. Each is a token, or 0. */
typedef struct Head {
    uint32_t end;
    uint32_t keyword;           /* struct, namespace and the like */
    uint32_t parenthesis, name; /* of a function; an operator has no name */
    uint32_t equals;
} Head;

static Head scan_head(const SyntaxParser *parser, Span span) {
    Head head = {0};
    uint32_t at = span.start, name = 0;
    for (; at < span.end && !is_at(parser, at, "; {"); at = skip_part(parser, at)) {
        if (head.equals || head.parenthesis)
            continue;
        if (is_at(parser, at, "operator")) {
            head.parenthesis = tokens_find(parser->tokens, (Span){at + 2, span.end}, "( ; {");
            head.name = 0;
            at++;
        } else if (opens_at(parser, at, "(")) {
            head = (Head){.parenthesis = at, .name = name};
        } else if (is_at(parser, at, "=")) {
            head.equals = at;
        } else if (!head.keyword && is_at(parser, at, "struct class union enum namespace")) {
            head.keyword = at;
        } else if (is_name(parser, at)) {
            name = at;
        }
    }
    head.end = MIN_OF(at, span.end);
    head.parenthesis = head.parenthesis < head.end ? head.parenthesis : 0;
    return head;
}

static SyntaxNode *parse_function(SyntaxParser *parser, Span span, const Head *head) {
    SyntaxNode *node = syntax_node_create(parser, SYNTAX_FUNCTION, span);
    node->parenthesis = head->parenthesis;
    if (head->name && !is_at(parser, head->name, "static_assert"))
        add_name(parser, node, (Span){head->name, head->name + 1}, head->name);
    add_declarators(parser, node, tokens_inside(parser->tokens, head->parenthesis),
                    SYNTAX_PARAMETER);
    if (opens_at(parser, head->end, "{"))
        syntax_node_adopt(parser, node, syntax_parse_braces(parser, SYNTAX_BLOCK, head->end));
    return node;
}

/* A struct, a union or an enumeration, and then its variables. `span` lacks the semicolon. */
static SyntaxNode *parse_type(SyntaxParser *parser, Span span, const Head *head) {
    SyntaxNode *node = syntax_node_create(parser, SYNTAX_DECLARATION, span);
    uint32_t tag = head->keyword + 1;
    while (tag < head->end && is_at(parser, tag, CXX_ATTRIBUTE_WORDS " class"))
        tag = skip_part(parser, tag);
    if (tag < head->end && is_name(parser, tag))
        add_name(parser, node, (Span){tag, tag + 1}, tag);
    if (is_at(parser, head->keyword, "enum"))
        add_declarators(parser, node, tokens_inside(parser->tokens, head->end), SYNTAX_DECLARATOR);
    else
        syntax_node_adopt(parser, node, syntax_parse_braces(parser, SYNTAX_MEMBERS, head->end));
    add_declarators(parser, node, (Span){tokens_skip(parser->tokens, head->end), span.end},
                    SYNTAX_DECLARATOR);
    return node;
}

/* Or a statement that ends in a semicolon. */
static SyntaxNode *parse_declaration(SyntaxParser *parser, Span rest, bool is_local) {
    const CxxTokens *tokens = parser->tokens;
    Head head = scan_head(parser, rest);
    bool has_body = head.end < rest.end && opens_at(parser, head.end, "{");
    Span to_body = {rest.start, has_body ? tokens_skip(tokens, head.end) : 0};
    if (has_body && (is_at(parser, head.keyword, "namespace") ||
                     tokens->items[head.end - 1].kind == CXX_STRING)) {
        SyntaxNode *node = syntax_node_create(parser, SYNTAX_NAMESPACE, to_body);
        syntax_node_adopt(parser, node,
                          syntax_parse_braces(parser, SYNTAX_NAMESPACE_BODY, head.end));
        return node;
    }
    /* In a function, this is a macro that stands for a loop. */
    if (has_body && head.parenthesis && (!is_local || head.name == rest.start))
        return parse_function(parser, to_body, &head);
    Span span = {rest.start, tokens_find(tokens, (Span){head.end, rest.end}, ";")};
    SyntaxNode *node;
    if (has_body && head.keyword && !head.equals)
        node = parse_type(parser, span, &head);
    else if (head.parenthesis && !is_local && !has_body)
        node = parse_function(parser, span, &head);
    else
        node = parse_simple(parser, span, !is_local);
    node->span.end += span.end < rest.end;
    return node;
}

static SyntaxNode *parse_item(SyntaxParser *parser, Span rest, bool is_local);

static void add_condition(SyntaxParser *parser, SyntaxNode *node, uint32_t parenthesis) {
    node->parenthesis = parenthesis;
    for (Span rest = tokens_inside(parser->tokens, parenthesis); rest.start < rest.end;) {
        uint32_t end = tokens_find(parser->tokens, rest, ";");
        syntax_node_adopt(parser, node, parse_simple(parser, (Span){rest.start, end}, false));
        rest.start = end + 1;
    }
}

static SyntaxNode *parse_control(SyntaxParser *parser, Span rest) {
    SyntaxNode *node = syntax_node_create(parser, SYNTAX_CONTROL, rest);
    uint32_t keyword = rest.start++;
    rest.start += is_at(parser, rest.start, "constexpr");
    if (rest.start < rest.end && opens_at(parser, rest.start, "(")) {
        add_condition(parser, node, rest.start);
        rest.start = tokens_skip(parser->tokens, rest.start);
    }
    for (bool has_else = false; rest.start < rest.end; has_else = true, rest.start++) {
        SyntaxNode *body = parse_item(parser, rest, true);
        syntax_node_adopt(parser, node, body);
        rest.start = body->span.end;
        if (has_else || !is_at(parser, keyword, "if") || !is_at(parser, rest.start, "else"))
            break;
    }
    if (is_at(parser, keyword, "do"))
        rest.start = tokens_find(parser->tokens, rest, ";") + 1;
    node->span.end = MIN_OF(rest.start, rest.end);
    return node;
}

static SyntaxNode *parse_directive(SyntaxParser *parser, Span rest, bool is_local) {
    Span span = {rest.start, tokens_skip(parser->tokens, rest.start)};
    if (span.end < rest.end && is_at(parser, span.start, "#pragma") &&
        is_at(parser, span.end, "for while do")) {
        SyntaxNode *loop = parse_item(parser, (Span){span.end, rest.end}, is_local);
        loop->span.start = span.start;
        return loop;
    }
    SyntaxNode *node = syntax_node_create(parser, SYNTAX_DIRECTIVE, span);
    uint32_t name = span.start + 1;
    if (is_at(parser, span.start, "#define") && is_name(parser, name))
        add_name(parser, node, (Span){name, span.end - 1}, name);
    return node;
}

/* `rest` is not empty, and neither is the item. */
static SyntaxNode *parse_item(SyntaxParser *parser, Span rest, bool is_local) {
    uint32_t at = rest.start;
    SyntaxNode *node;
    parser->depth++;
    if (parser->depth > SYNTAX_MOST_DEPTH)
        node = syntax_node_create(parser, SYNTAX_STATEMENT, rest);
    else if (parser->tokens->items[at].kind == CXX_DIRECTIVE)
        node = parse_directive(parser, rest, is_local);
    else if (opens_at(parser, at, "{"))
        node = syntax_parse_braces(parser, SYNTAX_BLOCK, at);
    else if (is_at(parser, at, "if for while do switch"))
        node = parse_control(parser, rest);
    else if (is_at(parser, at, "case") || (is_name(parser, at) && is_at(parser, at + 1, ":")))
        node = syntax_node_create(
            parser, SYNTAX_STATEMENT,
            (Span){at, MIN_OF(tokens_find(parser->tokens, rest, ":") + 1, rest.end)});
    else
        node = parse_declaration(parser, rest, is_local);
    parser->depth--;
    return node;
}

static void add_items(SyntaxParser *parser, SyntaxNode *sequence, Span rest) {
    while (rest.start < rest.end) {
        SyntaxNode *item = parse_item(parser, rest, sequence->kind == SYNTAX_BLOCK);
        syntax_node_adopt(parser, sequence, item);
        rest.start = item->span.end;
    }
}

SyntaxNode *syntax_parse_braces(SyntaxParser *parser, SyntaxKind kind, uint32_t at) {
    SyntaxNode *node =
        syntax_node_create(parser, kind, (Span){at, tokens_skip(parser->tokens, at)});
    add_items(parser, node, tokens_inside(parser->tokens, at));
    return node;
}

Syntax syntax_parse(Arena *arena, const CxxTokens *tokens) {
    SyntaxParser parser = {arena, tokens};
    Syntax syntax = {*tokens};
    LIST_PUSH(arena, &syntax.nodes, syntax_node_create(&parser, SYNTAX_FILE, tokens_all(tokens)));
    add_items(&parser, syntax.nodes.items[0], tokens_all(tokens));
    for (uint32_t i = 0; i < syntax.nodes.count; i++) {
        const SyntaxNode *node = syntax.nodes.items[i];
        LIST_EACH(child, &node->children) {
            LIST_PUSH(arena, &syntax.nodes, *child);
        }
    }
    return syntax;
}

const SyntaxNode *syntax_child(const SyntaxNode *node, SyntaxKind kind) {
    LIST_EACH(child, &node->children) {
        if ((*child)->kind == kind)
            return *child;
    }
    return NULL;
}

const SyntaxNode *syntax_ancestor(const SyntaxNode *node, SyntaxKind kind) {
    do
        node = node->parent;
    while (node && node->kind != kind);
    return node;
}

const char *syntax_item_name(const Syntax *syntax, const SyntaxNode *item) {
    const SyntaxNode *declarator = syntax_child(item, SYNTAX_DECLARATOR);
    return syntax->tokens.items[declarator ? declarator->name : 0].text;
}

IndexList syntax_uses(Arena *arena, const Syntax *syntax, const SyntaxNode *declarator) {
    const CxxTokens *tokens = &syntax->tokens;
    const SyntaxNode *item = declarator->parent;
    const SyntaxNode *scope = declarator->kind == SYNTAX_PARAMETER ? item : item->parent;
    bool is_local = scope->kind >= SYNTAX_BLOCK && item->kind != SYNTAX_DIRECTIVE;
    Span span = is_local ? (Span){declarator->name, scope->span.end} : tokens_all(tokens);
    const char *name = tokens->items[declarator->name].text;
    IndexList uses = {0};
    for (uint32_t at = span.start; declarator->name && at < span.end; at++)
        if (at != declarator->name && *tokens->items[at].text == *name &&
            string_equal(tokens->items[at].text, name) &&
            !(is_local && tokens_match(tokens, at - 1, ". ->")))
            LIST_PUSH(arena, &uses, at);
    return uses;
}
