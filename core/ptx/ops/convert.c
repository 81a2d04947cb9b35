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

static uint64_t saturated_source(const PtxStep *step, unsigned index) {
    return saturate(ptx_integer(source_type(step), source_bits(step, index)), step->type->bits,
                    step->type->kind == TYPE_SIGNED);
}

static Value eval_saturate(PtxStep *step) {
    return ptx_result(step, saturated_source(step, 0));
}

static Value eval_pack(PtxStep *step) {
    unsigned bits = step->type->bits;
    uint64_t rest = step->source_count > 2 ? source_bits(step, 2) : 0;
    return ptx_result(step, (rest << bits | saturated_source(step, 0)) << bits |
                                saturated_source(step, 1));
}

/* .ftz applies to the f32 side of a conversion alone. */
static bool flushes(const PtxStep *step, FloatFormat format) {
    return format == FLOAT_F32 && step_has(step, PTX_FTZ);
}

static bool read_source(const PtxStep *step, Value element, uint64_t *bits) {
    FloatFormat format = type_scalar(source_type(step))->format;
    if (!ptx_float_read(element, format, bits))
        return false;
    if (flushes(step, format))
        *bits = float_flush(format, *bits);
    return true;
}

static Value eval_to_integer(PtxStep *step) {
    FloatFormat from = source_type(step)->format;
    uint64_t bits;
    if (!read_source(step, step->sources[0], &bits))
        return ptx_unknown(step);
    if (float_is_nan(from, bits) && (from == FLOAT_F64 || step->width == 64))
        return value_exact(UINT64_C(1) << (step->width - 1));
    FloatToInteger whole = float_to_integer(from, ptx_float_mode(step->instr), bits, step->width,
                                            step->type->kind == TYPE_SIGNED);
    return value_exact((uint64_t)whole.bits);
}

static Value eval_from_integer(PtxStep *step) {
    if (!step->exact)
        return ptx_unknown(step);
    Int128 number = ptx_integer(source_type(step), source_bits(step, 0));
    uint64_t bits =
        float_from_integer(step->type->format, ptx_float_mode(step->instr), (Uint128)number, true);
    return ptx_float_write(step, step->type->format, bits, bits);
}

static Value convert_element(const PtxStep *step, uint64_t bits) {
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
        uint64_t bits;
        Value element = read_source(step, source, &bits)
                            ? convert_element(step, bits)
                            : element_at(ptx_unknown(step), step->type, lane);
        result = ptx_join(result, element, lane * element_stride(step->type));
    }
    return result;
}

/* cvt.rna only masks a NaN, which can leave an infinity. */
static Value eval_to_tf32(PtxStep *step) {
    uint64_t bits;
    if (!read_source(step, step->sources[0], &bits) || float_is_nan(FLOAT_F32, bits))
        return ptx_unknown(step);
    Value top = convert_element(step, bits);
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
    NARROW_FLOAT("rn|rz satfinite f16 f32", to_float, eval_between_floats),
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
    NARROW_FLOAT("rz|rp satfinite? ue8m0x2 f32", to_pair, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rz|rp satfinite? ue8m0x2 bf16x2", to_float, eval_between_floats, BLACKWELL),
    NARROW_FLOAT("rn bf16x2 ue8m0x2", to_float, eval_between_floats, BLACKWELL),
    {{0}},
};
