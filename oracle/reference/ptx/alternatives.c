/* The other results that the PTX manual permits an instruction, given how its sources were made. */
#include <string.h>

#include "core/base/random.h"
#include "oracle/reference/ptx/run.h"

enum { DERIVATION_BITS = 16, MOST_ALTERNATIVES = 256, HALF_WORD = 16, WORD = 32 };

/* How a thread came by a value. The table is a cache: what it has lost offers no alternative. */
struct Derivation {
    uint64_t key;
    uint64_t bits;
    uint64_t parts[2]; /* a product's factors, or a 16-bit result in 32 bits */
};

typedef struct Context {
    Run *run;
    const Thread *thread;
    const Op *op;
    const PtxStep *step;
} Context;

static Derivation *derivation_slot(const Context *context, uint64_t subject, uint64_t *key) {
    Run *run = context->run;
    if (!run->derivations)
        run->derivations = ARENA_ARRAY(run->arena, Derivation, 1 << DERIVATION_BITS);
    *key = random_mix(subject, context->thread->id) | UINT64_C(1) << 63;
    return &run->derivations[*key & low_mask(DERIVATION_BITS)];
}

static void remember(const Context *context, uint64_t subject, Derivation derivation) {
    *derivation_slot(context, subject, &derivation.key) = derivation;
}

static const Derivation *recall(const Context *context, uint64_t subject, uint64_t bits) {
    uint64_t key;
    const Derivation *found = derivation_slot(context, subject, &key);
    return found->key == key && found->bits == bits ? found : NULL;
}

static bool is_named(const Context *context, const char *name) {
    return string_equal(context->op->instr->opcode->name, name);
}

/* Products that name no rounding. They go by their bits, so that they are known again after a
 * move, a call or a stay in memory. */

static bool is_float_arithmetic(const PtxStep *step) {
    return step->type && type_scalar(step->type)->kind == TYPE_FLOAT && !step->instr->types[1];
}

static bool names_rounding(const PtxStep *step) {
    return ptx_choice(step->instr, PTX_RN, PTX_RP) != PTX_NO_SUFFIX;
}

static uint64_t sign_bits(const Type *type) {
    uint64_t signs = 0;
    for (unsigned lane = 1; lane <= type_lanes(type); lane++)
        signs |= UINT64_C(1) << (lane * type_scalar(type)->bits - 1);
    return signs;
}

static void remember_product(const Context *context) {
    const PtxStep *step = context->step;
    if (!is_float_arithmetic(step) || !is_named(context, "mul") || names_rounding(step) ||
        step_has(step, PTX_SAT) || !value_is_known(step->results[0]))
        return;
    uint64_t signs = sign_bits(step->type), magnitude = step->results[0].bits & ~signs;
    /* A factor of 1 leaves the earlier product as it was. */
    if (magnitude == (source_bits(step, 0) & ~signs) ||
        magnitude == (source_bits(step, 1) & ~signs))
        return;
    remember(context, magnitude,
             (Derivation){.bits = magnitude,
                          .parts = {source_bits(step, 0) & ~signs, source_bits(step, 1) & ~signs}});
}

typedef uint64_t ElementRule(FloatFormat format, FloatMode mode, const uint64_t factors[2],
                             uint64_t other);

static uint64_t merge(FloatFormat format, FloatMode mode, const uint64_t factors[2],
                      uint64_t other) {
    return float_mul(format, mode, factors[0], float_mul(format, mode, factors[1], other));
}

static uint64_t fuse(FloatFormat format, FloatMode mode, const uint64_t factors[2],
                     uint64_t other) {
    return float_fma(format, mode, factors[0], factors[1], other);
}

/* Bit 0 of `variant` says which source is the product, and bit 1 swaps its factors. */
static bool use_factors(const Context *context, unsigned variant, ElementRule *rule,
                        Value *result) {
    const PtxStep *step = context->step;
    uint64_t signs = sign_bits(step->type);
    uint64_t sources[] = {source_bits(step, 0),
                          source_bits(step, 1) ^ (is_named(context, "sub") ? signs : 0)};
    uint64_t product = sources[variant & 1], other = sources[~variant & 1];
    const Derivation *made = recall(context, product & ~signs, product & ~signs);
    if (!made)
        return false;
    const Type *element = type_scalar(step->type);
    bool flushes = step_has(step, PTX_FTZ);
    FloatMode mode = {.flush_result = flushes ? FLUSH_AFTER_ROUNDING : FLUSH_NEVER,
                      .flush_inputs = flushes};
    uint64_t first = made->parts[variant >> 1] | (product & signs);
    uint64_t second = made->parts[!(variant >> 1)];
    *result = value_exact(0);
    for (unsigned at = 0; at < step->type->bits; at += element->bits) {
        const uint64_t factors[] = {bit_field(first, at, element->bits),
                                    bit_field(second, at, element->bits)};
        uint64_t bits = rule(element->format, mode, factors, bit_field(other, at, element->bits));
        if (step_has(step, PTX_SAT))
            bits = float_clamp_unit(element->format, bits);
        result->bits |= bits << at;
    }
    return true;
}

static bool merge_products(const Context *context, unsigned variant, Value *results) {
    const PtxStep *step = context->step;
    return is_float_arithmetic(step) && is_named(context, "mul") &&
           !ptx_choice(step->instr, PTX_RZ, PTX_RP) &&
           use_factors(context, variant, merge, results);
}

static bool fuse_product(const Context *context, unsigned variant, Value *results) {
    return is_float_arithmetic(context->step) &&
           (is_named(context, "add") || is_named(context, "sub")) &&
           !names_rounding(context->step) && use_factors(context, variant, fuse, results);
}

/* 16-bit arithmetic in 32-bit registers. Its results go by their registers, since a store or a
 * conversion to 16 bits cuts them down. */

static bool is_half_word(const Type *type) {
    return type && type_is_integer(type) && type->bits == HALF_WORD;
}

static const Type *promoted_type(const Type *type) {
    if (!is_half_word(type))
        return type;
    return type->kind == TYPE_SIGNED     ? type_signed(WORD)
           : type->kind == TYPE_UNSIGNED ? type_unsigned(WORD)
                                         : type_bits(WORD);
}

static uint64_t register_subject(const Context *context, const Slot *slot) {
    return ~(uintptr_t)&state_of(context->thread)->frame->slots[slot->index];
}

/* NULL unless the instruction computes with whole 16-bit registers. */
static const Type *half_word_type(const Context *context) {
    const Instr *instr = context->op->instr;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (instr->operands[i].kind == OPERAND_LIST)
            return NULL;
    const Type *type = instr->types[is_named(context, "cvt") || is_named(context, "set")];
    return is_half_word(type) ? type : NULL;
}

static const Derivation *extra_bits_of(const Context *context, uint32_t source) {
    const Slot *slot = &context->op->sources[source];
    if (slot->width != HALF_WORD || slot->in_pool)
        return NULL;
    return recall(context, register_subject(context, slot), context->step->sources[source].bits);
}

static bool reads_extra_bits(const Context *context) {
    for (uint32_t i = 0; i < context->op->source_count; i++)
        if (extra_bits_of(context, i))
            return true;
    return false;
}

static bool compute_promoted(const Context *context, Value *results) {
    const Op *op = context->op;
    const Type *type = half_word_type(context);
    if (!type)
        return false;
    Instr instr = *op->instr;
    /* A conversion may see its source's extra bits, as when it saturates, but gives none. */
    bool converts = is_named(context, "cvt");
    for (size_t i = converts; i < INSTR_TYPES; i++)
        instr.types[i] = promoted_type(instr.types[i]);
    uint8_t *high = memchr(instr.choices, PTX_HI, sizeof instr.choices);
    if (high && !is_named(context, "mul"))
        return false;
    if (high)
        *high = PTX_LO;
    Value sources[PTX_MAX_SOURCES];
    for (uint32_t i = 0; i < op->source_count; i++) {
        sources[i] = context->step->sources[i];
        if (op->sources[i].width != HALF_WORD)
            continue;
        const Derivation *made = extra_bits_of(context, i);
        sources[i] = made ? value_exact(made->parts[0])
                          : ptx_extend(sources[i], HALF_WORD, WORD, type->kind == TYPE_SIGNED);
    }
    PtxStep step = *context->step;
    step.instr = &instr;
    step.type = instr.types[0];
    step.width = step.width == HALF_WORD && !converts ? WORD : step.width;
    step.sources = step.originals = sources;
    step.results = results;
    results[0] = op->eval(&step);
    if (high)
        results[0] = ptx_extend(ptx_slice(results[0], HALF_WORD, HALF_WORD), HALF_WORD, WORD,
                                type->kind == TYPE_SIGNED);
    return value_is_known(results[0]);
}

static bool show_extra_bits(const Context *context, UNUSED unsigned variant, Value *results) {
    if (!compute_promoted(context, results))
        return false;
    results[0] = ptx_slice(results[0], 0, context->step->width);
    return true;
}

/* Extra bits that pass through are kept even if they suit this instruction's type, since the next
 * may have the other signedness. */
static void remember_extra_bits(const Context *context) {
    const PtxStep *step = context->step;
    if (step->width != HALF_WORD)
        return;
    Value promoted[PTX_MAX_RESULTS], narrow = step->results[0];
    Derivation made = {.bits = UINT64_MAX}; /* which no register holds */
    if (!is_named(context, "cvt") && compute_promoted(context, promoted) &&
        (promoted[0].bits & low_mask(HALF_WORD)) == narrow.bits &&
        (reads_extra_bits(context) ||
         promoted[0].bits !=
             ptx_extend(narrow, HALF_WORD, WORD, step->type->kind == TYPE_SIGNED).bits))
        made = (Derivation){.bits = narrow.bits, .parts = {promoted[0].bits}};
    remember(context, register_subject(context, &context->op->results[0]), made);
}

static bool divide_downwards(const Context *context, UNUSED unsigned variant, Value *results) {
    const PtxStep *step = context->step;
    bool is_quotient = is_named(context, "div");
    if (!(is_quotient || is_named(context, "rem")) || step->type->kind != TYPE_SIGNED)
        return false;
    Int128 a = source_number(step, 0), b = source_number(step, 1);
    if (!b || a % b == 0 || (a < 0) == (b < 0))
        return false;
    *results = value_exact((uint64_t)(is_quotient ? a / b - 1 : a % b + b) & low_mask(step->width));
    return true;
}

#define AGGRESSIVE                                                                                 \
    "by PTX 9.7.3.5, a mul that names no rounding may be optimised aggressively, and "

static const struct {
    /* False if it does not apply. */
    bool (*compute)(const Context *context, unsigned variant, Value *results);
    unsigned variants;
    const char *clause;
} rules[] = {
    {merge_products, 4, AGGRESSIVE "so be merged with the next one; mul.rn forbids that"},
    {fuse_product, 2, AGGRESSIVE "so be fused into a sum; mul.rn forbids that"},
    {show_extra_bits, 1,
     "by PTX 9.6.1, 16-bit arithmetic is machine-specific, and may keep bits above bit 15 until "
     "a cvt to 16 bits cuts them off"},
    {divide_downwards, 1,
     "by PTX 9.7.1.9, it is machine-dependent whether a negative quotient rounds towards zero"},
};

static bool lists(const AlternativeList *list, const Alternative *alternative) {
    LIST_EACH(each, list) {
        if (each->instr == alternative->instr && each->rule == alternative->rule)
            return true;
    }
    return false;
}

void ptx_consider_alternatives(Run *run, const Thread *thread, const Op *op, PtxStep *step) {
    if (!step->exact || !value_is_known(step->results[0]))
        return;
    Alternatives *alternatives = run->options->alternatives;
    const Context context = {run, thread, op, step};
    uint64_t usual = step->results[0].bits;
    Alternative alternative = {op->instr};
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        for (unsigned variant = 0; variant < rules[i].variants; variant++, alternative.rule++) {
            Value results[PTX_MAX_RESULTS];
            if (!rules[i].compute(&context, variant, results) || results[0].bits == usual)
                continue;
            alternative.clause = rules[i].clause;
            if (alternatives->met.count < MOST_ALTERNATIVES &&
                !lists(&alternatives->met, &alternative))
                LIST_PUSH(alternatives->arena, &alternatives->met, alternative);
            if (lists(&alternatives->taken, &alternative))
                memcpy(step->results, results, step->result_count * sizeof *results);
        }
    }
    remember_product(&context);
    remember_extra_bits(&context);
}
