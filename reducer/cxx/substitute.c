/* Puts what a name stands for in its place: a variable's value, a type, a macro's body, a
 * function's body, or a template's arguments. */
#include <string.h>

#include "reducer/cxx/layout.h"
#include "reducer/cxx/proposer.h"

#define ASSIGNMENTS "= += -= *= /= %= &= |= ^= <<= >>= ++ --"

typedef struct Binding {
    const char *name, *text;
} Binding;

typedef LIST(Binding) BindingList;

static const char *word_at(const Proposer *proposer, uint32_t at) {
    return proposer->tokens->items[at].text;
}

static Span token_span(uint32_t at) {
    return (Span){at, at + 1};
}

static void add_bound(Arena *arena, const CxxTokens *tokens, Span span, const BindingList *bindings,
                      SpliceList *splices) {
    for (uint32_t at = span.start; at < span.end; at++) {
        LIST_EACH(binding, bindings) {
            if (string_equal(tokens->items[at].text, binding->name) &&
                !tokens_match(tokens, at - 1, ". ->")) {
                LIST_PUSH(arena, splices, (Splice){token_span(at), binding->text});
                break;
            }
        }
    }
}

static const char *bound_text(const Proposer *proposer, Span span, const BindingList *bindings) {
    Arena *arena = proposer->arena;
    CxxTokens tokens = tokens_read(arena, proposer_text(proposer, span));
    SpliceList splices = {0};
    add_bound(arena, &tokens, tokens_all(&tokens), bindings, &splices);
    tokens = tokens_splice(arena, &tokens, &splices);
    return layout_span(arena, &tokens, tokens_all(&tokens));
}

/* The type in front of a declared name, as a cast. */
static const char *cast_to(const Proposer *proposer, const SyntaxNode *item, uint32_t name) {
    Text cast = {0};
    for (uint32_t at = item->span.start; at < name; at++)
        if (!string_starts_with(word_at(proposer, at), "__") &&
            !tokens_match(proposer->tokens, at, "static inline constexpr const"))
            text_printf(&cast, "%s%s", cast.size ? " " : "", word_at(proposer, at));
    return arena_printf(proposer->arena, "(%s)", text_finish(&cast, proposer->arena).data);
}

static void replace_uses(Proposer *proposer, const SyntaxNode *item, const IndexList *uses,
                         const char *text) {
    LIST_EACH(use, uses) {
        draft_replace(proposer, token_span(*use), text);
    }
    if (uses->count)
        draft_remove(proposer, item->span);
    draft_propose(proposer, 0);
}

static void substitute_declared(Proposer *proposer, const SyntaxNode *declarator) {
    const CxxTokens *tokens = proposer->tokens;
    const SyntaxNode *item = declarator->parent;
    uint32_t name = declarator->name;
    IndexList uses = syntax_uses(proposer->arena, &proposer->syntax, declarator);
    if (tokens_match(tokens, item->span.start, "typedef using")) {
        Span type = tokens_match(tokens, name + 1, "=") ? (Span){name + 2, declarator->span.end}
                                                        : (Span){item->span.start + 1, name};
        replace_uses(proposer, item, &uses, proposer_text(proposer, type));
        return;
    }
    if (declarator->children.count != 1 || !tokens_match(tokens, name + 1, "="))
        return;
    LIST_EACH(use, &uses) {
        if (tokens_match(tokens, *use + 1, ASSIGNMENTS) || tokens_match(tokens, *use - 1, "++ --"))
            return;
    }
    const char *value = proposer_operand_text(proposer, declarator->children.items[0]);
    replace_uses(proposer, item, &uses, value);
    replace_uses(proposer, item, &uses,
                 arena_printf(proposer->arena, "%s%s", cast_to(proposer, item, name), value));
}

/* `name = value;` goes into the uses that follow it, up to the next assignment. */
static void substitute_assigned(Proposer *proposer, const SyntaxNode *assignment) {
    const CxxTokens *tokens = proposer->tokens;
    const SyntaxNode *statement = assignment->parent;
    uint32_t name = assignment->span.start, end = statement->parent->span.end;
    IndexList uses = {0};
    for (uint32_t at = statement->span.end; at < end; at++) {
        if (!string_equal(word_at(proposer, at), word_at(proposer, name)))
            continue;
        if (tokens_match(tokens, at + 1, ASSIGNMENTS))
            end = tokens_find(tokens, (Span){at, end}, ";");
        else
            LIST_PUSH(proposer->arena, &uses, at);
    }
    replace_uses(proposer, statement, &uses,
                 proposer_operand_text(proposer, assignment->children.items[1]));
}

static void expand_macro(Proposer *proposer, const SyntaxNode *macro) {
    Arena *arena = proposer->arena;
    const CxxTokens *tokens = proposer->tokens;
    uint32_t opener = macro->name + 1, done = 0;
    IndexList uses = syntax_uses(arena, &proposer->syntax, macro);
    if (!tokens_match(tokens, opener, "(") || tokens->items[opener].follows_space) {
        replace_uses(proposer, macro->parent, &uses,
                     proposer_text(proposer, (Span){opener, macro->span.end}));
        return;
    }
    SpanList parameters = tokens_split(arena, tokens, tokens_inside(tokens, opener));
    Span body = {tokens_skip(tokens, opener), macro->span.end};
    LIST_EACH(use, &uses) {
        SpanList arguments = tokens_split(arena, tokens, tokens_inside(tokens, *use + 1));
        BindingList bindings = {0};
        for (uint32_t i = 0; i < MIN_OF(parameters.count, arguments.count); i++)
            LIST_PUSH(arena, &bindings,
                      (Binding){word_at(proposer, parameters.items[i].start),
                                proposer_text(proposer, arguments.items[i])});
        if (*use < done)
            continue;
        done = tokens_skip(tokens, *use + 1);
        draft_replace(proposer, (Span){*use, done}, bound_text(proposer, body, &bindings));
    }
    draft_propose(proposer, tokens_weigh(tokens, macro->parent->span));
}

typedef struct Callee {
    const SyntaxNode *function, *body;
    const SyntaxNode *result; /* of a `return` that ends the body; or NULL */
    SyntaxNodeList parameters, calls;
} Callee;

static Callee describe_callee(const Proposer *proposer, const SyntaxNode *function) {
    Callee callee = {function, syntax_child(function, SYNTAX_BLOCK)};
    const SyntaxNode *last = callee.body->children.items[callee.body->children.count - 1];
    if (tokens_match(proposer->tokens, last->span.start, "return") && last->children.count)
        callee.result = last->children.items[0];
    LIST_EACH(child, &function->children) {
        if ((*child)->kind == SYNTAX_PARAMETER && (*child)->name)
            LIST_PUSH(proposer->arena, &callee.parameters, *child);
    }
    const char *name = syntax_item_name(&proposer->syntax, function);
    LIST_EACH(node, &proposer->syntax.nodes) {
        if ((*node)->kind == SYNTAX_CALL &&
            (*node)->children.count == callee.parameters.count + 1 &&
            (*node)->children.items[0]->kind == SYNTAX_PRIMARY &&
            string_equal(word_at(proposer, (*node)->span.start), name))
            LIST_PUSH(proposer->arena, &callee.calls, *node);
    }
    return callee;
}

/* For a body that is one `return`. A call among another's arguments waits for its turn. */
static void inline_result(Proposer *proposer, const Callee *callee, bool with_casts) {
    Arena *arena = proposer->arena;
    const SyntaxNode *function = callee->function;
    uint32_t name = syntax_child(function, SYNTAX_DECLARATOR)->name;
    LIST_EACH(call, &callee->calls) {
        BindingList bindings = {0};
        for (uint32_t i = 0; i < callee->parameters.count; i++) {
            const SyntaxNode *parameter = callee->parameters.items[i];
            LIST_PUSH(arena, &bindings,
                      (Binding){word_at(proposer, parameter->name),
                                proposer_operand_text(proposer, (*call)->children.items[i + 1])});
        }
        bool is_nested = false;
        LIST_EACH(splice, &proposer->draft.splices) {
            is_nested |= span_holds(splice->span, (*call)->span.start);
        }
        if (!is_nested)
            draft_replace(proposer, (*call)->span,
                          arena_printf(arena, "%s(%s)",
                                       with_casts ? cast_to(proposer, function, name) : "",
                                       bound_text(proposer, callee->result->span, &bindings)));
    }
    draft_propose(proposer, tokens_weigh(proposer->tokens, function->span));
}

static bool mentions(const Proposer *proposer, Span span, const char *name) {
    for (uint32_t at = span.start; at < span.end; at++)
        if (string_equal(word_at(proposer, at), name))
            return true;
    return false;
}

static void rename_if_taken(const Proposer *proposer, const SyntaxNode *declarator, Span caller,
                            BindingList *bindings) {
    const char *name = word_at(proposer, declarator->name), *fresh = name;
    for (unsigned number = 2; declarator->name && mentions(proposer, caller, fresh); number++)
        fresh = arena_printf(proposer->arena, "%s%u", name, number);
    if (fresh != name)
        LIST_PUSH(proposer->arena, bindings, (Binding){name, fresh});
}

/* The parameters become variables, and the body goes before the statement that has the call. */
static void inline_body(Proposer *proposer, const Callee *callee, const SyntaxNode *call) {
    Arena *arena = proposer->arena;
    const SyntaxNode *caller = syntax_ancestor(call, SYNTAX_FUNCTION), *statement = call;
    while (!syntax_is_sequence(statement->parent))
        statement = statement->parent;
    if (!caller || caller == callee->function)
        return;
    BindingList bindings = {0};
    const char *text = "";
    for (uint32_t i = 0; i < callee->parameters.count; i++) {
        const SyntaxNode *parameter = callee->parameters.items[i];
        const char *argument = proposer_text(proposer, call->children.items[i + 1]->span);
        if (string_equal(argument, word_at(proposer, parameter->name)))
            continue;
        rename_if_taken(proposer, parameter, caller->span, &bindings);
        Span declared = {parameter->span.start, parameter->name + 1};
        text = arena_printf(arena, "%s%s = %s; ", text, bound_text(proposer, declared, &bindings),
                            argument);
    }
    LIST_EACH(item, &callee->body->children) {
        LIST_EACH(child, &(*item)->children) {
            rename_if_taken(proposer, *child, caller->span, &bindings);
        }
    }
    Span body = {callee->body->span.start + 1,
                 callee->result ? callee->result->parent->span.start : callee->body->span.end - 1};
    const char *result =
        callee->result ? bound_text(proposer, callee->result->span, &bindings) : "";
    draft_replace(
        proposer, (Span){statement->span.start, call->span.end},
        arena_printf(arena, *result ? "%s%s\n%s%s(%s)" : "%s%s\n%s%s%s", text,
                     bound_text(proposer, body, &bindings),
                     proposer_text(proposer, (Span){statement->span.start, call->span.start}),
                     proposer->tokens->items[call->span.start].follows_space ? " " : "", result));
    draft_remove(proposer, callee->function->span);
    draft_propose(proposer, 0);
}

static void inline_function(Proposer *proposer, const SyntaxNode *function) {
    const SyntaxNode *body = syntax_child(function, SYNTAX_BLOCK);
    if (!body || !body->children.count)
        return;
    Callee callee = describe_callee(proposer, function);
    for (int with_casts = 0; with_casts <= 1; with_casts++)
        if (callee.result && body->children.count == 1)
            inline_result(proposer, &callee, with_casts);
    if (callee.calls.count == 1)
        inline_body(proposer, &callee, callee.calls.items[0]);
}

/* The texts within the angle brackets that open at `at`. */
static StringList angle_texts(Arena *arena, const CxxTokens *tokens, uint32_t at) {
    StringList texts = {0};
    uint32_t end = tokens_skip_angles(tokens, at);
    SpanList parts = end ? tokens_split(arena, tokens, (Span){at + 1, end - 1}) : (SpanList){0};
    LIST_EACH(part, &parts) {
        LIST_PUSH(arena, &texts, layout_span(arena, tokens, *part));
    }
    return texts;
}

/* The kernel's may have been deduced, but its symbol spells them out. */
static StringList find_template_arguments(const Proposer *proposer, const char *name,
                                          const IndexList *uses) {
    Arena *arena = proposer->arena;
    StringList arguments = {0};
    if (string_equal(name, proposer->kernel)) {
        CxxTokens symbol = tokens_read(arena, proposer->program->kernel);
        return angle_texts(arena, &symbol, tokens_find(&symbol, tokens_all(&symbol), "<"));
    }
    for (uint32_t i = 0; i < uses->count && !arguments.count; i++)
        arguments = angle_texts(arena, proposer->tokens, uses->items[i] + 1);
    return arguments;
}

static const SyntaxNode *explicit_instantiation_at(const Proposer *proposer, uint32_t at) {
    LIST_EACH(node, &proposer->syntax.nodes) {
        Span span = (*node)->span;
        if (syntax_is_global(*node) && span_holds(span, at) &&
            tokens_match(proposer->tokens, span.start, "template") &&
            !tokens_match(proposer->tokens, span.start + 1, "<"))
            return *node;
    }
    return NULL;
}

/* The template becomes its instance for the arguments of its first use. */
static void specialise(Proposer *proposer, const SyntaxNode *declarator) {
    enum { BONUS_EARLY = 1000 }; /* until then, the host code that instantiates a kernel stays */
    Arena *arena = proposer->arena;
    const CxxTokens *tokens = proposer->tokens;
    Span item = declarator->parent->span;
    uint32_t end = tokens_skip_angles(tokens, item.start + 1);
    IndexList uses = syntax_uses(arena, &proposer->syntax, declarator);
    StringList arguments =
        find_template_arguments(proposer, word_at(proposer, declarator->name), &uses);
    SpanList parameters =
        end ? tokens_split(arena, tokens, (Span){item.start + 2, end - 1}) : (SpanList){0};
    BindingList bindings = {0};
    for (uint32_t i = 0; i < parameters.count; i++) {
        Span parameter = parameters.items[i];
        uint32_t equals = tokens_find(tokens, parameter, "=");
        if (i >= arguments.count && equals == parameter.end)
            return;
        LIST_PUSH(arena, &bindings,
                  (Binding){word_at(proposer, equals - 1),
                            i < arguments.count
                                ? arguments.items[i]
                                : proposer_text(proposer, (Span){equals + 1, parameter.end})});
    }
    if (!bindings.count)
        return;
    draft_remove(proposer, (Span){item.start, end});
    add_bound(arena, tokens, (Span){end, item.end}, &bindings, &proposer->draft.splices);
    LIST_EACH(use, &uses) {
        const SyntaxNode *instantiation = explicit_instantiation_at(proposer, *use);
        draft_remove(proposer, instantiation
                                   ? instantiation->span
                                   : (Span){*use + 1, tokens_skip_angles(tokens, *use + 1)});
    }
    draft_propose(proposer, BONUS_EARLY);
}

void propose_substitutions(Proposer *proposer, const SyntaxNode *node) {
    const SyntaxNode *item = node->parent;
    if (node->kind == SYNTAX_ASSIGNMENT && item->kind == SYNTAX_STATEMENT &&
        item->parent->kind == SYNTAX_BLOCK &&
        tokens_match(proposer->tokens, item->span.start + 1, "="))
        substitute_assigned(proposer, node);
    if (node->kind != SYNTAX_DECLARATOR || !node->name || !syntax_is_sequence(item->parent))
        return;
    if (tokens_match(proposer->tokens, item->span.start, "template"))
        specialise(proposer, node);
    if (item->kind == SYNTAX_DIRECTIVE)
        expand_macro(proposer, node);
    else if (item->kind == SYNTAX_FUNCTION)
        inline_function(proposer, item);
    else if (item->children.count == 1)
        substitute_declared(proposer, node);
}
