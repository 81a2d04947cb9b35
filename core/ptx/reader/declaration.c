/* Declarations of registers, parameters and memory, with their initialisers. */
#include <string.h>

#include "core/ptx/reader/parser.h"

enum { MAX_DIMENSIONS = 8, MAX_ALIGNMENT = 1 << 24, MAX_INITIALISED_BYTES = 1 << 27 };

/* What stands before the names. */
typedef struct Declaration {
    bool is_register;
    Space space;
    const Type *type;
    uint32_t lanes, align;
    uint64_t flags;
    Param pointer; /* only its flags and alignment */
} Declaration;

/* An array is flattened. `strides` has the numbers in the whole of it, in each row, and so on. */
typedef struct Dimensions {
    uint64_t strides[MAX_DIMENSIONS + 2];
    uint32_t count;
} Dimensions;

static PtxSuffix suffix_of(Token token) {
    return token.kind == TOKEN_DOTTED ? ptx_suffix_find(token.text + 1, token.length - 1)
                                      : PTX_NO_SUFFIX;
}

bool ptx_starts_declaration(Token token) {
    return token_is(token, ".reg") || ptx_suffix_space(suffix_of(token)) != SPACE_GENERIC;
}

static bool read_alignment(Parser *parser, uint32_t *align) {
    Token start = parser->token;
    uint64_t bytes;
    if (!ptx_read_count(parser, MAX_ALIGNMENT, &bytes))
        return false;
    *align = (uint32_t)bytes;
    return count_ones(bytes) == 1 || PARSER_FAIL(parser, start, "an alignment is a power of two");
}

static bool read_qualifier(Parser *parser, Declaration *declaration) {
    bool points = declaration->pointer.flags != 0;
    if (parser_accept(parser, ".align"))
        return read_alignment(parser, points ? &declaration->pointer.align : &declaration->align);
    if (parser_accept(parser, ".attribute")) {
        declaration->flags |= PTX_MANAGED;
        return parser_expect(parser, "(") && parser_expect(parser, ".managed") &&
               parser_expect(parser, ")");
    }
    Token token = parser->token;
    PtxSuffix suffix = suffix_of(token);
    if (token_is(token, ".ptr"))
        declaration->pointer.flags = PTX_POINTER_PARAM;
    else if (points && ptx_suffix_space(suffix) != SPACE_GENERIC)
        declaration->pointer.flags = PTX_POINTER_PARAM + (uint64_t)ptx_suffix_space(suffix);
    else if (suffix == PTX_V2 || suffix == PTX_V4)
        declaration->lanes = suffix == PTX_V2 ? 2 : 4;
    else if (ptx_suffix_type(suffix) && !declaration->type)
        declaration->type = ptx_suffix_type(suffix);
    else if (token_is(token, ".texref") || token_is(token, ".samplerref") ||
             token_is(token, ".surfref"))
        declaration->type =
            type_opaque(arena_substring(&parser->scratch, token.text, token.length));
    else
        return EXPECTED(parser, declaration->type ? "a name" : "a type");
    parser_advance(parser);
    return true;
}

static bool read_qualifiers(Parser *parser, Declaration *declaration) {
    Token start = parser_advance(parser);
    declaration->is_register = token_is(start, ".reg");
    declaration->space = ptx_suffix_space(suffix_of(start));
    declaration->lanes = 1;
    while (parser->token.kind == TOKEN_DOTTED)
        if (!read_qualifier(parser, declaration))
            return false;
    const Type *type = declaration->type;
    if (!type)
        return EXPECTED(parser, "a type");
    bool is_opaque = type->kind == TYPE_OPAQUE;
    bool fits = is_opaque || type->bits == 1 ? is_opaque != declaration->is_register
                                             : type->bits == ptx_register_bits(type);
    if (!fits)
        return PARSER_FAIL(parser, start, "%.*s cannot hold this type", TOKEN_TEXT(start));
    if (parser->function == NO_INDEX &&
        (declaration->is_register || declaration->space == SPACE_LOCAL ||
         declaration->space == SPACE_PARAM))
        return PARSER_FAIL(parser, start, "%.*s belongs inside a function", TOKEN_TEXT(start));
    return true;
}

static Operand add_register(Parser *parser, const Type *type, const char *name) {
    return operand_variable(
        function_add_variable(parser->module, parser_function(parser), type, name), type);
}

/* A vector register becomes a register for each element. */
static bool declare_register(Parser *parser, const Declaration *declaration, Token name,
                             Operand *binding) {
    if (declaration->lanes == 1) {
        *binding = add_register(parser, declaration->type, parser_keep_name(parser, name));
        return ptx_declare_name(parser, name, *binding);
    }
    Operand elements[4];
    for (uint32_t i = 0; i < declaration->lanes; i++) {
        const char *element =
            arena_printf(parser->module->arena, "%.*s_%u", (int)name.length, name.text, i);
        elements[i] = add_register(parser, declaration->type, element);
    }
    *binding = operand_list(&parser->scratch, NULL, elements, declaration->lanes);
    return ptx_declare_name(parser, name, *binding);
}

static bool read_dimensions(Parser *parser, uint32_t lanes, Dimensions *dimensions) {
    Token start = parser->token;
    uint64_t *strides = dimensions->strides;
    for (; parser_accept(parser, "["); dimensions->count++) {
        if (dimensions->count == MAX_DIMENSIONS)
            return PARSER_FAIL(parser, start, "an array has at most %d dimensions", MAX_DIMENSIONS);
        bool open_ended = dimensions->count == 0 && token_is(parser->token, "]");
        if ((!open_ended && !ptx_read_count(parser, UINT32_MAX, &strides[dimensions->count])) ||
            !parser_expect(parser, "]"))
            return false;
    }
    if (lanes > 1)
        strides[dimensions->count++] = lanes;
    strides[dimensions->count] = 1;
    for (uint32_t i = dimensions->count; i-- > 0;) {
        strides[i] *= strides[i + 1];
        if (strides[i] > UINT32_MAX)
            return PARSER_FAIL(parser, start, "this array has 2^32 elements or more");
    }
    return true;
}

static bool read_address_constant(Parser *parser, Operand *address) {
    bool generic = token_is(parser->token, "generic") && token_is(parser_peek(parser), "(");
    Token name;
    if (generic) {
        parser_advance(parser);
        parser_advance(parser);
    }
    if (!parser_expect_name(parser, &name))
        return false;
    if (!ptx_look_up_name(parser, name, address))
        return PARSER_FAIL(parser, name, "'%.*s' is not declared", TOKEN_TEXT(name));
    const Symbol *symbol =
        address->kind == OPERAND_SYMBOL ? &parser->module->symbols.items[address->index] : NULL;
    if (address->kind != OPERAND_FUNCTION &&
        !(symbol && (symbol->space == SPACE_GLOBAL || symbol->space == SPACE_CONSTANT)))
        return PARSER_FAIL(parser, name, "'%.*s' has no constant address", TOKEN_TEXT(name));
    address->selector = generic ? PTX_AS_GENERIC : 0;
    return (!generic || parser_expect(parser, ")")) && ptx_read_offset(parser, &address->offset);
}

/* A number, an address, or one byte of an address as in 0xff00(name). */
static bool read_initial_value(Parser *parser, const Type *type, Operand *value) {
    Token start = parser->token;
    if (start.kind == TOKEN_NAME && !token_is(start, "WARP_SZ"))
        return read_address_constant(parser, value);
    if (!ptx_read_constant(parser, value))
        return false;
    if (!parser_accept(parser, "(")) {
        *value = ptx_convert_constant(*value, type);
        return true;
    }
    unsigned byte = count_trailing_zeros((uint64_t)value->bits, 64) / 8;
    if (byte > PTX_BYTE_INDEX || value->bits != (Uint128)UINT8_MAX << 8 * byte)
        return PARSER_FAIL(parser, start, "a mask picks one whole byte");
    if (!read_address_constant(parser, value))
        return false;
    value->selector |= (uint16_t)(PTX_ONE_BYTE + byte);
    return parser_expect(parser, ")");
}

/* `strides` starts at this level of braces. A short row is padded once another follows it. */
static bool read_initial_values(Parser *parser, const Type *type, const uint64_t *strides,
                                uint32_t levels, OperandList *values) {
    Arena *arena = parser->module->arena;
    if (levels == 0) {
        Operand value;
        if (!read_initial_value(parser, type, &value))
            return false;
        LIST_PUSH(arena, values, value);
        return true;
    }
    if (!parser_expect(parser, "{"))
        return false;
    uint64_t start = values->count, next = start;
    do {
        if (strides[0] && next - start >= strides[0])
            return PARSER_FAIL(parser, parser->token, "the array has no room for this value");
        if (next > values->count && !parser_imply(parser, next - values->count))
            return false;
        while (values->count < next)
            LIST_PUSH(arena, values, operand_constant(type, 0));
        if (!read_initial_values(parser, type, strides + 1, levels - 1, values))
            return false;
        next += strides[1];
    } while (parser_accept(parser, ","));
    return parser_expect(parser, "}");
}

static bool read_initialiser(Parser *parser, uint32_t index, const Dimensions *dimensions) {
    Symbol *symbol = &parser->module->symbols.items[index];
    const Type *element = ptx_symbol_element(symbol);
    if ((symbol->space != SPACE_GLOBAL && symbol->space != SPACE_CONSTANT) || !element->bits ||
        element->bits > 64)
        return PARSER_FAIL(parser, parser->token, "this variable cannot have an initialiser");
    OperandList values = {0};
    if (!read_initial_values(parser, element, dimensions->strides, dimensions->count, &values))
        return false;
    if (ptx_symbol_size(symbol) > MAX_INITIALISED_BYTES)
        return PARSER_FAIL(parser, parser->token,
                           "a variable with an initialiser is over the limit of 128 MiB");
    if (!dimensions->count) {
        symbol->initialiser = values.items[0];
        return true;
    }
    symbol->initialiser = (Operand){.kind = OPERAND_LIST, .count = values.count};
    symbol->initialiser.items = values.items;
    if (!symbol->type->count)
        symbol->type = type_array(
            element, (uint32_t)align_up(values.count, MAX_OF(dimensions->strides[1], 1)));
    return true;
}

/* A definition takes the place of an earlier .extern declaration. */
static bool add_symbol(Parser *parser, Token name, Symbol symbol, Operand *binding) {
    if (symbol.function == NO_INDEX && ptx_look_up_name(parser, name, binding) &&
        binding->kind == OPERAND_SYMBOL &&
        parser->module->symbols.items[binding->index].flags & PTX_EXTERN) {
        parser->module->symbols.items[binding->index] = symbol;
        return true;
    }
    *binding =
        (Operand){.kind = OPERAND_SYMBOL, .index = module_add_symbol(parser->module, symbol)};
    return ptx_declare_name(parser, name, *binding);
}

static bool read_symbol(Parser *parser, const Declaration *declaration, Token name,
                        Operand *binding) {
    Dimensions dimensions = {0};
    if (!read_dimensions(parser, declaration->lanes, &dimensions))
        return false;
    const Type *type = declaration->type;
    uint32_t vector_align = declaration->lanes > 1 ? declaration->lanes * type->bits / 8 : 0;
    Symbol symbol = {
        .name = parser_keep_name(parser, name),
        .type = dimensions.count ? type_array(type, (uint32_t)dimensions.strides[0]) : type,
        .space = declaration->space,
        .align = MAX_OF(declaration->align, vector_align),
        .function = parser->function,
        .flags = declaration->flags,
        .line = name.line,
    };
    return add_symbol(parser, name, symbol, binding) &&
           (!parser_accept(parser, "=") || read_initialiser(parser, binding->index, &dimensions));
}

static bool read_declarator(Parser *parser, const Declaration *declaration, Operand *binding) {
    Token name;
    if (!parser_expect_name(parser, &name))
        return false;
    if (!declaration->is_register)
        return read_symbol(parser, declaration, name, binding);
    if (declaration->lanes > 1 || !parser_accept(parser, "<"))
        return declare_register(parser, declaration, name, binding);
    *binding = (Operand){.kind = OPERAND_NONE};
    RegisterRange range = {declaration->type};
    return ptx_read_count(parser, UINT32_MAX, &range.count) && parser_expect(parser, ">") &&
           ptx_declare_range(parser, name, range);
}

bool ptx_read_declaration(Parser *parser, uint64_t linkage) {
    Declaration declaration = {.flags = linkage};
    if (!read_qualifiers(parser, &declaration))
        return false;
    Operand binding;
    do {
        if (!read_declarator(parser, &declaration, &binding))
            return false;
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ";");
}

static bool read_param(Parser *parser, Param *param) {
    Token start = parser->token;
    if (!token_is(start, ".param") && !token_is(start, ".reg"))
        return EXPECTED(parser, "'.param'");
    Declaration declaration = {0};
    if (!read_qualifiers(parser, &declaration))
        return false;
    *param = declaration.pointer;
    if (!read_declarator(parser, &declaration, &param->value))
        return false;
    return param->value.kind == OPERAND_SYMBOL || param->value.kind == OPERAND_VARIABLE ||
           PARSER_FAIL(parser, start, "a .reg parameter is one scalar register");
}

bool ptx_read_params(Parser *parser, ParamList *params) {
    if (!parser_accept(parser, "(") || parser_accept(parser, ")"))
        return true;
    do {
        Param param;
        if (!read_param(parser, &param))
            return false;
        LIST_PUSH(parser->module->arena, params, param);
    } while (parser_accept(parser, ","));
    return parser_expect(parser, ")");
}
