/* Scopes, and the names and labels in them. A register of a range is made when first used. */
#include "core/ptx/reader/parser.h"

bool ptx_scope_open(Parser *parser) {
    NameScope *scope = ARENA_NEW(&parser->scratch, NameScope);
    *scope = (NameScope){parser->scope, parser->scope ? parser->scope->depth + 1 : 0};
    parser->scope = scope;
    return scope->depth <= MAX_NESTING ||
           PARSER_FAIL(parser, parser->token, "braces nest more than %d deep", MAX_NESTING);
}

void ptx_scope_close(Parser *parser) {
    parser->scope = parser->scope->parent;
}

static bool declare(Parser *parser, Map *map, Token name, uint32_t value) {
    uint32_t earlier;
    if (map_find(map, name.text, name.length, &earlier))
        return PARSER_FAIL(parser, name, "'%.*s' is declared twice", TOKEN_TEXT(name));
    map_put(&parser->scratch, map, name.text, name.length, value);
    return true;
}

bool ptx_declare_name(Parser *parser, Token name, Operand binding) {
    LIST_PUSH(&parser->scratch, &parser->bindings, binding);
    return declare(parser, &parser->scope->names, name, parser->bindings.count - 1);
}

bool ptx_declare_range(Parser *parser, Token prefix, RegisterRange range) {
    LIST_PUSH(&parser->scratch, &parser->ranges, range);
    return declare(parser, &parser->scope->ranges, prefix, parser->ranges.count - 1);
}

bool ptx_declare_label(Parser *parser, Token name, uint32_t block) {
    LIST_PUSH(&parser->scratch, &parser->labels, (Label){name, block});
    return declare(parser, &parser->scope->labels, name, parser->labels.count - 1);
}

/* The type of the range that holds a name such as %r12, or NULL. */
static const Type *type_in_range(const Parser *parser, const NameScope *scope, Token name) {
    enum { MAX_DIGITS = 10 };
    uint64_t number = 0, weight = 1;
    for (size_t digits = 1; digits < name.length && digits <= MAX_DIGITS; digits++, weight *= 10) {
        char digit = name.text[name.length - digits];
        if (digit < '0' || digit > '9')
            break;
        number += (uint64_t)(digit - '0') * weight;
        uint32_t index;
        if ((digit != '0' || digits == 1) &&
            map_find(&scope->ranges, name.text, name.length - digits, &index) &&
            number < parser->ranges.items[index].count)
            return parser->ranges.items[index].type;
    }
    return NULL;
}

bool ptx_look_up_name(Parser *parser, Token name, Operand *binding) {
    for (NameScope *scope = parser->scope; scope; scope = scope->parent) {
        uint32_t index;
        if (map_find(&scope->names, name.text, name.length, &index)) {
            *binding = parser->bindings.items[index];
            return true;
        }
        const Type *type = scope->ranges.count ? type_in_range(parser, scope, name) : NULL;
        if (type) {
            *binding =
                operand_variable(function_add_variable(parser->module, parser_function(parser),
                                                       type, parser_keep_name(parser, name)),
                                 type);
            LIST_PUSH(&parser->scratch, &parser->bindings, *binding);
            map_put(&parser->scratch, &scope->names, name.text, name.length,
                    parser->bindings.count - 1);
            return true;
        }
    }
    return false;
}

Operand ptx_use_label(Parser *parser, Token name) {
    LIST_PUSH(&parser->scratch, &parser->label_uses, (LabelUse){name, parser->scope});
    return operand_block(parser->label_uses.count - 1);
}

static bool resolve_operand(Parser *parser, Operand *operand) {
    for (uint32_t i = 0; operand->kind == OPERAND_LIST && i < operand->count; i++)
        if (!resolve_operand(parser, &operand->items[i]))
            return false;
    if (operand->kind != OPERAND_BLOCK)
        return true;
    LabelUse use = parser->label_uses.items[operand->index];
    for (const NameScope *scope = use.scope; scope; scope = scope->parent) {
        uint32_t label;
        if (!map_find(&scope->labels, use.name.text, use.name.length, &label))
            continue;
        parser->labels.items[label].is_used = true;
        operand->index = parser->labels.items[label].block;
        return true;
    }
    return PARSER_FAIL(parser, use.name, "there is no label '%.*s'", TOKEN_TEXT(use.name));
}

/* A block takes the name of its first label that is used. The unused ones become instructions. */
static void place_labels(Parser *parser) {
    while (parser->labels.count) {
        Label label = parser->labels.items[--parser->labels.count];
        Block *block = &parser_function(parser)->blocks.items[label.block];
        const char *name = parser_keep_name(parser, label.name);
        if (label.is_used)
            block->name = name;
        else
            LIST_INSERT(parser->module->arena, &block->instrs, 0,
                        (Instr){&ptx_label_op.opcode, .text = name, .line = label.name.line});
    }
}

bool ptx_resolve_labels(Parser *parser) {
    LIST_EACH(block, &parser_function(parser)->blocks) {
        Instr *last = block->instrs.count ? &block->instrs.items[block->instrs.count - 1] : NULL;
        for (uint32_t i = 0; last && i < last->operand_count; i++)
            if (!resolve_operand(parser, &last->operands[i]))
                return false;
    }
    parser->label_uses.count = 0;
    place_labels(parser);
    return true;
}
