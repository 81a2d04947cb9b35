/* AMDGPU's matrix products and floating-point dot products.
 * The order and precision of their sums are unspecified, so a result is exact only if
 * every term is an integer and no partial sum can need rounding. */
#include "core/ir/ops/ops.h"

/* A variant has the formats of A and B, or INT8, and the side of the square result. */
enum { INT8 = FLOAT_FORMAT_COUNT, FORMAT_BITS = 4, SIDE_SHIFT = 2 * FORMAT_BITS };
enum { MAX_DEPTH = 64, ROWS_IN_GROUP = 4 };
/* Sums of products of eight-bit floats are known to keep fewer bits. */
enum { FP8_SUM_BITS = 11, F32_SUM_BITS = 24 };

typedef struct Sum {
    int64_t total, magnitude;
    bool is_unspecified;
    bool has_positive_term; /* or +0: then a zero total is +0 */
} Sum;

typedef struct Term {
    int32_t value;
    bool is_unspecified, is_negative;
} Term;

static unsigned item_width(uint32_t format) {
    return format == INT8 ? 8 : float_width((FloatFormat)format);
}

static Term read_term(const IrStep *step, const IrValue *item, uint32_t format, unsigned width) {
    uint64_t bits = (uint64_t)item->bits;
    if (format == INT8)
        return (Term){(int32_t)sign_extend(bits, width), !ir_is_exact(item), false};
    FloatFormat own = ir_fp8_flavour(step->env->arch, (FloatFormat)format);
    FloatToInteger whole = float_to_integer(own, FLOAT_IEEE, bits, F32_SUM_BITS + 1, true);
    bool is_whole = whole.in_range && float_round_to_integral(own, FLOAT_IEEE, bits) == bits;
    return (Term){(int32_t)sign_extend((uint64_t)whole.bits, F32_SUM_BITS + 1),
                  !ir_is_exact(item) || !is_whole, float_is_negative(own, bits)};
}

static void add_product(Sum *sum, Term a, Term b) {
    int64_t product = (int64_t)a.value * b.value;
    sum->total += product;
    sum->magnitude += product < 0 ? -product : product;
    sum->is_unspecified |= a.is_unspecified || b.is_unspecified;
    sum->has_positive_term |= a.is_negative == b.is_negative;
}

static IrValue finish_sum(const IrStep *step, Sum sum, const IrValue *addend) {
    bool is_float = step->result.is_float;
    unsigned width = step->result.width;
    unsigned sum_bits =
        item_width(step->variant % (1 << FORMAT_BITS)) == 8 ? FP8_SUM_BITS : F32_SUM_BITS;
    add_product(&sum, read_term(step, addend, is_float ? FLOAT_F32 : INT8, width), (Term){1});
    if (sum.is_unspecified || (is_float && sum.magnitude >> sum_bits))
        return ir_unknown(width, step->line, 0);
    if (!is_float)
        return ir_exact((uint32_t)sum.total);
    IrValue result = ir_exact(float_from_integer(FLOAT_F32, FLOAT_IEEE, (Uint128)sum.total, true));
    if (!sum.total && !sum.has_positive_term)
        ir_mark_unknown(&result, ir_sign_bit(width), step->line);
    return result;
}

static void eval_dot(IrStep *step) {
    Sum sum = {.is_unspecified = step->sources[3]->bits};
    for (uint32_t i = 0; i < step->shapes[0].count; i++)
        add_product(&sum, read_term(step, &step->sources[0][i], step->format, step->width),
                    read_term(step, &step->sources[1][i], step->format, step->width));
    *step->results = finish_sum(step, sum, step->sources[2]);
}

/* Reads a row of A or a column of B, which lies in every side-th lane. Returns its length. */
static uint32_t read_line(const IrStep *step, const IrWarp *warp, uint32_t source, uint32_t line,
                          Term terms[MAX_DEPTH]) {
    uint32_t format = (uint32_t)bit_field(step->variant, source * FORMAT_BITS, FORMAT_BITS);
    unsigned width = item_width(format), count = 0;
    for (uint32_t lane = line; lane < IR_MAX_LANES; lane += step->variant >> SIDE_SHIFT) {
        for (unsigned at = 0; at < step->width * step->shapes[0].count; at += width) {
            IrValue item = ir_gather_bits(warp->sources[lane][source], step->width, at, width);
            terms[count++] = read_term(step, &item, format, width);
        }
    }
    return count;
}

static void eval_matrix(IrStep *step, const IrWarp *warp, uint32_t lane) {
    if (warp->mask != UINT64_MAX ||
        (step->sources[3]->bits | step->sources[4]->bits | step->sources[5]->bits)) {
        step->env->status = RUN_UNSUPPORTED;
        step->env->cause = "a matrix product in part of a wave, or with a broadcast";
        return;
    }
    uint32_t side = step->variant >> SIDE_SHIFT, groups = IR_MAX_LANES / side;
    Term row[MAX_DEPTH] = {0}, column[MAX_DEPTH] = {0};
    uint32_t depth = read_line(step, warp, 1, lane % side, column);
    for (uint32_t i = 0; i < step->result.count; i++) {
        uint32_t group = i / ROWS_IN_GROUP * groups + lane / side;
        read_line(step, warp, 0, group * ROWS_IN_GROUP + i % ROWS_IN_GROUP, row);
        Sum sum = {0};
        for (uint32_t k = 0; k < depth; k++)
            add_product(&sum, row[k], column[k]);
        step->results[i] = finish_sum(step, sum, &step->sources[2][i]);
    }
}

#define MFMA(name, side, sums, items, a, b, chips, llvm)                                           \
    AMDGPU("mfma." name, sums "(" items "," items "," sums ",i32:1,i32:1,i32:1)",                  \
           LANE(eval_matrix), (a) | (b) << FORMAT_BITS | (side) << SIDE_SHIFT, MATRIX, chips,      \
           .action = IR_DO_WARP, .since = llvm)
/* The 16 by 16 shape and its 32 by 32 twin, which is half as deep. */
#define SHAPES(sum, depth, half_depth, suffix, ...)                                                \
    MFMA(sum ".16x16x" depth suffix, 16, "v4" sum, __VA_ARGS__),                                   \
        MFMA(sum ".32x32x" half_depth suffix, 32, "v16" sum, __VA_ARGS__)

static const IrOp rows[] = {
    SHAPES("f32", "4", "2", "f32", "f32", FLOAT_F32, FLOAT_F32, IR_CDNA, 0),
    SHAPES("f32", "16", "8", "f16", "v4f16", FLOAT_F16, FLOAT_F16, IR_CDNA, 0),
    SHAPES("f32", "16", "8", "bf16.1k", "v4i16", FLOAT_BF16, FLOAT_BF16, IR_CDNA, 0),
    SHAPES("f32", "32", "16", ".f16", "v8f16", FLOAT_F16, FLOAT_F16, IR_GFX950, 22),
    SHAPES("f32", "32", "16", ".bf16", "v8bf16", FLOAT_BF16, FLOAT_BF16, IR_GFX950, 22),
    SHAPES("f32", "32", "16", ".fp8.fp8", "i64", FLOAT_E4M3, FLOAT_E4M3, IR_CDNA3_UP, 0),
    SHAPES("f32", "32", "16", ".fp8.bf8", "i64", FLOAT_E4M3, FLOAT_E5M2, IR_CDNA3_UP, 0),
    SHAPES("f32", "32", "16", ".bf8.fp8", "i64", FLOAT_E5M2, FLOAT_E4M3, IR_CDNA3_UP, 0),
    SHAPES("f32", "32", "16", ".bf8.bf8", "i64", FLOAT_E5M2, FLOAT_E5M2, IR_CDNA3_UP, 0),
    SHAPES("i32", "16", "8", "i8", "i32", INT8, INT8, IR_GFX90A, 0),
    SHAPES("i32", "32", "16", ".i8", "i64", INT8, INT8, IR_CDNA3_UP, 0),
    SHAPES("i32", "64", "32", ".i8", "v4i32", INT8, INT8, IR_GFX950, 22),
    AMDGPU("fdot2", "f32(v2f16,v2f16,f32,i1:2)", WHOLE(eval_dot), FLOAT_F16, FLOAT_PARTIAL,
           IR_CDNA | IR_RDNA, DOMAINS(IR_SMALL_WHOLE, IR_SMALL_WHOLE, IR_SMALL_WHOLE, IR_CLEAR)),
};

const IrOpGroup ir_matrix_ops = {rows, COUNT_OF(rows)};
