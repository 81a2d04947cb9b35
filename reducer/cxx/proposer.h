/* proposer.h: what the files that propose edits share. An edit is drafted splice by splice. */
#ifndef LANESMITH_REDUCER_CXX_PROPOSER_H
#define LANESMITH_REDUCER_CXX_PROPOSER_H
#include "reducer/cxx/edit.h"

typedef struct Proposer {
    Arena *arena;
    const CxxProgram *program;
    const CxxTokens *tokens;
    Syntax syntax;
    const char *kernel; /* its bare name */
    CxxEdit draft;
    CxxEditList edits;
} Proposer;

Proposer proposer_create(Arena *arena, const CxxProgram *program);
void draft_replace(Proposer *proposer, Span span, const char *text);
void draft_remove(Proposer *proposer, Span span);
/* All of `whole` but `kept`. */
void draft_keep(Proposer *proposer, Span whole, Span kept);
/* One part of a list, with a comma. */
void draft_remove_part(Proposer *proposer, const SpanList *parts, uint32_t index);
/* Ends the draft, and keeps it unless it is empty or overlaps itself. Its promise is the weight
 * that it saves, plus `bonus`. */
void draft_propose(Proposer *proposer, int64_t bonus);

/* For an edit that will seldom compile. */
enum { BONUS_LAST = -1000000 };

const char *proposer_text(const Proposer *proposer, Span span);
/* An expression's text, in parentheses if it has an operator outside any. */
const char *proposer_operand_text(const Proposer *proposer, const SyntaxNode *expression);

/* Each is called for every node. */
void propose_statement_edits(Proposer *proposer, const SyntaxNode *node);  /* statements.c */
void propose_expression_edits(Proposer *proposer, const SyntaxNode *node); /* operands.c */
void propose_substitutions(Proposer *proposer, const SyntaxNode *node);    /* substitute.c */
/* Each is called once. */
void propose_token_edits(Proposer *proposer); /* qualifiers.c */
void propose_unused(Proposer *proposer);      /* unused.c */

#endif
