/* Finds what nothing needs, by names alone: global items that the kernel does not reach, and
 * variables, member functions and parameters that are never mentioned. */
#include <string.h>

#include "core/base/map.h"
#include "reducer/cxx/proposer.h"

typedef struct Marker {
    Proposer *proposer;
    Map index_of_name;
    SyntaxNodeList *items_of_name; /* emptied once the name is marked */
    bool *is_reached;              /* by an item's first token */
    SyntaxNodeList reached;
} Marker;

static void mark_item(Marker *marker, SyntaxNode *item) {
    if (!marker->is_reached[item->span.start])
        LIST_PUSH(marker->proposer->arena, &marker->reached, item);
    marker->is_reached[item->span.start] = true;
}

static void mark_name(Marker *marker, const char *name) {
    uint32_t index;
    if (!map_find(&marker->index_of_name, name, strlen(name), &index))
        return;
    LIST_EACH(item, &marker->items_of_name[index]) {
        mark_item(marker, *item);
    }
    marker->items_of_name[index].count = 0;
}

static void add_item(Marker *marker, const char *name, SyntaxNode *item) {
    Arena *arena = marker->proposer->arena;
    uint32_t index = marker->index_of_name.count;
    if (!map_find(&marker->index_of_name, name, strlen(name), &index))
        map_put(arena, &marker->index_of_name, name, strlen(name), index);
    LIST_PUSH(arena, &marker->items_of_name[index], item);
}

static bool is_global_item(const SyntaxNode *node) {
    return syntax_is_global(node) && node->kind != SYNTAX_NAMESPACE;
}

static bool instantiates_kernel(const Proposer *proposer, const SyntaxNode *item) {
    for (uint32_t at = item->span.start; at < item->span.end; at++)
        if (string_equal(proposer->tokens->items[at].text, proposer->kernel) &&
            tokens_match(proposer->tokens, at + 1, "< <<<"))
            return true;
    return false;
}

/* An item without a name, such as an operator, may be needed anywhere. So may a macro that sets up
 * a header, whose name is the header's to know. */
static bool is_root(const Proposer *proposer, const SyntaxNode *item, bool is_template) {
    const char *name = syntax_item_name(&proposer->syntax, item);
    if (tokens_match(proposer->tokens, item->span.start, "static_assert"))
        return false;
    return !*name || (item->kind == SYNTAX_DIRECTIVE && *name == '_') ||
           tokens_match(proposer->tokens, item->span.start + 1, "namespace") ||
           (is_template && instantiates_kernel(proposer, item));
}

static void drop_unreached_items(Proposer *proposer) {
    const CxxTokens *tokens = proposer->tokens;
    Marker marker = {proposer,
                     .items_of_name =
                         ARENA_ARRAY(proposer->arena, SyntaxNodeList, proposer->syntax.nodes.count),
                     .is_reached = ARENA_ARRAY(proposer->arena, bool, tokens->count)};
    bool is_template = false;
    LIST_EACH(node, &proposer->syntax.nodes) {
        SyntaxNode *item = (*node)->parent;
        if ((*node)->kind != SYNTAX_DECLARATOR || !is_global_item(item))
            continue;
        const char *name = tokens->items[(*node)->name].text;
        add_item(&marker, name, item);
        is_template |= string_equal(name, proposer->kernel) &&
                       tokens_match(tokens, item->span.start, "template");
    }
    mark_name(&marker, proposer->kernel);
    if (!marker.reached.count)
        return; /* a macro makes the kernel */
    LIST_EACH(node, &proposer->syntax.nodes) {
        if (is_global_item(*node) && is_root(proposer, *node, is_template))
            mark_item(&marker, *node);
    }
    for (uint32_t i = 0; i < marker.reached.count; i++) {
        Span span = marker.reached.items[i]->span;
        for (uint32_t at = span.start; at < span.end; at++)
            mark_name(&marker, tokens->items[at].text);
    }
    LIST_EACH(node, &proposer->syntax.nodes) {
        if (is_global_item(*node) && !marker.is_reached[(*node)->span.start]) {
            draft_remove(proposer, (*node)->span);
            draft_propose(proposer, 0);
        }
    }
}

/* The parenthesis after the name of a function, its template arguments and its launch; or 0. */
static uint32_t find_arguments(const CxxTokens *tokens, uint32_t name) {
    uint32_t at = MAX_OF(tokens_skip_angles(tokens, name + 1), name + 1);
    if (tokens_match(tokens, at, "<<<"))
        at = tokens_find(tokens, (Span){at, tokens->count - 2}, ">>>") + 1;
    return tokens_match(tokens, at, "(") && tokens->items[at].closer ? at : 0;
}

/* With the argument of each call and each other declaration, and of the launch. */
static void drop_parameter(Proposer *proposer, const SyntaxNode *parameter) {
    const CxxTokens *tokens = proposer->tokens;
    const SyntaxNode *function = parameter->parent;
    const SyntaxNode *declarator = syntax_child(function, SYNTAX_DECLARATOR);
    SpanList own =
        tokens_split(proposer->arena, tokens, tokens_inside(tokens, function->parenthesis));
    uint32_t index = 0;
    while (own.items[index].start != parameter->span.start)
        index++;
    draft_remove_part(proposer, &own, index);
    IndexList uses = syntax_uses(proposer->arena, &proposer->syntax, declarator);
    LIST_EACH(use, &uses) {
        uint32_t opener = find_arguments(tokens, *use);
        SpanList arguments = tokens_split(proposer->arena, tokens, tokens_inside(tokens, opener));
        if (opener && index < arguments.count)
            draft_remove_part(proposer, &arguments, index);
    }
    if (string_equal(tokens->items[declarator->name].text, proposer->kernel) &&
        index < proposer->program->launch.args.count)
        proposer->draft.dropped_arg_plus_one = index + 1;
    draft_propose(proposer, 0);
}

/* The first declarator holds the type of the others. */
static void drop_declarator(Proposer *proposer, const SyntaxNode *declarator) {
    const SyntaxNode *item = declarator->parent;
    if (item->kind == SYNTAX_FUNCTION || item->children.count == 1)
        draft_remove(proposer, item->span);
    else if (declarator != item->children.items[0])
        draft_remove(proposer, (Span){declarator->span.start - 1, declarator->span.end});
    else
        draft_remove(proposer, (Span){declarator->name, declarator->span.end + 1});
    draft_propose(proposer, 0);
}

/* A data member takes room, so dropping it is an ordinary edit. */
static bool may_be_unused(const Proposer *proposer, const SyntaxNode *node) {
    const SyntaxNode *item = node->parent;
    if (node->kind == SYNTAX_PARAMETER)
        return syntax_child(item, SYNTAX_BLOCK) && syntax_child(item, SYNTAX_DECLARATOR) &&
               item->parent->kind <= SYNTAX_MEMBERS;
    if (node->kind != SYNTAX_DECLARATOR)
        return false;
    if (item->kind == SYNTAX_FUNCTION)
        return item->parent->kind == SYNTAX_MEMBERS;
    return item->kind == SYNTAX_DECLARATION && item->parent->kind == SYNTAX_BLOCK &&
           !tokens_match(proposer->tokens, item->span.start, "struct union enum using");
}

/* The body of a macro may name what is in scope where it is used. */
static Map find_names_in_macros(const Proposer *proposer) {
    const CxxTokens *tokens = proposer->tokens;
    Map names = {0};
    for (uint32_t start = 1; start < tokens->count; start++) {
        if (!tokens_match(tokens, start, "#define"))
            continue;
        for (uint32_t at = start; at < tokens->items[start].closer; at++)
            map_put(proposer->arena, &names, tokens->items[at].text, strlen(tokens->items[at].text),
                    0);
    }
    return names;
}

void propose_unused(Proposer *proposer) {
    drop_unreached_items(proposer);
    Map in_macros = find_names_in_macros(proposer);
    LIST_EACH(each, &proposer->syntax.nodes) {
        const SyntaxNode *node = *each;
        const char *name = proposer->tokens->items[node->name].text;
        uint32_t unused;
        if (!node->name || !may_be_unused(proposer, node) ||
            map_find(&in_macros, name, strlen(name), &unused) ||
            syntax_uses(proposer->arena, &proposer->syntax, node).count)
            continue;
        (node->kind == SYNTAX_PARAMETER ? drop_parameter : drop_declarator)(proposer, node);
    }
}

CxxProgram cxx_without_unused(Arena *arena, const CxxProgram *program) {
    for (CxxProgram result = *program;;) {
        Proposer proposer = proposer_create(arena, &result);
        propose_unused(&proposer);
        CxxEditList fitting = {0};
        LIST_EACH(edit, &proposer.edits) {
            if (cxx_edit_fits(edit, &fitting))
                LIST_PUSH(arena, &fitting, *edit);
        }
        if (!fitting.count)
            return result;
        result = cxx_edits_apply(arena, &result, &fitting);
    }
}
