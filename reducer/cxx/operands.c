/* Replaces an expression by an operand or a constant, and a stored value by an earlier one. */
#include "reducer/cxx/proposer.h"

static bool is_first_child(const SyntaxNode *node) {
    return node == node->parent->children.items[0];
}

/* Whether a number could stand in its place, and would matter there. */
static bool is_value(const Proposer *proposer, const SyntaxNode *node) {
    const SyntaxNode *parent = node->parent;
    switch (parent->kind) {
    case SYNTAX_STATEMENT:
        return node->span.start > parent->span.start || parent->parent->kind == SYNTAX_CONTROL;
    case SYNTAX_POSTFIX:
    case SYNTAX_CALL:
    case SYNTAX_ASSIGNMENT: return !is_first_child(node);
    case SYNTAX_PREFIX: return !tokens_match(proposer->tokens, parent->span.start, "* & ++ --");
    default: return true;
    }
}

static bool binds_its_operand(const SyntaxNode *node) {
    const SyntaxNode *parent = node->parent;
    return parent->kind == SYNTAX_PREFIX || parent->kind == SYNTAX_BINARY ||
           (syntax_is_expression(parent) && parent->span.start == node->span.start);
}

static void keep_operands(Proposer *proposer, const SyntaxNode *node) {
    if (node->kind == SYNTAX_ASSIGNMENT ||
        (node->kind == SYNTAX_PREFIX && tokens_match(proposer->tokens, node->span.start, "* &")))
        return;
    LIST_EACH(child, &node->children) {
        const SyntaxNode *operand = *child;
        bool is_enclosed = node->parenthesis && operand->span.start > node->parenthesis;
        if (!syntax_is_expression(operand) || (node->parenthesis && !is_enclosed))
            continue;
        bool needs_parentheses =
            is_enclosed && binds_its_operand(node) &&
            operand->kind >= (node->parent->kind < SYNTAX_PREFIX ? SYNTAX_PREFIX : SYNTAX_BINARY);
        if (needs_parentheses && node->kind == SYNTAX_PARENTHESES)
            continue;
        if (needs_parentheses) {
            draft_replace(proposer, (Span){node->span.start, operand->span.start}, "(");
            draft_replace(proposer, (Span){operand->span.end, node->span.end}, ")");
        } else {
            draft_keep(proposer, node->span, operand->span);
        }
        draft_propose(proposer, 0);
    }
}

static void make_constant(Proposer *proposer, const SyntaxNode *node) {
    static const char *const constants[] = {"0", "1"};
    /* What is in parentheses goes with them. */
    for (size_t i = 0; i < COUNT_OF(constants) && node->parent->kind != SYNTAX_PARENTHESES; i++) {
        if (node->span.end == node->span.start + 1 &&
            tokens_match(proposer->tokens, node->span.start, i ? "0 1" : "0"))
            continue;
        draft_replace(proposer, node->span, constants[i]);
        draft_propose(proposer, 0);
    }
}

static bool is_number_variable(const Proposer *proposer, const SyntaxNode *node) {
    return node->kind == SYNTAX_DECLARATOR && node->name &&
           !tokens_match(proposer->tokens, node->name - 1, "* __restrict__") &&
           !tokens_match(proposer->tokens, node->name + 1, "[");
}

/* All that came between the variable and the store may then be unused. */
static void store_variables(Proposer *proposer, const SyntaxNode *store, const SyntaxNode *scope) {
    enum { SHARE_THAT_GOES = 4 };
    LIST_EACH(item, &scope->children) {
        if ((*item)->kind != SYNTAX_DECLARATION || (*item)->span.end > store->span.start)
            continue;
        LIST_EACH(variable, &(*item)->children) {
            if (!is_number_variable(proposer, *variable))
                continue;
            Span between = {(*item)->span.end, store->span.start};
            draft_replace(proposer, store->children.items[1]->span,
                          proposer->tokens->items[(*variable)->name].text);
            draft_propose(proposer, tokens_weigh(proposer->tokens, between) / SHARE_THAT_GOES);
        }
    }
}

/* An earlier statement stores its last operand instead of passing it on, and the store goes. */
static void store_early(Proposer *proposer, const SyntaxNode *store) {
    const SyntaxNode *function = syntax_ancestor(store, SYNTAX_FUNCTION);
    const char *target = proposer_text(proposer, store->children.items[0]->span);
    LIST_EACH(each, &proposer->syntax.nodes) {
        const SyntaxNode *node = *each;
        if ((node->kind != SYNTAX_CALL && node->kind != SYNTAX_ASSIGNMENT) ||
            node->children.count < 2 || node->parent->kind != SYNTAX_STATEMENT ||
            !span_holds((Span){function->span.start, store->span.start}, node->span.end))
            continue;
        Span value = node->children.items[node->children.count - 1]->span;
        draft_replace(
            proposer, node->span,
            arena_printf(proposer->arena, "%s = %s", target, proposer_text(proposer, value)));
        draft_remove(proposer, store->parent->span);
        draft_propose(proposer, 0);
    }
}

static bool ends_its_function(const SyntaxNode *statement) {
    const SyntaxNode *block = statement->parent;
    return block->kind == SYNTAX_BLOCK && block->parent->kind == SYNTAX_FUNCTION &&
           statement->span.end + 1 == block->span.end;
}

static void edit_assignment(Proposer *proposer, const SyntaxNode *node) {
    const SyntaxNode *target = node->children.items[0];
    Span sign = {target->span.end, target->span.end + 1};
    if (!tokens_match(proposer->tokens, sign.start, "=")) {
        draft_replace(proposer, sign, "=");
        draft_propose(proposer, 0);
    }
    for (const SyntaxNode *scope = node;
         target->kind != SYNTAX_PRIMARY && (scope = syntax_ancestor(scope, SYNTAX_BLOCK));)
        store_variables(proposer, node, scope);
    if (target->kind != SYNTAX_PRIMARY && ends_its_function(node->parent))
        store_early(proposer, node);
}

static void halve_list(Proposer *proposer, const SyntaxNode *list) {
    const SyntaxNode *last_kept = list->children.items[list->children.count / 2 - 1];
    draft_remove(proposer, (Span){last_kept->span.end, list->span.end - 1});
    draft_propose(proposer, 0);
}

void propose_expression_edits(Proposer *proposer, const SyntaxNode *node) {
    if (!syntax_is_expression(node))
        return;
    if (tokens_match(proposer->tokens, node->span.start, "{") && node->kind == SYNTAX_PRIMARY) {
        if (node->children.count > 1)
            halve_list(proposer, node);
        return;
    }
    if (node->kind == SYNTAX_ASSIGNMENT)
        edit_assignment(proposer, node);
    else if (is_value(proposer, node))
        make_constant(proposer, node);
    if (is_value(proposer, node) || node->parent->kind != SYNTAX_STATEMENT)
        keep_operands(proposer, node);
}
