/* Sums of float products, and matrix multiplication (MFMA).
 * The manuals do not say where these round. Products of up to f32 are exact in a host double. */
#include <math.h>

#include "runners/emulators/amdgpu/ops/alu.h"
#include "runners/emulators/amdgpu/ops/elements.h"

enum { MAX_INPUT_ITEMS = 16, MAX_OUTPUT_ITEMS = 32 };

typedef enum MatrixKind {
    MATRIX_I8,
    MATRIX_F16,
    MATRIX_BF16,
    MATRIX_F32,
    MATRIX_F64,
    MATRIX_FP8
} MatrixKind;

/* `blocks` independent products of a size x depth and a depth x size matrix. */
typedef struct MatrixShape {
    MatrixKind kind;
    unsigned size, depth, blocks;
    const char *gfx90a_suffix; /* NULL if gfx90a does not have it */
    bool is_gfx90a_only;
} MatrixShape;

typedef struct MatrixProduct {
    MatrixShape shape;
    FloatFormat a_format, b_format; /* unless the kind is MATRIX_I8 */
    bool flushes;
} MatrixProduct;

typedef double MatrixItems[WAVE_LANES][MAX_INPUT_ITEMS];

static const MatrixShape shapes[] = {
    {MATRIX_F32, 32, 1, 2, "f32"},
    {MATRIX_F32, 16, 1, 4, "f32"},
    {MATRIX_F32, 4, 1, 16, "f32"},
    {MATRIX_F32, 32, 2, 1, "f32"},
    {MATRIX_F32, 16, 4, 1, "f32"},
    {MATRIX_F64, 16, 4, 1, "f64"},
    {MATRIX_F16, 32, 4, 2, "f16"},
    {MATRIX_F16, 16, 4, 4, "f16"},
    {MATRIX_F16, 4, 4, 16, "f16"},
    {MATRIX_F16, 32, 8, 1, "f16"},
    {MATRIX_F16, 16, 16, 1, "f16"},
    {MATRIX_F16, 32, 16, 1},
    {MATRIX_F16, 16, 32, 1},
    {MATRIX_BF16, 32, 4, 2, "bf16_1k"},
    {MATRIX_BF16, 16, 4, 4, "bf16_1k"},
    {MATRIX_BF16, 4, 4, 16, "bf16_1k"},
    {MATRIX_BF16, 32, 8, 1, "bf16_1k"},
    {MATRIX_BF16, 16, 16, 1, "bf16_1k"},
    {MATRIX_BF16, 32, 2, 2, "bf16", .is_gfx90a_only = true},
    {MATRIX_BF16, 16, 2, 4, "bf16", .is_gfx90a_only = true},
    {MATRIX_BF16, 4, 2, 16, "bf16", .is_gfx90a_only = true},
    {MATRIX_BF16, 32, 4, 1, "bf16", .is_gfx90a_only = true},
    {MATRIX_BF16, 16, 8, 1, "bf16", .is_gfx90a_only = true},
    {MATRIX_BF16, 32, 16, 1},
    {MATRIX_BF16, 16, 32, 1},
    {MATRIX_I8, 32, 4, 2, "i8"},
    {MATRIX_I8, 16, 4, 4, "i8"},
    {MATRIX_I8, 4, 4, 16, "i8"},
    {MATRIX_I8, 32, 8, 1, "i8", .is_gfx90a_only = true},
    {MATRIX_I8, 16, 16, 1, "i8", .is_gfx90a_only = true},
    {MATRIX_I8, 32, 16, 1},
    {MATRIX_I8, 16, 32, 1},
    {MATRIX_I8, 32, 32, 1},
    {MATRIX_I8, 16, 64, 1},
    {MATRIX_FP8, 32, 16, 1},
    {MATRIX_FP8, 16, 32, 1},
};

/* A sum under both readings: rounded to f32 at the end, and after each term. */
typedef struct Sum {
    double once;
    float stepwise;
} Sum;

static double value_of(FloatFormat format, uint64_t bits, bool flush) {
    return float_to_double(format, flush ? float_flush(format, bits) : bits);
}

static Sum sum_start(uint64_t bits, bool flush) {
    double value = value_of(FLOAT_F32, bits, flush);
    return (Sum){value, (float)value};
}

static void sum_add(Sum *sum, double term) {
    sum->once += term;
    sum->stepwise = (float)((double)sum->stepwise + term);
}

static uint64_t sum_finish(GcnWave *wave, Sum sum, bool flush) {
    uint64_t bits = gcn_either(wave, GCN_ASSUMPTION_SUM_ROUNDS_EACH_STEP,
                               float_from_double(FLOAT_F32, sum.once),
                               float_from_double(FLOAT_F32, (double)sum.stepwise));
    if (float_is_nan(FLOAT_F32, bits))
        return gcn_nan(wave, FLOAT_F32, 0);
    return flush ? float_flush(FLOAT_F32, bits) : bits;
}

static uint64_t sum_two_products(const GcnLane *in, bool flush) {
    Sum sum = sum_start(in->c, flush);
    for (unsigned at = 0; at < 32; at += 16)
        sum_add(&sum, value_of(in->format, bit_field(in->a, at, 16), flush) *
                          value_of(in->format, bit_field(in->b, at, 16), flush));
    return sum_finish(in->wave, sum, flush);
}

/* Every manual has these flush, but on hardware LLVM's developers saw only gfx90a do so. */
static uint64_t dot_product(GcnLane *in) {
    uint64_t flushed = sum_two_products(in, true);
    if (in->wave->dispatch->processor == GFX90A)
        return flushed;
    return gcn_either(in->wave, GCN_ASSUMPTION_DOT_FLUSHES, sum_two_products(in, false), flushed);
}

static unsigned input_items(const MatrixShape *shape) {
    return shape->depth * shape->size * shape->blocks / WAVE_LANES;
}

static unsigned output_items(const MatrixShape *shape) {
    return shape->size * shape->size * shape->blocks / WAVE_LANES;
}

static void read_matrix(GcnWave *wave, const MatrixProduct *product, const GcnOperand *source,
                        FloatFormat format, MatrixItems items) {
    bool is_integer = product->shape.kind == MATRIX_I8;
    bool flush = product->flushes || (product->shape.kind == MATRIX_F32 &&
                                      gcn_float_mode(wave, FLOAT_F32).flush_inputs);
    unsigned width = is_integer ? 8 : float_width(format);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        for (unsigned item = 0; item < input_items(&product->shape); item++) {
            uint64_t bits = gcn_read_bits(wave, source, lane, item * width, width);
            items[lane][item] =
                is_integer ? (double)sign_extend(bits, width) : value_of(format, bits, flush);
        }
    }
}

typedef struct MatrixPlace {
    unsigned block, row, column;
} MatrixPlace;

/* Inverts "Output layout" of the CDNA manuals: groups of rows go across the lanes first. */
static MatrixPlace output_place(const MatrixShape *shape, unsigned lane, unsigned item) {
    unsigned group_height = shape->kind == MATRIX_F64 ? 1 : 4;
    unsigned group = item / group_height * (WAVE_LANES / shape->size) + lane / shape->size;
    unsigned row = group * group_height + item % group_height;
    return (MatrixPlace){row / shape->size, row % shape->size, lane % shape->size};
}

static uint64_t output_value(GcnWave *wave, const MatrixProduct *product, MatrixItems a,
                             MatrixItems b, MatrixPlace place, uint64_t addend) {
    const MatrixShape *shape = &product->shape;
    unsigned per_lane = input_items(shape);
    Sum sum = shape->kind == MATRIX_I8    ? (Sum){0}
              : shape->kind == MATRIX_F64 ? (Sum){float_to_double(FLOAT_F64, addend)}
                                          : sum_start(addend, product->flushes);
    for (unsigned part = 0; part < shape->depth / per_lane; part++) {
        unsigned first_lane = shape->size * (place.block + shape->blocks * part);
        const double *row = a[first_lane + place.row], *column = b[first_lane + place.column];
        for (unsigned k = 0; k < per_lane; k++) {
            if (shape->kind == MATRIX_F64)
                sum.once = fma(row[k], column[k], sum.once);
            else
                sum_add(&sum, row[k] * column[k]);
        }
    }
    if (shape->kind == MATRIX_I8)
        return addend + (uint64_t)(int64_t)sum.once;
    if (shape->kind == MATRIX_F64)
        return isnan(sum.once) ? gcn_nan(wave, FLOAT_F64, 0)
                               : float_from_double(FLOAT_F64, sum.once);
    return sum_finish(wave, sum, product->flushes);
}

/* Ignores EXEC. */
static void execute_matrix(GcnWave *wave, const GcnInstruction *instruction) {
    const MatrixProduct *product = instruction->opcode->detail;
    const GcnOperand *addends = &instruction->sources[2], *result = &instruction->results[0];
    unsigned words = product->shape.kind == MATRIX_F64 ? 2 : 1;
    MatrixItems a = {0}, b = {0};
    read_matrix(wave, product, &instruction->sources[0], product->a_format, a);
    read_matrix(wave, product, &instruction->sources[1], product->b_format, b);
    for (unsigned lane = 0; lane < WAVE_LANES; lane++) {
        uint64_t values[MAX_OUTPUT_ITEMS] = {0};
        for (unsigned item = 0; item < output_items(&product->shape); item++) {
            unsigned start = addends->count ? item * words * 32 : 0;
            values[item] =
                output_value(wave, product, a, b, output_place(&product->shape, lane, item),
                             gcn_read_bits(wave, addends, lane, start, words * 32));
        }
        for (unsigned word = 0; word < result->count; word++)
            gcn_write_word(wave, result, word, lane,
                           (uint32_t)(values[word / words] >> word % words * 32));
    }
}

/* The type decides the bits of a constant addend. */
static const char *bind_matrix(GcnInstruction *instruction, UNUSED const GcnStatement *statement) {
    const MatrixProduct *product = instruction->opcode->detail;
    GcnOperand *addends = &instruction->sources[2];
    addends->type = product->shape.kind == MATRIX_F64 ? F64 : F32;
    bool in_lanes = gcn_is_per_lane(&instruction->sources[0]) &&
                    gcn_is_per_lane(&instruction->sources[1]) &&
                    (gcn_is_per_lane(addends) || addends->count == 0);
    return in_lanes ? NULL : "a matrix that is not in vector registers";
}

static const GcnExecClass matrix_class = {execute_matrix, .bind = bind_matrix,
                                          .implicit = GCN_READS_MODE};

static void add_product(GcnOpcodeTable *table, const MatrixShape *shape, const char *suffix,
                        FloatFormat a_format, FloatFormat b_format) {
    bool is_gfx90a = table->processor == GFX90A;
    MatrixProduct product = {*shape, gcn_native_format(table->processor, a_format),
                             gcn_native_format(table->processor, b_format),
                             is_gfx90a &&
                                 (shape->kind == MATRIX_F16 || shape->kind == MATRIX_BF16)};
    if (is_gfx90a)
        suffix = shape->gfx90a_suffix;
    else if (shape->blocks > 1)
        suffix = arena_printf(table->arena, "_%ub%s", shape->blocks, suffix);
    if (!suffix || (shape->is_gfx90a_only && !is_gfx90a))
        return;
    const char *output = shape->kind == MATRIX_I8    ? "i32"
                         : shape->kind == MATRIX_F64 ? "f64"
                                                     : "f32";
    gcn_opcode_add(table, &matrix_class,
                   (GcnOpcode){arena_printf(table->arena, "v_mfma_%s_%ux%ux%u%s", output,
                                            shape->size, shape->size, shape->depth, suffix),
                               {ANY},
                               {ANY, ANY, ANY},
                               .detail = arena_copy(table->arena, &product, sizeof product)});
}

static const GcnOpcode packed_rows[] = {
    {"v_dot2_f32_f16", {F32}, {F16X2, F16X2, F32}, dot_product},
    {"v_dot2_f32_bf16", {F32}, {BF16X2, BF16X2, F32}, dot_product},
};

static const GcnOpcode vector_rows[] = {
    {"v_dot2c_f32_f16", {F32}, {F16X2, F16X2}, dot_product, ACCUMULATES},
    {"v_dot2c_f32_bf16", {F32}, {BF16X2, BF16X2}, dot_product, ACCUMULATES},
};

void gcn_add_matrix_opcodes(GcnOpcodeTable *table) {
    static const struct {
        MatrixKind kind;
        const char *suffix;
        FloatFormat a, b;
    } inputs[] = {
        {MATRIX_I8, "_i8"},
        {MATRIX_F16, "_f16", FLOAT_F16, FLOAT_F16},
        {MATRIX_BF16, "_bf16", FLOAT_BF16, FLOAT_BF16},
        {MATRIX_F32, "_f32", FLOAT_F32, FLOAT_F32},
        {MATRIX_F64, "_f64", FLOAT_F64, FLOAT_F64},
        {MATRIX_FP8, "_fp8_fp8", FLOAT_E4M3, FLOAT_E4M3},
        {MATRIX_FP8, "_fp8_bf8", FLOAT_E4M3, FLOAT_E5M2},
        {MATRIX_FP8, "_bf8_fp8", FLOAT_E5M2, FLOAT_E4M3},
        {MATRIX_FP8, "_bf8_bf8", FLOAT_E5M2, FLOAT_E5M2},
    };
    ADD_OPCODES(table, &gcn_packed_class, packed_rows);
    ADD_OPCODES(table, &gcn_vector_class, vector_rows);
    for (size_t shape = 0; shape < COUNT_OF(shapes); shape++) {
        for (size_t i = 0; i < COUNT_OF(inputs); i++) {
            if (inputs[i].kind == shapes[shape].kind)
                add_product(table, &shapes[shape], inputs[i].suffix, inputs[i].a, inputs[i].b);
        }
    }
}
