/* parser.h: what syntax.c, which reads items, shares with expression.c. */
#ifndef LANESMITH_REDUCER_CXX_PARSER_H
#define LANESMITH_REDUCER_CXX_PARSER_H
#include "reducer/cxx/syntax.h"

#define CXX_TYPE_WORDS                                                                             \
    "void bool char short int long float double signed unsigned auto const volatile struct class " \
    "union enum typename"

/* Names before a parenthesis that holds no parameters. */
#define CXX_ATTRIBUTE_WORDS                                                                        \
    "__attribute__ __launch_bounds__ __maxnreg__ __cluster_dims__ __align__ alignas decltype "     \
    "__declspec noexcept"

/* Deeper nesting is left unread. */
enum { SYNTAX_MOST_DEPTH = 200 };

typedef struct SyntaxParser {
    Arena *arena;
    const CxxTokens *tokens;
    uint32_t depth;
} SyntaxParser;

SyntaxNode *syntax_node_create(SyntaxParser *parser, SyntaxKind kind, Span span);
/* Does nothing if `child` is NULL. */
void syntax_node_adopt(SyntaxParser *parser, SyntaxNode *parent, SyntaxNode *child);
/* The items in the braces that open at `at`. */
SyntaxNode *syntax_parse_braces(SyntaxParser *parser, SyntaxKind kind, uint32_t at);
/* Adds the expressions between the span's commas to `parent`. */
void syntax_parse_expressions(SyntaxParser *parser, SyntaxNode *parent, Span span);

#endif
