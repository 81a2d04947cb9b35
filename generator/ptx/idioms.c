/* Small trees of the kind that programmers write and compilers recognise. Each step has
 * alternatives and now and then takes a stray operand, so that near misses come as often as
 * matches: a rewrite that checks too little shows on those. */
#include <string.h>

#include "generator/ptx/compute.h"
#include "generator/ptx/operands.h"

enum { MAX_STEPS = 4, SHARED_VALUES = 3, STRAY_PERCENT = 6, REUSE_PERCENT = 15 };

/* `spellings` is for spelling_choose; # is the width and @ twice that.
 * `sources` has a letter for each source:
 *   a b c  values, shared by the steps       1 2 3  the result of that step
 *   x y    constants, shared too             ?      anything
 *   k      a position; j is the width less k s      the sign's position
 *   m      the bits below k; n is the others z o f  zero, one, all ones */
typedef struct Step {
    const char *spellings, *sources;
} Step;

#define COMPARE "setp.eq|ne|lt|le|gt|ge.s#|u#"
#define ORDER "setp.lt|le|gt|ge.s#|u#"
#define MERGE "or|xor.b#"
#define LOGIC "and|or|xor.b#"
#define SUM "add|sub.s#"
#define RIGHT "shr.u#|s#"
#define EXTREME "min|max.s#|u#"
#define SET "set.eq|ne|lt|le|gt|ge.u32|s32.s#|u#"

static const Step idioms[][MAX_STEPS] = {
    /* Shifts, masks and fields. */
    {{"shl.b#", "ak"}, {RIGHT, "aj"}, {MERGE, "12"}},
    {{"shl.b#", "ak"}, {RIGHT, "bj"}, {SUM, "12"}},
    {{"shl.b#", "ak"}, {RIGHT, "1k"}},
    {{"shl.b#", "aj"}, {RIGHT, "1?"}},
    {{RIGHT, "ak"}, {"shl.b#", "1k"}},
    {{RIGHT, "a?"}, {"and.b#", "1m"}},
    {{LOGIC, "ax"}, {RIGHT, "1k"}},
    {{LOGIC, "an"}, {"shl.b#", "1j"}},
    {{"and.b#", "am"}, {"and.b#", "bn"}, {MERGE, "12"}},
    {{"and.b#", "am"}, {"shl.b#", "bk"}, {MERGE, "12"}},
    {{"shl.b#", "o?"}, {SUM, "1o"}, {LOGIC, "a2"}},
    /* Scaled sums. */
    {{"shl.b#", "ak"}, {SUM, "b1"}},
    {{RIGHT, "ak"}, {SUM, "1b"}, {SUM, "2?"}},
    {{SUM, "ax"}, {"shl.b#", "1k"}, {SUM, "2y"}},
    {{"mul.lo|hi.s#|u#", "a?"}, {SUM, "b1"}},
    {{SUM, "ax"}, {"mul.lo|hi.s#|u#", "1y"}},
    {{"mul.lo.s#", "ax"}, {"mul.lo.s#", "ay"}, {SUM, "12"}},
    {{"mul.wide.s#|u#", "a?"}, {"add|sub.s@", "1?"}, {"shr.u@|s@", "2?"}},
    {{SUM, "ab"}, {SUM, "1c"}, {SUM, "2a"}},
    /* Negations, which most machine instructions can absorb. */
    {{"neg|abs.s#", "?"}, {"", "1"}},
    {{"not.b#", "a"}, {"", "1"}},
    {{"sub.s#", "xa"}, {"", "1"}},
    {{"not.b#", "a"}, {LOGIC, "1b"}, {LOGIC, "2a"}},
    {{"neg.s#", "a"}, {LOGIC, "1a"}},
    {{SUM, "ao"}, {LOGIC, "1a"}, {COMPARE, "2z"}},
    /* Signs, minima and clamps. */
    {{RIGHT, "as"}, {"xor.b#", "a1"}, {SUM, "21"}},
    {{ORDER, "az"}, {"neg.s#", "a"}, {"selp.b#", "2a1"}},
    {{COMPARE, "ab"}, {"selp.b#", "ab1"}},
    {{COMPARE, "ax"}, {"selp.b#", "xa1"}},
    {{EXTREME, "ax"}, {EXTREME, "1y"}},
    {{EXTREME, "az"}, {EXTREME, "1m"}, {"", "2"}},
    {{EXTREME, "ab"}, {EXTREME, "1c"}, {COMPARE, "2a"}},
    {{SUM, "a?"}, {EXTREME, "1?"}},
    {{EXTREME, "ab"}, {EXTREME, "ab"}, {SUM, "12"}},
    {{"sub.s#", "ab"}, {"neg.s#", "1"}, {"max.s#", "12"}, {SUM, "3c"}},
    /* Comparisons, and truth values as numbers. */
    {{SUM, "ab"}, {ORDER, "1a"}, {"selp.b#", "oz2"}, {SUM, "c3"}},
    {{SUM, "ab"}, {ORDER, "1a"}, {"selp.b#", "f12"}},
    {{SUM, "ax"}, {COMPARE, "1y"}},
    {{"sub.s#", "ab"}, {COMPARE, "1z"}, {COMPARE, "ab"}},
    {{COMPARE, "ax"}, {COMPARE, "ay"}, {"and|or|xor.pred", "12"}},
    {{COMPARE, "a?"}, {"selp.b#", "xy1"}, {COMPARE, "2x"}},
    {{COMPARE, "a?"}, {"selp.b#", "fz1"}, {"", "2"}},
    {{COMPARE, "a?"}, {"selp.b#", "oz1"}, {"", "2"}},
    {{COMPARE, "a?"}, {SUM, "b?"}, {"selp.b#", "2b1"}},
    {{SET, "a?"}, {"", "1"}},
    {{"", "a"}, {COMPARE, "1z"}, {"selp.b#", "?12"}},
    /* What is known of a value's bits, handed to any instruction. */
    {{"and.b#", "am"}, {"", "1"}},
    {{"or.b#", "ax"}, {"", "1"}},
    {{RIGHT, "ak"}, {"", "1"}},
    {{"shl.b#", "ak"}, {"", "1"}},
    {{"cvt.s#|u#.s8|u8|s16|u16", "a"}, {"", "1"}},
    {{"cvt.s@|u@.s#|u#", "a"},
     {"cvt.s@|u@.s#|u#", "b"},
     {"add|sub|min|max.s@", "12"},
     {"shr.u@|s@", "3?"}},
};

typedef struct Bindings {
    uint32_t bits, position;
    Operand values[SHARED_VALUES];
    uint64_t constants[2];
    Operand results[MAX_STEPS];
} Bindings;

static Operand bound(Generator *gen, Bindings *bindings, char letter) {
    uint32_t bits = bindings->bits, position = bindings->position;
    if (letter >= '1' && letter < '1' + MAX_STEPS)
        return bindings->results[letter - '1'];
    if (letter >= 'a' && letter < 'a' + SHARED_VALUES) {
        Operand *value = &bindings->values[letter - 'a'];
        if (value->kind == OPERAND_NONE)
            *value = pool_integer(gen, bits);
        return *value;
    }
    switch (letter) {
    case 'x': return constant_bits(bits, bindings->constants[0]);
    case 'y': return constant_bits(bits, bindings->constants[1]);
    case 'k': return word(position);
    case 'j': return word(bits - position);
    case 's': return word(bits - 1);
    case 'm': return constant_bits(bits, low_mask(position));
    case 'n': return constant_bits(bits, ~low_mask(position));
    case 'z': return constant_bits(bits, 0);
    case 'o': return constant_bits(bits, 1);
    case 'f': return constant_bits(bits, UINT64_MAX);
    default: return (Operand){0};
    }
}

/* A step without a spelling is any instruction of the mix. The pool's newest unused value is
 * its likeliest operand. */
static void any_step(Generator *gen) {
    enum { EAGER = 85 };
    uint32_t recency = gen->style.recency;
    gen->style.recency = EAGER;
    ptx_compute_plain(gen);
    gen->style.recency = recency;
}

static Operand spelled_step(Generator *gen, Bindings *bindings, const Step *step) {
    char generic[SPELLING_SIZE], spelling[SPELLING_SIZE];
    spelling_choose(gen, generic, step->spellings);
    PartialInstr partial = {.form = *form_spelled(spell(spelling, generic, bindings->bits))};
    for (uint32_t i = 0; step->sources[i]; i++) {
        uint32_t index = partial.form.result_count + i;
        PtxOperand spec = ptx_operand(&partial.form, index);
        Operand source = bound(gen, bindings, step->sources[i]);
        bool is_result = step->sources[i] >= '1' && step->sources[i] < '1' + MAX_STEPS;
        if (source.kind != OPERAND_NONE && source.type->bits >= spec.bits &&
            (is_result || !chance(gen, STRAY_PERCENT)))
            partial.operands[index] = source;
    }
    partial_emit(gen, &partial);
    for (uint32_t i = 1; i < partial.form.result_count; i++)
        pool_add(gen, partial.operands[i]);
    return partial.operands[0];
}

static bool is_read_later(const Step *steps, uint32_t index) {
    for (uint32_t i = index + 1; i < MAX_STEPS && steps[i].sources; i++)
        if (*steps[i].spellings && strchr(steps[i].sources, '1' + (int)index))
            return true;
    return false;
}

static bool doubles_width(const Step *steps) {
    for (uint32_t i = 0; i < MAX_STEPS && steps[i].sources; i++)
        if (strchr(steps[i].spellings, '@'))
            return true;
    return false;
}

void ptx_idiom(Generator *gen) {
    const Step *steps = RANDOM_PICK(gen->random, idioms);
    Bindings bindings = {.bits = draw_width(gen)};
    if (doubles_width(steps))
        bindings.bits = has_feature(gen, FEATURE_WIDE) ? MIN_OF(bindings.bits, 32) : 16;
    bindings.position = edge_position(gen, bindings.bits);
    for (uint32_t i = 0; i < COUNT_OF(bindings.constants); i++)
        bindings.constants[i] = edge_integer(gen, bindings.bits);
    note_feature(gen, FEATURE_IDIOMS);
    for (uint32_t i = 0; i < MAX_STEPS && steps[i].sources; i++) {
        if (!*steps[i].spellings) {
            any_step(gen);
            if (is_read_later(steps, i))
                bindings.results[i] = pool_integer(gen, bindings.bits);
            continue;
        }
        bindings.results[i] = spelled_step(gen, &bindings, &steps[i]);
        if (!is_read_later(steps, i) || chance(gen, REUSE_PERCENT))
            pool_add(gen, bindings.results[i]);
    }
}
