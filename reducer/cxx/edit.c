#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/program/pointer_table.h"
#include "reducer/cxx/layout.h"
#include "reducer/cxx/proposer.h"

/* Text that is inserted at the edge of another splice has no order with it. */
static bool spans_clash(Span a, Span b) {
    return a.start == b.start || (a.start < b.end && b.start < a.end);
}

static bool clashes_with(Span span, const Splice *splices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (spans_clash(span, splices[i].span))
            return true;
    return false;
}

bool cxx_edit_fits(const CxxEdit *edit, const CxxEditList *others) {
    LIST_EACH(other, others) {
        LIST_EACH(splice, &edit->splices) {
            if (clashes_with(splice->span, other->splices.items, other->splices.count))
                return false;
        }
    }
    return true;
}

static Arg with_pointers_moved(Arena *arena, Arg arg, uint32_t dropped) {
    if (arg.kind == ARG_POINTER && arg.buffer == dropped)
        return (Arg){ARG_NULL};
    arg.buffer -= arg.kind == ARG_POINTER && arg.buffer > dropped;
    Arg *fields = ARENA_ARRAY(arena, Arg, arg_field_count(&arg));
    for (uint32_t i = 0; i < arg_field_count(&arg); i++)
        fields[i] = with_pointers_moved(arena, arg.fields[i], dropped);
    arg.fields = arg.fields ? fields : NULL;
    return arg;
}

static Launch without_arg(Arena *arena, const Launch *launch, uint32_t dropped) {
    Launch shorter = {launch->grid, launch->block, launch->shared_bytes, launch->kernel};
    for (uint32_t i = 0; i < launch->args.count; i++)
        if (i != dropped)
            LIST_PUSH(arena, &shorter.args,
                      with_pointers_moved(arena, launch->args.items[i], dropped));
    return shorter;
}

CxxProgram cxx_edits_apply(Arena *arena, const CxxProgram *program, const CxxEditList *edits) {
    CxxProgram result = *program;
    SpliceList splices = {0};
    bool is_dropped[LAUNCH_MAX_ARGS + 1] = {0};
    LIST_EACH(edit, edits) {
        is_dropped[edit->dropped_arg_plus_one] = true;
        LIST_EACH(splice, &edit->splices) {
            LIST_PUSH(arena, &splices, *splice);
        }
    }
    result.tokens = tokens_splice(arena, &program->tokens, &splices);
    for (uint32_t i = program->launch.args.count; i-- > 0;)
        if (is_dropped[i + 1])
            result.launch = without_arg(arena, &result.launch, i);
    return result;
}

CxxProgram cxx_program_copy(Arena *arena, const CxxProgram *program) {
    return (CxxProgram){tokens_copy(arena, &program->tokens), launch_copy(arena, &program->launch),
                        program->kernel};
}

const char *cxx_program_bare_name(Arena *arena, const CxxProgram *program) {
    const char *name = arena_substring(arena, program->kernel, strcspn(program->kernel, "<"));
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

Proposer proposer_create(Arena *arena, const CxxProgram *program) {
    return (Proposer){arena, program, &program->tokens, syntax_parse(arena, &program->tokens),
                      cxx_program_bare_name(arena, program)};
}

void draft_replace(Proposer *proposer, Span span, const char *text) {
    if (span.start < span.end || *text)
        LIST_PUSH(proposer->arena, &proposer->draft.splices, (Splice){span, text});
}

void draft_remove(Proposer *proposer, Span span) {
    draft_replace(proposer, span, "");
}

void draft_keep(Proposer *proposer, Span whole, Span kept) {
    draft_remove(proposer, (Span){whole.start, kept.start});
    draft_remove(proposer, (Span){kept.end, whole.end});
}

void draft_remove_part(Proposer *proposer, const SpanList *parts, uint32_t index) {
    Span part = parts->items[index];
    draft_remove(proposer,
                 (Span){part.start - (index > 0), part.end + (!index && parts->count > 1)});
}

void draft_propose(Proposer *proposer, int64_t bonus) {
    const CxxTokens *tokens = proposer->tokens;
    CxxEdit edit = proposer->draft;
    proposer->draft = (CxxEdit){0};
    edit.promise = bonus;
    for (uint32_t i = 0; i < edit.splices.count; i++) {
        const Splice *splice = &edit.splices.items[i];
        if (clashes_with(splice->span, edit.splices.items, i))
            return;
        const uint32_t ends[] = {tokens->items[splice->span.start].id,
                                 tokens->items[splice->span.end - 1].id};
        edit.key = XXH3_64bits_withSeed(ends, sizeof ends, edit.key);
        edit.key = XXH3_64bits_withSeed(splice->text, strlen(splice->text), edit.key);
        CxxTokens added = tokens_read(proposer->arena, splice->text);
        edit.promise += tokens_weigh(tokens, splice->span);
        edit.promise -= tokens_weigh(&added, tokens_all(&added));
    }
    if (edit.splices.count)
        LIST_PUSH(proposer->arena, &proposer->edits, edit);
}

const char *proposer_text(const Proposer *proposer, Span span) {
    return layout_span(proposer->arena, proposer->tokens, span);
}

const char *proposer_operand_text(const Proposer *proposer, const SyntaxNode *expression) {
    const char *text = proposer_text(proposer, expression->span);
    return expression->kind < SYNTAX_PREFIX ? text : arena_printf(proposer->arena, "(%s)", text);
}

static int compare_promises(const void *left, const void *right) {
    const CxxEdit *a = left, *b = right;
    return a->promise != b->promise ? (a->promise < b->promise) - (a->promise > b->promise)
                                    : (a->key > b->key) - (a->key < b->key);
}

void cxx_edits_sort(CxxEditList *edits) {
    if (edits->count)
        qsort(edits->items, edits->count, sizeof *edits->items, compare_promises);
}

CxxEditList cxx_edits_propose(Arena *arena, const CxxProgram *program) {
    Proposer proposer = proposer_create(arena, program);
    LIST_EACH(node, &proposer.syntax.nodes) {
        propose_statement_edits(&proposer, *node);
        propose_expression_edits(&proposer, *node);
        propose_substitutions(&proposer, *node);
    }
    propose_token_edits(&proposer);
    propose_unused(&proposer);
    cxx_edits_sort(&proposer.edits);
    return proposer.edits;
}
