/* Pointer arithmetic, with the promises of inbounds, nusw and nuw. */
#include "oracle/reference/ir/run.h"

/* A getelementptr under way. Sums are kept without wrapping, so that wrapping can be seen. */
typedef struct AddressSum {
    IrFlags flags;
    unsigned width;
    Int128 offset;
    Uint128 base, unsigned_offset;
    bool has_bounds;
    Int128 first, last;
    bool is_poison;
} AddressSum;

static bool fits_signed(Int128 number, unsigned width) {
    return number == sign_extend128((Uint128)number, width);
}

static void add_term(AddressSum *sum, const AddressTerm *term, Uint128 index) {
    Uint128 mask = low_mask(sum->width);
    Int128 wide = term->is_field ? 1 : sign_extend128(index, term->width);
    Int128 step = sign_extend128((Uint128)wide, sum->width) * (Int128)term->size;
    sum->offset += step;
    sum->unsigned_offset += ((Uint128)wide & mask) * term->size;
    Int128 address = (Int128)sum->base + sum->offset;
    if (sum->flags & (IR_NUSW | IR_INBOUNDS))
        sum->is_poison |= !fits_signed(wide, sum->width) || !fits_signed(step, sum->width) ||
                          !fits_signed(sum->offset, sum->width) || (Uint128)address > mask;
    if (sum->flags & IR_NUW)
        sum->is_poison |= index > mask || sum->base + sum->unsigned_offset > mask;
    if (sum->has_bounds && index)
        sum->is_poison |= MIN_OF(address, (Int128)sum->base) < sum->first ||
                          MAX_OF(address, (Int128)sum->base) > sum->last;
}

static AddressSum start_sum(const Run *run, const IrStep *step, const IrValue *base) {
    AddressSum sum = {.flags = step->flags, .width = step->result.width, .base = base->bits};
    uint64_t start = 0;
    size_t size = 0;
    Space space;
    if (sum.flags & IR_INBOUNDS)
        sum.has_bounds = base->object == NO_OBJECT
                             ? !base->bits
                             : memory_extent(run->machine, base->object, &start, &size, &space);
    sum.first = start;
    sum.last = start + size;
    return sum;
}

static IrValue find_address(const Run *run, const Op *op, const Frame *frame, uint32_t element) {
    const IrStep *step = &op->step;
    const IrValue *base = step->sources[0] + (op->sources[0].count > 1 ? element : 0);
    AddressSum sum = start_sum(run, step, base);
    IrValue result = {.known = IR_ALL_KNOWN, .object = base->object, .bases = base->bases};
    bool is_known = ir_is_known(base);
    IrValue unknown_address = is_known ? result : *base;
    for (uint32_t i = 1; i < op->source_count; i++) {
        const Location *source = &op->sources[i];
        const IrValue *index = frame_values(frame, source) + (source->count > 1 ? element : 0);
        if (!ir_is_known(index) || (index->object != NO_OBJECT && result.object != NO_OBJECT)) {
            unknown_address = ir_unknown_result((const IrValue *[]){&unknown_address, index}, 2,
                                                sum.width, step->line);
            is_known = false;
        } else if (index->object != NO_OBJECT) {
            result.object = index->object;
            result.bases = index->bases;
        }
        add_term(&sum, &op->terms[i], index->bits);
    }
    if (!is_known)
        return ir_unknown(sum.width, unknown_address.line,
                          unknown_address.marks | (step->flags ? IR_MARK_PERHAPS_POISON : 0));
    if (sum.is_poison)
        return ir_unknown(sum.width, step->line, IR_MARK_POISON);
    result.bits = (sum.base + (Uint128)sum.offset) & low_mask(sum.width);
    return result;
}

bool ir_do_address(Run *run, Op *op, Frame *frame) {
    for (uint32_t i = 0; i < op->step.result.count; i++)
        op->step.results[i] = find_address(run, op, frame, i);
    return true;
}

bool ir_do_space_test(Run *run, Op *op, UNUSED Frame *frame) {
    IrStep *step = &op->step;
    uint64_t start;
    size_t size;
    Space space;
    if (ir_is_known(step->sources[0]) &&
        memory_extent(run->machine, step->sources[0]->object, &start, &size, &space))
        *step->results = ir_exact(space == step->variant);
    else
        *step->results = ir_unknown_result(step->sources, 1, 1, step->line);
    return true;
}
