/* Matrix products, and the moves of 8 by 8 tiles that feed them.
 * A matrix is spread over the warp as the PTX manual's fragments are: four
 * neighbouring lanes share a row of A, C and D, or a column of B. */
#include <string.h>

#include "runners/emulators/sass/ops/eval.h"

enum { TILE = SASS_TILE, LANES_PER_LINE = 4, MAX_ROWS = 16, MAX_DEPTH = 64 };

typedef struct Product {
    unsigned rows, depth, terms; /* as in SassProductShape; there are always TILE columns */
    const SassType *sum_type;
    uint64_t a[MAX_ROWS][MAX_DEPTH], b[TILE][MAX_DEPTH], sums[MAX_ROWS][TILE];
    uint8_t k_of[MAX_ROWS][MAX_DEPTH]; /* the column of each element of `a` */
} Product;

static bool require_whole_warp(SassMachine *machine) {
    if (machine->active != UINT32_MAX)
        sass_stop(machine, RUN_UNSUPPORTED, "a matrix operation in part of a warp");
    return !sass_stopped(machine);
}

/* A lane's elements lie end to end in its registers. */
static uint64_t read_element(SassMachine *machine, unsigned position, uint32_t lane, unsigned bits,
                             unsigned index) {
    const SassOperand *operand = operand_at(machine, position);
    unsigned word = index * bits / 32;
    uint64_t high = bits == 64 ? sass_read_register(machine, operand->index, word + 1)[lane] : 0;
    uint64_t words = high << 32 | sass_read_register(machine, operand->index, word)[lane];
    uint64_t flipped = operand->flipped;
    /* ptxas folds neg.f32 into the operand, and never neg.f16x2, as if only bit 31 were flipped. */
    if (flipped && bits == 16 && sass_assumption(machine, SASS_ASSUMPTION_NEGATED_FRAGMENT))
        flipped &= float_sign_bit(FLOAT_F32);
    return bit_field((words & ~operand->cleared) ^ flipped, index * bits % 32, bits);
}

/* A line is a row of A or a column of B. A lane's registers alternate between the upper and the
 * lower eight lines, and each pair of them lies further along k. */
static void read_factor(SassMachine *machine, unsigned position, const SassType *type,
                        unsigned lines, unsigned depth, uint64_t matrix[][MAX_DEPTH]) {
    unsigned run = MAX_OF(32 / type->bits, 1);
    for (unsigned line = 0; line < lines; line++) {
        for (unsigned k = 0; k < depth; k++) {
            uint32_t lane = line % TILE * LANES_PER_LINE + k / run % LANES_PER_LINE;
            unsigned which_run = k / (run * LANES_PER_LINE) * (lines / TILE) + line / TILE;
            matrix[line][k] =
                read_element(machine, position, lane, type->bits, which_run * run + k % run);
        }
    }
}

/* Element `index` of a lane's share of C or D. */
static uint64_t *sum_of(Product *product, uint32_t lane, unsigned index) {
    return &product->sums[lane / LANES_PER_LINE + index / 2 * TILE]
                         [lane % LANES_PER_LINE * 2 + index % 2];
}

/* A sparse A holds two of every four columns, and the metadata has two bits for each. The selector
 * picks the lanes that give it: among a row's four, one for every 16 columns. */
static void read_columns(SassMachine *machine, Product *product, unsigned bits) {
    for (unsigned row = 0; row < product->rows; row++) {
        for (unsigned term = 0; term < product->terms; term++) {
            if (product->terms == product->depth) {
                product->k_of[row][term] = (uint8_t)term;
                continue;
            }
            unsigned field = bits == 8 ? term / 16 * 32 + row / TILE * 16 + term % 16
                                       : term / 8 * 16 + row / TILE * 8 + term % 8;
            unsigned giver = (unsigned)machine->lanes[0].b * (product->depth / 16) + field / 16;
            uint64_t metadata =
                machine->lanes[row % TILE * LANES_PER_LINE + giver % LANES_PER_LINE].a;
            product->k_of[row][term] =
                (uint8_t)(term / 2 * 4 + (unsigned)bit_field(metadata, field % 16 * 2, 2));
        }
    }
}

static bool read_product(SassMachine *machine, Product *product) {
    SassProductShape shape = sass_product_shape(machine->instruction);
    const SassType *sum_type = shape.sum_type, *a_type = shape.a_type, *b_type = shape.b_type;
    unsigned widest = MAX_OF(a_type->bits, b_type->bits);
    if (!shape.rows || shape.depth * widest > SASS_WIDEST_OPERAND * 64) {
        sass_stop(machine, RUN_UNSUPPORTED, "unknown SASS modifier");
        return false;
    }
    product->rows = shape.rows;
    product->depth = shape.depth;
    product->terms = shape.terms;
    product->sum_type = sum_type;
    read_columns(machine, product, a_type->bits);
    read_factor(machine, SASS_MATRIX_A, a_type, product->rows, product->terms, product->a);
    read_factor(machine, SASS_MATRIX_B, b_type, TILE, product->depth, product->b);
    for (uint32_t lane = 0; lane < SASS_WARP_SIZE; lane++)
        for (unsigned index = 0; index < product->rows / LANES_PER_LINE; index++)
            *sum_of(product, lane, index) =
                read_element(machine, SASS_MATRIX_C, lane, sum_type->bits, index);
    return require_whole_warp(machine);
}

static void write_product(SassMachine *machine, Product *product) {
    uint32_t size = product->sum_type->bits / 8, count = product->rows / LANES_PER_LINE;
    for (uint32_t lane = 0; lane < SASS_WARP_SIZE; lane++) {
        SassData data = {0};
        for (unsigned index = 0; index < count; index++)
            memcpy(data.bytes + (size_t)index * size, sum_of(product, lane, index), size);
        registers_write(machine, operand_at(machine, SASS_MATRIX_D), lane, data.words,
                        count * size);
    }
}

static void multiply_integers(SassMachine *machine) {
    const SassType *a_type = result_type(machine), *b_type = source_type(machine);
    Product product;
    if (!read_product(machine, &product))
        return;
    for (unsigned row = 0; row < product.rows; row++) {
        for (unsigned column = 0; column < TILE; column++) {
            Int128 sum = sign_extend(product.sums[row][column], 32);
            for (unsigned k = 0; k < product.terms; k++)
                sum += integer_of(a_type, product.a[row][k], 0) *
                       integer_of(b_type, product.b[column][product.k_of[row][k]], 0);
            product.sums[row][column] =
                has(machine, MOD_SAT) ? saturate(sum, 32, true) : (uint64_t)sum;
        }
    }
    write_product(machine, &product);
}

static void multiply_doubles(SassMachine *machine) {
    Product product;
    if (!read_product(machine, &product))
        return;
    for (unsigned row = 0; row < product.rows; row++) {
        for (unsigned column = 0; column < TILE; column++) {
            uint64_t *sum = &product.sums[row][column];
            for (unsigned k = 0; k < product.depth; k++)
                *sum = float_fma(FLOAT_F64, sass_float_mode(machine), product.a[row][k],
                                 product.b[column][k], *sum);
            *sum = sass_float_result(machine, FLOAT_F64, *sum);
        }
    }
    write_product(machine, &product);
}

static void widen_line(const SassType *type, const uint64_t *line, unsigned depth, double *out) {
    unsigned unused = type->format == FLOAT_TF32 ? 32 - float_width(FLOAT_TF32) : 0;
    for (unsigned k = 0; k < depth; k++)
        out[k] = float_to_double(type->format, line[k] >> unused);
}

/* Tensor cores keep few guard bits, in an order that is not public. Only exact sums are sure. */
static uint64_t round_sum(SassMachine *machine, FloatFormat format, double sum) {
    uint64_t wide = float_from_double(FLOAT_F64, sum);
    uint64_t nearest = float_convert(format, FLOAT_F64, FLOAT_IEEE, wide);
    uint64_t truncated = float_convert(format, FLOAT_F64, (FloatMode){ROUND_TOWARD_ZERO}, wide);
    bool truncates =
        nearest != truncated && !sass_assumption(machine, SASS_ASSUMPTION_MATRIX_ROUNDING);
    return sass_float_result(machine, format, truncates ? truncated : nearest);
}

/* Every product of these narrow formats is exact in the host's doubles. */
static void multiply_floats(SassMachine *machine) {
    const SassType *const *types = machine->instruction->types;
    Product product;
    if (!read_product(machine, &product))
        return;
    double a[MAX_DEPTH], b[TILE][MAX_DEPTH];
    for (unsigned column = 0; column < TILE; column++)
        widen_line(types[2], product.b[column], product.depth, b[column]);
    for (unsigned row = 0; row < product.rows; row++) {
        widen_line(types[1], product.a[row], product.terms, a);
        for (unsigned column = 0; column < TILE; column++) {
            double sum = float_to_double(types[0]->format, product.sums[row][column]);
            for (unsigned k = 0; k < product.terms; k++)
                sum += a[k] * b[column][product.k_of[row][k]];
            product.sums[row][column] = round_sum(machine, types[0]->format, sum);
        }
    }
    write_product(machine, &product);
}

/* Read by rows it is a tile of 16-bit elements, and read by lanes it is a register. */
typedef union Tile {
    uint16_t elements[TILE][TILE];
    SassRegister lanes;
} Tile;

static Tile oriented(const SassMachine *machine, Tile tile) {
    Tile result = tile;
    for (unsigned row = 0; row < TILE && has(machine, MOD_MT88); row++)
        for (unsigned column = 0; column < TILE; column++)
            result.elements[row][column] = tile.elements[column][row];
    return result;
}

static Tile read_tile(SassMachine *machine, unsigned position, unsigned number) {
    Tile tile;
    memcpy(tile.lanes, sass_read_register(machine, operand_at(machine, position)->index, number),
           sizeof tile);
    return oriented(machine, tile);
}

static void write_tile(SassMachine *machine, unsigned number, const Tile *tile) {
    memcpy(sass_write_register(machine, operand_at(machine, 0)->index, number), tile->lanes,
           sizeof *tile);
}

/* Each lane gives the address of one row of one tile. */
static uint8_t *locate_row(SassMachine *machine, SassAccess *access, unsigned number,
                           unsigned row) {
    uint32_t lane = number * TILE + row;
    *access =
        (SassAccess){SASS_SHARED, access->kind, machine->lanes[lane].a, TILE * sizeof(uint16_t)};
    return require_whole_warp(machine) ? sass_access(machine, lane, access) : NULL;
}

static void load_tiles(SassMachine *machine) {
    for (unsigned number = 0; number < sass_tile_count(machine->instruction); number++) {
        Tile tile;
        for (unsigned row = 0; row < TILE; row++) {
            const uint8_t *memory =
                locate_row(machine, &(SassAccess){.kind = ACCESS_LOAD}, number, row);
            if (!memory)
                return;
            memcpy(tile.elements[row], memory, sizeof tile.elements[row]);
        }
        tile = oriented(machine, tile);
        write_tile(machine, number, &tile);
    }
}

static void store_tiles(SassMachine *machine) {
    for (unsigned number = 0; number < sass_tile_count(machine->instruction); number++) {
        Tile tile = read_tile(machine, 1, number);
        for (unsigned row = 0; row < TILE; row++) {
            SassAccess access = {.kind = ACCESS_STORE};
            uint8_t *memory = locate_row(machine, &access, number, row);
            if (!memory)
                return;
            sass_write_memory(machine, &access, memory, tile.elements[row]);
        }
    }
}

static void transpose_tile(SassMachine *machine) {
    Tile tile = read_tile(machine, 1, 0);
    if (require_whole_warp(machine))
        write_tile(machine, 0, &tile);
}

#define PRODUCT "matrix.out matrix matrix matrix !PT?"

/* clang-format off */
const SassOpcode sass_matrix_opcodes[] = {
    {"HMMA", "matrix.out factor factor addend !PT?", "1684 1688 16816 F16 F32 BF16 TF32", {DATA_F32, DATA_F16}, .eval_warp = multiply_floats},
    {"HMMA.SP", "matrix.out factor factor addend i32 i32", "16816 16832 F16 F32 BF16", {DATA_F32, DATA_F16}, .eval_warp = multiply_floats},
    {"QMMA", PRODUCT, "16816 16832 F16 F32 E4M3 E5M2",     {DATA_F32, DATA_E4M3}, .eval_warp = multiply_floats},
    {"IMMA", PRODUCT, "8816 8832 16816 16832 16864 U8 S8 U4 S4 SAT", {DATA_S8}, .eval_warp = multiply_integers},
    {"IMMA.SP", "matrix.out matrix matrix matrix i32 i32", "16832 16864 U8 S8 SAT", {DATA_S8}, .eval_warp = multiply_integers},
    {"DMMA", "matrix.out doubles doubles doubles !PT?", "884 8x8x4 16x8x4 16x8x8 16x8x16 RZ RM RP", {DATA_F64}, .eval_warp = multiply_doubles},
    {"LDSM.16",      "tiles.out address",   "(M88) MT88 2 4", .eval_warp = load_tiles, .memory = READS_PRIVATE},
    {"STSM.16",      "address tiles",       "(M88) MT88 2 4", .eval_warp = store_tiles, .memory = WRITES_PRIVATE},
    {"MOVM.16.MT88", "tiles.out tiles",     "",               .eval_warp = transpose_tile},
    {0},
};
/* clang-format on */
