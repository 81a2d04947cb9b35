/* mma.sync and the loads and stores that feed it. In every shape a lane belongs to one of eight
 * groups of four: the group picks the row of A and C and the column of B. */
#include <math.h>

#include "core/ptx/ops/float_element.h"

enum { GROUP_SIZE = 4, GROUPS = 8, TF32_SPARE_BITS = 13 };

#define FRAGMENT(type, list) REGISTER(type, list, .domain = PTX_SMALL_WHOLE)
static const PtxShape multiply = {{RESULT(FIRST, MATRIX_C), FRAGMENT(SECOND, MATRIX_A),
                                   FRAGMENT(THIRD, MATRIX_B), FRAGMENT(FOURTH, MATRIX_C)},
                                  PTX_DO_WARP};
static const PtxShape transpose = {{RESULT(B32), REGISTER(B32)}, PTX_DO_WARP};
static const PtxShape load = {{RESULT(B32, VECTOR), ADDRESS(B32)}, PTX_DO_LOAD_MATRIX};
static const PtxShape store = {{ADDRESS(B32), REGISTER(B32, VECTOR)}, PTX_DO_STORE_MATRIX};

static unsigned per_register(const Type *type) {
    return MAX_OF(32 / type->bits, 1);
}

/* Element `index` of a lane's registers. */
static Value packed_element(const Value *registers, const Type *type, unsigned index) {
    unsigned count = per_register(type);
    Value whole = registers[index / count];
    return count == 1 ? whole : ptx_slice(whole, index % count * type->bits, type->bits);
}

/* The sum so far, and the sum of its terms' magnitudes. */
typedef struct Accumulator {
    double sum, magnitude;
    bool exact;
    uint32_t origin; /* of an element that is not known */
} Accumulator;

/* Low bits that cvt left unspecified do not matter to a tf32; others might be rounded or cut. */
static double whole_number(Accumulator *total, Value element, const Type *type) {
    if (type->kind == TYPE_FLOAT && type->format == FLOAT_TF32) {
        total->exact &= !(element.bits & low_mask(TF32_SPARE_BITS));
        element = ptx_slice(element, TF32_SPARE_BITS, type->bits);
    }
    if (!ptx_is_plain(element)) {
        total->exact = false;
        total->origin = element.line;
    }
    if (type_is_integer(type))
        return (double)(int64_t)ptx_integer(type, element.bits);
    double number = float_to_double(type->format, element.bits);
    total->exact &= number == floor(number);
    return number;
}

static void accumulate(Accumulator *total, double term) {
    total->sum += term;
    total->magnitude += fabs(term);
}

/* A group's lanes hold consecutive stretches of k. Further registers go on along k, except that
 * those of a 16-row A alternate between the upper and the lower rows. */
static Accumulator dot_product(const PtxStep *step, MatrixShape shape, unsigned element) {
    const Type *const *types = step->instr->types;
    unsigned count = per_register(types[1]), stretch = GROUP_SIZE * count;
    unsigned bands = shape.rows / GROUPS, b_at = bands * shape.depth / stretch;
    unsigned c_at = b_at + shape.depth / stretch;
    unsigned row_lanes = step->lane / GROUP_SIZE * GROUP_SIZE;
    unsigned column_lanes = (step->lane % GROUP_SIZE * 2 + element % 2) * GROUP_SIZE;
    Accumulator total = {.sum = -0.0, .exact = true, .origin = step->instr->line};
    accumulate(
        &total,
        whole_number(&total, packed_element(step->originals + c_at, types[3], element), types[3]));
    for (unsigned k = 0; k < shape.depth; k++) {
        unsigned member = k % stretch / count;
        const Value *a = &step->lanes[row_lanes + member][k / stretch * bands + element / 2];
        const Value *b = &step->lanes[column_lanes + member][b_at + k / stretch];
        double left = whole_number(&total, packed_element(a, types[1], k % count), types[1]);
        double right = whole_number(&total, packed_element(b, types[2], k % count), types[2]);
        accumulate(&total, left * right);
    }
    return total;
}

/* The bits that a sum is sure to keep, in whatever order the hardware adds. */
static int exact_bits(const Instr *instr) {
    enum { FP8_SUM_BITS = 11 };
    if (instr->types[1]->bits == 8)
        return FP8_SUM_BITS;
    return (int)float_mantissa_bits(instr->types[0]->format) + 1;
}

static Value element_of_d(const PtxStep *step, Accumulator total) {
    const Type *type = step->type;
    bool is_integer = type_is_integer(type);
    if (!total.exact || !(is_integer || total.magnitude < ldexp(1, exact_bits(step->instr))))
        return value_unspecified(type->bits, total.origin);
    if (is_integer) {
        int64_t sum = (int64_t)total.sum;
        return value_exact(step_has(step, PTX_SATFINITE) ? saturate(sum, 32, true) : (uint32_t)sum);
    }
    /* Hardware may or may not keep the sign when every term is -0. */
    uint64_t bits = float_from_double(type->format, total.sum);
    return ptx_float_write(step, type->format, bits, total.sum == 0 ? 0 : bits);
}

static Value eval_mma(PtxStep *step) {
    MatrixShape shape = ptx_matrix_shape(step->instr);
    unsigned count = per_register(step->type);
    for (unsigned i = 0; i < step->result_count * count; i++)
        step->results[i / count] =
            ptx_join(step->results[i / count], element_of_d(step, dot_product(step, shape, i)),
                     i % count * step->type->bits);
    return step->results[0];
}

static Value eval_movmatrix(PtxStep *step) {
    unsigned row = step->lane / GROUP_SIZE, column = step->lane % GROUP_SIZE * 2;
    Value halves[2];
    for (unsigned i = 0; i < 2; i++)
        halves[i] =
            ptx_slice(step->lanes[(column + i) * GROUP_SIZE + row / 2][0], row % 2 * 16, 16);
    return ptx_join(halves[0], halves[1], 16);
}

#define MMA(shapes, types, since)                                                                  \
    ROW("mma", "sync aligned " shapes " row col " types, multiply, MATRIX, eval_mma, since)
#define FP8_TWICE "e4m3|e5m2 e4m3|e5m2"
#define MOVED "sync aligned m8n8 x1|x2|x4 trans? shared|shared::cta? b16"

const PtxOp ptx_matrix_ops[] = {
    MMA("m16n8k8", "f16 f16 f16 f16", SM(75, 65)),
    MMA("m16n8k8", "f32 f16 f16 f32", SM(75, 65)),
    MMA("m16n8k16", "f16 f16 f16 f16", SM(80, 70)),
    MMA("m16n8k16", "f32 f16 f16 f32", SM(80, 70)),
    MMA("m16n8k8|m16n8k16", "f32 bf16 bf16 f32", SM(80, 70)),
    MMA("m16n8k4|m16n8k8", "f32 tf32 tf32 f32", SM(80, 70)),
    MMA("m16n8k32", "f32 " FP8_TWICE " f32", SM(89, 84)),
    MMA("m16n8k16", "f32 " FP8_TWICE " f32", SM(89, 87)),
    MMA("m16n8k16|m16n8k32", "f16 " FP8_TWICE " f16", SM(89, 87)),
    MMA("m8n8k4", "f64 f64 f64 f64", SM(80, 70)),
    MMA("m16n8k4|m16n8k8|m16n8k16", "f64 f64 f64 f64", SM(90, 78)),
    MMA("m8n8k16", "satfinite? s32 s8|u8 s8|u8 s32", SM(75, 65)),
    MMA("m16n8k16|m16n8k32", "satfinite? s32 s8|u8 s8|u8 s32", SM(80, 70)),
    MMA("m8n8k32", "satfinite? s32 s4|u4 s4|u4 s32", SM(75, 65)),
    MMA("m16n8k32|m16n8k64", "satfinite? s32 s4|u4 s4|u4 s32", SM(80, 70)),
    ROW("ldmatrix", MOVED, load, MATRIX, NULL, SM(75, 65)),
    ROW("stmatrix", MOVED, store, MATRIX, NULL, SM(90, 78)),
    ROW("movmatrix", "sync aligned m8n8 trans b16", transpose, MATRIX, eval_movmatrix, SM(75, 78)),
    {{0}},
};
