/* Drops items, alone and in runs, and unwraps blocks, branches, loops and namespaces. */
#include "reducer/cxx/proposer.h"

/* From an item's first token to its last, widened to every use of what it declares. */
static Span reach_of(const Proposer *proposer, const SyntaxNode *item) {
    Span reach = item->span;
    LIST_EACH(child, &item->children) {
        IndexList uses = (*child)->kind == SYNTAX_DECLARATOR
                             ? syntax_uses(proposer->arena, &proposer->syntax, *child)
                             : (IndexList){0};
        LIST_EACH(use, &uses) {
            reach = (Span){MIN_OF(reach.start, *use), MAX_OF(reach.end, *use + 1)};
        }
    }
    return reach;
}

/* Conditionals and #include lines have edits of their own. */
static bool may_drop(const Proposer *proposer, const SyntaxNode *item) {
    return !tokens_match(proposer->tokens, item->span.start,
                         "#if #ifdef #ifndef #elif #else #endif #include") &&
           !(syntax_is_global(item) &&
             string_equal(syntax_item_name(&proposer->syntax, item), proposer->kernel) &&
             syntax_child(item, SYNTAX_BLOCK) && !syntax_ancestor(item, SYNTAX_NAMESPACE));
}

static void drop_run(Proposer *proposer, const SyntaxNode *sequence, const Span *reaches,
                     uint32_t first, uint32_t end) {
    SyntaxNode *const *items = sequence->children.items;
    Span span = {items[first]->span.start, items[end - 1]->span.end};
    bool is_needed = false;
    for (uint32_t i = first; i < end; i++) {
        if (!may_drop(proposer, items[i]))
            return;
        is_needed |= reaches[i].start < span.start || reaches[i].end > span.end;
    }
    /* A name may also be that of an overload, or of another struct's member. */
    if (is_needed && end - first > 1)
        return;
    draft_remove(proposer, span);
    draft_propose(proposer, is_needed ? BONUS_LAST : 0);
}

static void drop_items(Proposer *proposer, const SyntaxNode *sequence) {
    enum { LEAST_RUN = 4 };
    uint32_t count = sequence->children.count;
    Span *reaches = ARENA_ARRAY(proposer->arena, Span, count);
    for (uint32_t i = 0; i < count; i++)
        reaches[i] = reach_of(proposer, sequence->children.items[i]);
    for (uint32_t length = count / 2; length >= LEAST_RUN; length /= 2)
        for (uint32_t end = count; end >= length; end -= length)
            drop_run(proposer, sequence, reaches, end - length, end);
    for (uint32_t i = 0; i < count; i++)
        drop_run(proposer, sequence, reaches, i, i + 1);
}

static Span contents_of(const SyntaxNode *block) {
    return (Span){block->span.start + 1, block->span.end - 1};
}

/* A loop runs once, after its first clause. */
static void unwrap_control(Proposer *proposer, const SyntaxNode *control, Span kept) {
    const SyntaxNode *first = control->children.items[0];
    Span whole = control->span;
    if (first->span.start == control->parenthesis + 1 &&
        tokens_match(proposer->tokens, first->span.end, ";") &&
        syntax_is_sequence(control->parent)) {
        draft_remove(proposer, (Span){whole.start, first->span.start});
        whole.start = first->span.end + 1;
    }
    draft_keep(proposer, whole, kept);
    draft_propose(proposer, 0);
}

static void unwrap_bodies(Proposer *proposer, const SyntaxNode *control) {
    Span condition = tokens_inside(proposer->tokens, control->parenthesis);
    LIST_EACH(child, &control->children) {
        const SyntaxNode *body = *child;
        if (span_holds(condition, body->span.start))
            continue;
        unwrap_control(proposer, control, body->span);
        if (body->kind == SYNTAX_BLOCK && syntax_is_sequence(control->parent))
            unwrap_control(proposer, control, contents_of(body));
        if (tokens_match(proposer->tokens, body->span.start - 1, "else")) {
            draft_remove(proposer, (Span){body->span.start - 1, body->span.end});
            draft_propose(proposer, 0);
        }
    }
}

static void unwrap_namespace(Proposer *proposer, const SyntaxNode *node) {
    const CxxTokens *tokens = proposer->tokens;
    const SyntaxNode *body = node->children.items[0];
    const char *name = tokens->items[body->span.start - 1].text;
    draft_keep(proposer, node->span, contents_of(body));
    for (uint32_t at = body->span.start; at + 1 < tokens->count; at++) {
        if (!string_equal(tokens->items[at].text, name))
            continue;
        if (tokens_match(tokens, at - 1, "using") && tokens_match(tokens, at + 3, ";"))
            draft_remove(proposer, (Span){at - 1, at + 4});
        else if (tokens_match(tokens, at + 1, "::"))
            draft_remove(proposer, (Span){at, at + 2});
        else if (tokens_match(tokens, at - 2, "using") && tokens_match(tokens, at + 1, ";"))
            draft_remove(proposer, (Span){at - 2, at + 2});
    }
    draft_propose(proposer, 0);
}

static bool has_needless_braces(const SyntaxNode *block) {
    return syntax_is_sequence(block->parent) ||
           (block->parent->kind == SYNTAX_CONTROL && block->children.count == 1 &&
            block->children.items[0]->kind == SYNTAX_STATEMENT);
}

void propose_statement_edits(Proposer *proposer, const SyntaxNode *node) {
    if (syntax_is_sequence(node))
        drop_items(proposer, node);
    if (node->kind == SYNTAX_CONTROL)
        unwrap_bodies(proposer, node);
    if (node->kind == SYNTAX_NAMESPACE)
        unwrap_namespace(proposer, node);
    if (node->kind == SYNTAX_BLOCK && has_needless_braces(node)) {
        draft_keep(proposer, node->span, contents_of(node));
        draft_propose(proposer, 0);
    }
}
