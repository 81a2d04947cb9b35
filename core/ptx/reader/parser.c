#include "core/ptx/reader/parser.h"

void parser_report(Parser *parser, Token at, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *cause = arena_vprintf(&parser->scratch, format, args);
    va_end(args);
    error_set_at(parser->err, parser->source->path, parser->source->text.data, at.text, "%s",
                 cause);
}

void parser_report_expected(Parser *parser, const char *what) {
    Token token = parser->token;
    if (token.kind == TOKEN_END)
        parser_report(parser, token, "expected %s, but the file ends", what);
    else if (token.kind != TOKEN_INVALID)
        parser_report(parser, token, "expected %s, not '%.*s'", what, TOKEN_TEXT(token));
    else if (token.text[0] == '"' || token.text[0] == '/')
        parser_report(parser, token, "this %s has no end",
                      token.text[0] == '"' ? "string" : "comment");
    else if (token.text[0] == '#')
        parser_report(parser, token, "run the C preprocessor over this file first");
    else
        parser_report(parser, token, "byte 0x%02x does not belong here%s", (uint8_t)token.text[0],
                      token.text[0] == '\xa0'
                          ? ". If it is Latin-1's non-breaking space, replace it with a space"
                          : "");
}

Token parser_advance(Parser *parser) {
    Token left = parser->token;
    parser->token = ptx_lexer_next(&parser->lexer);
    return left;
}

Token parser_peek(const Parser *parser) {
    Lexer ahead = parser->lexer;
    return ptx_lexer_next(&ahead);
}

bool parser_accept(Parser *parser, const char *text) {
    if (parser->token.kind == TOKEN_INVALID || !token_is(parser->token, text))
        return false;
    parser_advance(parser);
    return true;
}

bool parser_expect(Parser *parser, const char *text) {
    return parser_accept(parser, text) ||
           EXPECTED(parser, arena_printf(&parser->scratch, "'%s'", text));
}

bool parser_expect_name(Parser *parser, Token *name) {
    if (parser->token.kind != TOKEN_NAME)
        return EXPECTED(parser, "a name");
    *name = parser_advance(parser);
    return true;
}

bool parser_nest(Parser *parser) {
    return ++parser->nesting <= MAX_NESTING ||
           PARSER_FAIL(parser, parser->token, "this nests more than %d deep", MAX_NESTING);
}

bool parser_imply(Parser *parser, uint64_t operands) {
    parser->implied_operands += operands;
    return parser->implied_operands <= MAX_IMPLIED_OPERANDS ||
           PARSER_FAIL(parser, parser->token,
                       "the file's jump tables and padded initialisers exceed %d items",
                       MAX_IMPLIED_OPERANDS);
}

bool parser_copy_token(Parser *parser) {
    if (parser->token.kind == TOKEN_END || parser->token.kind == TOKEN_INVALID)
        return EXPECTED(parser, "';'");
    Token token = parser_advance(parser);
    text_append_bytes(&parser->text, token.text, token.length);
    if (parser->token.text != token.text + token.length && !token_is(parser->token, ";"))
        text_append_char(&parser->text, ' ');
    return true;
}

bool ptx_read_verbatim(Parser *parser, const char **text) {
    parser->text.size = 0;
    while (!parser_accept(parser, ";"))
        if (!parser_copy_token(parser))
            return false;
    *text = arena_substring(parser->module->arena, text_string(&parser->text), parser->text.size);
    return true;
}

char *parser_keep_name(Parser *parser, Token name) {
    return arena_substring(parser->module->arena, name.text, name.length);
}
