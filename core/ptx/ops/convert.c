/* cvt: between integers, between floats, and from one to the other. */
#include "core/ptx/ops/float_element.h"

/* tf32 is the top of an f32, and the manual leaves the rest to the implementation. */
enum { TF32_SPARE_BITS = 13, FP6_PAIR_BITS = 0x3f3f };

static uint64_t unspecified_in_float(const Instr *form) {
    return ptx_float_unspecified_bits(form, form->types[1]->bits == 64);
}

static uint64_t unspecified_in_tf32(const Instr *form) {
    return unspecified_in_float(form) << TF32_SPARE_BITS | low_mask(TF32_SPARE_BITS);
}

#define NUMBER REGISTER(SECOND, .domain = PTX_NOT_NAN)
static const PtxShape convert = {
    {RESULT(FIRST, .may_be_wider = true), SOURCE(SECOND, .may_be_wider = true)}};
static const PtxShape strict = {{RESULT(FIRST), SOURCE(SECOND)}};
static const PtxShape resize = {{RESULT(FIRST, .may_be_wider = true),
                                 SOURCE(SECOND, .may_be_wider = true, .may_be_named = true)}};
static const PtxShape pack_two = {{RESULT(U32), SOURCE(SECOND), SOURCE(SECOND)}};
static const PtxShape pack_onto = {{RESULT(U32), SOURCE(SECOND), SOURCE(SECOND), SOURCE(THIRD)}};
static const PtxShape to_float = {{RESULT(FIRST), SOURCE(SECOND)},
                                  .unspecified_bits = unspecified_in_float};
static const PtxShape to_pair = {{RESULT(FIRST), SOURCE(SECOND), SOURCE(SECOND)},
                                 .unspecified_bits = unspecified_in_float};
static const PtxShape to_tf32 = {{RESULT(FIRST), NUMBER}, .unspecified_bits = unspecified_in_tf32};
/* No instruction tests an 8-bit float, so a NaN has to be kept out beforehand. */
static const PtxShape to_fp8_pair = {{RESULT(FIRST), NUMBER, NUMBER},
                                     .unspecified_bits = unspecified_in_float};
static const PtxShape pair_to_fp8 = {{RESULT(FIRST), NUMBER},
                                     .unspecified_bits = unspecified_in_float};
/* Most builds of ptxas are too old for it. */
static const PtxShape late_widening = {{RESULT(FIRST), REGISTER(SECOND)},
                                       .unspecified_bits = unspecified_in_float,
                                       .is_never_drawn = true};
static const PtxShape from_fp6 = {
    {RESULT(FIRST), REGISTER(SECOND, .domain = PTX_IN_RANGE, .high = FP6_PAIR_BITS)},
    .unspecified_bits = unspecified_in_float};

static const Type *source_type(const PtxStep *step) {
    return step->instr->types[1];
}

static Value eval_resize(PtxStep *step) {
    const Type *from = source_type(step);
    if (step->width <= from->bits)
        return ptx_slice(step->originals[0], 0, step->width);
    return ptx_extend(step->originals[0], from->bits, step->width, from->kind == TYPE_SIGNED);
}

/* One integer source, by a monotone rule. */
static Value from_integer(const PtxStep *step, unsigned index, PtxRule *rule) {
    Value source = step->sources[index];
    Encoding encoding = ptx_encoding(step->type);
    Bounds bounds;
    if (value_is_known(source))
        return rule(step, &source.bits);
    return value_integer_bounds(source, source_type(step)->bits, &bounds)
               ? ptx_apply(step, rule, step, &bounds, 1, encoding)
               : ptx_slice(ptx_unknown(step), 0, encoding.width);
}

static Value saturate_integer(const void *context, const uint64_t *in) {
    const PtxStep *step = context;
    return value_exact(saturate(ptx_integer(source_type(step), *in), step->type->bits,
                                step->type->kind == TYPE_SIGNED));
}

static Value eval_saturate(PtxStep *step) {
    return from_integer(step, 0, saturate_integer);
}

static Value eval_pack(PtxStep *step) {
    unsigned bits = step->type->bits;
    Value pair = ptx_join(from_integer(step, 1, saturate_integer),
                          from_integer(step, 0, saturate_integer), bits);
    return step->source_count > 2
               ? ptx_join(pair, ptx_slice(step->sources[2], 0, step->width - 2 * bits), 2 * bits)
               : pair;
}

/* .ftz applies to the f32 side of a conversion alone. */
static bool flushes(const PtxStep *step, FloatFormat format) {
    return format == FLOAT_F32 && step_has(step, PTX_FTZ);
}

static uint64_t flushed_source(const PtxStep *step, uint64_t bits) {
    FloatFormat format = type_scalar(source_type(step))->format;
    return flushes(step, format) ? float_flush(format, bits) : bits;
}

/* One element of a float source, by a monotone rule. */
static Value from_float(const PtxStep *step, Value element, PtxRule *rule) {
    FloatFormat format = type_scalar(source_type(step))->format;
    Encoding encoding = ptx_encoding(type_scalar(step->type));
    uint64_t bits;
    Bounds bounds;
    if (ptx_float_read(element, format, &bits))
        return rule(step, &bits);
    return ptx_float_bounds(element, format, &bounds)
               ? ptx_apply(step, rule, step, &bounds, 1, encoding)
               : ptx_slice(ptx_unknown(step), 0, step->width / type_lanes(step->type));
}

static Value float_as_integer(const void *context, const uint64_t *in) {
    const PtxStep *step = context;
    FloatFormat from = source_type(step)->format;
    if (float_is_nan(from, *in) && (from == FLOAT_F64 || step->width == 64))
        return value_exact(UINT64_C(1) << (step->width - 1));
    FloatToInteger whole =
        float_to_integer(from, ptx_float_mode(step->instr), flushed_source(step, *in), step->width,
                         step->type->kind == TYPE_SIGNED);
    return value_exact((uint64_t)whole.bits);
}

static Value eval_to_integer(PtxStep *step) {
    return from_float(step, step->sources[0], float_as_integer);
}

static Value integer_as_float(const void *context, const uint64_t *in) {
    const PtxStep *step = context;
    Int128 number = ptx_integer(source_type(step), *in);
    uint64_t bits =
        float_from_integer(step->type->format, ptx_float_mode(step->instr), (Uint128)number, true);
    return ptx_float_write(step, step->type->format, bits, bits);
}

static Value eval_from_integer(PtxStep *step) {
    return from_integer(step, 0, integer_as_float);
}

static Value convert_element(const void *context, const uint64_t *in) {
    const PtxStep *step = context;
    uint64_t bits = flushed_source(step, *in);
    FloatFormat to = type_scalar(step->type)->format, from = type_scalar(source_type(step))->format;
    FloatMode mode = ptx_float_mode(step->instr);
    if (ptx_choice(step->instr, PTX_RNI, PTX_RPI))
        bits = float_round_to_integral(from, mode, bits);
    mode.flush_result = flushes(step, to) ? FLUSH_AFTER_ROUNDING : FLUSH_NEVER;
    uint64_t result = float_convert(to, from, mode, bits), other = result;
    if (flushes(step, to)) {
        mode.flush_result = FLUSH_BEFORE_ROUNDING;
        other = float_convert(to, from, mode, bits);
    }
    return ptx_float_write(step, to, result, other);
}

/* Of two sources, the first goes to the high half. */
static Value eval_between_floats(PtxStep *step) {
    Value result = value_exact(0);
    for (unsigned lane = 0; lane < type_lanes(step->type); lane++) {
        Value source = step->source_count > 1
                           ? step->sources[1 - lane]
                           : element_at(step->sources[0], source_type(step), lane);
        result = ptx_join(result, from_float(step, source, convert_element),
                          lane * element_stride(step->type));
    }
    return result.bounded && ptx_choice(step->instr, PTX_RNI, PTX_RPI)
               ? value_as_whole_number(result, step->type->format)
               : result;
}

/* cvt.rna only masks a NaN, which can leave an infinity. */
static Value eval_to_tf32(PtxStep *step) {
    Bounds bounds;
    if (!ptx_float_bounds(step->sources[0], FLOAT_F32, &bounds) ||
        bounds_may_be_nan(&bounds, FLOAT_F32))
        return ptx_unknown(step);
    Value top = from_float(step, step->sources[0], convert_element);
    bool infinite = float_classify(FLOAT_TF32, top.bits) == FLOAT_INFINITE;
    Value spare = infinite ? value_exact(0) : value_unspecified(TF32_SPARE_BITS, step->instr->line);
    return ptx_join(spare, top, TF32_SPARE_BITS);
}

#define ANY_INT "s8|u8|" INTS
#define WHOLE "rni|rzi|rmi|rpi"
#define FP8 "e4m3x2|e5m2x2"
#define FP6 "e2m3x2|e3m2x2"
#define NARROW_FLOAT(suffixes, shape, ...) ROW("cvt", suffixes, shape, LOW_PRECISION, __VA_ARGS__)
#define BLACKWELL SM_SPECIFIC(100, 86)

const PtxOp ptx_convert_ops[] = {
    ROW("cvt", ANY_INT " " ANY_INT, resize, CONVERT, eval_resize),
    /* .sat is allowed only where it can have an effect. */
    ROW("cvt", "sat s8 u8|" INTS, convert, CONVERT, eval_saturate),
    ROW("cvt", "sat u8 s8|" INTS, convert, CONVERT, eval_saturate),
    ROW("cvt", "sat s16 s32|s64|" UNSIGNED, convert, CONVERT, eval_saturate),
    ROW("cvt", "sat u16 u32|u64|s8|" SIGNED, convert, CONVERT, eval_saturate),
    ROW("cvt", "sat s32 s64|u32|u64", convert, CONVERT, eval_saturate),
    ROW("cvt", "sat u32 u64|s8|" SIGNED, convert, CONVERT, eval_saturate),
    ROW("cvt", "sat s64 u64", convert, CONVERT, eval_saturate),
    ROW("cvt", "sat u64 s8|" SIGNED, convert, CONVERT, eval_saturate),
    ROW("cvt", "pack sat s16|u16 s32", pack_two, PACKED, eval_pack, SM(0, 65)),
    ROW("cvt", "pack sat s2|u2|s4|u4|s8|u8 s32 b32", pack_onto, PACKED, eval_pack, SM(0, 65)),

    ROW("cvt", WHOLE " ftz? sat? " ANY_INT " f32", convert, FLOAT, eval_to_integer),
    ROW("cvt", WHOLE " sat? " ANY_INT " f64", convert, FLOAT, eval_to_integer),
    ROW("cvt", WHOLE " sat? " ANY_INT " f16", convert, LOW_PRECISION, eval_to_integer),
    ROW("cvt", WHOLE " " INTS " bf16", strict, LOW_PRECISION, eval_to_integer, SM(90, 78)),
    ROW("cvt", ROUNDED " ftz? sat? f32 " ANY_INT, convert, FLOAT, eval_from_integer),
    ROW("cvt", ROUNDED " sat? f64 " ANY_INT, convert, FLOAT, eval_from_integer),
    ROW("cvt", ROUNDED " sat? f16 " ANY_INT, convert, LOW_PRECISION, eval_from_integer),
    ROW("cvt", ROUNDED " bf16 " INTS, strict, LOW_PRECISION, eval_from_integer, SM(90, 78)),

    ROW("cvt", WHOLE "? ftz? sat? f32 f32", to_float, FLOAT, eval_between_floats),
    ROW("cvt", WHOLE "? sat? f64 f64", to_float, FLOAT, eval_between_floats),
    ROW("cvt", "ftz? sat? f64 f32", to_float, FLOAT, eval_between_floats),
    ROW("cvt", ROUNDED " ftz? sat? f32 f64", to_float, FLOAT, eval_between_floats),

    NARROW_FLOAT(WHOLE "? sat? f16 f16", to_float, eval_between_floats),
    NARROW_FLOAT("ftz? sat? f32 f16", to_float, eval_between_floats),
    NARROW_FLOAT("sat? f64 f16", to_float, eval_between_floats),
    NARROW_FLOAT(ROUNDED " ftz? sat? f16 f32", to_float, eval_between_floats),
    NARROW_FLOAT(ROUNDED " sat? f16 f64", to_float, eval_between_floats),
    NARROW_FLOAT("rn|rz relu satfinite? f16 f32", to_float, eval_between_floats),
    /* For sm_75, ptxas writes sm_80's encoding, which nvdisasm does not know on that chip. */
    NARROW_FLOAT("rn|rz satfinite f16 f32", to_float, eval_between_floats, SM(80, 81)),
    NARROW_FLOAT("rn|rz relu? satfinite? bf16 f32", to_float, eval_between_floats),
    NARROW_FLOAT("rm|rp bf16 f32", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT(ROUNDED " ftz bf16 f32", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT(ROUNDED " bf16 f64", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT(ROUNDED "? bf16 f16", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT(ROUNDED "? f16 bf16", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT(WHOLE "? bf16 bf16", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT("f32 bf16", to_float, eval_between_floats, SM(80, 71)),
    NARROW_FLOAT("ftz f32 bf16", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT("f64 bf16", to_float, eval_between_floats, SM(90, 78)),
    NARROW_FLOAT("rn|rz relu? satfinite? f16x2|bf16x2 f32", to_pair, eval_between_floats,
                 SM(80, 70)),
    NARROW_FLOAT("rna satfinite? tf32 f32", to_tf32, eval_to_tf32),
    NARROW_FLOAT("rn|rz relu? tf32 f32", to_tf32, eval_to_tf32, SM(90, 78)),
    NARROW_FLOAT("rn|rz satfinite relu? tf32 f32", to_tf32, eval_to_tf32, SM(100, 86)),
    NARROW_FLOAT("rn satfinite relu? " FP8 " f32", to_fp8_pair, eval_between_floats, SM(89, 81)),
    NARROW_FLOAT("rn satfinite relu? " FP8 " f16x2", pair_to_fp8, eval_between_floats, SM(89, 81)),
    NARROW_FLOAT("rn relu? f16x2 " FP8, to_float, eval_between_floats, SM(89, 81)),
    NARROW_FLOAT("rn satfinite relu? e2m1x2|" FP6 " f32", to_pair, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rn relu? f16x2 " FP6, from_fp6, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rn relu? f16x2 e2m1x2", to_float, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rn relu? satfinite? bf16x2 e2m1x2|" FP8 "|" FP6, late_widening,
                 eval_between_floats, SM_SPECIFIC(100, 92)),
    NARROW_FLOAT("rz|rp satfinite? ue8m0x2 f32", to_pair, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rz|rp satfinite? ue8m0x2 bf16x2", to_float, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rn bf16x2 ue8m0x2", to_float, eval_between_floats, BLACKWELL),
    {{0}},
};
