#include "core/ir/eval.h"

#include <assert.h>

#include "core/ir/derivation.h"
#include "core/ir/eval_bounds.h"
#include "core/ir/layout.h"

enum { MAX_ELEMENTS = 1 << 16, MAX_CANDIDATES = 4, MAX_COMBINATIONS = 64 };

/* A compiler's output is run as if it took none of these freedoms. */
#define FREEING_FLAGS (IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN | IR_REASSOC | IR_FPMATH)

bool ir_shape_of(ArchFamily family, const Type *type, IrShape *shape) {
    uint64_t count = type->kind != TYPE_VOID;
    *shape = (IrShape){0};
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        if (!ir_shape_of(family, type->element, shape))
            return false;
        count = (uint64_t)shape->count * type->count;
    } else if (type->kind == TYPE_STRUCT) {
        count = 0;
        for (uint32_t i = 0; i < type->count; i++) {
            if (!ir_shape_of(family, type->fields[i], shape))
                return false;
            count += shape->count;
        }
        *shape = (IrShape){0};
    } else if (count) {
        *shape = (IrShape){1, ir_bit_width(family, type), type->format, type->kind == TYPE_FLOAT};
    }
    shape->count = (uint32_t)count;
    return type->kind != TYPE_OPAQUE && shape->width <= IR_MAX_WIDTH && count <= MAX_ELEMENTS;
}

bool ir_step_prepare(IrStep *step, IrEnvironment *env, const Instr *instr) {
    const IrOp *op = ir_op_of(instr);
    ArchFamily family = env->arch->family;
    const Type *result = ir_result_type(instr);
    *step = (IrStep){.env = env,
                     .instr = instr,
                     .eval = op->eval,
                     .flags = instr->flags & ~(env->bounds->is_concrete ? FREEING_FLAGS : 0),
                     .variant = op->variant,
                     .line = instr->line,
                     .source_count = MIN_OF(ir_source_count(instr), IR_MAX_SOURCES),
                     .field_count = 1};
    for (uint32_t i = 0; i < step->source_count; i++) {
        const Operand *source =
            op->action == IR_DO_UPDATE ? instr->operands : &ir_sources(instr)[i];
        if (source->kind != OPERAND_BLOCK && !ir_shape_of(family, source->type, &step->shapes[i]))
            return false;
    }
    step->is_plain = op->eval && op->eval->bits && !(step->flags & (IR_FAST_MATH | IR_FPMATH));
    step->arity = op->eval && op->eval->traits & IR_FOLDS ? 2 : step->source_count;
    if (step->arity > step->source_count)
        step->shapes[1] = step->shapes[0];
    step->width = step->shapes[0].width;
    step->format = step->shapes[0].format;
    if (!ir_shape_of(family, result, &step->result))
        return false;
    step->fields[0] = step->result;
    if (result->kind == TYPE_STRUCT && result->count == COUNT_OF(step->fields)) {
        step->field_count = result->count;
        for (uint32_t i = 0; i < result->count; i++)
            ir_shape_of(family, result->fields[i], &step->fields[i]);
    }
    return true;
}

IrValue ir_unknown_result(const IrValue *const *in, uint32_t count, unsigned width, uint32_t line) {
    uint8_t marks = 0;
    for (uint32_t i = count; i-- > 0;) {
        if (in[i]->marks & IR_MARK_POISON)
            return ir_unknown(width, in[i]->line, IR_MARK_POISON);
        marks |= in[i]->marks;
        line = ir_is_known(in[i]) ? line : in[i]->line;
    }
    return ir_unknown(width, line, marks & (IR_MARK_UNDEF | IR_MARK_PERHAPS_POISON));
}

static bool breaks_fast_math(FloatClass class, IrFlags flags) {
    return (flags & IR_NNAN && class >= FLOAT_QUIET_NAN) ||
           (flags & IR_NINF && class == FLOAT_INFINITE);
}

void ir_apply_fast_math(BoundsPool *pool, IrValue *value, FloatFormat format, IrFlags flags,
                        uint32_t line) {
    if (value->marks & IR_MARKS_POISON)
        return;
    IrShape shape = {1, float_width(format), format, true};
    Bounds bounds;
    bool is_bounded = ir_value_bounds(value, &shape, &bounds);
    IrMark poison = is_bounded ? ir_fast_math_poison(flags, &bounds, &shape) : 0;
    if (ir_is_nan(value, format))
        poison = flags & IR_NNAN ? IR_MARK_POISON : 0;
    else if (!is_bounded && flags & (IR_NNAN | IR_NINF))
        poison = IR_MARK_PERHAPS_POISON;
    if (poison) {
        *value = ir_unknown(shape.width, poison == IR_MARK_POISON ? line : value->line, poison);
    } else if (is_bounded && flags & IR_NSZ && ir_include_both_zeros(&bounds, format)) {
        IrValue wider = ir_within(pool, &bounds, encoding_of_float(format), line);
        wider.marks = value->marks;
        wider.format = value->format;
        wider.derivation = value->derivation;
        *value = wider;
    } else if (!is_bounded && flags & IR_NSZ && !(value->bits & ~float_sign_bit(format))) {
        ir_mark_unknown(value, float_sign_bit(format), line);
    }
}

static IrValue compute_from_bounds(IrStep *step, const Uint128 *in) {
    IrValue values[IR_MAX_SOURCES];
    const IrValue *sources[IR_MAX_SOURCES];
    Bounds bounds[BOUNDS_MAX_OPERANDS];
    for (uint32_t i = 0; i < step->arity; i++) {
        values[i] = ir_exact(in[i]);
        sources[i] = &values[i];
    }
    return ir_operand_bounds(step, sources, bounds)
               ? ir_compute_from_bounds(step, bounds)
               : ir_unknown(step->fields[step->field].width, step->line, 0);
}

/* The result that `bits` gave, with what fast-math flags, flushing and NaN payloads leave open. */
static IrValue apply_float_rules(IrStep *step, const Uint128 *in, Uint128 bits) {
    const IrShape *shape = &step->fields[step->field];
    IrTrait traits = step->eval->traits;
    uint32_t flushed = traits & IR_MATH ? step->flushed_formats : 0;
    bool signalling = false, is_free = traits & IR_ROUNDS && step->flags & IR_FPMATH;
    for (uint32_t i = 0; i <= step->arity; i++) {
        const IrShape *own = i < step->arity ? &step->shapes[i] : shape;
        if (!own->is_float)
            continue;
        FloatClass class = float_classify(own->format, (uint64_t)(i < step->arity ? in[i] : bits));
        if (breaks_fast_math(class, step->flags))
            return ir_unknown(shape->width, step->line, IR_MARK_POISON);
        signalling |= class == FLOAT_SIGNALLING_NAN;
        is_free |= (class == FLOAT_SUBNORMAL && flushed >> own->format & 1) ||
                   (class == FLOAT_ZERO && step->flags & IR_NSZ);
    }
    is_free |= traits & IR_ROUNDS && flushed >> shape->format & 1 &&
               (bits & ~float_sign_bit(shape->format)) == float_least_normal(shape->format);
    if (is_free || step->result_kind == IR_RESULT_BOUNDED)
        return compute_from_bounds(step, in);
    if (shape->is_float && traits & IR_MATH && float_is_nan(shape->format, (uint64_t)bits))
        return ir_some_nan(shape->format, !signalling, step->line);
    return ir_exact(bits);
}

/* Leaves IR_RESULT_UNDEFINED in the step for the caller to act on. */
static IrValue compute_exact(IrStep *step, const Uint128 *in) {
    const IrShape *shape = &step->fields[step->field];
    step->result_kind = IR_RESULT_EXACT;
    Uint128 bits = step->eval->bits(step, in) & low_mask128(shape->width);
    if (step->result_kind > IR_RESULT_BOUNDED)
        return ir_unknown(shape->width, step->line,
                          step->result_kind == IR_RESULT_POISON ? IR_MARK_POISON : 0);
    bool has_rules =
        step->flags & (IR_NNAN | IR_NINF | IR_NSZ | IR_FPMATH) || step->flushed_formats;
    if (!has_rules && step->result_kind == IR_RESULT_BOUNDED)
        return compute_from_bounds(step, in);
    if (!has_rules && !(shape->is_float && float_is_nan(shape->format, (uint64_t)bits)))
        return ir_exact(bits);
    return apply_float_rules(step, in, bits);
}

/* Values to try in place of an operand that is not exact. */
typedef struct Candidates {
    Uint128 bits[MAX_CANDIDATES];
    uint32_t count;
    bool complete; /* they stand for every value that it may have; else they are its extremes */
} Candidates;

static Candidates find_candidates(const IrStep *step, const IrShape *shape, IrValue value) {
    Uint128 least = value.bits, unknown = ~value.known, sign = unknown & ir_sign_bit(shape->width);
    if (!(unknown & (unknown - 1)))
        return (Candidates){{least, least | unknown}, unknown ? 2 : 1, true};
    if (shape->is_float && step->eval->traits & IR_MATH && ir_is_nan(&value, shape->format)) {
        Uint128 nan = least | float_infinity(shape->format) | 1;
        Uint128 quiet = unknown & ir_quiet_bit(shape->format);
        return (Candidates){
            {nan, nan | sign, nan | quiet, nan | sign | quiet}, quiet ? 4 : 2, true};
    }
    return (Candidates){
        {least, least | unknown, least | sign, (least | unknown) ^ sign}, sign ? 4 : 2, false};
}

static IrValue try_candidates(IrStep *step, const IrValue *const *in) {
    unsigned width = step->fields[step->field].width;
    IrValue unknown_result = ir_unknown_result(in, step->arity, width, step->line),
            merged = unknown_result;
    Candidates candidates[IR_MAX_SOURCES];
    uint32_t combinations = 1, undefined = 0;
    bool complete = true;
    for (uint32_t i = 0; i < step->arity; i++) {
        candidates[i] = find_candidates(step, &step->shapes[i], *in[i]);
        combinations *= candidates[i].count;
        complete &= candidates[i].complete;
    }
    if (!complete && step->flags & (IR_NNAN | IR_NINF))
        unknown_result.marks |= IR_MARK_PERHAPS_POISON;
    if (unknown_result.marks & IR_MARKS_POISON || combinations > MAX_COMBINATIONS)
        return unknown_result;
    for (uint32_t combination = 0; combination < combinations; combination++) {
        Uint128 bits[IR_MAX_SOURCES];
        for (uint32_t i = 0, rest = combination; i < step->arity; rest /= candidates[i++].count)
            bits[i] = candidates[i].bits[rest % candidates[i].count];
        IrValue result = compute_exact(step, bits);
        undefined += step->result_kind == IR_RESULT_UNDEFINED;
        merged = combination ? ir_either(&merged, &result, width, unknown_result.line) : result;
    }
    if (undefined)
        step->env->status = undefined == combinations || unknown_result.marks & IR_MARK_UNDEF
                                ? RUN_UNDEFINED
                                : RUN_UNSPECIFIED;
    if (!complete && merged.marks & IR_MARKS_POISON)
        return ir_unknown(width, unknown_result.line,
                          IR_MARK_PERHAPS_POISON | (unknown_result.marks & IR_MARK_UNDEF));
    if (!complete && !(step->eval->traits & IR_MONOTONE))
        return unknown_result;
    merged.marks |= ir_is_known(&merged) ? 0 : unknown_result.marks;
    return merged;
}

IrValue ir_compute(IrStep *step, const IrValue *const *in) {
    Uint128 bits[IR_MAX_SOURCES], unknown = 0;
    bool is_bounded = false;
    uint32_t object = NO_OBJECT;
    for (uint32_t i = step->arity; i-- > 0;) {
        bits[i] = in[i]->bits;
        unknown |= ~in[i]->known;
        is_bounded |= in[i]->bounded != NULL;
        object = in[i]->object != NO_OBJECT ? in[i]->object : object;
    }
    IrValue result;
    if (!unknown)
        result = compute_exact(step, bits);
    else if (!is_bounded || object != NO_OBJECT || !ir_compute_bounded(step, in, &result))
        result = try_candidates(step, in);
    if (!unknown && step->result_kind == IR_RESULT_UNDEFINED)
        step->env->status = RUN_UNDEFINED;
    result.object = object;
    return result;
}

/* Nearly every element has exact operands and an exact result, and takes this short cut. */
static inline bool evaluate_plainly(IrStep *step, const IrValue *const *in, IrValue *result) {
    Uint128 bits[IR_MAX_SOURCES];
    if (!step->is_plain || step->flushed_formats)
        return false;
    for (uint32_t i = 0; i < step->arity; i++) {
        if (!ir_is_exact(in[i]) || in[i]->marks)
            return false;
        bits[i] = in[i]->bits;
    }
    const IrShape *shape = &step->fields[step->field];
    step->result_kind = IR_RESULT_EXACT;
    Uint128 answer = step->eval->bits(step, bits) & low_mask128(shape->width);
    if (step->result_kind != IR_RESULT_EXACT ||
        (shape->is_float && float_is_nan(shape->format, (uint64_t)answer)))
        return false;
    *result = ir_exact(0);
    result->bits = answer; /* apart, or GCC takes it through the stack */
    return true;
}

static inline void evaluate_element(IrStep *step, const IrValue *const *in, IrValue *result) {
    if (evaluate_plainly(step, in, result))
        return;
    if (step->flags & IR_CONTRACT && step->width == 16 && step->eval->traits & IR_MATH)
        *result = ir_rewrite_promoted(step, in);
    else
        *result = (step->eval->element ? step->eval->element : ir_compute)(step, in);
}

static void evaluate_fold(IrStep *step) {
    IrValue total = step->sources[0][0];
    for (uint32_t source = 0; source < step->source_count; source++) {
        for (uint32_t i = source == 0; i < step->shapes[source].count; i++) {
            assert(step->arity == 2);
            evaluate_element(step, (const IrValue *[]){&total, &step->sources[source][i]}, &total);
        }
    }
    *step->results = total;
}

static void evaluate_packed(IrStep *step) {
    IrStep scalar = *step;
    IrValue packed[IR_MAX_SOURCES];
    for (uint32_t i = 0; i < step->source_count; i++) {
        const IrShape *shape = &step->shapes[i];
        scalar.shapes[i] = (IrShape){.count = 1, .width = shape->width * shape->count};
        packed[i] = ir_gather_bits(step->sources[i], shape->width, 0, scalar.shapes[i].width);
        scalar.sources[i] = &packed[i];
    }
    unsigned width = step->result.width;
    scalar.fields[0] = (IrShape){.count = 1, .width = width * step->result.count};
    IrValue result = ir_compute(&scalar, scalar.sources);
    for (size_t i = 0; i < step->result.count; i++)
        step->results[i] = ir_gather_bits(&result, scalar.fields[0].width, i * width, width);
}

static void evaluate_elements(IrStep *step) {
    IrValue *result = step->results;
    for (uint32_t field = 0; field < step->field_count; field++) {
        step->field = field;
        for (uint32_t element = 0; element < step->fields[field].count; element++) {
            const IrValue *in[IR_MAX_SOURCES];
            for (uint32_t i = 0; i < step->arity; i++)
                in[i] = step->sources[i] + (step->shapes[i].count > 1 ? element : 0);
            evaluate_element(step, in, result++);
        }
    }
}

void ir_evaluate(IrStep *step) {
    if (step->eval->whole)
        step->eval->whole(step);
    else if (step->eval->traits & IR_FOLDS)
        evaluate_fold(step);
    else if (step->eval->traits & IR_PACKED)
        evaluate_packed(step);
    else if (step->result.count == 1)
        evaluate_element(step, step->sources, step->results);
    else
        evaluate_elements(step);
}
