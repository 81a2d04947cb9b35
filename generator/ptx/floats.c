#include "generator/ptx/floats.h"

enum { BF16_COMPARE_SINCE = 90 };

static FloatFormat format_of(const Type *type) {
    return type_scalar(type)->format;
}

static bool is_minifloat(const Type *type) {
    return feature_of_format(format_of(type)) == FEATURE_MINIFLOATS;
}

static bool is_fp8(const Type *type) {
    return format_of(type) == FLOAT_E4M3 || format_of(type) == FLOAT_E5M2;
}

static uint64_t in_each_lane(uint64_t bits, uint32_t lanes, uint32_t register_bits) {
    uint64_t all = 0;
    for (uint32_t lane = 0; lane < lanes; lane++)
        all |= bits << (lane * register_bits / lanes);
    return all;
}

static bool can_compare(const Generator *gen, FloatFormat format) {
    return format != FLOAT_BF16 || gen->module->arch.number >= BF16_COMPARE_SINCE;
}

/* The stand-in is an ordinary number that arithmetic is unlikely to give. */
static Operand replace_nan(Generator *gen, Operand bits, FloatFormat format) {
    uint32_t width = bits.type->bits;
    Operand is_nan;
    if (can_compare(gen, format)) {
        const char *test = format == FLOAT_BF16 ? "setp.nan.bf16" : "setp.nan.f#";
        is_nan = EMIT_TO(gen, 1, test, width, bits, bits);
    } else {
        Operand single = EMIT_VALUE(gen, "cvt.f32.bf16", 32, bits);
        is_nan = EMIT_TO(gen, 1, "setp.nan.f32", 32, single, single);
    }
    Operand stand_in = constant_bits(width, float_one(format) | 0x35);
    return EMIT_VALUE(gen, "selp.b#", width, stand_in, bits, is_nan);
}

static Operand replace_nans(Generator *gen, Operand bits, const Type *type) {
    if (type_lanes(type) == 1)
        return replace_nan(gen, bits, format_of(type));
    Operand halves[2];
    emit_split(gen, bits, halves);
    for (uint32_t i = 0; i < 2; i++)
        halves[i] = replace_nan(gen, halves[i], format_of(type));
    return emit_join(gen, halves);
}

Operand float_exact_bits(Generator *gen, Operand value) {
    const Type *type = value.type;
    Operand bits = as_bits(gen, value);
    if (is_fp8(type)) { /* nothing compares fp8, but f16 holds every value of it */
        bool is_e4m3 = format_of(type) == FLOAT_E4M3;
        bits = EMIT_VALUE(gen, is_e4m3 ? "cvt.rn.f16x2.e4m3x2" : "cvt.rn.f16x2.e5m2x2", 32, bits);
        type = type_vector(type_float(FLOAT_F16), 2);
    }
    FloatFormat format = format_of(type);
    if (type_lanes(type) == 1 || bits.type->bits != 32 || !can_compare(gen, format))
        return replace_nans(gen, bits, type);
    const char *test = format == FLOAT_BF16 ? "set.nan.u32.bf16x2" : "set.nan.u32.f16x2";
    Operand nan_lanes = EMIT_VALUE(gen, test, 32, bits, bits);
    return EMIT_VALUE(gen, "or.b32", 32, bits, nan_lanes);
}

static Operand constant_source(Generator *gen, const PtxOperand *spec, uint64_t bits) {
    Operand constant = constant_bits(spec->bits, bits);
    return spec->role == PTX_SOURCE ? constant : in_register(gen, constant);
}

static Operand draw_constant(Generator *gen, const PtxOperand *spec) {
    static const double plain[] = {0.0, -0.0, 1.0, 1.0,  -1.0, 2.0,
                                   0.5, -2.0, 4.0, 0.25, 3.0,  255.0};
    FloatFormat format = format_of(spec->type);
    uint32_t lanes = type_lanes(spec->type);
    uint64_t bits = 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        uint64_t element = chance(gen, 50)
                               ? float_random_edge(format, gen->random)
                               : float_from_double(format, RANDOM_PICK(gen->random, plain));
        bits |= element << (lane * spec->bits / lanes);
    }
    return constant_source(gen, spec, bits);
}

Operand float_constant(Generator *gen, const PtxOperand *spec, double number) {
    uint64_t element = float_from_double(format_of(spec->type), number);
    return constant_source(gen, spec, in_each_lane(element, type_lanes(spec->type), spec->bits));
}

/* Exact bits, from the input buffer that has edge values of the format if there is one. */
static Operand fresh_bits(Generator *gen, const PtxOperand *spec) {
    AccessSite ref;
    if (spec->bits >= 16 && chance(gen, gen_policy.ptx.float_from_input) &&
        float_input(gen, format_of(spec->type), spec->bits / 8, &ref))
        return gen->dialect->load(gen, &ref);
    if (!is_minifloat(spec->type) && chance(gen, 50))
        return in_register(gen, draw_constant(gen, spec));
    return emit_resize(gen, pool_integer(gen, MAX_OF(spec->bits, 16)), spec->bits, false);
}

/* A result that cannot be tested for NaN must not become one. Some formats are tested only by
 * way of a conversion, which would spread their unspecified bits. */
static bool keeps_nan_out(const Generator *gen, const Instr *form) {
    const Type *result = ptx_operand(form, 0).type;
    if (!is_float(result))
        return false;
    if (is_fp8(result) || !can_compare(gen, format_of(result)))
        return ptx_unspecified_bits(form) != 0;
    return is_minifloat(result);
}

/* Without the exponent's lowest bit, an element is neither NaN nor infinite. */
static Operand finite_source(Generator *gen, const PtxOperand *spec) {
    uint64_t lowest = float_least_normal(format_of(spec->type));
    uint64_t kept = ~in_each_lane(lowest, type_lanes(spec->type), spec->bits);
    return EMIT_VALUE(gen, "and.b#", spec->bits, fresh_bits(gen, spec),
                      constant_bits(spec->bits, kept));
}

static Operand minifloat_source(Generator *gen, const PtxOperand *spec) {
    enum { FP6_BITS = 6 };
    Operand value = chance(gen, 50) ? pool_take(gen, spec->type) : (Operand){0};
    if (value.kind != OPERAND_NONE)
        return as_bits(gen, value);
    value = fresh_bits(gen, spec);
    if (float_width(format_of(spec->type)) != FP6_BITS)
        return value;
    uint64_t used = in_each_lane(low_mask(FP6_BITS), type_lanes(spec->type), spec->bits);
    return EMIT_VALUE(gen, "and.b#", spec->bits, value, constant_bits(spec->bits, used));
}

static bool refuses_nan(const Generator *gen, const Instr *form, const PtxOperand *spec) {
    return spec->domain == PTX_NOT_NAN || keeps_nan_out(gen, form);
}

Operand float_adapt(Generator *gen, const Instr *form, const PtxOperand *spec, Operand value) {
    bool reads_sign = ptx_has(form, PTX_XORSIGN) || string_equal(form->opcode->name, "copysign");
    Operand bits = as_bits(gen, value);
    return refuses_nan(gen, form, spec) || reads_sign ? replace_nans(gen, bits, spec->type) : bits;
}

Operand float_source(Generator *gen, const Instr *form, const PtxOperand *spec) {
    if (is_minifloat(spec->type))
        return minifloat_source(gen, spec);
    bool takes_nan = !refuses_nan(gen, form, spec);
    if (!takes_nan && !can_compare(gen, format_of(spec->type)))
        return finite_source(gen, spec);
    if (takes_nan && chance(gen, gen->style.constants / 2))
        return draw_constant(gen, spec);
    Operand value =
        chance(gen, gen_policy.ptx.fresh_float) ? (Operand){0} : pool_take(gen, spec->type);
    if (value.kind != OPERAND_NONE)
        return float_adapt(gen, form, spec, value);
    value = fresh_bits(gen, spec);
    value.type = spec->type;
    pool_add_unfolded(gen, value);
    return takes_nan ? as_bits(gen, value) : float_adapt(gen, form, spec, value);
}

void float_result(Generator *gen, const Instr *form, const PtxOperand *spec, Operand result) {
    Operand value = result;
    value.type = spec->type;
    uint64_t unspecified = ptx_unspecified_bits(form) & low_mask(spec->bits);
    bool is_exact = keeps_nan_out(gen, form);
    if (!is_exact && !unspecified && !chance(gen, gen_policy.ptx.float_to_bits)) {
        pool_add(gen, value);
        return;
    }
    Operand bits = is_exact ? result : float_exact_bits(gen, value);
    if (bits.type->bits < 16)
        bits = emit_resize(gen, bits, 16, false);
    if (unspecified)
        bits = EMIT_VALUE(gen, "and.b#", bits.type->bits, bits,
                          constant_bits(bits.type->bits, ~unspecified));
    pool_add(gen, bits);
    if (!is_minifloat(spec->type)) {
        bits.type = spec->type;
        pool_add_unfolded(gen, bits);
    }
}
