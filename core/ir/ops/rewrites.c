/* What contract, reassoc, arcp and afn let a compiler make of several float instructions. */
#include "core/ir/derivation.h"
#include "core/ir/ops/float.h"
#include "core/ir/ops/float_range.h"

/* The chain of a step's result, from those of its operands. */
typedef Chain ChainRule(const IrStep *step, ChainFormat format, const Chain *in,
                        const Bounds *bounds);

/* `plain` is the result if the step alone leaves nothing to regroup; else NULL. */
static IrValue regroup(IrStep *step, const IrValue *const *in, ChainRule *rule,
                       const IrValue *plain) {
    Bounds bounds[BOUNDS_MAX_OPERANDS], found;
    if (!ir_operand_bounds(step, in, bounds)) {
        IrValue unknown = ir_unknown_result(in, step->arity, step->width, step->line);
        unknown.marks |= step->flags & (IR_NNAN | IR_NINF) ? IR_MARK_PERHAPS_POISON : 0;
        return plain ? *plain : unknown;
    }
    Chain chains[BOUNDS_MAX_OPERANDS];
    chains[0] = ir_chain_of(in[0], &bounds[0], step->format);
    for (uint32_t i = 1; i < step->arity; i++)
        chains[i] = ir_chain_of(in[i], &bounds[i], step->format);
    ChainFormat format = {step->format, step->flushed_formats >> step->format & 1};
    IrDerivation derivation;
    derivation.chain = rule(step, format, chains, bounds);
    IrValue result = plain ? *plain
                           : ir_result_within(step, bounds,
                                              chain_bounds(&derivation.chain, step->format, &found)
                                                  ? BOUNDS_FOUND
                                                  : BOUNDS_UNSPECIFIED,
                                              &found);
    if (step->flags & IR_REASSOC)
        ir_derive(step, IR_MARK_CHAIN, &derivation, &result);
    return result;
}

static Chain sum_rule(const IrStep *step, ChainFormat format, const Chain *in,
                      UNUSED const Bounds *bounds) {
    Chain second = step->variant == FLOAT_SUBTRACT ? chain_negate(in[1]) : in[1];
    return chain_add(format, &in[0], &second);
}

static Chain product_rule(UNUSED const IrStep *step, ChainFormat format, const Chain *in,
                          UNUSED const Bounds *bounds) {
    return chain_multiply(format, &in[0], &in[1]);
}

static Chain fma_rule(UNUSED const IrStep *step, ChainFormat format, const Chain *in,
                      UNUSED const Bounds *bounds) {
    Chain product = chain_multiply(format, &in[0], &in[1]);
    return chain_add(format, &product, &in[2]);
}

/* An ulp is at most two roundings. The worst of the reciprocals is that of div.approx, with 2 ulps;
 * a reciprocal root instead stays within that and the rounding of the root that it replaces. */
enum { RECIPROCAL_ROUNDINGS = 5 };

static Chain quotient_rule(const IrStep *step, ChainFormat format, const Chain *in,
                           const Bounds *bounds) {
    Chain reciprocal =
        chain_reciprocal(&bounds[1], format.format, RECIPROCAL_ROUNDINGS + in[1].multiplications);
    format.may_flush |= step->flags & IR_AFN && format.format != FLOAT_F16;
    return chain_multiply(format, &in[0], &reciprocal);
}

enum { NEGATE_PRODUCT = 1, NEGATE_ADDEND = 2 };

static Uint128 eval_fused(IrStep *step, const Uint128 *in) {
    FloatFormat wide = step->shapes[2].format, own = step->shapes[0].format;
    uint64_t sign = float_sign_bit(wide), factors[] = {(uint64_t)in[0], (uint64_t)in[1]};
    for (size_t i = 0; own != wide && i < COUNT_OF(factors); i++)
        factors[i] = float_convert(wide, own, FLOAT_IEEE, factors[i]);
    return float_fma_scaled(step->result.format, wide, FLOAT_IEEE,
                            factors[0] ^ (step->variant & NEGATE_PRODUCT ? sign : 0), factors[1],
                            (uint64_t)in[2] ^ (step->variant & NEGATE_ADDEND ? sign : 0), 0);
}

/* Whether the ends of some bounds are numbers of a narrower format. If so, converts them. */
static bool fits_format(Bounds *bounds, FloatFormat format, FloatFormat narrow) {
    Bounds converted = bounds_none(float_width(narrow));
    for (const Interval *half = bounds->halves; half < bounds->halves + 2; half++) {
        if (interval_is_empty(*half))
            continue;
        uint64_t low = float_convert(narrow, format, FLOAT_IEEE, half->low);
        uint64_t high = float_convert(narrow, format, FLOAT_IEEE, half->high);
        if (float_convert(format, narrow, FLOAT_IEEE, low) != half->low ||
            float_convert(format, narrow, FLOAT_IEEE, high) != half->high)
            return false;
        bounds_include(&converted, low, high);
    }
    *bounds = converted;
    return true;
}

/* A widened product and a widened addend may be fused in their own format, if their sum is narrowed
 * again. That rounds only once, which shows if the wide sum lies at a tie. */
static void include_single_rounding(const IrStep *step, const IrValue *addend, FloatFormat narrow,
                                    IrValue *sum) {
    Bounds bounds;
    if (!ir_value_bounds(addend, &step->result, &bounds) ||
        !fits_format(&bounds, step->format, narrow) ||
        !ir_value_bounds(sum, &step->result, &bounds))
        return;
    Encoding encoding = encoding_of_float(step->format);
    Bounds wider = bounds_before_rounding(&bounds, step->format);
    Interval ends = bounds_extremes(&bounds, encoding), beyond = bounds_extremes(&wider, encoding);
    FloatFormat wide = step->format;
    if (float_compare(narrow, float_convert(narrow, wide, FLOAT_IEEE, ends.low),
                      float_convert(narrow, wide, FLOAT_IEEE, beyond.low)) == FLOAT_GREATER ||
        float_compare(narrow, float_convert(narrow, wide, FLOAT_IEEE, ends.high),
                      float_convert(narrow, wide, FLOAT_IEEE, beyond.high)) == FLOAT_LESS)
        *sum = ir_within(step->env->bounds, &wider, encoding, step->line);
}

/* Adds to `result` what the step gives if `source` is not rounded before `addend` is added. */
static void include_fused(const IrStep *step, const IrValue *source, const IrValue *addend,
                          uint32_t negations, IrValue *result) {
    static const IrEval fused_eval = {eval_fused, IR_MATH | IR_ROUNDS, .bounds = ir_at_corners};
    if (!(step->flags & IR_CONTRACT) || result->marks & IR_MARKS_POISON)
        return;
    const IrDerivation *product = source->derivation;
    IrShape own = {1, float_width(product->format), product->format, true};
    IrStep fused = *step;
    fused.eval = &fused_eval;
    fused.variant = negations ^ product->is_negated;
    fused.arity = 3;
    fused.shapes[2] = own.width > step->width ? own : step->shapes[0];
    fused.shapes[0] = fused.shapes[1] = own;
    IrValue a = ir_from_memory(product->operands[0], own.width);
    IrValue b = ir_from_memory(product->operands[1], own.width);
    IrValue other = ir_compute(&fused, (const IrValue *[]){&a, &b, addend});
    if (own.width < step->width && step->width == step->result.width)
        include_single_rounding(step, addend, own.format, &other);
    if (!ir_is_known(result) || !ir_is_known(&other) || result->bits != other.bits)
        *result = ir_choose(step->env->bounds, NULL, result, &other, &step->result, step->line);
}

/* One of the two terms of a sum. */
typedef struct Term {
    const IrValue *value;
    bool is_negated;
} Term;

static void fuse_terms(const IrStep *step, const Term terms[2], IrValue *result) {
    for (unsigned i = 0; i < 2; i++)
        if (terms[i].value->marks & IR_MARK_PRODUCT)
            include_fused(step, terms[i].value, terms[!i].value,
                          terms[i].is_negated * NEGATE_PRODUCT |
                              terms[!i].is_negated * NEGATE_ADDEND,
                          result);
}

static bool find_ranges(const IrStep *step, const IrValue *const *in, FloatRange ranges[2]) {
    return !(step->flags & IR_FPMATH) && ir_range_of_value(step, in[0], &ranges[0]) &&
           ir_range_of_value(step, in[1], &ranges[1]);
}

/* The origin of a range is the first instruction that had a choice. */
static uint32_t origin_of(const IrValue *const *in) {
    return in[!in[0]->bounded]->line;
}

static IrValue compute_product(IrStep *step, const IrValue *const *in) {
    FloatRange factors[2], product;
    if (!find_ranges(step, in, factors) || !ir_multiply_ranges(step->format, factors, &product))
        return ir_compute(step, in);
    return ir_within_range(step, &product, origin_of(in));
}

/* Cases see that a factor and the addend are one number, and ranges do not. */
static bool find_factors(const IrStep *step, const IrDerivation *product, const IrValue *addend,
                         FloatRange factors[2]) {
    for (unsigned i = 0; i < 2; i++) {
        const Value *factor = &product->operands[i];
        if (product->format != step->format || !ir_range_of_word(step, factor, &factors[i]) ||
            (factor->bounded && addend->bounded &&
             factor->bounded->fields->number == addend->bounded->fields->number))
            return false;
    }
    return true;
}

/* What ir_compute and fuse_terms give together, if ranges suffice. */
static bool find_sum_range(const IrStep *step, const IrValue *const *in, FloatRange *sum,
                           uint32_t *line) {
    FloatRange terms[2], factors[2];
    uint64_t sign = float_sign_bit(step->format), flip = step->variant == FLOAT_SUBTRACT ? sign : 0;
    if (!find_ranges(step, in, terms))
        return false;
    terms[1].sign ^= flip;
    *line = origin_of(in);
    if (!ir_add_ranges(step->format, terms, sum))
        return false;
    for (unsigned i = 0; i < 2 && step->flags & IR_CONTRACT; i++) {
        if (!(in[i]->marks & IR_MARK_PRODUCT))
            continue;
        if (!find_factors(step, in[i]->derivation, in[!i], factors))
            return false;
        factors[0].sign ^= (i ? flip : 0) ^ (in[i]->derivation->is_negated ? sign : 0);
        *line = step->line;
        if (!ir_include_fused_range(step->format, factors, &terms[!i], sum))
            return false;
    }
    return true;
}

static void mark_product(const IrStep *step, const IrValue *const *in, IrValue *result) {
    if (step->flags & IR_CONTRACT)
        ir_derive(step, IR_MARK_PRODUCT,
                  &(IrDerivation){.operands = {ir_to_memory(in[0], 0), ir_to_memory(in[1], 0)},
                                  .format = step->format},
                  result);
}

static bool has_magnitude(const IrStep *step, const IrValue *value, uint64_t magnitude) {
    uint64_t sign = float_sign_bit(step->format);
    return (value->known | (magnitude ? 0 : sign)) == IR_ALL_KNOWN &&
           (value->bits & ~sign) == magnitude;
}

static bool is_zero(const IrStep *step, const IrValue *value) {
    return has_magnitude(step, value, 0);
}

static bool is_unit(const IrStep *step, const IrValue *value) {
    return has_magnitude(step, value, float_one(step->format));
}

static bool is_negative(const IrStep *step, const IrValue *value) {
    return value->bits & float_sign_bit(step->format);
}

/* A sum with +0 turns -0 into +0. */
static bool adds_nothing(const IrStep *step, const IrValue *addend, bool is_negated) {
    return is_zero(step, addend) &&
           (step->flags & IR_NSZ || is_negative(step, addend) != is_negated);
}

/* Notes that `result` was rounded, where a contraction might have left it as it was. */
static void mark_rounded(const IrStep *step, bool is_unit_sum, IrValue *result) {
    ir_derive(
        step, IR_MARK_NARROWED,
        &(IrDerivation){.operands = {ir_to_memory(result, 0), value_exact(float_one(step->format))},
                        .format = step->format,
                        .is_unit_sum = is_unit_sum},
        result);
}

/* An operand, widened to take in what it was rounded from. */
static IrValue before_rounding(const IrStep *step, const IrValue *const *in, uint32_t index) {
    const IrValue *value = in[index];
    const IrShape *shape = &step->shapes[index];
    Bounds bounds;
    if ((value->marks & IR_MARK_CHAIN && value->derivation->chain.unit > 0) ||
        !ir_value_bounds(value, shape, &bounds))
        return *value;
    bounds = bounds_before_rounding(&bounds, shape->format);
    IrValue wider =
        ir_within(step->env->bounds, &bounds, encoding_of_float(shape->format), step->line);
    wider.marks = value->marks;
    wider.format = value->format;
    wider.derivation = value->derivation;
    return wider;
}

/* With contract, and ninf on the sum, (x + 1) * y becomes fma(x, y, y). */
static IrValue factor_of(const IrStep *step, const IrValue *const *in, uint32_t index) {
    const IrValue *factor = in[index];
    bool may_be_unit_sum = factor->marks & IR_MARK_CHAIN ? factor->derivation->chain.additions > 0
                                                         : factor->marks & IR_MARK_NARROWED &&
                                                               factor->derivation->is_unit_sum;
    return step->flags & IR_CONTRACT && may_be_unit_sum ? before_rounding(step, in, index)
                                                        : *factor;
}

static bool joins_chain(const IrStep *step, const IrValue *const *in, IrFlags joining) {
    uint8_t marks = 0;
    for (uint32_t i = 0; i < step->arity; i++)
        marks |= in[i]->marks;
    return (step->flags & joining && marks & IR_MARK_CHAIN) ||
           (step->flags & IR_REASSOC && marks & IR_MARK_PRODUCT);
}

/* Such a term, as a softmax's mask or first maximum, decides a sum in any grouping. */
static bool is_plain_infinity(const IrStep *step, const IrValue *value) {
    return !value->marks && has_magnitude(step, value, float_infinity(step->format));
}

/* A sum with +0 may be dropped too where no user can see a zero's sign. That changes a result only
 * through the rewrites that it opens, so a term that is exactly zero keeps its sign. */
static bool may_drop_addend(const IrStep *step, Term term, Term addend) {
    return adds_nothing(step, addend.value, addend.is_negated) ||
           (is_zero(step, addend.value) &&
            (!is_zero(step, term.value) || ir_may_be_rewritten(term.value)));
}

static bool may_distribute(const IrStep *step) {
    return step->flags & IR_CONTRACT && step->flags & IR_NINF;
}

/* A compiler drops what changes at most the sign, such as x * -1, and may then rewrite across it.
 * So here and below such a step passes its operand's derivation on. */
static void derive_sum(const IrStep *step, const Term terms[2], IrValue *result) {
    for (unsigned i = 0; i < 2; i++)
        if (terms[i].value->marks & IR_MARKS_DERIVED && may_drop_addend(step, terms[i], terms[!i]))
            ir_pass_derivation(step, terms[i].value, terms[i].is_negated, result);
    if (may_distribute(step) && !result->marks &&
        (is_unit(step, terms[0].value) || is_unit(step, terms[1].value)))
        mark_rounded(step, true, result);
}

IrValue ir_rewrite_sum(IrStep *step, const IrValue *const *in) {
    if (joins_chain(step, in, IR_REASSOC | IR_CONTRACT) && !is_plain_infinity(step, in[0]) &&
        !is_plain_infinity(step, in[1]))
        return regroup(step, in, sum_rule, NULL);
    const Term terms[] = {{in[0]}, {in[1], step->variant == FLOAT_SUBTRACT}};
    FloatRange sum;
    uint32_t line;
    bool has_range = !(step->flags & IR_REASSOC) && find_sum_range(step, in, &sum, &line);
    IrValue result = has_range ? ir_within_range(step, &sum, line) : ir_compute(step, in);
    if (step->flags & IR_REASSOC)
        return regroup(step, in, sum_rule, &result);
    if (!has_range)
        fuse_terms(step, terms, &result);
    derive_sum(step, terms, &result);
    return result;
}

IrValue ir_rewrite_product(IrStep *step, const IrValue *const *in) {
    if (joins_chain(step, in, IR_REASSOC))
        return regroup(step, in, product_rule, NULL);
    IrValue factors[] = {factor_of(step, in, 0), factor_of(step, in, 1)};
    const IrValue *sources[] = {&factors[0], &factors[1]};
    in = sources;
    IrValue result = compute_product(step, in);
    if (step->flags & IR_REASSOC)
        return regroup(step, in, product_rule, &result);
    mark_product(step, in, &result);
    for (unsigned i = 0; i < 2; i++)
        if (in[i]->marks & IR_MARKS_DERIVED && is_unit(step, in[!i]))
            ir_pass_derivation(step, in[i], is_negative(step, in[!i]), &result);
    return result;
}

static IrValue negative_zero(FloatFormat format) {
    return ir_exact(float_sign_bit(format));
}

static bool is_exact_product(const IrStep *step, const IrValue *const *in) {
    uint64_t a = (uint64_t)in[0]->bits, b = (uint64_t)in[1]->bits;
    return is_zero(step, in[0]) || is_zero(step, in[1]) ||
           (ir_is_known(in[0]) && ir_is_known(in[1]) &&
            float_mul(step->format, (FloatMode){ROUND_DOWN}, a, b) ==
                float_mul(step->format, (FloatMode){ROUND_UP}, a, b));
}

/* The product of an fma's factors, rounded. */
static IrValue product_of_factors(const IrStep *step, const IrValue *const *in) {
    IrStep product = *step;
    IrValue nothing = negative_zero(step->format);
    return ir_compute(&product, (const IrValue *[]){in[0], in[1], &nothing});
}

/* Allows for an fma that becomes a sum. */
static void include_sum(const IrStep *step, Term product, const IrValue *addend, IrValue *result) {
    const Term terms[] = {product, {addend}};
    fuse_terms(step, terms, result);
    derive_sum(step, terms, result);
}

/* A compiler may split it into a product and a sum, if that product is exact or may be rounded.
 * With a factor of 1 or -1 it is a sum already, and with an addend of zero a product. */
static IrValue rewrite_fma(IrStep *step, const IrValue *const *in, bool may_round_product) {
    bool has_unit = is_unit(step, in[0]) || is_unit(step, in[1]);
    bool may_split = !has_unit && (in[2]->marks & IR_MARKS_DERIVED || may_distribute(step)) &&
                     (may_round_product || is_exact_product(step, in));
    if (step->flags & IR_REASSOC || (has_unit && joins_chain(step, in, IR_CONTRACT)) ||
        (may_split && step->flags & IR_CONTRACT && in[2]->marks & IR_MARK_CHAIN))
        return regroup(step, in, fma_rule, NULL);
    IrValue result = ir_compute(step, in);
    if (adds_nothing(step, in[2], false) ||
        (is_zero(step, in[2]) && !is_zero(step, in[0]) && !is_zero(step, in[1])))
        mark_product(step, in, &result);
    for (unsigned i = 0; has_unit && i < 2; i++)
        if (is_unit(step, in[!i]))
            include_sum(step, (Term){in[i], is_negative(step, in[!i])}, in[2], &result);
    if (may_split) {
        IrValue product = product_of_factors(step, in);
        include_sum(step, (Term){&product}, in[2], &result);
    }
    return result;
}

IrValue ir_rewrite_fma(IrStep *step, const IrValue *const *in) {
    return rewrite_fma(step, in, false);
}

IrValue ir_rewrite_multiply_add(IrStep *step, const IrValue *const *in) {
    return rewrite_fma(step, in, true);
}

/* Whether the target may refine an estimate, to an accuracy that nothing states. */
static bool may_estimate_quotient(const IrStep *step, bool is_by_root) {
    ArchFamily family = step->env->arch->family;
    if (family == ARCH_X86)
        return step->format != FLOAT_F64 && step->flags & IR_ARCP && step->flags & IR_NINF;
    return step->format == FLOAT_F64 &&
           (step->flags & IR_AFN || (is_by_root && family == ARCH_AMD));
}

/* AMDGPU contracts a division by a root into an approximate instruction. */
IrValue ir_rewrite_quotient(IrStep *step, const IrValue *const *in) {
    bool is_by_root = step->flags & IR_CONTRACT && in[1]->marks & IR_MARK_ROOT;
    if (may_estimate_quotient(step, is_by_root)) {
        IrValue unknown = ir_unknown_result(in, 2, step->width, step->line);
        /* Operands with bounds are not to blame. */
        if ((ir_is_known(in[0]) || in[0]->bounded) && (ir_is_known(in[1]) || in[1]->bounded))
            unknown.line = step->line;
        return unknown;
    }
    if (is_by_root || step->flags & (IR_REASSOC | IR_ARCP | IR_AFN))
        return regroup(step, in, quotient_rule, NULL);
    IrValue result = ir_compute(step, in);
    if (is_unit(step, in[1]))
        ir_pass_derivation(step, in[0], is_negative(step, in[1]), &result);
    return result;
}

IrValue ir_rewrite_root(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (step->flags & IR_CONTRACT && (ir_is_known(&result) || result.bounded)) {
        result.marks |= IR_MARK_ROOT;
        result.format = (uint8_t)step->format;
    }
    return result;
}

IrValue ir_rewrite_scaling(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (ir_is_known(in[1]) && !in[1]->bits)
        ir_pass_derivation(step, in[0], false, &result);
    return result;
}

/* Under contract, two conversions in a row may become one, or none. */
static IrValue convert(IrStep *step, const IrValue *const *in) {
    IrValue result = ir_compute(step, in);
    if (in[0]->marks & IR_MARK_NARROWED) {
        IrValue nothing = negative_zero(in[0]->derivation->format);
        include_fused(step, in[0], &nothing, 0, &result);
    }
    return result;
}

/* opt computes in the narrow format what is narrowed at once, if the operands fit it. So the result
 * is still a product. */
static bool narrow_product(const IrStep *step, const IrDerivation *product, IrValue *result) {
    IrDerivation narrow = *product;
    narrow.format = step->result.format;
    for (size_t i = 0; i < COUNT_OF(narrow.operands); i++) {
        Bounds bounds = value_bounds(product->operands[i], float_width(product->format));
        if (!fits_format(&bounds, product->format, narrow.format))
            return false;
        narrow.operands[i] =
            value_within(step->env->bounds, &bounds, encoding_of_float(narrow.format), step->line);
    }
    ir_derive(step, IR_MARK_PRODUCT, &narrow, result);
    return true;
}

/* Likewise it is still a chain, and joins those that its operands were widened from. */
static bool narrow_chain(IrStep *step, const Chain *chain, IrValue *result) {
    if (chain->additions + chain->multiplications > RECIPROCAL_ROUNDINGS + 2)
        return false;
    FloatFormat format = step->result.format;
    IrDerivation narrow = {
        .chain = chain_narrow((ChainFormat){format, step->flushed_formats >> format & 1}, *chain)};
    Bounds bounds;
    if (chain->narrow_roundings > 0) {
        IrValue other =
            chain_bounds(&narrow.chain, format, &bounds)
                ? ir_within(step->env->bounds, &bounds, encoding_of_float(format), step->line)
                : ir_unknown(step->result.width, step->line, 0);
        *result = ir_choose(step->env->bounds, NULL, result, &other, &step->result, step->line);
    }
    ir_derive(step, IR_MARK_CHAIN, &narrow, result);
    return true;
}

IrValue ir_rewrite_narrowing(IrStep *step, const IrValue *const *in) {
    /* AMDGPU then goes through f32, and rounds twice. */
    if (step->flags & IR_AFN && step->width > 2 * step->result.width)
        return ir_unknown_result(in, 1, step->result.width, step->line);
    IrValue result = convert(step, in), nothing = negative_zero(step->format);
    const IrDerivation *source = in[0]->derivation;
    Bounds bounds;
    if (in[0]->marks & IR_MARK_PRODUCT) {
        include_fused(step, in[0], &nothing, 0, &result);
        if (narrow_product(step, source, &result))
            return result;
    } else if (in[0]->marks & IR_MARK_CHAIN && ir_operand_bounds(step, in, &bounds)) {
        if (step->flags & IR_CONTRACT && source->chain.unit <= 0) {
            bounds = bounds_before_rounding(&bounds, step->format);
            result = ir_compute_from_bounds(step, &bounds);
        }
        if (narrow_chain(step, &source->chain, &result))
            return result;
    }
    if (step->flags & IR_CONTRACT)
        ir_derive(step, IR_MARK_NARROWED,
                  &(IrDerivation){
                      .operands = {ir_to_memory(in[0], 0), value_exact(float_one(step->format))},
                      .format = step->format},
                  &result);
    return result;
}

/* DAGCombiner drops a narrowing and its reverse only with all these flags. */
static bool may_drop_narrowing(const IrStep *step) {
    const IrFlags dropping = IR_CONTRACT | IR_NNAN | IR_NINF;
    return (step->flags & dropping) == dropping;
}

IrValue ir_rewrite_widening(IrStep *step, const IrValue *const *in) {
    bool may_drop = may_drop_narrowing(step);
    IrValue result = may_drop ? convert(step, in) : ir_compute(step, in);
    Bounds bounds;
    if (in[0]->marks & IR_MARK_PRODUCT) {
        IrValue nothing = negative_zero(step->format);
        if (may_drop)
            include_fused(step, in[0], &nothing, 0, &result);
        ir_pass_derivation(step, in[0], false, &result);
    } else if (in[0]->marks & IR_MARK_CHAIN && ir_operand_bounds(step, in, &bounds)) {
        const Chain *chain = &in[0]->derivation->chain;
        if (chain->unit <= 0)
            bounds = bounds_before_rounding(&bounds, step->format);
        if (may_drop)
            result = ir_compute_from_bounds(step, &bounds);
        ir_derive(step, IR_MARK_CHAIN,
                  &(IrDerivation){.chain = chain_widen(chain, &bounds, step->format)}, &result);
    }
    return result;
}

IrValue ir_rewrite_promoted(IrStep *step, const IrValue *const *in) {
    IrValue own[IR_MAX_SOURCES];
    const IrValue *sources[IR_MAX_SOURCES];
    for (uint32_t i = 0; i < step->arity; i++) {
        bool is_promoted = step->shapes[i].width == 16 && in[i]->marks & IR_MARKS_DERIVED;
        own[i] = is_promoted && may_drop_narrowing(step) ? before_rounding(step, in, i) : *in[i];
        sources[i] = &own[i];
    }
    IrValue result = (step->eval->element ? step->eval->element : ir_compute)(step, sources);
    if (step->eval->traits & IR_ROUNDS && step->result.width == 16 && !result.marks)
        mark_rounded(step, false, &result);
    return result;
}
