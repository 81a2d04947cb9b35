/* A function's body: scopes, labels and statements, gathered into blocks. */
#include "core/ptx/reader/parser.h"

void ptx_skip_line(Parser *parser) {
    uint32_t line = parser->token.line;
    while (parser->token.kind != TOKEN_END && parser->token.kind != TOKEN_INVALID &&
           parser->token.line == line)
        parser_advance(parser);
}

static Block *last_block(const Parser *parser) {
    Function *function = parser_function(parser);
    return &function->blocks.items[function->blocks.count - 1];
}

static void append(Parser *parser, const Instr *instr) {
    const Block *block = last_block(parser);
    if (block->instrs.count && ptx_effects(&block->instrs.items[block->instrs.count - 1]) &
                                   (EFFECT_BRANCHES | EFFECT_LEAVES))
        function_add_block(parser->module, parser_function(parser), NULL);
    Block *open = last_block(parser);
    LIST_PUSH(parser->module->arena, &open->instrs, *instr);
}

static bool read_branch_targets(Parser *parser, Token name) {
    OperandList targets = {0};
    do {
        Token label;
        if (!parser_expect_name(parser, &label))
            return false;
        LIST_PUSH(&parser->scratch, &targets, ptx_use_label(parser, label));
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ";") &&
           ptx_declare_name(parser, name,
                            operand_list(&parser->scratch, NULL, targets.items, targets.count));
}

/* Labels in a row share a block. */
static bool read_label(Parser *parser) {
    Token name = parser_advance(parser);
    parser_advance(parser);
    const char *unused;
    if (parser_accept(parser, ".branchtargets"))
        return read_branch_targets(parser, name);
    if (token_is(parser->token, ".callprototype") || token_is(parser->token, ".calltargets"))
        return ptx_read_verbatim(parser, &unused);
    Function *function = parser_function(parser);
    if (last_block(parser)->instrs.count)
        function_add_block(parser->module, function, NULL);
    return ptx_declare_label(parser, name, function->blocks.count - 1);
}

static bool read_statement(Parser *parser) {
    Token token = parser->token;
    Instr instr = {.opcode = &ptx_pragma_op.opcode, .line = token.line};
    if (parser_accept(parser, ";"))
        return true;
    if (token_is(token, ".loc") || token_is(token, ".file")) {
        ptx_skip_line(parser);
        return true;
    }
    if (ptx_starts_declaration(token))
        return ptx_read_declaration(parser, 0);
    if (token.kind == TOKEN_NAME && token_is(parser_peek(parser), ":"))
        return read_label(parser);
    if (!(token_is(token, ".pragma") ? ptx_read_verbatim(parser, &instr.text)
                                     : ptx_read_instruction(parser, &instr)))
        return false;
    append(parser, &instr);
    return true;
}

static bool read_scope(Parser *parser) {
    if (!ptx_scope_open(parser) || !parser_expect(parser, "{"))
        return false;
    while (!parser_accept(parser, "}")) {
        if (parser->token.kind == TOKEN_END)
            return EXPECTED(parser, "'}'");
        if (!(token_is(parser->token, "{") ? read_scope(parser) : read_statement(parser)))
            return false;
    }
    ptx_scope_close(parser);
    return true;
}

bool ptx_read_body(Parser *parser) {
    function_add_block(parser->module, parser_function(parser), NULL);
    return read_scope(parser) && ptx_resolve_labels(parser);
}
