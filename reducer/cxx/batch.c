#include "reducer/cxx/batch.h"

#include <stdlib.h>
#include <string.h>

#include "core/program/cxx_name.h"
#include "reducer/cxx/layout.h"
#include "reducer/cxx/one_file.h"

/* With its number and an underscore, it names a candidate's namespace and its file. */
#define CANDIDATE "lanesmith_candidate_"

/* A header must not open within a namespace. Once it has been read, its guard keeps it shut. */
static void print_headers(Arena *arena, const CxxTokens *tokens, Text *out) {
    for (uint32_t at = 1; at < tokens->count; at++)
        if (tokens->items[at].kind == CXX_DIRECTIVE && !tokens_match(tokens, at, "#pragma"))
            text_append(out, layout_span(arena, tokens, (Span){at, tokens_skip(tokens, at)}));
    one_file_undefine_macros(tokens, out);
}

/* Definitions with C's linkage would clash. */
static CxxTokens with_cxx_linkage(Arena *arena, const CxxTokens *tokens) {
    SpliceList splices = {0};
    for (uint32_t at = 1; at < tokens->count; at++)
        if (tokens_match(tokens, at, "\"C\"") && tokens_match(tokens, at - 1, "extern") &&
            tokens_match(tokens, tokens_find(tokens, (Span){at, tokens->count - 1}, "; {"), "{"))
            LIST_PUSH(arena, &splices, (Splice){{at, at + 1}, "\"C++\""});
    return tokens_splice(arena, tokens, &splices);
}

Bytes batch_print(Arena *arena, const CxxProgram *programs, const bool *wanted, uint32_t count) {
    Arena scratch = {0};
    Text text = {0};
    print_headers(&scratch, &programs->tokens, &text);
    for (uint32_t i = 0; i < count; i++) {
        if (!wanted[i])
            continue;
        CxxTokens tokens = with_cxx_linkage(&scratch, &programs[i].tokens);
        text_printf(&text, "#line 1 \"" CANDIDATE "%u_\"\nnamespace " CANDIDATE "%u_ {\n", i, i);
        layout_print(&tokens, &text);
        text_append(&text, "}\n");
        one_file_undefine_macros(&tokens, &text);
        arena_free(&scratch);
    }
    arena_free(&scratch);
    return text_finish(&text, arena);
}

/* Warnings are off, and an error in a header's template comes with the place that asked for it:
 * at the start of a line from clang, and after "at line N of" from nvcc. */
bool batch_drop_rejected(const char *messages, bool *wanted, uint32_t count) {
    bool has_dropped = false;
    for (const char *at = messages; (at = strstr(at, CANDIDATE)); at++) {
        char *end;
        unsigned long index = strtoul(at + strlen(CANDIDATE), &end, 10);
        if (index < count && wanted[index] && !string_starts_with(end, "_::")) {
            wanted[index] = false;
            has_dropped = true;
        }
    }
    return has_dropped;
}

const Function *batch_find_kernel(const Module *module, const CxxProgram *program, uint32_t index) {
    Arena scratch = {0};
    const char *space = index == NO_INDEX ? "" : arena_printf(&scratch, CANDIDATE "%u_", index);
    const char *names[] = {program->kernel, cxx_program_bare_name(&scratch, program)};
    const Function *found = NULL;
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names) && count != 1; i++) {
        count = 0;
        LIST_EACH(function, &module->functions) {
            if (function->is_kernel && strstr(function->name, space) &&
                cxx_name_matches(function->name, names[i])) {
                found = function;
                count++;
            }
        }
    }
    arena_free(&scratch);
    return count == 1 ? found : NULL;
}
