/* Checks what attributes and metadata promise about values. */
#include "core/ir/eval_bounds.h"
#include "oracle/reference/ir/run.h"

typedef enum Answer { ANSWER_KEPT, ANSWER_UNKNOWN, ANSWER_BROKEN } Answer;

/* Whether one of the ranges has all the numbers from `first` to `first + spread`. */
static bool is_in_range(const Operand *range, Uint128 first, Uint128 spread, unsigned width) {
    Uint128 mask = low_mask128(width);
    for (uint32_t i = 0; i + 1 < range->count; i += 2) {
        Uint128 low = range->items[i].bits, size = (range->items[i + 1].bits - low) & mask;
        Uint128 least = (first - low) & mask;
        if (least < size && spread < size - least)
            return true;
    }
    return false;
}

static Answer check_range(const Operand *range, const IrValue *value, unsigned width) {
    if (is_in_range(range, value->bits, ~value->known, width))
        return ANSWER_KEPT;
    if (ir_is_known(value))
        return ANSWER_BROKEN;
    Bounds bounds;
    if (!ir_value_bounds(value, &(IrShape){1, width}, &bounds))
        return ANSWER_UNKNOWN;
    for (const Interval *half = bounds.halves; half < bounds.halves + 2; half++)
        if (!interval_is_empty(*half) &&
            !is_in_range(range, half->low, half->high - half->low, width))
            return ANSWER_UNKNOWN;
    return ANSWER_KEPT;
}

static Answer check_classes(uint32_t excluded, const IrValue *value, FloatFormat format) {
    enum { NAN_CLASSES = 3 };
    uint32_t classes = UINT32_MAX;
    Bounds bounds;
    if (!ir_is_known(value) && ir_is_nan(value, format))
        classes =
            value->bits & ir_quiet_bit(format) ? ir_class_bit(FLOAT_QUIET_NAN, false) : NAN_CLASSES;
    else if (ir_value_bounds(value, &(IrShape){1, float_width(format), format, true}, &bounds))
        classes = ir_float_classes(&bounds, format);
    if (!(classes & excluded))
        return ANSWER_KEPT;
    return classes & ~excluded ? ANSWER_UNKNOWN : ANSWER_BROKEN;
}

static Answer check_pointer(const Param *promises, const IrValue *value) {
    bool must_exist = promises->flags & IR_NONNULL;
    if (!ir_is_known(value))
        return must_exist || promises->align > 1 ? ANSWER_UNKNOWN : ANSWER_KEPT;
    bool is_misaligned = promises->align && value->bits & (promises->align - 1);
    return is_misaligned || (must_exist && !value->bits) ? ANSWER_BROKEN : ANSWER_KEPT;
}

static void keep_element(const Run *run, const Param *promises, const Type *type, IrValue *value,
                         uint32_t line) {
    unsigned width = ir_bit_width(run->family, type);
    uint32_t excluded = (uint32_t)(promises->flags >> IR_NOFPCLASS_SHIFT);
    Answer answer = ANSWER_KEPT;
    if (type->kind == TYPE_FLOAT && promises->flags & IR_FAST_MATH)
        ir_apply_fast_math(run->env.bounds, value, type->format, promises->flags, line);
    if (value->marks & IR_MARKS_POISON)
        return;
    if (type->kind == TYPE_POINTER)
        answer = check_pointer(promises, value);
    else if (type->kind == TYPE_FLOAT && excluded)
        answer = check_classes(excluded, value, type->format);
    else if (promises->range.kind == OPERAND_LIST)
        answer = check_range(&promises->range, value, width);
    if (answer == ANSWER_BROKEN)
        *value = ir_unknown(width, line, IR_MARK_POISON);
    else if (answer == ANSWER_UNKNOWN)
        *value =
            ir_unknown(width, value->line, IR_MARK_PERHAPS_POISON | (value->marks & IR_MARK_UNDEF));
}

static IrValue *keep_each(const Run *run, const Param *promises, const Type *type, IrValue *values,
                          uint32_t line) {
    if (!type->fields && !type->element) {
        keep_element(run, promises, type, values, line);
        return values + 1;
    }
    for (uint32_t i = 0; i < type->count; i++)
        values =
            keep_each(run, promises, type->fields ? type->fields[i] : type->element, values, line);
    return values;
}

bool ir_keep_promises(const Run *run, const Param *promises, IrValue *values, uint32_t line) {
    const IrValue *end = keep_each(run, promises, promises->value.type, values, line);
    for (; promises->flags & IR_NOUNDEF && values < end; values++)
        if (!ir_is_known(values) && values->marks & (IR_MARK_UNDEF | IR_MARKS_POISON))
            return ir_require_exact(run, values, line, "noundef is promised of");
    return true;
}

bool ir_finish_op(const Run *run, const Op *op, const Frame *frame) {
    const Instr *instr = op->step.instr;
    IrValue *results = frame->values + op->result;
    if (!instr->result_count)
        return true;
    if (op->has_promises) {
        const Operand *range = ir_range(instr);
        Param promises = {.value = instr->operands[0],
                          .flags = op->step.flags,
                          .range = range ? *range : (Operand){0}};
        if (!ir_keep_promises(run, &promises, results, instr->line))
            return false;
    }
    const ReferenceOptions *options = run->options;
    bool is_observed = (options->observe || options->alter) && frame->code->module == run->module;
    for (uint32_t i = 0; is_observed && i < op->step.result.count; i++) {
        Bounds bounds;
        bool is_bounded = results[i].bounded && op->step.result.width &&
                          ir_value_bounds(&results[i], &op->step.result, &bounds);
        Observation observation = {.instr = instr,
                                   .function = frame->code->index,
                                   .variable = instr->operands[0].index,
                                   .element = i,
                                   .thread = run->env.thread->id,
                                   .bits = results[i].bits,
                                   .exact = ir_is_exact(&results[i]),
                                   .bounds = is_bounded ? &bounds : NULL};
        Uint128 bits;
        if (options->alter && options->alter(options->context, &observation, &bits)) {
            results[i] = ir_exact(bits);
            observation.bits = bits;
            observation.exact = true;
            observation.bounds = NULL;
        }
        if (options->observe)
            options->observe(options->context, &observation);
    }
    return true;
}
