/* Operands, read without regard to the instruction that they belong to. */
#include <string.h>

#include "core/ptx/reader/parser.h"
#include "core/ptx/selector.h"

/* The special registers that have no single right value, by how their names start. */
static const char *const varying_specials[] = {
    "%aggr_smem_size",  "%clock",   "%cluster",     "%current_graph_exec",   "%dynamic_smem_size",
    "%envreg",          "%gridid",  "%globaltimer", "%is_explicit_cluster",  "%nclusterid",
    "%nsmid",           "%nwarpid", "%pm",          "%reserved_smem_offset", "%smid",
    "%total_smem_size", "%warpid",
};

static bool read_special(Parser *parser, Token name, Operand *operand) {
    if (parser->token.kind == TOKEN_DOTTED && parser->token.text == name.text + name.length)
        name.length += parser_advance(parser).length;
    for (PtxSpecial special = 0; special < PTX_SPECIAL_COUNT; special++) {
        if (token_is(name, ptx_special_name(special))) {
            *operand = ptx_special(special);
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(varying_specials); i++) {
        if (strncmp(name.text, varying_specials[i], strlen(varying_specials[i])) == 0) {
            *operand = (Operand){.kind = OPERAND_TEXT, .text = parser_keep_name(parser, name)};
            return true;
        }
    }
    return PARSER_FAIL(parser, name, "'%.*s' is not declared", TOKEN_TEXT(name));
}

bool ptx_read_declared(Parser *parser, Operand binding, Operand *operand) {
    *operand = binding;
    if (binding.kind != OPERAND_LIST)
        return true;
    if (binding.items[0].kind == OPERAND_BLOCK)
        return PARSER_FAIL(parser, parser->token, "only brx.idx can use a list of branch targets");
    if (parser->token.kind != TOKEN_DOTTED) {
        *operand = operand_copy(parser->module->arena, &binding);
        return true;
    }
    static const char elements[] = "xyzwrgba";
    const char *element =
        parser->token.length == 2 ? strchr(elements, parser->token.text[1]) : NULL;
    if (!element || (element - elements) % 4 >= binding.count)
        return EXPECTED(parser, "an element of the vector");
    parser_advance(parser);
    *operand = binding.items[(element - elements) % 4];
    return true;
}

static bool read_named(Parser *parser, Operand *operand) {
    Token name = parser_advance(parser);
    Operand binding;
    if (token_is(name, "_")) {
        *operand = (Operand){.kind = OPERAND_NONE};
        return true;
    }
    if (!ptx_look_up_name(parser, name, &binding))
        return read_special(parser, name, operand);
    if (!ptx_read_declared(parser, binding, operand))
        return false;
    if (operand->kind == OPERAND_SYMBOL)
        return ptx_read_offset(parser, &operand->offset);
    if (operand->kind != OPERAND_VARIABLE || parser->token.kind != TOKEN_DOTTED)
        return true;
    operand->selector = ptx_selector_parse(parser->token.text + 1, parser->token.length - 1);
    if (!operand->selector)
        return EXPECTED(parser, "a selector such as .b0 or .h10");
    parser_advance(parser);
    return true;
}

static bool is_name(Token token) {
    return token.kind == TOKEN_NAME && !token_is(token, "WARP_SZ");
}

static bool read_single(Parser *parser, Operand *operand) {
    Token start = parser->token;
    if (is_name(start))
        return read_named(parser, operand);
    bool has_sign = token_is(start, "!") || token_is(start, "-");
    if (has_sign && is_name(parser_peek(parser))) {
        parser_advance(parser);
        if (!read_named(parser, operand))
            return false;
        operand->negated = true;
        return (operand->kind == OPERAND_VARIABLE &&
                (operand->type->bits == 1) == token_is(start, "!")) ||
               PARSER_FAIL(parser, start, "'%c' does not apply to this operand", start.text[0]);
    }
    if (start.kind != TOKEN_NUMBER && start.kind != TOKEN_NAME &&
        !(start.kind == TOKEN_MARK && strchr("(+-~!", start.text[0])))
        return EXPECTED(parser, "an operand");
    return ptx_read_constant(parser, operand);
}

static bool read_vector(Parser *parser, Operand *operand) {
    OperandList items = {0};
    do {
        Operand item;
        if (!read_single(parser, &item))
            return false;
        LIST_PUSH(&parser->scratch, &items, item);
    } while (parser_accept(parser, ","));
    *operand = operand_list(parser->module->arena, NULL, items.items, items.count);
    return parser_expect(parser, "}");
}

static bool read_address(Parser *parser, Operand *operand) {
    Token start = parser->token;
    Operand base;
    int64_t offset;
    if (!read_single(parser, &base) || !ptx_read_offset(parser, &offset))
        return false;
    bool is_pointer = base.kind == OPERAND_VARIABLE && base.type->bits >= 32 &&
                      base.type->bits <= 64 && !base.negated && !base.selector;
    if (base.kind == OPERAND_SYMBOL) {
        offset = base.offset;
        base.offset = 0;
    } else if (base.kind == OPERAND_CONSTANT) {
        base = ptx_convert_constant(base, type_unsigned(64));
    } else if (!is_pointer) {
        return PARSER_FAIL(parser, start, "an address is a 32- or 64-bit register, or a variable");
    }
    *operand = operand_address(parser->module->arena, base, offset);
    return parser_expect(parser, "]");
}

bool ptx_read_operand(Parser *parser, Operand *operand) {
    if (parser_accept(parser, "{"))
        return read_vector(parser, operand);
    return parser_accept(parser, "[") ? read_address(parser, operand)
                                      : read_single(parser, operand);
}
