#include "generator/ir/trees.h"

#include <assert.h>

#include "generator/ir/idioms.h"

enum {
    ATTEMPTS = 8,
    MOST_VALUES = 48,
    PLAIN_AFTER = 14, /* instructions; from then on, a name stands for its first rule */
    LETTERS = 'z' - 'a' + 1,
};

typedef struct Grammar {
    Arena arena;
    IdiomNode *idioms, *rules;
    IndexList by_feature[FEATURE_COUNT];
} Grammar;

typedef struct Tree {
    Generator *gen;
    const Type *root;
    bool is_signed;
    uint32_t sharing; /* percent of leaves that are earlier values */
    uint32_t start;   /* Generator.emitted */
    uint32_t some_bits;
    Operand values[MOST_VALUES]; /* a leaf is here several times, to be shared more often */
    uint32_t value_count;
} Tree;

typedef struct Bindings {
    Operand letters[LETTERS];
} Bindings;

static Operand expand(Tree *tree, Bindings *bindings, const IdiomNode *node, const Type *type);

static const Grammar *grammar(void) {
    static Grammar all;
    if (all.idioms)
        return &all;
    all.idioms = ARENA_ARRAY(&all.arena, IdiomNode, ir_idiom_count);
    all.rules = ARENA_ARRAY(&all.arena, IdiomNode, ir_idiom_rule_count);
    for (uint32_t i = 0; i < ir_idiom_count; i++) {
        all.idioms[i] = idiom_parse(&all.arena, ir_idioms[i].text);
        LIST_PUSH(&all.arena, &all.by_feature[ir_idioms[i].feature], i);
    }
    for (uint32_t i = 0; i < ir_idiom_rule_count; i++)
        all.rules[i] = idiom_parse(&all.arena, ir_idiom_rules[i].text);
    return &all;
}

/* NO_INDEX if the feature has none. */
static uint32_t draw_idiom(Generator *gen, Feature feature) {
    if (FEATURE_BIT(feature) & FEATURES_FLOATS & ~FEATURE_BIT(FEATURE_MINIFLOATS))
        feature = FEATURE_F32;
    const IndexList *idioms = &grammar()->by_feature[feature];
    return idioms->count ? idioms->items[random_below(gen->random, idioms->count)] : NO_INDEX;
}

static bool is_large(const Tree *tree) {
    return tree->gen->emitted - tree->start >= PLAIN_AFTER;
}

static bool draw_sign(Tree *tree) {
    return tree->is_signed != chance(tree->gen, gen_policy.ir_idioms.other_sign);
}

static Operand remember(Tree *tree, Operand value) {
    if (value.kind == OPERAND_VARIABLE && tree->value_count < MOST_VALUES)
        tree->values[tree->value_count++] = value;
    return value;
}

static Operand expand_alone(Tree *tree, const IdiomNode *node, const Type *type) {
    Bindings bindings = {0};
    return expand(tree, &bindings, node, type);
}

static Operand expand_rule(Tree *tree, const char *name, const Type *type) {
    uint32_t first = 0, count = 1;
    while (*ir_idiom_rules[first].name != *name ||
           !string_equal(ir_idiom_rules[first].name, name)) {
        first++;
        assert(first < ir_idiom_rule_count);
    }
    while (first + count < ir_idiom_rule_count && !is_large(tree) &&
           string_equal(ir_idiom_rules[first + count].name, name))
        count++;
    return expand_alone(tree, &grammar()->rules[first + random_below(tree->gen->random, count)],
                        type);
}

static Operand draw_leaf(Tree *tree, const Type *type) {
    Generator *gen = tree->gen;
    if (tree->value_count && chance(gen, tree->sharing)) {
        for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
            Operand value = tree->values[random_below(gen->random, tree->value_count)];
            if (value.type == type)
                return value;
        }
    }
    if (!is_large(tree) && chance(gen, gen_policy.ir_idioms.nested)) {
        uint32_t index = random_below(gen->random, ir_idiom_count);
        const Idiom *idiom = &ir_idioms[index];
        if (ir_type_in(type, idiom->types) &&
            (ir_is_float(type) || has_feature(gen, idiom->feature)))
            return ir_coerce(gen, expand_alone(tree, &grammar()->idioms[index], type), type);
    }
    return remember(tree, remember(tree, ir_take(gen, type)));
}

static Operand expand_letter(Tree *tree, Bindings *bindings, char letter, const Type *type) {
    Generator *gen = tree->gen;
    Operand *bound = &bindings->letters[letter - 'a'];
    if (bound->kind != OPERAND_NONE)
        return letter >= 't' ? *bound : ir_coerce(gen, *bound, type);
    if (letter < 'k')
        *bound = draw_leaf(tree, type);
    else if (letter < 'm')
        *bound = ir_draw_constant(gen, type);
    else
        *bound = ir_number(gen, type, edge_position(gen, ir_element_bits(type) - 1));
    return *bound;
}

static Operand expand_integer(Tree *tree, const IdiomNode *node, const Type *type) {
    Generator *gen = tree->gen;
    uint32_t width = ir_element_bits(type);
    Uint128 bits = (Uint128)node->integer;
    if (node->kind == IDIOM_WIDTH)
        bits = width;
    else if (node->kind == IDIOM_BYTE)
        bits = (Uint128)8 * random_below(gen->random, (width + 7) / 8);
    else if (node->kind != IDIOM_INTEGER)
        bits = low_mask128(width - 1) + (node->kind == IDIOM_MIN);
    if (chance(gen, gen_policy.ir_idioms.near_miss))
        bits = chance(gen, 50) ? bits + 1 : bits - 1;
    return ir_number(gen, type, bits);
}

/* Constants are worked out here, so that a backend sees them even without `opt`. */
static bool fold(const Generator *gen, const IrOp *op, const Operand *sources, Operand *result) {
    Uint128 a, b;
    if (!constant_is_splat(&sources[0], &a) || !constant_is_splat(&sources[1], &b))
        return false;
    uint32_t count = (uint32_t)(b % ir_element_bits(sources->type));
    const struct {
        const char *name;
        Uint128 bits;
    } folds[] = {{"add", a + b}, {"sub", a - b},      {"and", a & b},      {"or", a | b},
                 {"xor", a ^ b}, {"shl", a << count}, {"lshr", a >> count}};
    for (uint32_t i = 0; i < COUNT_OF(folds); i++) {
        if (string_equal(op->opcode.name, folds[i].name)) {
            *result = ir_number(gen, sources->type, folds[i].bits);
            return true;
        }
    }
    return false;
}

static const IrOp *draw_near_miss(Generator *gen, const IrOp *op) {
    static const char *const integers[] = {"add", "sub", "mul", "and", "or", "xor"};
    static const char *const shifts[] = {"shl", "lshr", "ashr"};
    if (op->action != IR_DO_BINARY || !chance(gen, gen_policy.ir_idioms.near_miss))
        return op;
    if (op->family == IR_FAMILY_SHIFT)
        return ir_op(RANDOM_PICK(gen->random, shifts));
    return op->family == IR_FAMILY_INTEGER ? ir_op(RANDOM_PICK(gen->random, integers)) : op;
}

static bool commutes(const IrOp *op) {
    return op->family == IR_FAMILY_INTEGER && op->action == IR_DO_BINARY && op != ir_op("sub");
}

static Operand expand_row(Tree *tree, Bindings *bindings, const IdiomNode *node, const Type *type) {
    Generator *gen = tree->gen;
    RowChoice choice = node->rows.items[random_below(gen->random, node->rows.count)];
    const IrOp *op = draw_sign(tree) ? choice.if_signed : choice.if_unsigned;
    Operand sources[IR_MAX_SOURCES] = {0}, result;
    uint32_t count = node->operands.count;
    for (uint32_t i = 0; i < count; i++)
        sources[i] = expand(tree, bindings, &node->operands.items[i], type);
    if (count == 2 && fold(gen, op, sources, &result))
        return result;
    op = draw_near_miss(gen, op);
    if (count == 2 && sources[1].kind == OPERAND_VARIABLE && sources[0].type == sources[1].type &&
        chance(gen, commutes(op) ? 50 : gen_policy.ir_idioms.near_miss)) {
        result = sources[0];
        sources[0] = sources[1];
        sources[1] = result;
    }
    const Type *overloads[IR_OVERLOADS];
    IrSignature signature;
    ir_op_overloads(op, NULL, sources, overloads);
    if (ir_has_select_for(gen, op) && ir_type_in(sources[0].type, op->types))
        return remember(tree, IR_MAKE(gen, op->opcode.name, sources[0],
                                      ir_coerce(gen, sources[1], sources[0].type)));
    if (!ir_has_row(gen, op) || !ir_row_signature(gen, op, overloads[0], NULL, &signature))
        return sources[count - 1];
    result = ir_apply_guarded(gen, op, &signature, sources, count);
    if (chance(gen, gen_policy.ir_idioms.second_use))
        ir_add_result(gen, result);
    return remember(tree, result);
}

static const Type *retype(Tree *tree, TypeWord word, const Type *type) {
    const Type *element = type_scalar(type);
    uint32_t bits = element->bits;
    switch (word.retype) {
    case RETYPE_FIXED: element = word.element; break;
    case RETYPE_SAME: break;
    case RETYPE_NARROW: element = type_bits((bits + 1) / 2); break;
    case RETYPE_WIDE: element = type_bits(MIN_OF(2 * bits, IR_WIDEST_INTEGER)); break;
    case RETYPE_SOME: element = type_bits(MAX_OF(bits * tree->some_bits / 32, 1)); break;
    case RETYPE_INTEGER: element = type_bits(bits); break;
    case RETYPE_REAL: element = ir_draw_type_like(tree->gen, element); break;
    case RETYPE_ROOT: element = type_scalar(tree->root); break;
    }
    return word.lanes ? type_vector(element, word.lanes) : ir_shaped(element, type);
}

static Operand expand_retyped(Tree *tree, Bindings *bindings, const IdiomNode *node,
                              const Type *type) {
    const Type *inner = retype(tree, node->type, type);
    Operand value = expand(tree, bindings, node->operands.items, inner);
    if (node->kind == IDIOM_IN)
        return value;
    if (node->kind == IDIOM_BITS && value.type->bits == type->bits)
        return remember(tree, ir_reinterpret(tree->gen, value, type));
    if (ir_shaped(type_scalar(value.type), type) != value.type)
        return ir_coerce(tree->gen, value, type);
    bool is_signed = node->kind == IDIOM_EXTEND ? draw_sign(tree) : node->kind == IDIOM_SIGNED;
    return remember(tree, ir_convert(tree->gen, value, type, is_signed));
}

static Operand expand_part(Tree *tree, Bindings *bindings, const IdiomNode *node,
                           const Type *type) {
    Generator *gen = tree->gen;
    Operand whole = expand(tree, bindings, node->operands.items, type);
    assert(whole.type);
    /* Where the target lacks the row that gives a pair, one of its sources stands for it. */
    bool is_pair = whole.type->kind == TYPE_STRUCT;
    if (node->kind == IDIOM_VALUE)
        return is_pair ? ir_extract_value(ir_next(gen), whole, 0) : whole;
    if (node->kind == IDIOM_FLAG)
        return is_pair ? ir_extract_value(ir_next(gen), whole, 1)
                       : ir_make_with(gen, "icmp slt", whole, 0);
    whole = ir_coerce(gen, whole, type);
    if (node->kind == IDIOM_LANE)
        return ir_pick_lane(gen, whole);
    Operand other = expand(tree, bindings, &node->operands.items[1], type);
    return remember(tree, ir_pick_lanes(gen, whole, ir_coerce(gen, other, type), type->count));
}

static Operand expand(Tree *tree, Bindings *bindings, const IdiomNode *node, const Type *type) {
    switch (node->kind) {
    case IDIOM_LETTER: return expand_letter(tree, bindings, node->letter, type);
    case IDIOM_REAL: return ir_real(tree->gen, type, node->real);
    case IDIOM_RULE: return expand_rule(tree, node->rule, type);
    case IDIOM_ROW: return expand_row(tree, bindings, node, type);
    case IDIOM_LET:
        bindings->letters[node->letter - 'a'] = expand(tree, bindings, node->operands.items, type);
        return expand(tree, bindings, &node->operands.items[1], type);
    case IDIOM_IN:
    case IDIOM_SIGNED:
    case IDIOM_UNSIGNED:
    case IDIOM_EXTEND:
    case IDIOM_BITS: return expand_retyped(tree, bindings, node, type);
    case IDIOM_VALUE:
    case IDIOM_FLAG:
    case IDIOM_LANE:
    case IDIOM_LANES: return expand_part(tree, bindings, node, type);
    default: return expand_integer(tree, node, type);
    }
}

Operand ir_compute_tree(Generator *gen, Feature feature, Feature typed_as) {
    static const uint32_t sharings[] = {0, 15, 30, 50, 70};
    /* Of 32. */
    static const uint32_t narrow_widths[] = {4, 8, 8, 12, 16, 16, 16, 23, 24, 24, 25, 31};
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        uint32_t index = draw_idiom(gen, feature);
        if (index == NO_INDEX)
            break;
        const Type *type = ir_draw_type(gen, typed_as, ir_idioms[index].types);
        if (!type)
            continue;
        Tree tree = {gen, type, .start = gen->emitted};
        tree.is_signed = chance(gen, 50);
        tree.sharing = RANDOM_PICK(gen->random, sharings);
        tree.some_bits = RANDOM_PICK(gen->random, narrow_widths);
        return expand_alone(&tree, &grammar()->idioms[index], type);
    }
    return (Operand){0};
}
