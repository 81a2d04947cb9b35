/* The top level of a PTX file: its header, directives and functions. */
#include <assert.h>
#include <string.h>

#include "core/ptx/reader/parser.h"

static bool read_version(Parser *parser) {
    Token token = parser->token;
    const char *dot = token.kind == TOKEN_NUMBER ? memchr(token.text, '.', token.length) : NULL;
    if (!dot || dot > token.text + 2 || dot + 2 != token.text + token.length ||
        strspn(dot + 1, "0123456789") != 1)
        return EXPECTED(parser, "a version such as 8.8");
    parser->module->version = 0;
    for (const char *digit = token.text; digit <= dot + 1; digit++)
        if (digit != dot)
            parser->module->version = parser->module->version * 10 + (uint32_t)(*digit - '0');
    parser_advance(parser);
    return true;
}

static bool read_target(Parser *parser) {
    static const char synonym[] = "compute_";
    do {
        Token word;
        if (!parser_expect_name(parser, &word))
            return false;
        const char *name = arena_substring(&parser->scratch, word.text, word.length);
        if (string_starts_with(name, synonym))
            name = arena_printf(&parser->scratch, "sm_%s", name + strlen(synonym));
        Error cause;
        if (token_is(word, "texmode_independent"))
            parser->module->flags |= PTX_INDEPENDENT_TEXTURES;
        else if (token_is(word, "debug"))
            parser->module->flags |= PTX_DEBUG_TARGET;
        else if (!token_is(word, "texmode_unified") &&
                 !arch_parse(ARCH_NVIDIA, name, &parser->module->arch, &cause))
            return PARSER_FAIL(parser, word, "%s", cause.message);
    } while (parser_accept(parser, ","));
    return true;
}

static bool read_address_size(Parser *parser) {
    return parser_accept(parser, "64") ||
           PARSER_FAIL(parser, parser->token, "only 64-bit addresses are supported");
}

static bool skip_section(Parser *parser) {
    while (!parser_accept(parser, "}")) {
        if (parser->token.kind == TOKEN_END || parser->token.kind == TOKEN_INVALID)
            return EXPECTED(parser, "'}'");
        parser_advance(parser);
    }
    return true;
}

static bool read_thread_limit(Parser *parser, Function *function) {
    uint64_t threads = 1, size;
    do {
        if (!ptx_read_count(parser, UINT32_MAX / threads, &size))
            return false;
        threads *= MAX_OF(size, 1);
    } while (parser_accept(parser, ","));
    function->max_threads = (uint32_t)threads;
    return true;
}

/* Those that are not modelled, such as .reqntid, are kept as text. */
static bool read_attribute(Parser *parser, Function *function) {
    Arena *arena = parser->module->arena;
    const char *text;
    if (parser_accept(parser, ".maxntid"))
        return read_thread_limit(parser, function);
    if (parser_accept(parser, ".maxnreg")) {
        uint64_t registers = 0;
        bool read = ptx_read_count(parser, UINT16_MAX, &registers);
        function->max_registers = (uint32_t)registers;
        return read;
    }
    if (token_is(parser->token, ".pragma")) {
        if (!ptx_read_verbatim(parser, &text))
            return false;
        text = arena_printf(arena, "%s;", text);
    } else {
        Token word = parser_advance(parser);
        parser->text.size = 0;
        text_append_bytes(&parser->text, word.text, word.length);
        while (parser->token.kind == TOKEN_NUMBER || token_is(parser->token, ",")) {
            word = parser_advance(parser);
            text_append(&parser->text, word.kind == TOKEN_NUMBER ? " " : "");
            text_append_bytes(&parser->text, word.text, word.length);
        }
        text = arena_string(arena, parser->text.data);
    }
    if (string_starts_with(text, ".reqntid"))
        function_require_block(function, text + strlen(".reqntid"));
    LIST_PUSH(arena, &function->attributes, text);
    return true;
}

/* The results come before the name, so a look ahead finds the function to give them to. */
static bool find_function_name(Parser *parser, Token *name) {
    Lexer lexer = parser->lexer;
    Token start = parser->token;
    if (token_is(start, "(")) {
        while (parser->token.kind != TOKEN_END && parser->token.kind != TOKEN_INVALID &&
               !token_is(parser->token, ")"))
            parser_advance(parser);
        if (!parser_expect(parser, ")"))
            return false;
    }
    bool found = parser_expect_name(parser, name);
    parser->lexer = lexer;
    parser->token = start;
    return found;
}

static bool same_params(const Module *module, const ParamList *a, const ParamList *b) {
    for (uint32_t i = 0; a->count == b->count && i < a->count; i++) {
        const Operand *left = &a->items[i].value, *right = &b->items[i].value;
        if (left->kind != right->kind ||
            (left->kind == OPERAND_VARIABLE
                 ? left->type->bits != right->type->bits
                 : ptx_symbol_size(&module->symbols.items[left->index]) !=
                       ptx_symbol_size(&module->symbols.items[right->index])))
            return false;
    }
    return a->count == b->count;
}

static bool read_signature(Parser *parser, Function *function) {
    Token name;
    if ((!function->is_kernel && !ptx_read_params(parser, &function->results)) ||
        !parser_expect_name(parser, &name) || !ptx_read_params(parser, &function->params))
        return false;
    while (parser->token.kind == TOKEN_DOTTED)
        if (!read_attribute(parser, function))
            return false;
    return true;
}

/* A function may be declared any number of times, and defined once. */
static bool read_function(Parser *parser, uint64_t linkage) {
    Module *module = parser->module;
    bool is_kernel = token_is(parser_advance(parser), ".entry");
    Token name;
    Operand binding;
    if (!find_function_name(parser, &name))
        return false;
    bool is_new = !ptx_look_up_name(parser, name, &binding) || binding.kind != OPERAND_FUNCTION;
    if (is_new) {
        binding = (Operand){.kind = OPERAND_FUNCTION,
                            .index = module_add_function(module, parser_keep_name(parser, name))};
        if (!ptx_declare_name(parser, name, binding))
            return false;
    }
    parser->function = binding.index;
    Function *function = parser_function(parser), earlier = *function;
    *function = (Function){earlier.name, is_kernel, .flags = linkage, .line = name.line};
    if (!ptx_scope_open(parser) || !read_signature(parser, function))
        return false;
    if (!is_new && (earlier.is_kernel != is_kernel ||
                    !same_params(module, &earlier.params, &function->params) ||
                    !same_params(module, &earlier.results, &function->results)))
        return PARSER_FAIL(parser, name, "'%s' differs from its declaration on line %u",
                           earlier.name, earlier.line);
    bool has_body = token_is(parser->token, "{");
    if (earlier.blocks.count && has_body)
        return PARSER_FAIL(parser, name, "'%s' is defined twice", earlier.name);
    if (earlier.blocks.count)
        *function = earlier;
    if (!(has_body ? ptx_read_body(parser) : parser_expect(parser, ";")))
        return false;
    ptx_scope_close(parser);
    parser->function = NO_INDEX;
    return true;
}

static uint64_t read_linkage(Parser *parser) {
    return parser_accept(parser, ".visible")  ? PTX_VISIBLE
           : parser_accept(parser, ".extern") ? PTX_EXTERN
           : parser_accept(parser, ".weak")   ? PTX_WEAK_LINKAGE
           : parser_accept(parser, ".common") ? PTX_COMMON
                                              : 0;
}

static bool read_top_level(Parser *parser) {
    if (parser_accept(parser, ".version"))
        return read_version(parser);
    if (parser_accept(parser, ".target"))
        return read_target(parser);
    if (parser_accept(parser, ".address_size"))
        return read_address_size(parser);
    if (parser_accept(parser, ".section"))
        return skip_section(parser);
    if (token_is(parser->token, ".file") || token_is(parser->token, ".loc")) {
        ptx_skip_line(parser);
        return true;
    }
    if (token_is(parser->token, ".pragma") || token_is(parser->token, ".alias")) {
        const char *text;
        if (!ptx_read_verbatim(parser, &text))
            return false;
        LIST_PUSH(parser->module->arena, &parser->module->directives, text);
        return true;
    }
    uint64_t linkage = read_linkage(parser);
    if (token_is(parser->token, ".entry") || token_is(parser->token, ".func"))
        return read_function(parser, linkage);
    if (ptx_starts_declaration(parser->token))
        return ptx_read_declaration(parser, linkage);
    return EXPECTED(parser, "a directive, a variable or a function");
}

static bool read_module(Parser *parser) {
    parser_advance(parser);
    Token first = parser->token;
    ptx_scope_open(parser);
    while (parser->token.kind != TOKEN_END)
        if (!read_top_level(parser))
            return false;
    return parser->module->arch.number ||
           PARSER_FAIL(parser, first, "the file names no architecture with .target");
}

Module *ptx_read(Arena *arena, const Source *source, Error *err) {
    static const Arch none = {.family = ARCH_NVIDIA};
    assert(source->text.data[source->text.size] == '\0');
    bool has_default = source->arch && source->arch->family == ARCH_NVIDIA;
    Parser parser = {
        .source = source,
        .err = err,
        .lexer = {source->text.data, source->text.data + source->text.size, 1},
        .module = module_create(arena, &ptx_language, has_default ? source->arch : &none),
        .function = NO_INDEX,
    };
    bool read = read_module(&parser);
    text_free(&parser.text);
    arena_free(&parser.scratch);
    return read ? parser.module : NULL;
}
