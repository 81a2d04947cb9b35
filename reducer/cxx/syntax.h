/* syntax.h: a guess at the syntax of C++ tokens, made without types or macros.
 * It never fails: what it cannot follow becomes a node without children. A wrong guess costs only
 * a candidate that does not compile. */
#ifndef LANESMITH_REDUCER_CXX_SYNTAX_H
#define LANESMITH_REDUCER_CXX_SYNTAX_H
#include "reducer/cxx/tokens.h"

typedef enum SyntaxKind {
    /* These hold a sequence of items. Each but the file starts at `{`. */
    SYNTAX_FILE,
    SYNTAX_NAMESPACE_BODY,
    SYNTAX_MEMBERS,
    SYNTAX_BLOCK, /* which may also be an item itself */
    /* Items. A statement includes the #pragma lines before it. */
    SYNTAX_DIRECTIVE,
    SYNTAX_NAMESPACE, /* or extern "C" { } */
    SYNTAX_FUNCTION,
    SYNTAX_DECLARATION,
    SYNTAX_CONTROL, /* if, for, while, do, switch */
    SYNTAX_STATEMENT,
    /* A name that an item declares. Its child is its initialiser. */
    SYNTAX_DECLARATOR,
    SYNTAX_PARAMETER,
    /* Expressions. Their children are their operands. */
    SYNTAX_PRIMARY,
    SYNTAX_PARENTHESES,
    SYNTAX_POSTFIX, /* a subscript, a member, ++ or -- */
    SYNTAX_CALL,    /* the callee comes first */
    SYNTAX_PREFIX,  /* or a cast */
    SYNTAX_BINARY,  /* or ?: */
    SYNTAX_ASSIGNMENT,
} SyntaxKind;

typedef struct SyntaxNode SyntaxNode;
typedef LIST(SyntaxNode *) SyntaxNodeList;

struct SyntaxNode {
    SyntaxKind kind;
    Span span;
    uint32_t name;        /* of a declarator or a parameter; 0 if it has none */
    uint32_t parenthesis; /* opens the parameters, the arguments or the condition; or 0 */
    SyntaxNode *parent;
    SyntaxNodeList children;
};

typedef struct Syntax {
    CxxTokens tokens;
    SyntaxNodeList nodes; /* the file first, and each node before its children */
} Syntax;

Syntax syntax_parse(Arena *arena, const CxxTokens *tokens);

static inline bool syntax_is_sequence(const SyntaxNode *node) {
    return node->kind <= SYNTAX_BLOCK;
}
static inline bool syntax_is_expression(const SyntaxNode *node) {
    return node->kind >= SYNTAX_PRIMARY;
}
/* Whether it is an item of the file or of a namespace. */
static inline bool syntax_is_global(const SyntaxNode *node) {
    return node->parent && node->parent->kind <= SYNTAX_NAMESPACE_BODY;
}
/* The first child, or the nearest ancestor, of that kind; or NULL. */
const SyntaxNode *syntax_child(const SyntaxNode *node, SyntaxKind kind);
const SyntaxNode *syntax_ancestor(const SyntaxNode *node, SyntaxKind kind);
/* The first name that an item declares; or "". */
const char *syntax_item_name(const Syntax *syntax, const SyntaxNode *item);
/* The other tokens in the scope of a declarator or a parameter that spell its name. */
IndexList syntax_uses(Arena *arena, const Syntax *syntax, const SyntaxNode *declarator);

#endif
