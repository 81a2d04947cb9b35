#include "generator/ir/guards.h"

#include <assert.h>
#include <string.h>

static IrDomain usual_domain(const IrOp *op, const IrSignature *signature, uint32_t source) {
    if (signature->immediate_limits[source])
        return op->chips & IR_X86 ? IR_CLEAR : IR_ANY;
    switch (op->family) {
    case IR_FAMILY_SHIFT: return source ? IR_SHIFT_COUNT : IR_ANY;
    /* A NaN that is packed into an integer has unspecified bits. */
    case IR_FAMILY_CONVERT:
        return ir_is_float(signature->sources[source]) && !ir_is_float(signature->result)
                   ? IR_NOT_NAN
                   : IR_ANY;
    case IR_FAMILY_DIVIDE:
    case IR_FAMILY_INTEGER_PARTIAL:
    case IR_FAMILY_FLOAT_PARTIAL: return IR_SMALL;
    default: return IR_ANY;
    }
}

/* Each element of a constant, changed by `fix`. */
static Operand map_constant(Generator *gen, Operand constant, uint32_t limit,
                            Uint128 (*fix)(Uint128 bits, uint32_t limit)) {
    if (constant.kind == OPERAND_CONSTANT)
        return operand_constant(constant.type, fix(constant.bits, limit));
    Uint128 bits[IR_MOST_LANES];
    for (uint32_t i = 0; i < constant.count; i++)
        bits[i] = fix(constant.items[i].bits, limit);
    return ir_elements(gen->arena, constant.type, bits);
}

static Uint128 wrap_at(Uint128 bits, uint32_t limit) {
    return bits % limit;
}

static Uint128 harmless_divisor(Uint128 bits, uint32_t width) {
    return bits && bits != low_mask128(width) ? bits : 1;
}

static Operand keep_below(Generator *gen, Operand value, uint32_t limit) {
    if (known_bits_maximum(ir_known_bits(gen, value), ir_element_bits(value.type)) < limit)
        return value;
    if (value.kind != OPERAND_VARIABLE)
        return map_constant(gen, value, limit, wrap_at);
    if (chance(gen, 10))
        return ir_make_with(gen, "llvm.umin", value, limit - 1);
    return ir_make_with(gen, "and", value, limit - 1);
}

static Operand keep_nonzero(Generator *gen, Operand value) {
    if (ir_known_bits(gen, value).nonzero)
        return value;
    if (chance(gen, 70))
        return ir_make_with(gen, chance(gen, 50) ? "or" : "llvm.umax", value, 1);
    Operand is_zero = ir_make_with(gen, "icmp eq", value, 0);
    return IR_MAKE(gen, "select", is_zero, ir_number(gen, value.type, 1), value);
}

/* The width is at least 2. */
static Operand keep_divisor(Generator *gen, Operand divisor, const Operand *signed_dividend) {
    uint32_t width = ir_element_bits(divisor.type);
    if (divisor.kind != OPERAND_VARIABLE)
        return map_constant(gen, divisor, width, harmless_divisor);
    if (!signed_dividend || ir_known_bits(gen, *signed_dividend).spare_signs ||
        ir_known_bits(gen, divisor).zeros >> (width - 1))
        return keep_nonzero(gen, divisor);
    Operand is_risky = ir_make_with(gen, "icmp ule", ir_make_with(gen, "add", divisor, 1), 1);
    return IR_MAKE(gen, "select", is_risky, ir_number(gen, divisor.type, 1), divisor);
}

static Operand keep_low_bits(Generator *gen, Operand value, uint32_t bits, bool is_signed) {
    if (!is_signed)
        return ir_make_with(gen, "and", value, low_mask128(bits));
    uint32_t count = ir_element_bits(value.type) - bits;
    return ir_make_with(gen, "ashr", ir_make_with(gen, "shl", value, count), count);
}

/* `value` where it compares so with 0, and -1.5 elsewhere. */
static Operand keep_where(Generator *gen, Operand value, const char *test) {
    Operand passes = ir_make_with(gen, test, value, 0);
    value = IR_MAKE(gen, "select", passes, value, ir_real(gen, value.type, -1.5));
    ir_known_bits_edit(gen, value)->nan_specified = true;
    return value;
}

static Operand keep_from_negative_zero(Generator *gen, Operand value) {
    enum { LOW_BIT_OF_ANY_PAIR = 0x0111 };
    return ir_is_float(value.type) ? keep_where(gen, value, "fcmp ogt")
                                   : ir_make_with(gen, "or", value, LOW_BIT_OF_ANY_PAIR);
}

/* Without llvm.fabs, a zero keeps its sign. */
static Operand magnitude_of(Generator *gen, Operand value) {
    if (ir_has_row(gen, ir_op("llvm.fabs")))
        return IR_MAKE(gen, "llvm.fabs", value);
    Operand is_negative = ir_make_with(gen, "fcmp olt", value, 0);
    return IR_MAKE(gen, "select", is_negative, IR_MAKE(gen, "fneg", value), value);
}

/* Below 2^exponent in magnitude, or finite if the format ends sooner. */
static Operand keep_magnitude(Generator *gen, Operand value, uint32_t exponent, bool is_signed) {
    FloatFormat format = type_scalar(value.type)->format;
    KnownBits known = ir_known_bits(gen, value);
    if (is_signed && known.finite && known.exponent < (int32_t)exponent)
        return value;
    Operand magnitude = magnitude_of(gen, value);
    uint64_t bound = float_ldexp(format, FLOAT_IEEE, float_one(format), exponent);
    Operand passes = ir_make_with(gen, "fcmp olt", magnitude, bound);
    value = IR_MAKE(gen, "select", passes, is_signed ? value : magnitude,
                    ir_number(gen, value.type, 0));
    *ir_known_bits_edit(gen, value) = (KnownBits){.exponent = (int32_t)exponent,
                                                  .finite = (int32_t)exponent <= float_bias(format),
                                                  .nan_specified = true};
    return value;
}

static Operand keep_quiet(Generator *gen, Operand value) {
    if (ir_known_bits(gen, value).finite)
        return value;
    Operand quiet = ir_number(gen, value.type, float_nan(type_scalar(value.type)->format));
    return IR_MAKE(gen, "select", ir_make_with(gen, "fcmp uno", value, 0), quiet, value);
}

static Operand draw_small(Generator *gen, const Type *type) {
    Operand bits = ir_take(gen, ir_is_float(type) ? ir_shaped(type_bits(32), type) : type);
    bits = ir_make_with(gen, "add", ir_make_with(gen, "and", bits, 7), 1);
    return ir_convert(gen, bits, type, false);
}

static Operand draw_scale(Generator *gen, const Type *type) {
    enum { LEAST = 0x3c000000, SPAN = 0x07ffffff, EXPONENTS = 0x07800000 };
    if (chance(gen, 50))
        return ir_number(gen, type, LEAST + (random_next(gen->random) & EXPONENTS));
    Operand bits = ir_make_with(gen, "and", pool_integer(gen, 32), SPAN);
    return ir_reinterpret(gen, ir_make_with(gen, "add", bits, LEAST), type);
}

static Operand draw_positions(Generator *gen, const Type *type, uint32_t limit) {
    Uint128 bits[IR_MOST_LANES] = {edge_position(gen, limit)};
    if (type->kind != TYPE_VECTOR || chance(gen, 60))
        return ir_number(gen, type, bits[0]);
    for (uint32_t i = 1; i < type->count; i++)
        bits[i] = edge_position(gen, limit);
    return ir_elements(gen->arena, type, bits);
}

static Operand draw_byte_selectors(Generator *gen) {
    enum { MEANINGFUL = 14 };
    uint32_t selectors = 0;
    for (uint32_t i = 0; i < sizeof selectors; i++)
        selectors = selectors << 8 | random_below(gen->random, MEANINGFUL);
    return ir_integer(32, selectors);
}

/* A source that the caller did not give; `fit` has yet to see it. */
static Operand draw_source(Generator *gen, IrDomain domain, const Type *type,
                           bool may_be_constant) {
    bool is_constant = chance(gen, gen_policy.ir.constant_position);
    if (is_constant && (domain == IR_SHIFT_COUNT || domain == IR_BIT_POSITION))
        return draw_positions(gen, type, ir_element_bits(type) - (domain == IR_SHIFT_COUNT));
    if (is_constant && domain == IR_BYTE_SELECTORS)
        return draw_byte_selectors(gen);
    if (domain == IR_ELEMENT_INDEX && (is_constant || chance(gen, 60)))
        return ir_number(gen, type, random_next(gen->random));
    if (domain == IR_EXPONENT && is_constant)
        return ir_number(gen, type, (Uint128)sign_extend(random_next(gen->random), 6));
    if (domain == IR_EXPONENT && chance(gen, 70)) {
        uint32_t bits = random_between(gen->random, 4, 12);
        return keep_low_bits(gen, ir_take(gen, type), bits, true);
    }
    return may_be_constant ? ir_take_operand(gen, type) : ir_take(gen, type);
}

static Operand fit(Generator *gen, IrDomain domain, Operand value, const Operand *first,
                   const Type *result) {
    enum { BEYOND_ALL_EXPONENTS = 1024 };
    KnownBits known = ir_known_bits(gen, value);
    uint32_t result_bits = ir_element_bits(result);
    switch (domain) {
    case IR_SHIFT_COUNT: return keep_below(gen, value, ir_element_bits(value.type));
    case IR_ELEMENT_INDEX: assert(first->type); return keep_below(gen, value, first->type->count);
    case IR_DIVISOR: return keep_divisor(gen, value, NULL);
    case IR_SIGNED_DIVISOR: return keep_divisor(gen, value, first);
    case IR_UNSIGNED_24:
    case IR_SIGNED_24: return keep_low_bits(gen, value, 24, domain == IR_SIGNED_24);
    case IR_NAN_SPECIFIED: return ir_specify_nans(gen, value);
    case IR_NOT_SIGNALLING: return keep_quiet(gen, value);
    case IR_NOT_NAN: return known.finite ? value : keep_where(gen, value, "fcmp ord");
    case IR_NONZERO: return known.nonzero ? value : keep_where(gen, value, "fcmp one");
    case IR_NO_NEGATIVE_ZERO: return keep_from_negative_zero(gen, value);
    case IR_FINITE: return keep_magnitude(gen, value, BEYOND_ALL_EXPONENTS, true);
    case IR_IN_RANGE: return keep_magnitude(gen, value, result_bits, false);
    /* One bit to spare, for the rows that round away from zero. */
    case IR_IN_SIGNED_RANGE: return keep_magnitude(gen, value, MAX_OF(result_bits, 2) - 2, true);
    default: return value;
    }
}

static Operand draw_immediate(Generator *gen, IrDomain domain, const Type *type, uint32_t limit,
                              KnownBits first) {
    if (domain == IR_ANY)
        return operand_constant(type, random_below(gen->random, limit));
    bool holds =
        domain == IR_IF_NONZERO ? first.nonzero : domain == IR_IF_NOT_LEAST && first.spare_signs;
    return operand_constant(type, holds && ir_wants_promise(gen));
}

/* Bits of a conversion's result that the manuals leave open are cleared. */
static Operand clear_unspecified_bits(Generator *gen, const char *name, Operand result) {
    enum { E4M3_NAN = 0x7f, TF32_PADDING = 13 };
    if (strstr(name, "2tf32"))
        return ir_make_with(gen, "and", result, ~low_mask(TF32_PADDING));
    if (!strstr(name, ".pk.fp8."))
        return result;
    /* An overflow gives a NaN of either sign. */
    Operand bytes = ir_reinterpret(gen, result, type_vector(type_bits(8), 4));
    Operand magnitudes = ir_make_with(gen, "and", bytes, E4M3_NAN);
    Operand is_nan = ir_make_with(gen, "icmp eq", magnitudes, E4M3_NAN);
    return ir_reinterpret(gen, IR_MAKE(gen, "select", is_nan, magnitudes, bytes), result.type);
}

/* NVIDIA keeps a six-bit float in a byte, whose other bits must be zeros. */
static Operand clear_padding(Generator *gen, const char *name, Operand source) {
    enum { FP6_PAIR_BITS = 0x3f3f };
    bool is_fp6 = strstr(name, ".e2m3x2.to.") || strstr(name, ".e3m2x2.to.");
    return is_fp6 ? ir_make_with(gen, "and", source, FP6_PAIR_BITS) : source;
}

Operand ir_apply_guarded(Generator *gen, const IrOp *op, const IrSignature *signature,
                         const Operand *given, uint32_t count) {
    Operand sources[IR_MAX_SOURCES] = {0};
    uint32_t variable =
        chance(gen, gen_policy.ir.variable_first) ? 0 : random_below(gen->random, IR_MAX_SOURCES);
    for (uint32_t i = 0; i < signature->source_count; i++) {
        const Type *type = signature->sources[i];
        uint32_t limit = signature->immediate_limits[i];
        IrDomain domain = op->domains ? op->domains[i] : usual_domain(op, signature, i);
        if (limit) {
            sources[i] = draw_immediate(gen, domain, type, limit, ir_known_bits(gen, sources[0]));
        } else if (domain == IR_SMALL_WHOLE) {
            sources[i] = ir_take_whole(gen, type);
        } else if (domain == IR_SMALL || domain == IR_SCALE) {
            sources[i] = (domain == IR_SMALL ? draw_small : draw_scale)(gen, type);
        } else {
            Operand value =
                i < count ? ir_coerce(gen, given[i], type)
                          : draw_source(gen, domain, type, i != variable % signature->source_count);
            sources[i] = clear_padding(gen, op->opcode.name,
                                       fit(gen, domain, value, sources, signature->result));
        }
    }
    if (gen->for_source && op == ir_op("llvm.nvvm.prmt") &&
        chance(gen, gen_policy.ir_records.plain_selectors))
        sources[2] = ir_make_with(gen, "and", sources[2], 0x7777);
    Operand result = ir_deduce(
        gen, ir_emit(ir_next(gen), op, 0, signature->result, sources, signature->source_count));
    return op->family == IR_FAMILY_CONVERT ? clear_unspecified_bits(gen, op->opcode.name, result)
                                           : result;
}
