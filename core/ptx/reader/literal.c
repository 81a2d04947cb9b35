/* Numbers, and integer constant expressions. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/ptx/eval.h"
#include "core/ptx/reader/parser.h"

enum { MAX_NUMBER_LENGTH = 400 };

/* strtoull also takes signs, blanks and a second prefix. */
static bool parse_digits(const char *digits, unsigned base, uint64_t *value) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    char *end;
    errno = 0;
    *value = strtoull(digits, &end, (int)base);
    return length && !digits[length] && !*end && !errno;
}

static bool parse_number(char *text, size_t length, Operand *constant) {
    char marker = (char)(text[0] == '0' ? text[1] | ('a' - 'A') : 0);
    uint64_t bits;
    if (marker == 'f' || marker == 'd') {
        const Type *type = type_float(marker == 'f' ? FLOAT_F32 : FLOAT_F64);
        bool parsed = parse_digits(text + 2, 16, &bits) && length == 2 + type->bits / 4;
        *constant = operand_constant(type, bits);
        return parsed;
    }
    if (marker != 'x' && strpbrk(text, ".eE")) {
        char *end;
        *constant = operand_constant(type_float(FLOAT_F64),
                                     float_from_double(FLOAT_F64, strtod(text, &end)));
        return !*end;
    }
    bool is_unsigned = text[length - 1] == 'U';
    text[length - is_unsigned] = '\0';
    bool parsed = marker == 'x' || marker == 'b'
                      ? parse_digits(text + 2, marker == 'x' ? 16 : 2, &bits)
                      : parse_digits(text, text[0] == '0' ? 8 : 10, &bits);
    *constant = operand_constant(
        is_unsigned || bits > INT64_MAX ? type_unsigned(64) : type_signed(64), bits);
    return parsed;
}

static bool read_number(Parser *parser, Operand *constant) {
    if (parser_accept(parser, "WARP_SZ")) {
        *constant = operand_constant(type_signed(64), PTX_WARP_SIZE);
        return true;
    }
    if (parser->token.kind != TOKEN_NUMBER)
        return EXPECTED(parser, "a number");
    Token token = parser_advance(parser);
    char text[MAX_NUMBER_LENGTH + 1];
    size_t length = MIN_OF(token.length, MAX_NUMBER_LENGTH);
    memcpy(text, token.text, length);
    text[length] = '\0';
    return (parse_number(text, length, constant) && length == token.length) ||
           PARSER_FAIL(parser, token, "'%.*s' is not a number of at most 64 bits",
                       TOKEN_TEXT(token));
}

static bool is_float(const Operand *constant) {
    return constant->type->kind == TYPE_FLOAT;
}

static bool apply_unary(Parser *parser, Token sign, Operand *value) {
    Uint128 bits = value->bits;
    if (is_float(value) && sign.text[0] != '-' && sign.text[0] != '+')
        return PARSER_FAIL(parser, sign, "'%c' needs an integer", sign.text[0]);
    switch (sign.text[0]) {
    case '-': bits = is_float(value) ? bits ^ float_sign_bit(value->type->format) : -bits; break;
    case '~': bits = ~bits; break;
    case '!': bits = !bits; break;
    default: break;
    }
    *value = operand_constant(sign.text[0] == '~' ? type_unsigned(64) : value->type, bits);
    return true;
}

static bool read_term(Parser *parser, Operand *value) {
    if (parser->token.kind != TOKEN_MARK || !strchr("(+-~!", parser->token.text[0]))
        return read_number(parser, value);
    if (!parser_nest(parser))
        return false;
    Token mark = parser_advance(parser);
    bool read = mark.text[0] == '(' ? ptx_read_constant(parser, value) && parser_expect(parser, ")")
                                    : read_term(parser, value) && apply_unary(parser, mark, value);
    parser->nesting--;
    return read;
}

/* 0 for a token that is no binary operator. */
static unsigned precedence(Token token) {
    static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/%"};
    if (token.kind != TOKEN_MARK || (strchr("<>", token.text[0]) && token.length == 1))
        return 0;
    for (unsigned i = 0; i < COUNT_OF(levels); i++)
        if (strchr(levels[i], token.text[0]))
            return i + 1;
    return 0;
}

static Uint128 calculate(char operation, Int128 a, Int128 b) {
    switch (operation) {
    case '|': return (Uint128)(a | b);
    case '^': return (Uint128)(a ^ b);
    case '&': return (Uint128)(a & b);
    case '<': return (Uint128)a << ((uint64_t)b % 64);
    case '>': return (Uint128)(a >> ((uint64_t)b % 64));
    case '+': return (Uint128)(a + b);
    case '-': return (Uint128)(a - b);
    case '*': return (Uint128)a * (Uint128)b;
    case '/': return b ? (Uint128)(a / b) : 0;
    default: return (uint64_t)b ? (uint64_t)a % (uint64_t)b : 0;
    }
}

static bool apply_binary(Parser *parser, Token mark, Operand *left, const Operand *right) {
    char operation = mark.text[0];
    if (is_float(left) || is_float(right))
        return PARSER_FAIL(parser, mark, "arithmetic on floating-point constants is not supported");
    bool keeps_left_type = strchr("<>", operation) || right->type->kind == TYPE_SIGNED;
    const Type *type = keeps_left_type ? left->type : right->type;
    Int128 a = ptx_integer(type, (uint64_t)left->bits),
           b = ptx_integer(type, (uint64_t)right->bits);
    if (b == 0 && (operation == '/' || operation == '%'))
        return PARSER_FAIL(parser, mark, "this divides by zero");
    *left = operand_constant(type, calculate(operation, a, b));
    return true;
}

static bool read_operations(Parser *parser, unsigned above, Operand *value) {
    if (!read_term(parser, value))
        return false;
    while (precedence(parser->token) > above) {
        Token mark = parser_advance(parser);
        Operand right;
        if (!read_operations(parser, precedence(mark), &right) ||
            !apply_binary(parser, mark, value, &right))
            return false;
    }
    return true;
}

bool ptx_read_constant(Parser *parser, Operand *constant) {
    return read_operations(parser, 0, constant);
}

bool ptx_read_count(Parser *parser, uint64_t most, uint64_t *count) {
    Token start = parser->token;
    Operand constant;
    if (!ptx_read_constant(parser, &constant))
        return false;
    *count = (uint64_t)constant.bits;
    return (!is_float(&constant) && *count <= most) ||
           PARSER_FAIL(parser, start, "expected a whole number from 0 to %" PRIu64, most);
}

bool ptx_read_offset(Parser *parser, int64_t *offset) {
    uint64_t bits = 0;
    bool present = token_is(parser->token, "+") || token_is(parser->token, "-");
    if (present && !ptx_read_count(parser, UINT64_MAX, &bits))
        return false;
    *offset = (int64_t)bits;
    return true;
}

Operand ptx_convert_constant(Operand constant, const Type *type) {
    uint64_t bits = (uint64_t)constant.bits;
    if (type->bits == 1)
        return operand_constant(type, bits != 0);
    bool holds_float = type->bits == 32 || type->bits == 64;
    FloatFormat format = type->bits == 64 ? FLOAT_F64 : FLOAT_F32;
    if (holds_float && is_float(&constant) && constant.type->format != format)
        bits = float_convert(format, constant.type->format, FLOAT_IEEE, bits);
    else if (holds_float && !is_float(&constant) && type->kind == TYPE_FLOAT)
        bits =
            float_from_integer(format, FLOAT_IEEE, (Uint128)ptx_integer(constant.type, bits), true);
    return operand_constant(type, bits);
}
