/* Small trees of float instructions that a compiler folds into one machine instruction's
 * modifiers. Most such folds hold only away from NaN, -0, subnormals or the edges of the range. */
#include <string.h>

#include "generator/ptx/compute.h"
#include "generator/ptx/floats.h"
#include "generator/ptx/operands.h"

enum { MAX_STEPS = 4, SHARED_VALUES = 2, ATTEMPTS = 8, STRAY_PERCENT = 6, REUSE_PERCENT = 15 };

/* `spellings` is for spelling_choose; $ is the float type, and * any rounding that it has.
 * `sources` has a letter for each source:
 *   a b  values, shared by the steps         1 2 3  the result of that step
 *   z o  zero and one, of either sign        t      a small power of two
 *   ?    anything */
typedef struct Step {
    const char *spellings, *sources;
} Step;

#define SIGN "neg|abs.$"
#define SUM "add|sub.*.$"
#define PRODUCT "mul.*.$"
#define BINARY "add|sub|mul.*.$"
#define EXTREME "min|max.$"
#define COMPARE "setp.eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu.$"
#define WHOLE "rni|rzi|rmi|rpi"
#define INTEGER "s32|u32|s16|u16|s64|u64"

static const Step idioms[][MAX_STEPS] = {
    /* Signs, on the way in and on the way out. */
    {{SIGN, "a"}, {BINARY, "1?"}},
    {{SIGN, "a"}, {SIGN, "b"}, {BINARY, "12"}},
    {{SIGN, "a"}, {"fma.*.$", "1ab"}},
    {{BINARY, "ab"}, {SIGN, "1"}, {BINARY, "2a"}},
    {{"fma.*.$", "ab?"}, {SIGN, "1"}},
    {{SIGN, "a"}, {EXTREME, "1a"}},
    {{SIGN, "a"}, {SIGN, "b"}, {EXTREME, "12"}, {SIGN, "3"}},
    {{SIGN, "a"}, {COMPARE, "1?"}},
    {{SIGN, "a"}, {"cvt." WHOLE ".$|" INTEGER ".$", "1"}},
    /* Identities and scales. */
    {{SUM, "za"}, {BINARY, "1b"}},
    {{PRODUCT, "at"}, {PRODUCT, "1?"}},
    {{PRODUCT, "ab"}, {PRODUCT, "1t"}},
    {{SUM, "aa"}, {PRODUCT, "1b"}},
    {{"fma.*.$", "aob"}, {"fma.*.$", "1bz"}},
    {{SUM, "at"}, {SUM, "1t"}},
    {{"div.*.$", "at"}},
    /* Clamps. */
    {{BINARY, "ab"}, {"max.$", "1z"}, {"min.$", "2o"}},
    {{"fma.*.$", "ab?"}, {"min.$", "1o"}, {"max.$", "2z"}},
    {{"fma.*.$", "ab?"}, {EXTREME, "1z"}},
    {{BINARY, "ab"}, {"cvt.sat.$.$", "1"}},
    {{EXTREME, "ab"}, {EXTREME, "1?"}, {COMPARE, "2a"}},
    {{"max.$", "az"}, {"min.$", "1?"}, {"cvt." WHOLE "." INTEGER ".$", "2"}},
    /* Comparisons that choose. */
    {{COMPARE, "ab"}, {"selp.$", "ab1"}},
    {{COMPARE, "az"}, {"neg.$", "a"}, {"selp.$", "2a1"}},
    {{COMPARE, "a?"}, {"selp.$", "oz1"}, {BINARY, "2b"}},
    {{COMPARE, "ab"}, {COMPARE, "ba"}, {"and|or|xor.pred", "12"}},
    {{"sub.*.$", "ab"}, {COMPARE, "1z"}},
    /* There and back. */
    {{"cvt.*.$." INTEGER, "?"}, {"cvt." WHOLE "." INTEGER ".$", "1"}},
    {{"cvt.*.$." INTEGER, "?"}, {COMPARE, "1?"}},
    {{"cvt." WHOLE ".$.$", "a"}, {"cvt." WHOLE ".$|" INTEGER ".$", "1"}},
    {{"cvt.f32|f64.$", "a"}, {"cvt.*.$.f32|f64", "1"}},
    {{"cvt.f32.$", "a"}, {"cvt.f32.$", "b"}, {"add|mul.*.f32", "12"}, {"cvt.*.$.f32", "3"}},
    {{"cvt.f32.$", "a"}, {"neg|abs.f32", "1"}, {"min|max.f32", "2?"}, {"cvt.*.$.f32", "3"}},
    {{"max.f32", "?z"}, {"cvt.*.$.f32", "1"}},
};

typedef struct Tree {
    const Step *steps;
    uint32_t count;
    PartialInstr partials[MAX_STEPS];
    Operand values[SHARED_VALUES];
} Tree;

static const char *draw_type(Generator *gen, Feature feature) {
    static const char *const names[][2] = {
        {"f32", "f32x2"}, {"f64", "f64"}, {"f16", "f16x2"}, {"bf16", "bf16x2"}};
    return names[feature - FEATURE_F32][chance(gen, 40)];
}

/* False if the chip or the mix lacks the form, or if its result has loose bits to clear. */
static bool draw_step_form(Generator *gen, const Step *step, const char *type, Instr *form) {
    static const char *const roundings[] = {"rn", "rn", "rn", "rn", "rn", "rz", "rm", "rp"};
    char generic[SPELLING_SIZE], spelling[SPELLING_SIZE], *end = spelling;
    for (const char *at = spelling_choose(gen, generic, step->spellings); *at; at++) {
        if (*at == '$' || *at == '*')
            end = stpcpy(end, *at == '$' ? type : RANDOM_PICK(gen->random, roundings));
        else
            *end++ = *at;
    }
    PtxForms forms = ptx_forms_spelled(spelling, (size_t)(end - spelling));
    if (forms.count == 0)
        return false;
    *form = forms.items[0];
    return ptx_form_available(form, &gen->module->arch) && has_feature(gen, form_feature(form)) &&
           ptx_unspecified_bits(form) == 0;
}

static bool draw_tree(Generator *gen, Feature feature, Tree *tree) {
    const char *type = draw_type(gen, feature);
    *tree = (Tree){RANDOM_PICK(gen->random, idioms)};
    for (; tree->count < MAX_STEPS && tree->steps[tree->count].sources; tree->count++)
        if (!draw_step_form(gen, &tree->steps[tree->count], type,
                            &tree->partials[tree->count].form))
            return false;
    return true;
}

static double draw_number(Generator *gen, char letter) {
    static const double powers[] = {0.125, 0.25, 0.5, 2, 4, 8};
    double size = letter == 't' ? RANDOM_PICK(gen->random, powers) : letter == 'o';
    return chance(gen, 20) ? -size : size;
}

/* OPERAND_NONE leaves the source to chance. */
static Operand bound(Generator *gen, Tree *tree, const Instr *form, const PtxOperand *spec,
                     char letter) {
    if (letter >= '1' && letter < '1' + MAX_STEPS) {
        const PartialInstr *earlier = &tree->partials[letter - '1'];
        if (!is_float(spec->type))
            return earlier->operands[0];
        return ptx_operand(&earlier->form, 0).type == spec->type
                   ? float_adapt(gen, form, spec, earlier->operands[0])
                   : (Operand){0};
    }
    if (letter == '?' || chance(gen, STRAY_PERCENT))
        return (Operand){0};
    if (!strchr("ab", letter))
        return float_constant(gen, spec, draw_number(gen, letter));
    Operand *value = &tree->values[letter - 'a'];
    if (value->kind == OPERAND_NONE)
        return *value = in_register(gen, float_source(gen, form, spec));
    return float_adapt(gen, form, spec, *value);
}

/* A later step can refuse a result of another type, so the operands decide. */
static bool is_read(const Tree *tree, uint32_t index) {
    uint32_t result = tree->partials[index].operands[0].index;
    for (uint32_t later = index + 1; later < tree->count; later++) {
        for (uint32_t i = 0; i < PTX_MAX_OPERANDS; i++) {
            const Operand *operand = &tree->partials[later].operands[i];
            if (operand->kind == OPERAND_VARIABLE && operand->index == result)
                return true;
        }
    }
    return false;
}

bool ptx_float_idiom(Generator *gen, Feature feature) {
    Tree tree;
    for (uint32_t attempt = 1; !draw_tree(gen, feature, &tree); attempt++)
        if (attempt == ATTEMPTS)
            return false;
    note_feature(gen, FEATURE_IDIOMS);
    for (uint32_t step = 0; step < tree.count; step++) {
        PartialInstr *partial = &tree.partials[step];
        const char *letters = tree.steps[step].sources;
        for (uint32_t index = partial->form.result_count; *letters; index++) {
            PtxOperand spec = ptx_operand(&partial->form, index);
            partial->operands[index] = bound(gen, &tree, &partial->form, &spec, *letters++);
        }
        note_feature(gen, form_feature(&partial->form));
        partial_emit(gen, partial);
    }
    for (uint32_t step = 0; step < tree.count; step++)
        if (!is_read(&tree, step) || chance(gen, REUSE_PERCENT))
            partial_add_results(gen, &tree.partials[step]);
    return true;
}
