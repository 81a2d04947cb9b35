/* parser.h: the reader's state, and its parts. Private to the reader.
 * Each read_ function starts at the current token, and on bad input fails with its place. */
#ifndef LANESMITH_PTX_READER_PARSER_H
#define LANESMITH_PTX_READER_PARSER_H
#include "core/base/map.h"
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "core/ptx/reader/lexer.h"

enum {
    MAX_NESTING = 256,
    /* Of the operands that the text implies without spelling them out, so that a small file
     * cannot ask for much memory: padding in initialisers, and each use of a jump table. */
    MAX_IMPLIED_OPERANDS = 1 << 20,
};

typedef LIST(Operand) OperandList;

/* The module, or a pair of braces. */
typedef struct NameScope NameScope;
struct NameScope {
    NameScope *parent;
    uint32_t depth;
    Map names;  /* to Parser.bindings */
    Map ranges; /* from the %r of %r<N> to Parser.ranges */
    Map labels; /* to Parser.labels */
};

typedef struct RegisterRange {
    const Type *type;
    uint64_t count;
} RegisterRange;

typedef struct Label {
    Token name;
    uint32_t block;
    bool is_used;
} Label;

/* Until its function ends, the index of an OPERAND_BLOCK is that of one of these. */
typedef struct LabelUse {
    Token name;
    const NameScope *scope;
} LabelUse;

typedef struct Parser {
    const Source *source;
    Error *err;
    Lexer lexer;
    Token token;
    Module *module;
    Arena scratch;
    NameScope *scope;
    OperandList bindings;
    LIST(RegisterRange) ranges;
    LIST(Label) labels;
    LIST(LabelUse) label_uses;
    uint32_t function; /* the one being read, or NO_INDEX */
    uint32_t nesting;  /* of brackets within a statement */
    uint64_t implied_operands;
    OperandList operands; /* of the instruction being read */
    LIST(Token) operand_starts;
    Text text;
} Parser;

/* parser.c */
PRINTF_LIKE(3, 4) void parser_report(Parser *parser, Token at, const char *format, ...);
#define PARSER_FAIL(...) (parser_report(__VA_ARGS__), false)
/* For a "%.*s" that shows a token. */
#define TOKEN_TEXT(token) (int)MIN_OF((token).length, 80), (token).text
void parser_report_expected(Parser *parser, const char *what);
#define EXPECTED(parser, what) (parser_report_expected((parser), (what)), false)
/* Returns the token that it leaves behind. */
Token parser_advance(Parser *parser);
Token parser_peek(const Parser *parser);
bool parser_accept(Parser *parser, const char *text);
bool parser_expect(Parser *parser, const char *text);
bool parser_expect_name(Parser *parser, Token *name);
/* Pair it with `nesting--`. */
bool parser_nest(Parser *parser);
bool parser_imply(Parser *parser, uint64_t operands);
/* Appends the current token to `text`, after a space if the source has a gap, and advances. */
bool parser_copy_token(Parser *parser);
/* The source's tokens up to the next semicolon, which is left out and passed. */
bool ptx_read_verbatim(Parser *parser, const char **text);
char *parser_keep_name(Parser *parser, Token name);
static inline Function *parser_function(const Parser *parser) {
    return &parser->module->functions.items[parser->function];
}

/* names.c */
bool ptx_scope_open(Parser *parser);
void ptx_scope_close(Parser *parser);
bool ptx_declare_name(Parser *parser, Token name, Operand binding);
bool ptx_declare_range(Parser *parser, Token prefix, RegisterRange range);
bool ptx_declare_label(Parser *parser, Token name, uint32_t block);
/* A variable, a vector register's list, a symbol, a function or a jump table. */
bool ptx_look_up_name(Parser *parser, Token name, Operand *binding);
Operand ptx_use_label(Parser *parser, Token name);
bool ptx_resolve_labels(Parser *parser);

/* literal.c: a constant's type is s64, u64, f32 or f64 until it is converted. */
bool ptx_read_constant(Parser *parser, Operand *constant);
bool ptx_read_count(Parser *parser, uint64_t most, uint64_t *count);
/* An optional + 4, - 4 or + -4. */
bool ptx_read_offset(Parser *parser, int64_t *offset);
Operand ptx_convert_constant(Operand constant, const Type *type);

/* declaration.c */
bool ptx_starts_declaration(Token token);
bool ptx_read_declaration(Parser *parser, uint64_t linkage);
bool ptx_read_params(Parser *parser, ParamList *params);

/* operand.c */
bool ptx_read_operand(Parser *parser, Operand *operand);
/* What a declared name, with any .x after it, stands for. */
bool ptx_read_declared(Parser *parser, Operand binding, Operand *operand);

/* instruction.c */
bool ptx_read_instruction(Parser *parser, Instr *instr);

/* body.c */
bool ptx_read_body(Parser *parser);
/* .loc, .file and their kin end with their line. */
void ptx_skip_line(Parser *parser);

#endif
