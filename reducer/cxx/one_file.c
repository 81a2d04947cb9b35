#include "reducer/cxx/one_file.h"

#include <string.h>

#include "core/base/file.h"
#include "core/kernel_file/decode.h"
#include "reducer/cxx/layout.h"

enum { MOST_HEADER_BYTES = 1 << 26 };

typedef enum HeaderState {
    HEADER_WANTED,
    HEADER_OPEN,
    HEADER_DONE, /* it has a guard, and was included where no condition could skip it */
} HeaderState;

typedef struct Inliner {
    Arena *arena;
    const StringList *headers;
    HeaderState *states;
} Inliner;

/* The one beside the file that names it, or else the first that a search could have found. */
static bool find_header(const Inliner *inliner, const char *includer, const CxxToken *quoted,
                        uint32_t *index) {
    Arena *arena = inliner->arena;
    if (quoted->kind != CXX_STRING || strlen(quoted->text) < 2)
        return false;
    const char *name = arena_substring(arena, quoted->text + 1, strlen(quoted->text) - 2);
    const char *beside = *name == '/' ? name : path_join(arena, path_folder(arena, includer), name);
    const StringList *headers = inliner->headers;
    for (*index = 0; *quoted->text == '"' && *index < headers->count; ++*index)
        if (file_is_same(beside, headers->items[*index]))
            return true;
    for (*index = 0; *index < headers->count; ++*index)
        if (string_ends_with(headers->items[*index], arena_printf(arena, "/%s", name)))
            return true;
    return false;
}

static bool is_pragma_once(const CxxTokens *tokens, uint32_t at) {
    return tokens_match(tokens, at, "#pragma") && tokens_match(tokens, at + 1, "once");
}

static bool has_guard(const CxxTokens *tokens) {
    uint32_t second = tokens_skip(tokens, 1);
    return tokens_match(tokens, 1, "#ifndef") && tokens_match(tokens, second, "#define") &&
           string_equal(tokens->items[2].text, tokens->items[second + 1].text);
}

static CxxTokens inline_into(Inliner *inliner, const char *path, const CxxTokens *tokens,
                             bool is_certain);

static const char *header_text(Inliner *inliner, uint32_t index, bool is_certain) {
    Arena *arena = inliner->arena;
    const char *path = inliner->headers->items[index];
    Bytes raw, text;
    Error unused;
    if (inliner->states[index] != HEADER_WANTED)
        return "";
    if (!file_read(arena, path, MOST_HEADER_BYTES, &raw, &unused) ||
        !source_decode(arena, path, raw, &text, &unused))
        return NULL;
    CxxTokens tokens = tokens_read(arena, text.data);
    bool is_once = false;
    for (uint32_t at = 1; at < tokens.count; at++)
        is_once |= is_pragma_once(&tokens, at);
    inliner->states[index] = HEADER_OPEN;
    CxxTokens inlined = inline_into(inliner, path, &tokens, is_certain);
    inliner->states[index] =
        is_certain && (is_once || has_guard(&tokens)) ? HEADER_DONE : HEADER_WANTED;
    const char *body = layout_span(arena, &inlined, tokens_all(&inlined));
    return is_once ? arena_printf(arena, "#ifndef HEADER_%u\n#define HEADER_%u\n%s\n#endif\n",
                                  index, index, body)
                   : body;
}

static CxxTokens inline_into(Inliner *inliner, const char *path, const CxxTokens *tokens,
                             bool is_certain) {
    SpliceList splices = {0};
    int depth = -has_guard(tokens);
    for (uint32_t at = 1, index; at < tokens->count; at++) {
        const char *text = is_pragma_once(tokens, at) ? "" : NULL;
        depth +=
            tokens_match(tokens, at, "#if #ifdef #ifndef") - tokens_match(tokens, at, "#endif");
        if (tokens_match(tokens, at, "#include") &&
            find_header(inliner, path, &tokens->items[at + 1], &index))
            text = header_text(inliner, index, is_certain && !depth);
        if (text)
            LIST_PUSH(inliner->arena, &splices, (Splice){{at, tokens_skip(tokens, at)}, text});
    }
    return tokens_splice(inliner->arena, tokens, &splices);
}

CxxTokens one_file_inline_headers(Arena *arena, const char *path, const char *text,
                                  const StringList *headers) {
    Inliner inliner = {arena, headers, ARENA_ARRAY(arena, HeaderState, headers->count)};
    CxxTokens tokens = tokens_read(arena, text);
    return inline_into(&inliner, path, &tokens, true);
}

StringList one_file_fold_options(Arena *arena, const StringList *options, Text *directives) {
    StringList kept = {0};
    for (uint32_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        if (*option != '-' || !option[1] || !strchr("DUI", option[1])) {
            LIST_PUSH(arena, &kept, option);
            continue;
        }
        const char *value = option[2] || i + 1 == options->count ? option + 2 : options->items[++i];
        int name = (int)strcspn(value, "=");
        if (option[1] == 'D')
            text_printf(directives, "#define %.*s %s\n", name, value,
                        value[name] ? value + name + 1 : "1");
        else if (option[1] == 'U')
            text_printf(directives, "#undef %s\n", value);
    }
    return kept;
}

CxxSource *one_file_source(Arena *arena, CxxSource *source, bool folds_options) {
    StringList headers = {0};
    LIST_EACH(output, &source->outputs) {
        LIST_EACH(header, &(*output)->own_headers) {
            LIST_PUSH(arena, &headers, *header);
        }
    }
    Text text = {0};
    StringList options =
        folds_options ? one_file_fold_options(arena, &source->options, &text) : source->options;
    if (!headers.count && options.count == source->options.count)
        return source;
    text_append(&text, source->text.data);
    CxxTokens tokens =
        one_file_inline_headers(arena, source->path, text_finish(&text, arena).data, &headers);
    layout_print(&tokens, &text);
    return cxx_source_create(arena, source->path, text_finish(&text, arena), options);
}

void one_file_undefine_macros(const CxxTokens *tokens, Text *out) {
    for (uint32_t at = 1; at < tokens->count; at++)
        if (tokens_match(tokens, at, "#define") && tokens->items[at + 1].kind == CXX_NAME)
            text_printf(out, "#undef %s\n", tokens->items[at + 1].text);
}
