/* Both targets' conversions to and from formats of 16 bits or fewer, and tf32. */
#include <string.h>

#include "core/ir/ops/ops.h"

/* A variant is the format that the row's integers hold, with these. */
enum {
    FORMAT_MASK = 15,
    SCALED = 1 << 4, /* by the last source that is a scalar f32 */
    RELU = 1 << 5,
    SATURATE = 1 << 6,
    ROUNDING_SHIFT = 8,
    TOWARD_ZERO = ROUND_TOWARD_ZERO << ROUNDING_SHIFT,
    TIES_AWAY = ROUND_NEAREST_AWAY << ROUNDING_SHIFT,
};
enum { TF32_PADDING = 13 };

typedef struct Conversion {
    FloatFormat to, from;
    const IrValue *scale; /* or NULL */
    bool divides;         /* by the scale */
} Conversion;

static FloatFormat packed_format(const IrStep *step) {
    return ir_fp8_flavour(step->env->arch, (FloatFormat)(step->variant & FORMAT_MASK));
}

FloatFormat ir_fp8_flavour(const Arch *arch, FloatFormat format) {
    enum { GFX940 = 0x940, GFX950 = 0x950 };
    if (arch->family != ARCH_AMD || arch->number < GFX940 || arch->number >= GFX950)
        return format;
    if (format == FLOAT_E4M3)
        return FLOAT_E4M3_FNUZ;
    return format == FLOAT_E5M2 ? FLOAT_E5M2_FNUZ : format;
}

static IrValue converted_nan(const IrStep *step, FloatFormat to) {
    bool has_nan = float_is_nan(to, float_nan(to));
    if (to == FLOAT_E4M3_FNUZ || to == FLOAT_E5M2_FNUZ || (!has_nan && step->variant & SATURATE))
        return ir_exact(float_nan(to));
    if (!has_nan || to == FLOAT_TF32)
        return ir_unknown(float_width(to), step->line, 0);
    return ir_some_nan(to, false, step->line);
}

typedef struct Converter {
    const IrStep *step;
    const Conversion *how;
} Converter;

/* The operands are the number and its scale, of which only the exponent counts. */
static bool convert_exactly(void *context, const uint64_t *in, Interval *results) {
    const Converter *converter = context;
    const Conversion *how = converter->how;
    uint32_t variant = converter->step->variant;
    int scale = (int)bit_field(in[1], float_mantissa_bits(FLOAT_F32), 8) - float_bias(FLOAT_F32);
    bool is_clamped = converter->step->env->clamps_overflow && float_width(how->to) == 8;
    FloatMode mode = {.rounding = (Rounding)(variant >> ROUNDING_SHIFT),
                      .saturate_finite = variant & SATURATE || is_clamped};
    uint64_t bits =
        float_convert_scaled(how->to, how->from, mode, in[0], how->divides ? -scale : scale);
    results->low = results->high = variant & RELU ? float_relu(how->to, bits) : bits;
    /* The manual does not say what .relu makes of -0. */
    if (variant & RELU && bits == float_sign_bit(how->to))
        results->low = bits;
    return true;
}

static bool is_normal(const Bounds *scale) {
    return (bounds_float_classes(scale, FLOAT_F32, false) |
            bounds_float_classes(scale, FLOAT_F32, true)) == 1 << FLOAT_NORMAL;
}

static IrValue convert(const IrStep *step, const Conversion *how, const IrValue *value) {
    static const IrShape single = {1, 32, FLOAT_F32, true};
    const IrValue *in[] = {value, how->scale ? how->scale : value};
    IrValue unknown_result = ir_unknown_result(in, COUNT_OF(in), float_width(how->to), step->line);
    Bounds bounds[2] = {[1] = bounds_exact(float_one(FLOAT_F32), single.width)}, result;
    if (how->scale && !(ir_value_bounds(how->scale, &single, &bounds[1]) && is_normal(&bounds[1])))
        return unknown_result;
    /* The NaN of FNUZ has a single encoding, so a value with unknown bits may be a number. */
    bool has_one_nan = float_nan(how->from) == float_sign_bit(how->from);
    if (ir_is_nan(value, how->from) && !(has_one_nan && !ir_is_known(value)))
        return converted_nan(step, how->to);
    if ((!ir_is_known(value) && !value->bounded) ||
        !ir_value_bounds(value, &(IrShape){1, float_width(how->from), how->from, true}, bounds))
        return unknown_result;
    Encoding encoding = encoding_of_float(how->to);
    switch (bounds_apply(convert_exactly, &(Converter){step, how}, bounds, 2, encoding, &result)) {
    case BOUNDS_FOUND: return ir_within(step->env->bounds, &result, encoding, unknown_result.line);
    case BOUNDS_ALWAYS_NAN: return converted_nan(step, how->to);
    default: return unknown_result;
    }
}

/* AMD's rows end with the scale, if any, and then an immediate that selects a part, if any. */
static bool has_selector(const IrStep *step) {
    return step->source_count > 1 && !step->shapes[step->source_count - 1].is_float;
}

static size_t selected_part(const IrStep *step) {
    return has_selector(step) ? (size_t)step->sources[step->source_count - 1]->bits : 0;
}

static const IrValue *scale_of(const IrStep *step) {
    uint32_t position = step->source_count - 1 - has_selector(step);
    return step->variant & SCALED ? step->sources[position] : NULL;
}

static void eval_amd_unpack(IrStep *step) {
    Conversion how = {step->result.format, packed_format(step), scale_of(step), false};
    unsigned width = float_width(how.from);
    size_t first = selected_part(step) * step->result.count;
    if ((first + step->result.count) * width > (size_t)step->width * step->shapes[0].count) {
        ir_leave_unspecified(step);
        return;
    }
    for (uint32_t i = 0; i < step->result.count; i++) {
        IrValue part = ir_gather_bits(step->sources[0], step->width, (first + i) * width, width);
        step->results[i] = convert(step, &how, &part);
    }
}

/* The floats go into one part of the source that has the result's type, if there is one. */
static void eval_amd_pack(IrStep *step) {
    Conversion how = {packed_format(step), 0, scale_of(step), true};
    unsigned width = float_width(how.to);
    uint32_t end = step->source_count - has_selector(step) - (how.scale != NULL);
    size_t at = selected_part(step) * 2 * width;
    ir_leave_unspecified(step);
    if (at >= (size_t)step->result.width * step->result.count)
        return;
    for (uint32_t source = 0; source < end; source++)
        if (!step->shapes[source].is_float)
            memmove(step->results, step->sources[source], step->result.count * sizeof(IrValue));
    for (uint32_t source = 0; source < end; source++) {
        how.from = step->shapes[source].format;
        for (uint32_t i = 0; step->shapes[source].is_float && i < step->shapes[source].count; i++) {
            IrValue part = convert(step, &how, &step->sources[source][i]);
            ir_scatter_bits(step->results, step->result.width, at, width, &part);
            at += width;
        }
    }
}

/* One element from each source. NVIDIA puts the first in the highest; AMD in the lowest. */
static void eval_to_floats(IrStep *step) {
    Conversion how = {step->result.format, step->format, NULL, false};
    bool reversed = ir_op_of(step->instr)->chips & IR_NVIDIA;
    for (uint32_t i = 0; i < step->source_count; i++)
        step->results[reversed ? step->source_count - 1 - i : i] =
            convert(step, &how, step->sources[i]);
}

static void eval_to_tf32(IrStep *step) {
    Conversion how = {FLOAT_TF32, FLOAT_F32, NULL, false};
    IrValue part = convert(step, &how, step->sources[0]);
    *step->results = ir_unknown(step->result.width, step->line, 0);
    ir_scatter_bits(step->results, step->result.width, TF32_PADDING, float_width(how.to), &part);
}

/* NVIDIA gives six-bit values a byte each. */
static unsigned nvidia_stride(FloatFormat format) {
    return (unsigned)align_up(float_width(format), 4);
}

static void eval_nvidia_pack(IrStep *step) {
    Conversion how = {packed_format(step), step->format, NULL, false};
    *step->results = ir_exact(0);
    for (size_t i = 0; i < 2; i++) {
        IrValue part = convert(
            step, &how, step->source_count == 1 ? &step->sources[0][i] : step->sources[1 - i]);
        ir_scatter_bits(step->results, step->result.width, i * nvidia_stride(how.to),
                        float_width(how.to), &part);
    }
}

static void eval_nvidia_unpack(IrStep *step) {
    Conversion how = {step->result.format, packed_format(step), NULL, false};
    for (size_t i = 0; i < 2; i++) {
        unsigned width = float_width(how.from), stride = nvidia_stride(how.from);
        IrValue part = ir_gather_bits(step->sources[0], step->width, i * stride, width);
        IrValue padded = ir_gather_bits(step->sources[0], step->width, i * stride, stride);
        /* PTX defines the conversion only where the bits above a six-bit value are zeros. */
        bool is_padded_with_zeros = !((padded.bits | ~padded.known) >> width);
        step->results[i] = is_padded_with_zeros ? convert(step, &how, &part)
                                                : ir_unknown(step->result.width, step->line, 0);
    }
}

#define MINIFLOAT SUBFAMILY(MINIFLOAT)
#define AMD_FP8(name, format)                                                                      \
    AMDGPU("cvt.f32." name, "f32(i32,i32:4)", WHOLE(eval_amd_unpack), format, CONVERT,             \
           IR_CDNA3_UP | IR_GFX120, MINIFLOAT),                                                    \
        AMDGPU("cvt.pk.f32." name, "v2f32(i32,i1:2)", WHOLE(eval_amd_unpack), format, CONVERT,     \
               IR_CDNA3_UP | IR_GFX120, MINIFLOAT),                                                \
        AMDGPU("cvt.pk." name ".f32", "i32(f32,f32,i32,i1:2)", WHOLE(eval_amd_pack), format,       \
               CONVERT, IR_CDNA3_UP | IR_GFX120, MINIFLOAT)
#define SCALING(name, signature, function, format, ...)                                            \
    AMDGPU("cvt.scalef32." name, signature, WHOLE(function), (format) | SCALED, CONVERT,           \
           IR_GFX950, .since = 22, MINIFLOAT, __VA_ARGS__)
#define UNPACKING DOMAINS(IR_ANY, IR_SCALE)
/* It ends with the domains of `floats`. */
#define SCALED_PAIR(name, format, wide, floats, word, selector, ...)                               \
    SCALING("pk." wide "." name, "v2" wide "(i32,f32," selector ")", eval_amd_unpack, format,      \
            UNPACKING),                                                                            \
        SCALING("pk." name "." wide, word "(" word "," floats ",f32," selector ")", eval_amd_pack, \
                format, DOMAINS(IR_ANY, __VA_ARGS__, IR_SCALE))
#define SCALED_PAIRS(name, format, word, selector)                                                 \
    SCALED_PAIR(name, format, "f32", "f32,f32", word, selector, IR_NOT_NAN, IR_NOT_NAN),           \
        SCALED_PAIR(name, format, "f16", "v2f16", word, selector, IR_NOT_NAN),                     \
        SCALED_PAIR(name, format, "bf16", "v2bf16", word, selector, IR_NOT_NAN)
#define UNPACK_FP6(name, format, wide)                                                             \
    SCALING("pk32." wide "." name, "v32" wide "(v6i32,f32)", eval_amd_unpack, format, UNPACKING,   \
            DRAWN(RAREST))
#define PACK_FP6(name, format, wide)                                                               \
    SCALING("pk32." name "." wide, "v6i32(v32" wide ",f32)", eval_amd_pack, format,                \
            DOMAINS(IR_NOT_NAN, IR_SCALE), DRAWN(RAREST))
#define SCALED_FP6(name, format)                                                                   \
    UNPACK_FP6(name, format, "f32"), UNPACK_FP6(name, format, "f16"),                              \
        UNPACK_FP6(name, format, "bf16"), PACK_FP6(name, format, "f16"),                           \
        PACK_FP6(name, format, "bf16")

/* It ends with `since`, and any further fields. The sign of -0 after .relu is unspecified. */
#define WITH_RELU(name, suffix, signature, function, variant, chips, ...)                          \
    NVVM(name suffix, signature, WHOLE(function), variant, CONVERT, chips, .since = __VA_ARGS__),  \
        NVVM(name ".relu" suffix, signature, WHOLE(function), (variant) | RELU, CONVERT, chips,    \
             .since = __VA_ARGS__, DOMAINS(IR_NO_NEGATIVE_ZERO, IR_NO_NEGATIVE_ZERO))
#define TWO_ROUNDINGS(name, suffix, signature, function, variant, ...)                             \
    WITH_RELU(name ".rn", suffix, signature, function, variant, __VA_ARGS__),                      \
        WITH_RELU(name ".rz", suffix, signature, function, (variant) | TOWARD_ZERO, __VA_ARGS__)
#define TO_FLOATS(name, signature, llvm)                                                           \
    TWO_ROUNDINGS(name, "", signature, eval_to_floats, 0, IR_SM80_UP, llvm),                       \
        TWO_ROUNDINGS(name, ".satfinite", signature, eval_to_floats, SATURATE, IR_SM80_UP, 22,     \
                      DRAWN(UNCOMMON))
#define NVIDIA_PAIRS(name, suffix, format, chips, pack_frequency)                                  \
    WITH_RELU("ff.to." name ".rn", suffix, "i16(f32,f32)", eval_nvidia_pack, (format) | SATURATE,  \
              chips, 22, MINIFLOAT, pack_frequency),                                               \
        WITH_RELU(name ".to.f16x2.rn", "", "v2f16(i16)", eval_nvidia_unpack, format, chips, 22,    \
                  MINIFLOAT)
#define NVIDIA_FP8(name, format)                                                                   \
    NVIDIA_PAIRS(name, "", format, IR_SM89_UP, DRAWN(USUAL)),                                      \
        WITH_RELU("f16x2.to." name ".rn", "", "i16(v2f16)", eval_nvidia_pack, (format) | SATURATE, \
                  IR_SM89_UP, 22, MINIFLOAT)

static const IrOp rows[] = {
    AMDGPU("cvt.pkrtz", "v2f16(f32,f32)", WHOLE(eval_to_floats), TOWARD_ZERO, CONVERT, IR_AMD),
    AMD_FP8("fp8", FLOAT_E4M3),
    AMD_FP8("bf8", FLOAT_E5M2),
    SCALING("f32.fp8", "f32(i32,f32,i32:4)", eval_amd_unpack, FLOAT_E4M3, UNPACKING),
    SCALING("f32.bf8", "f32(i32,f32,i32:4)", eval_amd_unpack, FLOAT_E5M2, UNPACKING),
    SCALED_PAIRS("fp8", FLOAT_E4M3, "v2i16", "i1:2"),
    SCALED_PAIRS("bf8", FLOAT_E5M2, "v2i16", "i1:2"),
    SCALED_PAIRS("fp4", FLOAT_E2M1, "i32", "i32:4"),
    SCALED_FP6("fp6", FLOAT_E2M3),
    SCALED_FP6("bf6", FLOAT_E3M2),

    TO_FLOATS("f2bf16", "bf16(f32)", 0),
    TO_FLOATS("f2f16", "f16(f32)", 22),
    TO_FLOATS("ff2bf16x2", "v2bf16(f32,f32)", 0),
    TO_FLOATS("ff2f16x2", "v2f16(f32,f32)", 0),
    NVVM("f2tf32.rna", "i32(f32)", WHOLE(eval_to_tf32), TIES_AWAY, CONVERT, IR_SM80_UP, MINIFLOAT),
    NVVM("f2tf32.rna.satfinite", "i32(f32)", WHOLE(eval_to_tf32), TIES_AWAY | SATURATE, CONVERT,
         IR_SM80_UP, .since = 22, MINIFLOAT, DRAWN(UNCOMMON)),
    TWO_ROUNDINGS("f2tf32", "", "i32(f32)", eval_to_tf32, 0, IR_SM90_UP, 22, MINIFLOAT),
    NVIDIA_FP8("e4m3x2", FLOAT_E4M3),
    NVIDIA_FP8("e5m2x2", FLOAT_E5M2),
    NVIDIA_PAIRS("e2m3x2", ".satfinite", FLOAT_E2M3, IR_SM100_SPECIFIC, DRAWN(UNCOMMON)),
    NVIDIA_PAIRS("e3m2x2", ".satfinite", FLOAT_E3M2, IR_SM100_SPECIFIC, DRAWN(UNCOMMON)),
    NVIDIA_PAIRS("e2m1x2", ".satfinite", FLOAT_E2M1, IR_SM100_SPECIFIC, DRAWN(UNCOMMON)),
};

const IrOpGroup ir_narrow_float_ops = {rows, COUNT_OF(rows)};
