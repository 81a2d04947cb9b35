/* Pointer arithmetic, with the promises of inbounds, nusw and nuw. */
#include "oracle/reference/ir/interpreter.h"

/* A getelementptr under way. Sums are kept without wrapping, so that wrapping can be seen. */
typedef struct Walk {
    IrFlags flags;
    unsigned width;
    Int128 offset;
    Uint128 base, unsigned_offset;
    bool has_bounds;
    Int128 first, last;
    bool is_poison;
} Walk;

static bool fits_signed(Int128 number, unsigned width) {
    return number == sign_extend128((Uint128)number, width);
}

static void add_term(Walk *walk, const AddressTerm *term, Uint128 index) {
    Uint128 mask = low_mask(walk->width);
    Int128 wide = term->is_field ? 1 : sign_extend128(index, term->width);
    Int128 step = sign_extend128((Uint128)wide, walk->width) * (Int128)term->size;
    walk->offset += step;
    walk->unsigned_offset += ((Uint128)wide & mask) * term->size;
    Int128 address = (Int128)walk->base + walk->offset;
    if (walk->flags & (IR_NUSW | IR_INBOUNDS))
        walk->is_poison |= !fits_signed(wide, walk->width) || !fits_signed(step, walk->width) ||
                           !fits_signed(walk->offset, walk->width) || (Uint128)address > mask;
    if (walk->flags & IR_NUW)
        walk->is_poison |= index > mask || walk->base + walk->unsigned_offset > mask;
    if (walk->has_bounds && index)
        walk->is_poison |= MIN_OF(address, (Int128)walk->base) < walk->first ||
                           MAX_OF(address, (Int128)walk->base) > walk->last;
}

static Walk start_walk(const Run *run, const IrStep *step, const IrValue *base) {
    Walk walk = {.flags = step->flags, .width = step->result.width, .base = base->bits};
    uint64_t start = 0;
    size_t size = 0;
    Space space;
    if (walk.flags & IR_INBOUNDS)
        walk.has_bounds = base->object == NO_OBJECT
                              ? !base->bits
                              : memory_extent(run->machine, base->object, &start, &size, &space);
    walk.first = start;
    walk.last = start + size;
    return walk;
}

static IrValue find_address(const Run *run, const Action *action, const Frame *frame,
                            uint32_t element) {
    const IrStep *step = &action->step;
    const IrValue *base = step->sources[0] + (action->sources[0].count > 1 ? element : 0);
    Walk walk = start_walk(run, step, base);
    IrValue result = {.object = base->object};
    bool is_known = !base->unknown;
    IrValue spoilt = is_known ? result : *base;
    for (uint32_t i = 1; i < action->source_count; i++) {
        const Location *source = &action->sources[i];
        const IrValue *index = frame_values(frame, source) + (source->count > 1 ? element : 0);
        if (index->unknown || (index->object != NO_OBJECT && result.object != NO_OBJECT)) {
            spoilt =
                ir_unknown_result((const IrValue *[]){&spoilt, index}, 2, walk.width, step->line);
            is_known = false;
        } else if (index->object != NO_OBJECT) {
            result.object = index->object;
        }
        add_term(&walk, &action->terms[i], index->bits);
    }
    if (!is_known)
        return ir_unknown(walk.width, spoilt.line,
                          spoilt.marks | (step->flags ? IR_MARK_PERHAPS_POISON : 0));
    if (walk.is_poison)
        return ir_unknown(walk.width, step->line, IR_MARK_POISON);
    result.bits = (walk.base + (Uint128)walk.offset) & low_mask(walk.width);
    return result;
}

bool ir_run_address(Run *run, Action *action, Frame *frame) {
    for (uint32_t i = 0; i < action->step.result.count; i++)
        action->step.results[i] = find_address(run, action, frame, i);
    return true;
}

bool ir_run_space_test(Run *run, Action *action, UNUSED Frame *frame) {
    IrStep *step = &action->step;
    uint64_t start;
    size_t size;
    Space space;
    if (!step->sources[0]->unknown &&
        memory_extent(run->machine, step->sources[0]->object, &start, &size, &space))
        *step->results = ir_exact(space == step->variant);
    else
        *step->results = ir_unknown_result(step->sources, 1, 1, step->line);
    return true;
}
