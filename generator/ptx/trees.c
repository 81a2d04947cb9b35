/* Expands an idiom into a tree of instructions. Each step has alternatives and now and then takes
 * a stray operand, so that near misses come as often as matches: a rewrite that checks too little
 * shows on those. */
#include <assert.h>
#include <string.h>

#include "generator/ptx/compute.h"
#include "generator/ptx/floats.h"
#include "generator/ptx/idioms.h"
#include "generator/ptx/operands.h"

enum { MAX_SOURCES = 3, FLOAT_ATTEMPTS = 8 };

typedef enum Word {
    WORD_A,
    WORD_B,
    WORD_C,
    WORD_ANYTHING,
    WORD_X,
    WORD_Y,
    WORD_POSITION,
    WORD_OTHER_POSITION,
    WORD_SIGN_POSITION,
    WORD_MASK,
    WORD_OTHER_MASK,
    WORD_ZERO,
    WORD_ONE,
    WORD_MINUS_ONE,
    WORD_FLOAT_ZERO,
    WORD_FLOAT_ONE,
    WORD_POWER_OF_TWO,
    WORD_RESULT, /* plus the index of its step */
} Word;

static const char *const words[WORD_RESULT] = {
    [WORD_A] = "a",
    [WORD_B] = "b",
    [WORD_C] = "c",
    [WORD_ANYTHING] = "?",
    [WORD_X] = "x",
    [WORD_Y] = "y",
    [WORD_POSITION] = "k",
    [WORD_OTHER_POSITION] = "width-k",
    [WORD_SIGN_POSITION] = "width-1",
    [WORD_MASK] = "mask",
    [WORD_OTHER_MASK] = "~mask",
    [WORD_ZERO] = "0",
    [WORD_ONE] = "1",
    [WORD_MINUS_ONE] = "-1",
    [WORD_FLOAT_ZERO] = "0.0",
    [WORD_FLOAT_ONE] = "1.0",
    [WORD_POWER_OF_TWO] = "2^n",
};

typedef struct Step {
    const char *spellings; /* NULL for `any` */
    const char *result;
    Word sources[MAX_SOURCES];
    uint32_t source_count;
    bool is_named_later; /* as a source of a step that has a spelling */
} Step;

typedef struct ParsedIdiom {
    Step steps[PTX_IDIOM_STEPS];
    uint32_t count;
    bool doubles_width;
} ParsedIdiom;

/* One expansion. An integer idiom has no `float_type`, and a float idiom no `bits`. */
typedef struct Tree {
    const ParsedIdiom *idiom;
    const char *float_type;
    uint32_t bits, position;
    uint64_t x, y;
    Operand values[WORD_C + 1];
    PartialInstr instrs[PTX_IDIOM_STEPS];
} Tree;

/* The operand that a word stands for; OPERAND_NONE leaves it to chance. */
typedef Operand Binder(Generator *gen, Tree *tree, const Instr *form, const PtxOperand *spec,
                       Word source);

static Word parse_source(const ParsedIdiom *idiom, const char *name) {
    for (uint32_t i = 0; i < idiom->count; i++)
        if (string_equal(idiom->steps[i].result, name))
            return WORD_RESULT + i;
    Word source = 0;
    while (source < WORD_RESULT && !string_equal(words[source], name))
        source++;
    assert(source < WORD_RESULT);
    return source;
}

static void parse_step(ParsedIdiom *idiom, char *text) {
    char *rest;
    Step step = {.spellings = strtok_r(text, " ", &rest)};
    step.result = strtok_r(NULL, ", ", &rest);
    idiom->doubles_width |= strchr(step.spellings, '@') != NULL;
    if (string_equal(step.spellings, "any"))
        step.spellings = NULL;
    for (const char *name; (name = strtok_r(NULL, ", ", &rest));) {
        assert(step.source_count < MAX_SOURCES);
        Word source = step.sources[step.source_count++] = parse_source(idiom, name);
        if (source >= WORD_RESULT && step.spellings)
            idiom->steps[source - WORD_RESULT].is_named_later = true;
    }
    idiom->steps[idiom->count++] = step;
}

/* The table is parsed into `*parsed` on first use. */
static const ParsedIdiom *draw_idiom(Generator *gen, const PtxIdiom *table, uint32_t count,
                                     ParsedIdiom **parsed) {
    static Arena arena;
    if (!*parsed) {
        *parsed = ARENA_ARRAY(&arena, ParsedIdiom, count);
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t step = 0; step < PTX_IDIOM_STEPS && table[i][step]; step++)
                parse_step(&(*parsed)[i], arena_printf(&arena, "%s", table[i][step]));
    }
    return &(*parsed)[random_below(gen->random, count)];
}

/* False if PTX has no form with the spelling that was drawn. */
static bool draw_step_form(Generator *gen, Tree *tree, uint32_t step) {
    static const char *const roundings[] = {"rn", "rn", "rn", "rn", "rn", "rz", "rm", "rp"};
    char chosen[SPELLING_SIZE], sized[SPELLING_SIZE], spelling[SPELLING_SIZE], *end = spelling;
    spelling_choose(gen, chosen, tree->idiom->steps[step].spellings);
    for (const char *at = spell(sized, chosen, tree->bits); *at; at++) {
        assert(*at != '$' || tree->float_type);
        if (*at == '$' || *at == '*')
            end = stpcpy(end, *at == '$' ? tree->float_type : RANDOM_PICK(gen->random, roundings));
        else
            *end++ = *at;
    }
    PtxForms forms = ptx_forms_spelled(spelling, (size_t)(end - spelling));
    if (forms.count > 0)
        tree->instrs[step].form = forms.items[0];
    return forms.count > 0;
}

static void emit_step(Generator *gen, Tree *tree, uint32_t index, Binder *bind) {
    const Step *step = &tree->idiom->steps[index];
    PartialInstr *instr = &tree->instrs[index];
    for (uint32_t i = 0; i < step->source_count; i++) {
        uint32_t operand = instr->form.result_count + i;
        PtxOperand spec = ptx_operand(&instr->form, operand);
        instr->operands[operand] = bind(gen, tree, &instr->form, &spec, step->sources[i]);
    }
    partial_emit(gen, instr);
}

static Operand integer_of(Generator *gen, Tree *tree, Word source) {
    uint32_t bits = tree->bits;
    if (source >= WORD_RESULT)
        return tree->instrs[source - WORD_RESULT].operands[0];
    switch (source) {
    case WORD_A:
    case WORD_B:
    case WORD_C:
        if (tree->values[source].kind == OPERAND_NONE)
            tree->values[source] = pool_integer(gen, bits);
        return tree->values[source];
    case WORD_X: return constant_bits(bits, tree->x);
    case WORD_Y: return constant_bits(bits, tree->y);
    case WORD_POSITION: return word(tree->position);
    case WORD_OTHER_POSITION: return word(bits - tree->position);
    case WORD_SIGN_POSITION: return word(bits - 1);
    case WORD_MASK: return constant_bits(bits, low_mask(tree->position));
    case WORD_OTHER_MASK: return constant_bits(bits, ~low_mask(tree->position));
    case WORD_ZERO: return constant_bits(bits, 0);
    case WORD_ONE: return constant_bits(bits, 1);
    case WORD_MINUS_ONE: return constant_bits(bits, UINT64_MAX);
    default: assert(source == WORD_ANYTHING); return (Operand){0};
    }
}

static Operand bind_integer(Generator *gen, Tree *tree, UNUSED const Instr *form,
                            const PtxOperand *spec, Word source) {
    Operand value = integer_of(gen, tree, source);
    bool fits = value.kind != OPERAND_NONE && value.type->bits >= spec->bits;
    return fits && (source >= WORD_RESULT || !chance(gen, gen_policy.ptx_idioms.stray_source))
               ? value
               : (Operand){0};
}

/* The pool's newest unused value is its likeliest operand. */
static void emit_any_step(Generator *gen) {
    uint32_t recency = gen->style.recency;
    gen->style.recency = gen_policy.ptx_idioms.any_step_recency;
    ptx_compute_plain(gen);
    gen->style.recency = recency;
}

/* Results join the pool at once, for an `any` step to find. */
static void emit_integer_step(Generator *gen, Tree *tree, uint32_t index) {
    const Step *step = &tree->idiom->steps[index];
    PartialInstr *instr = &tree->instrs[index];
    if (!step->spellings) {
        emit_any_step(gen);
        if (step->is_named_later)
            instr->operands[0] = pool_integer(gen, tree->bits);
        return;
    }
    UNUSED bool exists = draw_step_form(gen, tree, index);
    assert(exists);
    emit_step(gen, tree, index, bind_integer);
    for (uint32_t i = 1; i < instr->form.result_count; i++)
        pool_add(gen, instr->operands[i]);
    if (!step->is_named_later || chance(gen, gen_policy.ptx_idioms.second_use))
        pool_add(gen, instr->operands[0]);
}

void ptx_integer_idiom(Generator *gen) {
    static ParsedIdiom *parsed;
    Tree tree = {draw_idiom(gen, ptx_integer_idioms, ptx_integer_idiom_count, &parsed)};
    tree.bits = draw_width(gen);
    if (tree.idiom->doubles_width)
        tree.bits = has_feature(gen, FEATURE_WIDE) ? MIN_OF(tree.bits, 32) : 16;
    tree.position = edge_position(gen, tree.bits);
    tree.x = edge_integer(gen, tree.bits);
    tree.y = edge_integer(gen, tree.bits);
    note_feature(gen, FEATURE_IDIOMS);
    for (uint32_t i = 0; i < tree.idiom->count; i++)
        emit_integer_step(gen, &tree, i);
}

static double float_of(Generator *gen, Word source) {
    static const double powers[] = {0.125, 0.25, 0.5, 2, 4, 8};
    assert(source >= WORD_FLOAT_ZERO && source <= WORD_POWER_OF_TWO);
    double size =
        source == WORD_POWER_OF_TWO ? RANDOM_PICK(gen->random, powers) : source == WORD_FLOAT_ONE;
    return chance(gen, gen_policy.ptx_idioms.negative_float) ? -size : size;
}

static Operand bind_float(Generator *gen, Tree *tree, const Instr *form, const PtxOperand *spec,
                          Word source) {
    if (source >= WORD_RESULT) {
        const PartialInstr *earlier = &tree->instrs[source - WORD_RESULT];
        if (!is_float(spec->type))
            return earlier->operands[0];
        return ptx_operand(&earlier->form, 0).type == spec->type
                   ? float_adapt(gen, form, spec, earlier->operands[0])
                   : (Operand){0};
    }
    if (source == WORD_ANYTHING || chance(gen, gen_policy.ptx_idioms.stray_source))
        return (Operand){0};
    if (source > WORD_C)
        return float_constant(gen, spec, float_of(gen, source));
    Operand *value = &tree->values[source];
    if (value->kind == OPERAND_NONE)
        return *value = in_register(gen, float_source(gen, form, spec));
    return float_adapt(gen, form, spec, *value);
}

/* False if the chip or the mix lacks a form, or if one has unspecified bits to clear. */
static bool draw_float_tree(Generator *gen, Feature feature, Tree *tree) {
    static const char *const types[][2] = {
        {"f32", "f32x2"}, {"f64", "f64"}, {"f16", "f16x2"}, {"bf16", "bf16x2"}};
    static ParsedIdiom *parsed;
    *tree =
        (Tree){.float_type =
                   types[feature - FEATURE_F32][chance(gen, gen_policy.ptx_idioms.packed_floats)]};
    tree->idiom = draw_idiom(gen, ptx_float_idioms, ptx_float_idiom_count, &parsed);
    for (uint32_t i = 0; i < tree->idiom->count; i++) {
        const Instr *form = &tree->instrs[i].form;
        if (!draw_step_form(gen, tree, i) || !catalogue_has_form(ptx_state(gen)->catalogue, form) ||
            !has_feature(gen, form_feature(form)) || ptx_unspecified_bits(form))
            return false;
    }
    return true;
}

/* A later step can refuse a float of another type, so the operands decide. */
static bool is_read_later(const Tree *tree, uint32_t index) {
    uint32_t result = tree->instrs[index].operands[0].index;
    for (uint32_t later = index + 1; later < tree->idiom->count; later++) {
        for (uint32_t i = 0; i < PTX_MAX_OPERANDS; i++) {
            const Operand *operand = &tree->instrs[later].operands[i];
            if (operand->kind == OPERAND_VARIABLE && operand->index == result)
                return true;
        }
    }
    return false;
}

bool ptx_float_idiom(Generator *gen, Feature feature) {
    assert(feature >= FEATURE_F32 && feature <= FEATURE_BF16);
    Tree tree;
    for (uint32_t attempt = 1; !draw_float_tree(gen, feature, &tree); attempt++)
        if (attempt == FLOAT_ATTEMPTS)
            return false;
    note_feature(gen, FEATURE_IDIOMS);
    for (uint32_t i = 0; i < tree.idiom->count; i++) {
        note_feature(gen, form_feature(&tree.instrs[i].form));
        emit_step(gen, &tree, i, bind_float);
    }
    for (uint32_t i = 0; i < tree.idiom->count; i++)
        if (!is_read_later(&tree, i) || chance(gen, gen_policy.ptx_idioms.second_use))
            partial_add_results(gen, &tree.instrs[i]);
    return true;
}
