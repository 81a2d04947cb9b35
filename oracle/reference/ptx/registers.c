/* From registers to a row's `eval`, and back. */
#include <string.h>

#include "core/base/random.h"
#include "oracle/reference/ptx/run.h"

static Value never_written(const Run *run, const Slot *slot, uint32_t line) {
    if (run->options->junk)
        return value_exact(random_mix(run->options->junk, slot->index) & low_mask(slot->width));
    Value value = value_unspecified(slot->width, line);
    value.unwritten = UINT8_MAX;
    return value;
}

NOINLINE void ptx_adjust_source(const Run *run, Value *source, const Slot *slot, uint32_t line) {
    Value value = *source;
    if (!value.known && !value.line && !slot->in_pool && !value.nan && !value.fusable)
        value = never_written(run, slot, line);
    if (value_is_known(value))
        value.bits += (uint64_t)slot->offset;
    else if (slot->offset)
        value = (Value){.line = value.line, .object = value.object, .unwritten = value.unwritten};
    if (slot->width < 64 && (slot->offset || slot->register_bits > slot->width))
        value = ptx_slice(value, 0, slot->width);
    *source = slot->negated ? ptx_negate(value) : value;
}

void ptx_read_sources(const Run *run, const Frame *frame, const Op *op, Value *sources) {
    const Slot *slot = op->sources;
    for (uint32_t left = op->source_count; left > 0; left--)
        copy_slot(run, frame, slot++, op, sources++);
}

uint32_t ptx_observe_register(const Run *run, const Thread *thread, const Op *op,
                              const Operand *variable, const Slot *slot) {
    Frame *frame = state_of(thread)->frame;
    const Function *function = frame->code->function;
    bool is_wide = function->variables.items[variable->index].type->bits > 64;
    Value low = frame->slots[slot->index];
    Value high = is_wide ? frame->slots[slot->index + 1] : value_exact(0);
    Observation observation = {
        .instr = op->instr,
        .function = (uint32_t)(function - run->module->functions.items),
        .variable = variable->index,
        .thread = thread->id,
        .bits = (Uint128)high.bits << 64 | low.bits,
        .exact = ptx_is_plain(low) && ptx_is_plain(high),
    };
    const ReferenceOptions *options = run->options;
    Uint128 bits;
    if (options->alter && options->alter(options->context, &observation, &bits)) {
        observation.bits = bits;
        observation.exact = true;
        frame->slots[slot->index] = value_exact((uint64_t)bits);
        if (is_wide)
            frame->slots[slot->index + 1] = value_exact((uint64_t)(bits >> 64));
    }
    if (options->observe)
        options->observe(options->context, &observation);
    return is_wide ? 2 : 1;
}

NOINLINE static void observe_results(const Run *run, const Thread *thread, const Op *op) {
    const Slot *slot = op->results;
    for (uint32_t result = 0; result < op->instr->result_count; result++) {
        const Operand *operand = &op->instr->operands[result];
        bool is_list = operand->kind == OPERAND_LIST;
        for (uint32_t i = 0; i < (is_list ? operand->count : 1); i++) {
            const Operand *item = is_list ? &operand->items[i] : operand;
            slot += item->kind == OPERAND_VARIABLE
                        ? ptx_observe_register(run, thread, op, item, slot)
                        : 1;
        }
    }
}

void ptx_write_results(const Run *run, const Thread *thread, const Op *op, const Value *results) {
    Value *registers = state_of(thread)->frame->slots;
    for (const Slot *slot = op->results, *end = slot + op->result_count; slot < end; slot++) {
        Value *result = &registers[slot->index];
        *result = *results++;
        if (slot->adjusts)
            *result = ptx_extend(*result, slot->width, slot->register_bits, slot->is_signed);
    }
    if (run->options->observe || run->options->alter)
        observe_results(run, thread, op);
}

/* Only the bits below an object's alignment are the same wherever it is put. */
static Value as_number(const Run *run, Value address, const Op *op, uint32_t source) {
    uint64_t below = address.object == PTX_MIXED_OBJECTS
                         ? 0
                         : memory_alignment(run->machine, address.object & ~PTX_NEGATED_OBJECT) - 1;
    unsigned width = op->action == PTX_DO_ATOMIC ? op->sources[1].width : op->sources[source].width;
    uint64_t known = address.known & (below | ~low_mask(width));
    return (Value){.bits = address.bits & known, .known = known, .line = op->instr->line};
}

/* The least and the greatest, as bits without the sign. */
static Interval magnitudes(Value value, unsigned width) {
    Bounds bounds = value_bounds(value, width);
    uint64_t mask = low_mask(width - 1);
    Interval all = {mask, 0};
    for (const Interval *half = bounds.halves; half < bounds.halves + 2; half++)
        if (!interval_is_empty(*half))
            all =
                (Interval){MIN_OF(all.low, half->low & mask), MAX_OF(all.high, half->high & mask)};
    return all;
}

static bool has_same_magnitude(Value a, Value b, unsigned width) {
    Interval ours = magnitudes(a, width), theirs = magnitudes(b, width);
    return ours.low == theirs.low && ours.high == theirs.high;
}

/* ptxas may drop what changes at most a product's sign, such as cvt.ftz.f32.f32 or 0 - x, and fuse
 * across it. */
NOINLINE static void keep_products_fusable(PtxStep *step) {
    Value *result = step->results;
    unsigned width = step->width / (step->type ? type_lanes(step->type) : 1);
    if (width < 8) /* no product is as narrow as a predicate or an fp4 */
        return;
    for (unsigned at = 0; at < step->width; at += width) {
        Value element = ptx_slice(*result, at, width);
        for (uint32_t i = 0; i < step->source_count && !element.fusable; i++) {
            Value source = ptx_slice(step->sources[i], at, width);
            if (source.fusable && has_same_magnitude(element, source, width))
                element.fusable = source.fusable;
        }
        result->fusable |= (uint8_t)(element.fusable << at / 8);
    }
}

NOINLINE static void evaluate_on_addresses(const Run *run, const Op *op, PtxStep *step) {
    Value numbers[PTX_MAX_SOURCES];
    const Value *originals = step->originals;
    uint32_t addresses = 0;
    for (uint32_t i = 0; i < step->source_count; i++) {
        addresses += originals[i].object != NO_OBJECT;
        numbers[i] = originals[i].object ? as_number(run, originals[i], op, i) : originals[i];
    }
    step->sources = numbers;
    if (addresses < 2 || !ptx_order_addresses(run, op, step))
        step->results[0] = op->eval(step);
    step->sources = originals;
}

void ptx_evaluate(const Run *run, const Op *op, PtxStep *step) {
    const Value *originals = step->sources = step->originals;
    uint64_t known = UINT64_MAX;
    uint32_t objects = NO_OBJECT;
    uint8_t fusable = 0;
    for (uint32_t i = 0; i < step->source_count; i++) {
        known &= originals[i].known;
        objects |= originals[i].object;
        fusable |= originals[i].fusable;
    }
    step->instr = op->instr;
    step->type = op->instr->types[0];
    step->exact = known == UINT64_MAX && !objects;
    step->bounds = run->bounds;
    step->wraps_abs = run->options->wraps_abs;
    if (objects)
        evaluate_on_addresses(run, op, step);
    else
        step->results[0] = op->eval(step);
    if (fusable && op->action == PTX_DO_COMPUTE)
        keep_products_fusable(step);
}

/* Most of a run is spent here. */
FLATTEN bool ptx_do_compute(Run *run, Thread *thread, const Op *op) {
    Frame *frame = state_of(thread)->frame;
    Value sources[PTX_MAX_SOURCES], results[PTX_MAX_RESULTS];
    ptx_read_sources(run, frame, op, sources);
    /* Zeroing the fields that only atomics and warps use would take a tenth of the run. */
    PtxStep step;
    step.width = op->results[0].width;
    step.source_count = op->source_count;
    step.result_count = op->result_count;
    step.originals = sources;
    step.results = results;
    step.carry = &frame->carry;
    if (!run->bounds->size || !ptx_evaluate_cases(run, op, &step)) {
        ptx_evaluate(run, op, &step);
        if (run->options->alternatives)
            ptx_consider_alternatives(run, thread, op, &step);
    }
    ptx_write_results(run, thread, op, results);
    return true;
}

bool ptx_require_plain(Run *run, const Thread *thread, const Op *op, Value value, const char *use) {
    if (ptx_is_plain(value))
        return true;
    const char *what = value.object      ? "an address"
                       : value.unwritten ? "an uninitialised value"
                       : value.nan       ? "the bits of a NaN"
                                         : "an unspecified value";
    const char *origin = value.line ? arena_printf(run->arena, " from line %u", value.line) : "";
    /* llc's compare-and-swap loops compare whole words, of which some bytes may be unwritten. */
    bool is_undefined = value.unwritten && !run->options->tolerate_races;
    if (!value.unwritten && !value.object)
        machine_note_origin(run->machine, value.line);
    machine_stop(run->machine, is_undefined ? RUN_UNDEFINED : RUN_UNSPECIFIED, thread,
                 op->instr->line, "%s depends on %s%s", use, what, origin);
    return false;
}
