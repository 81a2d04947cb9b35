#include "generator/ir/emit.h"

enum { FIRST_WITH_CAST_FLAGS = 20 };

IrBuilder *ir_here(const Generator *gen) {
    IrBuilder *builder = &ir_state(gen)->builder;
    *builder = (IrBuilder){gen->module, gen->function, gen->block};
    return builder;
}

IrBuilder *ir_next(Generator *gen) {
    gen->emitted++;
    return ir_here(gen);
}

bool ir_has_cast_flags(const Generator *gen) {
    return !gen->compiler_major || gen->compiler_major >= FIRST_WITH_CAST_FLAGS;
}

bool ir_wants_promise(Generator *gen) {
    if (!has_feature(gen, FEATURE_PROMISES) || !chance(gen, gen_policy.ir.promise))
        return false;
    note_feature(gen, FEATURE_PROMISES);
    return true;
}

KnownBits ir_known_bits(const Generator *gen, Operand value) {
    const IrState *state = ir_state(gen);
    if (value.kind != OPERAND_VARIABLE)
        return known_bits_of_constant(&value);
    return value.index < state->known.count ? state->known.items[value.index] : (KnownBits){0};
}

KnownBits *ir_known_bits_edit(Generator *gen, Operand variable) {
    IrState *state = ir_state(gen);
    while (state->known.count <= variable.index)
        LIST_PUSH(gen->scratch, &state->known, (KnownBits){0});
    return &state->known.items[variable.index];
}

static void promise_range(Generator *gen, Operand result, KnownBits known) {
    const Type *element = type_scalar(result.type);
    if (element->kind == TYPE_BITS && known.zeros >> (element->bits - 1) &&
        chance(gen, gen_policy.ir.range) && ir_wants_promise(gen))
        ir_promise_range(ir_here(gen), 0, known_bits_maximum(known, element->bits) + 1);
}

Operand ir_deduce(Generator *gen, Operand result) {
    if (result.kind != OPERAND_VARIABLE)
        return result;
    Instr *instr = ir_last(ir_here(gen));
    const IrOp *op = ir_op_of(instr);
    KnownBits sources[IR_MAX_SOURCES] = {0};
    for (uint32_t i = 0; i < ir_source_count(instr); i++)
        sources[i] = ir_known_bits(gen, ir_sources(instr)[i]);
    IrFlags promises;
    KnownBits known = known_bits_of_result(instr, sources, &promises);
    if (!ir_has_cast_flags(gen))
        promises &= ~(IR_SAMESIGN | (op->action == IR_DO_CAST ? IR_FAST_MATH : 0));
    if (promises && ir_wants_promise(gen))
        instr->flags |= promises;
    if (op->family == IR_FAMILY_FLOAT && is_left_out(gen, CONSTRUCT_BITS_OF_NEGATED_NAN))
        known.nan_specified = known.finite;
    if (ir_op_is_intrinsic(op))
        promise_range(gen, result, known);
    *ir_known_bits_edit(gen, result) = known;
    return result;
}

/* The comparison by which a minimum or maximum selects its first source; NULL for other rows. */
static const char *comparison_of(const char *name) {
    static const struct {
        const char *row, *comparison;
    } extremes[] = {{"llvm.umin", "icmp ult"},
                    {"llvm.umax", "icmp ugt"},
                    {"llvm.smin", "icmp slt"},
                    {"llvm.smax", "icmp sgt"}};
    for (size_t i = 0; i < COUNT_OF(extremes); i++)
        if (string_equal(name, extremes[i].row))
            return extremes[i].comparison;
    return NULL;
}

bool ir_has_select_for(const Generator *gen, const IrOp *op) {
    return op->subfamily == IR_SUBFAMILY_MIN_MAX && !ir_has_row(gen, op) &&
           comparison_of(op->opcode.name);
}

Operand ir_make(Generator *gen, const char *name, const Operand *sources, uint32_t count) {
    const IrOp *op = ir_op(name);
    if (ir_has_select_for(gen, op)) {
        Operand is_first = ir_make(gen, comparison_of(name), sources, count);
        return IR_MAKE(gen, "select", is_first, sources[0], sources[1]);
    }
    return ir_deduce(gen, ir_apply(ir_next(gen), op, 0, sources, count));
}

Operand ir_make_with(Generator *gen, const char *name, Operand value, Uint128 number) {
    return IR_MAKE(gen, name, value, ir_number(gen, value.type, number));
}

Operand ir_make_cast(Generator *gen, const char *name, Operand value, const Type *to) {
    return ir_deduce(gen, ir_cast(ir_next(gen), name, 0, value, to));
}

Operand ir_make_shuffle(Generator *gen, Operand a, Operand b, const int32_t *mask, uint32_t count) {
    return ir_deduce(gen, ir_shuffle(ir_next(gen), a, b, mask, count));
}
