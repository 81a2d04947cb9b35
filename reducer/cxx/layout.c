#include "reducer/cxx/layout.h"

#include <string.h>

enum { INDENT = 2, CONTINUATION_INDENT = 4, WRAP_COLUMN = 90 };

static bool is_operator(const CxxToken *token) {
    return token->kind == CXX_PUNCTUATOR && !strchr("()[]{},;", *token->text);
}

/* Tokens that an edit brought together must not read as one. */
static bool needs_space(const CxxToken *token) {
    const CxxToken *before = token - 1;
    if (token->kind == CXX_DIRECTIVE_END || token->follows_space)
        return token->kind != CXX_DIRECTIVE_END;
    if (before->id + strlen(before->text) == token->id)
        return false;
    return (before->kind != CXX_PUNCTUATOR && token->kind != CXX_PUNCTUATOR) ||
           (is_operator(before) && is_operator(token));
}

static void end_line(Text *out) {
    if (out->size && out->data[out->size - 1] != '\n')
        text_append_char(out, '\n');
}

static void print_span(const CxxTokens *tokens, Span span, Text *out) {
    for (uint32_t at = span.start; at < span.end; at++) {
        const CxxToken *token = &tokens->items[at];
        if (token->kind == CXX_DIRECTIVE)
            text_append(out, at > span.start ? "\n" : "");
        else if (at > span.start && needs_space(token))
            text_append_char(out, ' ');
        text_append(out, token->kind == CXX_DIRECTIVE_END ? "\n" : token->text);
    }
}

const char *layout_span(Arena *arena, const CxxTokens *tokens, Span span) {
    Text text = {0};
    print_span(tokens, span, &text);
    return text_finish(&text, arena).data;
}

typedef struct Printer {
    const CxxTokens *tokens;
    Text *out;
    size_t line_start;
    IndexList open; /* the brackets around the next token */
    int depth;      /* how many of them hold statements */
} Printer;

static bool holds_statements(const CxxTokens *tokens, uint32_t at) {
    if (!tokens_match(tokens, at, "{"))
        return false;
    for (uint32_t i = at; i < tokens->items[at].closer; i++)
        if (tokens_match(tokens, i, ";"))
            return true;
    return false;
}

static void print_token(Printer *printer, uint32_t at) {
    const CxxToken *token = &printer->tokens->items[at];
    Text *out = printer->out;
    bool is_long = out->size - printer->line_start > WRAP_COLUMN && needs_space(token) &&
                   token[-1].kind == CXX_PUNCTUATOR && !tokens_match(printer->tokens, at, "{");
    bool starts_line = !out->size || out->data[out->size - 1] == '\n';
    if (starts_line || is_long) {
        end_line(out);
        printer->line_start = out->size;
        text_printf(out, "%*s", printer->depth * INDENT + (starts_line ? 0 : CONTINUATION_INDENT),
                    "");
    } else if (needs_space(token)) {
        text_append_char(out, ' ');
    }
    text_append(out, token->text);
}

static bool continues_after_block(const CxxTokens *tokens, uint32_t next) {
    return tokens_match(tokens, next, "else ; , ) (") ||
           (tokens->items[next].kind == CXX_NAME && tokens_match(tokens, next + 1, ";") &&
            !tokens_match(tokens, next, "return break continue"));
}

void layout_print(const CxxTokens *tokens, Text *out) {
    Arena scratch = {0};
    Printer printer = {tokens, out};
    bool wants_gap = false;
    for (uint32_t at = 1; at + 1 < tokens->count; at++) {
        const CxxToken *token = &tokens->items[at];
        if (token->kind == CXX_DIRECTIVE) {
            end_line(out);
            print_span(tokens, (Span){at, token->closer + 1}, out);
            at = token->closer;
            continue;
        }
        uint32_t around = printer.open.count ? printer.open.items[printer.open.count - 1] : 0;
        bool is_closer = tokens->items[around].closer == at;
        bool closes_block = is_closer && holds_statements(tokens, around);
        bool opens_block = holds_statements(tokens, at);
        printer.open.count -= is_closer;
        printer.depth -= closes_block;
        if (closes_block)
            end_line(out);
        print_token(&printer, at);
        if (token->closer)
            LIST_PUSH(&scratch, &printer.open, at);
        printer.depth += opens_block;
        wants_gap |= closes_block && !printer.depth;
        bool ends_body = is_closer && *token->text == '}' && tokens_match(tokens, around - 1, ")");
        if (opens_block ||
            ((closes_block || ends_body) && !continues_after_block(tokens, at + 1)) ||
            (tokens_match(tokens, at, ";") && !tokens_match(tokens, around, "("))) {
            text_append(out, wants_gap && at + 2 < tokens->count ? "\n\n" : "\n");
            wants_gap = false;
        }
    }
    end_line(out);
    arena_free(&scratch);
}
