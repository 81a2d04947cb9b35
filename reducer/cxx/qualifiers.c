/* Edits that need no syntax: drops qualifiers, attributes and #include lines, and keeps one branch
 * of a conditional. */
#include <string.h>

#include "reducer/cxx/parser.h"
#include "reducer/cxx/proposer.h"

static Span line_of(const Proposer *proposer, uint32_t directive) {
    return (Span){directive, tokens_skip(proposer->tokens, directive)};
}

/* The directives of the conditional that starts at `at`, up to its #endif. */
static IndexList find_branches(const Proposer *proposer, uint32_t at) {
    const CxxTokens *tokens = proposer->tokens;
    IndexList directives = {0};
    for (uint32_t depth = 0; at < tokens->count; at++) {
        if (tokens->items[at].kind != CXX_DIRECTIVE)
            continue;
        bool opens = tokens_match(tokens, at, "#if #ifdef #ifndef");
        bool closes = tokens_match(tokens, at, "#endif");
        depth += opens;
        if (depth == 1 && (opens || closes || tokens_match(tokens, at, "#elif #else")))
            LIST_PUSH(proposer->arena, &directives, at);
        if (closes && !--depth)
            return directives;
    }
    return (IndexList){0};
}

/* Other edits must guess at code that has conditionals in it, so these come early. */
static void keep_branches(Proposer *proposer, uint32_t at) {
    enum { BONUS_EARLY = 1000 };
    IndexList directives = find_branches(proposer, at);
    if (!directives.count)
        return;
    Span whole = {at, line_of(proposer, directives.items[directives.count - 1]).end};
    for (uint32_t i = 0; i + 1 < directives.count; i++) {
        draft_keep(proposer, whole,
                   (Span){line_of(proposer, directives.items[i]).end, directives.items[i + 1]});
        draft_propose(proposer, BONUS_EARLY);
    }
    draft_remove(proposer, whole);
    draft_propose(proposer, BONUS_EARLY);
}

/* The end of the qualifier that starts at `at`; or `at`. */
static uint32_t qualifier_end(const CxxTokens *tokens, uint32_t at) {
    if (tokens_match(tokens, at, "#pragma") &&
        tokens_match(tokens, tokens_skip(tokens, at), "for while do"))
        return tokens_skip(tokens, at);
    if (tokens->items[at].kind != CXX_NAME)
        return at;
    if (tokens_match(tokens, at, CXX_ATTRIBUTE_WORDS) && tokens_match(tokens, at + 1, "("))
        return tokens_skip(tokens, at + 1);
    if (tokens_match(tokens, at, "extern") && tokens->items[at + 1].kind == CXX_STRING)
        return tokens_match(tokens, at + 2, "{") ? at : at + 2;
    bool is_modifier = tokens_match(tokens, at, "unsigned long short") &&
                       tokens_match(tokens, at + 1, "char short int long");
    return at + (is_modifier || tokens_match(tokens, at,
                                             "const constexpr volatile static inline noexcept "
                                             "__restrict__ __restrict __forceinline__ __noinline__ "
                                             "__host__ __shared__ __grid_constant__"));
}

void propose_token_edits(Proposer *proposer) {
    const CxxTokens *tokens = proposer->tokens;
    for (uint32_t at = 1; at + 1 < tokens->count; at++) {
        if (tokens_match(tokens, at, "#if #ifdef #ifndef"))
            keep_branches(proposer, at);
        draft_remove(proposer, (Span){at, qualifier_end(tokens, at)});
        draft_propose(proposer, 0);
    }
}

static bool may_serve_device(const char *header) {
    static const char *const signs[] = {"cuda_", "cuda/", "hip/", "cub", "stdint", "mma", "groups"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(header, signs[i]) && !strstr(header, "cuda_runtime"))
            return true;
    return false;
}

CxxEditList cxx_edits_of_includes(Arena *arena, const CxxProgram *program, bool singly) {
    Proposer proposer = {arena, program, &program->tokens};
    IndexList includes = {0};
    for (uint32_t at = 1; at < program->tokens.count; at++)
        if (tokens_match(&program->tokens, at, "#include"))
            LIST_PUSH(arena, &includes, at);
    for (int only_for_host = 0; only_for_host <= 1; only_for_host++) {
        LIST_EACH(at, &includes) {
            if (!only_for_host || !may_serve_device(program->tokens.items[*at + 1].text))
                draft_remove(&proposer, line_of(&proposer, *at));
        }
        draft_propose(&proposer, 0);
    }
    for (uint32_t i = 0; singly && i < includes.count; i++) {
        draft_remove(&proposer, line_of(&proposer, includes.items[i]));
        draft_propose(&proposer, 0);
    }
    return proposer.edits;
}
