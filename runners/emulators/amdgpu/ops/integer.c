/* Integer arithmetic and moves. The scalar, vector and packed opcodes share each eval function, at
 * every width. A source that an instruction does not have is 0. */
#include <stdlib.h>

#include "runners/emulators/amdgpu/ops/alu.h"

static uint64_t move(GcnLane *in) {
    return in->a;
}

static uint64_t choose_first(GcnLane *in) {
    return in->c ? in->a : in->b;
}

static uint64_t choose_second(GcnLane *in) {
    return in->c ? in->b : in->a;
}

static uint64_t add(GcnLane *in) {
    return in->a + in->b + in->c;
}

static uint64_t subtract(GcnLane *in) {
    return in->a - in->b - in->c;
}

static uint64_t subtract_reversed(GcnLane *in) {
    return in->b - in->a - in->c;
}

static uint64_t multiply_add(GcnLane *in) {
    return in->a * in->b + in->c;
}

static uint64_t multiply_high(GcnLane *in) {
    return in->a * in->b >> 32;
}

/* The flag is bit 64 of the exact sum. */
static uint64_t multiply_add_wide(GcnLane *in) {
    Int128 sum = in->instruction->results[0].type == I64
                     ? (Int128)(int64_t)(in->a * in->b) + (int64_t)in->c
                     : (Int128)(in->a * in->b) + in->c;
    in->flag = (Uint128)sum >> 64 & 1;
    return (uint64_t)sum;
}

static uint64_t absolute_difference(GcnLane *in) {
    return (uint64_t)llabs(sign_extend(in->a - in->b, 32));
}

/* No operand of these is wider than 32 bits, so the signed order serves both kinds. */
static uint64_t lesser(uint64_t a, uint64_t b) {
    return (int64_t)a < (int64_t)b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b) {
    return (int64_t)a < (int64_t)b ? b : a;
}

static uint64_t minimum(GcnLane *in) {
    in->flag = (int64_t)in->a < (int64_t)in->b;
    return lesser(in->a, in->b);
}

static uint64_t maximum(GcnLane *in) {
    in->flag = (int64_t)in->a >= (int64_t)in->b;
    return greater(in->a, in->b);
}

static uint64_t minimum3(GcnLane *in) {
    return lesser(lesser(in->a, in->b), in->c);
}

static uint64_t maximum3(GcnLane *in) {
    return greater(greater(in->a, in->b), in->c);
}

static uint64_t median3(GcnLane *in) {
    return greater(lesser(in->a, in->b), lesser(greater(in->a, in->b), in->c));
}

static uint64_t shift_add(GcnLane *in) {
    return (in->a << in->b % 32) + in->c;
}

static uint64_t shift_add_wide(GcnLane *in) {
    enum { LONGEST_SHIFT = 4 };
    uint64_t count = in->b % 8;
    return (in->a << (count > LONGEST_SHIFT ? 0 : count)) + in->c;
}

static uint64_t scale_add(GcnLane *in) {
    return (in->a << gcn_parameter(in)) + in->b;
}

static uint64_t add_shift(GcnLane *in) {
    return (in->a + in->b) << in->c % 32;
}

static uint64_t xor_add(GcnLane *in) {
    return (in->a ^ in->b) + in->c;
}

/* The parameter is the width of an element; the result's type says whether they are signed. */
static uint64_t dot_product(GcnLane *in) {
    unsigned width = gcn_parameter(in);
    bool is_signed = in->instruction->results[0].type == I32;
    uint64_t sum = in->c;
    for (unsigned at = 0; at < 32; at += width) {
        uint64_t a = bit_field(in->a, at, width), b = bit_field(in->b, at, width);
        sum += is_signed ? (uint64_t)(sign_extend(a, width) * sign_extend(b, width)) : a * b;
    }
    return sum;
}

static uint64_t differences(uint64_t a, uint64_t b, unsigned width, bool skip_zeros) {
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += width) {
        uint64_t value = bit_field(a, at, width), reference = bit_field(b, at, width);
        if (reference || !skip_zeros)
            sum += MAX_OF(value, reference) - MIN_OF(value, reference);
    }
    return sum;
}

static uint64_t sum_differences(GcnLane *in) {
    return differences(in->a, in->b, gcn_parameter(in), false) + in->c;
}

static uint64_t sum_differences_high(GcnLane *in) {
    return (differences(in->a, in->b, 8, false) << 16) + in->c;
}

static uint64_t sum_differences_masked(GcnLane *in) {
    return differences(in->a, in->b, 8, true) + in->c;
}

/* Four sums, from windows one byte apart. The parameter says whether zeros are masked. */
static uint64_t sum_differences_quad(GcnLane *in) {
    uint64_t sums = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t sum = differences(in->a >> 8 * i, in->b, 8, gcn_parameter(in)) + (in->c >> 16 * i);
        sums |= (sum & UINT16_MAX) << 16 * i;
    }
    return sums;
}

/* The same with 32-bit sums, which are too wide for the vector class. */
static void execute_wide_sums(GcnWave *wave, const GcnInstruction *instruction) {
    const GcnOperand *sources = instruction->sources;
    EACH_LANE(lane, gcn_exec(wave)) {
        uint64_t windows = gcn_read(wave, &sources[0], lane);
        uint64_t reference = gcn_read(wave, &sources[1], lane);
        uint32_t sums[4];
        for (unsigned i = 0; i < COUNT_OF(sums); i++)
            sums[i] = (uint32_t)differences(windows >> 8 * i, reference, 8, true) +
                      gcn_read_word(wave, &sources[2], i, lane);
        for (unsigned i = 0; i < COUNT_OF(sums); i++)
            gcn_write_word(wave, &instruction->results[0], i, lane, sums[i]);
    }
}

static uint64_t average_bytes(GcnLane *in) {
    uint64_t averages = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        uint64_t sum = bit_field(in->a, at, 8) + bit_field(in->b, at, 8) + bit_field(in->c, at, 1);
        averages |= sum / 2 << at;
    }
    return averages;
}

static uint64_t pack_saturated(int64_t low, int64_t high, unsigned width, bool is_signed) {
    return saturate(low, width, is_signed) | saturate(high, width, is_signed) << width;
}

/* The parameter of these two says whether the packed values are signed. */
static uint64_t narrow_pair(GcnLane *in) {
    return pack_saturated((int64_t)in->a, (int64_t)in->b, 16, gcn_parameter(in));
}

static uint64_t shift_narrow_pair(GcnLane *in) {
    return pack_saturated((int64_t)in->a >> in->c % 32, (int64_t)in->b >> in->c % 32, 8,
                          gcn_parameter(in));
}

static uint64_t narrow_halves(GcnLane *in) {
    return pack_saturated(sign_extend(in->a, 16), sign_extend(in->a >> 16, 16), 8, false);
}

static const GcnOpcode scalar_rows[] = {
    {"s_mov_b32", {B32}, {B32}, move},
    {"s_mov_b64", {B64}, {B64}, move},
    {"s_movk_i32", {I32}, {I16}, move},
    {"s_sext_i32_i16", {I32}, {I16}, move},
    {"s_sext_i32_i8", {I32}, {I8}, move},
    {"s_cselect_b32", {B32}, {B32, B32}, choose_first, READS_SCC},
    {"s_cselect_b64", {B64}, {B64, B64}, choose_first, READS_SCC},
    {"s_cmov_b32", {B32}, {B32}, choose_first, READS_SCC | ACCUMULATES},
    {"s_cmov_b64", {B64}, {B64}, choose_first, READS_SCC | ACCUMULATES},
    {"s_cmovk_i32", {I32}, {I16}, choose_first, READS_SCC | ACCUMULATES},
    {"s_add_u32", {U32}, {U32, U32}, add, FLAGS_OVERFLOW},
    {"s_add_i32", {I32}, {I32, I32}, add, FLAGS_OVERFLOW},
    {"s_addc_u32", {U32}, {U32, U32}, add, FLAGS_OVERFLOW | READS_SCC},
    {"s_addk_i32", {I32}, {I16}, add, FLAGS_OVERFLOW | ACCUMULATES},
    {"s_sub_u32", {U32}, {U32, U32}, subtract, FLAGS_OVERFLOW},
    {"s_sub_i32", {I32}, {I32, I32}, subtract, FLAGS_OVERFLOW},
    {"s_subb_u32", {U32}, {U32, U32}, subtract, FLAGS_OVERFLOW | READS_SCC},
    {"s_mul_i32", {I32}, {I32, I32}, multiply_add},
    {"s_mulk_i32", {I32}, {I16}, multiply_add, ACCUMULATES},
    {"s_mul_hi_u32", {U32}, {U32, U32}, multiply_high},
    {"s_mul_hi_i32", {I32}, {I32, I32}, multiply_high},
    {"s_abs_i32", {I32}, {I32}, absolute_difference, FLAGS_NONZERO},
    {"s_absdiff_i32", {I32}, {I32, I32}, absolute_difference, FLAGS_NONZERO},
    {"s_min_u32", {U32}, {U32, U32}, minimum, YIELDS_FLAG},
    {"s_min_i32", {I32}, {I32, I32}, minimum, YIELDS_FLAG},
    {"s_max_u32", {U32}, {U32, U32}, maximum, YIELDS_FLAG},
    {"s_max_i32", {I32}, {I32, I32}, maximum, YIELDS_FLAG},
    {"s_lshl1_add_u32", {U32}, {U32, U32}, scale_add, FLAGS_OVERFLOW, 1},
    {"s_lshl2_add_u32", {U32}, {U32, U32}, scale_add, FLAGS_OVERFLOW, 2},
    {"s_lshl3_add_u32", {U32}, {U32, U32}, scale_add, FLAGS_OVERFLOW, 3},
    {"s_lshl4_add_u32", {U32}, {U32, U32}, scale_add, FLAGS_OVERFLOW, 4},
};

static const GcnOpcode vector_rows[] = {
    {"v_mov_b32", {B32}, {B32}, move},
    {"v_mov_b64", {B64}, {B64}, move},
    {"v_accvgpr_read_b32", {B32}, {B32}, move},
    {"v_accvgpr_write_b32", {B32}, {B32}, move},
    {"v_accvgpr_mov_b32", {B32}, {B32}, move},
    {"v_cndmask_b32", {B32}, {B32, B32, MASK}, choose_second},
    {"v_add_u16", {U16}, {U16, U16}, add, SATURATES},
    {"v_add_i16", {I16}, {I16, I16}, add, SATURATES | MAY_KEEP_HALF},
    {"v_add_u32", {U32}, {U32, U32}, add, SATURATES},
    {"v_add_i32", {I32}, {I32, I32}, add, SATURATES},
    {"v_add3_u32", {U32}, {U32, U32, U32}, add},
    {"v_add_co_u32", {U32, MASK}, {U32, U32}, add, SATURATES | FLAGS_OVERFLOW},
    {"v_addc_co_u32", {U32, MASK}, {U32, U32, MASK}, add, SATURATES | FLAGS_OVERFLOW},
    {"v_sub_u16", {U16}, {U16, U16}, subtract, SATURATES},
    {"v_sub_i16", {I16}, {I16, I16}, subtract, SATURATES | MAY_KEEP_HALF},
    {"v_sub_u32", {U32}, {U32, U32}, subtract, SATURATES},
    {"v_sub_i32", {I32}, {I32, I32}, subtract, SATURATES},
    {"v_sub_co_u32", {U32, MASK}, {U32, U32}, subtract, SATURATES | FLAGS_OVERFLOW},
    {"v_subb_co_u32", {U32, MASK}, {U32, U32, MASK}, subtract, SATURATES | FLAGS_OVERFLOW},
    {"v_subrev_u16", {U16}, {U16, U16}, subtract_reversed, SATURATES},
    {"v_subrev_u32", {U32}, {U32, U32}, subtract_reversed, SATURATES},
    {"v_subrev_co_u32", {U32, MASK}, {U32, U32}, subtract_reversed, SATURATES | FLAGS_OVERFLOW},
    {"v_subbrev_co_u32", {U32, MASK}, {U32, U32, MASK}, subtract_reversed, FLAGS_OVERFLOW},
    {"v_mul_lo_u16", {U16}, {U16, U16}, multiply_add, SATURATES},
    {"v_mul_lo_u32", {U32}, {U32, U32}, multiply_add},
    {"v_mul_u32_u24", {U32}, {U24, U24}, multiply_add},
    {"v_mul_i32_i24", {I32}, {I24, I24}, multiply_add},
    {"v_mul_hi_u32", {U32}, {U32, U32}, multiply_high},
    {"v_mul_hi_i32", {I32}, {I32, I32}, multiply_high},
    {"v_mul_hi_u32_u24", {U32}, {U24, U24}, multiply_high},
    {"v_mul_hi_i32_i24", {I32}, {I24, I24}, multiply_high},
    {"v_mad_u16", {U16}, {U16, U16, U16}, multiply_add, SATURATES | KEEPS_HALF},
    {"v_mad_i16", {I16}, {I16, I16, I16}, multiply_add, SATURATES | KEEPS_HALF},
    {"v_mad_legacy_u16", {U16}, {U16, U16, U16}, multiply_add, SATURATES},
    {"v_mad_legacy_i16", {I16}, {I16, I16, I16}, multiply_add, SATURATES},
    {"v_mad_u32_u16", {U32}, {U16, U16, U32}, multiply_add},
    {"v_mad_i32_i16", {I32}, {I16, I16, I32}, multiply_add},
    {"v_mad_u32_u24", {U32}, {U24, U24, U32}, multiply_add},
    {"v_mad_i32_i24", {I32}, {I24, I24, I32}, multiply_add},
    {"v_mad_u64_u32", {U64, MASK}, {U32, U32, U64}, multiply_add_wide, YIELDS_FLAG},
    {"v_mad_i64_i32", {I64, MASK}, {I32, I32, I64}, multiply_add_wide, YIELDS_FLAG},
    {"v_min_u16", {U16}, {U16, U16}, minimum},
    {"v_min_i16", {I16}, {I16, I16}, minimum},
    {"v_min_u32", {U32}, {U32, U32}, minimum},
    {"v_min_i32", {I32}, {I32, I32}, minimum},
    {"v_max_u16", {U16}, {U16, U16}, maximum},
    {"v_max_i16", {I16}, {I16, I16}, maximum},
    {"v_max_u32", {U32}, {U32, U32}, maximum},
    {"v_max_i32", {I32}, {I32, I32}, maximum},
    {"v_min3_u16", {U16}, {U16, U16, U16}, minimum3, MAY_KEEP_HALF},
    {"v_min3_i16", {I16}, {I16, I16, I16}, minimum3, MAY_KEEP_HALF},
    {"v_min3_u32", {U32}, {U32, U32, U32}, minimum3},
    {"v_min3_i32", {I32}, {I32, I32, I32}, minimum3},
    {"v_max3_u16", {U16}, {U16, U16, U16}, maximum3, MAY_KEEP_HALF},
    {"v_max3_i16", {I16}, {I16, I16, I16}, maximum3, MAY_KEEP_HALF},
    {"v_max3_u32", {U32}, {U32, U32, U32}, maximum3},
    {"v_max3_i32", {I32}, {I32, I32, I32}, maximum3},
    {"v_med3_u16", {U16}, {U16, U16, U16}, median3, MAY_KEEP_HALF},
    {"v_med3_i16", {I16}, {I16, I16, I16}, median3, MAY_KEEP_HALF},
    {"v_med3_u32", {U32}, {U32, U32, U32}, median3},
    {"v_med3_i32", {I32}, {I32, I32, I32}, median3},
    {"v_lshl_add_u32", {U32}, {U32, U32, U32}, shift_add},
    {"v_lshl_add_u64", {U64}, {U64, U32, U64}, shift_add_wide},
    {"v_add_lshl_u32", {U32}, {U32, U32, U32}, add_shift},
    {"v_xad_u32", {U32}, {U32, U32, U32}, xor_add},
    {"v_dot2c_i32_i16", {I32}, {U32, U32}, dot_product, ACCUMULATES, 16},
    {"v_dot4c_i32_i8", {I32}, {U32, U32}, dot_product, ACCUMULATES, 8},
    {"v_dot8c_i32_i4", {I32}, {U32, U32}, dot_product, ACCUMULATES, 4},
    {"v_sad_u8", {U32}, {U32, U32, U32}, sum_differences, SATURATES, 8},
    {"v_sad_u16", {U32}, {U32, U32, U32}, sum_differences, SATURATES, 16},
    {"v_sad_u32", {U32}, {U32, U32, U32}, sum_differences, SATURATES, 32},
    {"v_sad_hi_u8", {U32}, {U32, U32, U32}, sum_differences_high},
    {"v_msad_u8", {U32}, {U32, U32, U32}, sum_differences_masked},
    {"v_qsad_pk_u16_u8", {U64}, {U64, U32, U64}, sum_differences_quad},
    {"v_mqsad_pk_u16_u8", {U64}, {U64, U32, U64}, sum_differences_quad, .parameter = true},
    {"v_lerp_u8", {U32}, {U32, U32, U32}, average_bytes},
    {"v_cvt_pk_u16_u32", {U32}, {U32, U32}, narrow_pair},
    {"v_cvt_pk_i16_i32", {U32}, {I32, I32}, narrow_pair, .parameter = true},
    {"v_ashr_pk_u8_i32", {U16}, {I32, I32, U32}, shift_narrow_pair, MAY_KEEP_HALF},
    {"v_ashr_pk_i8_i32", {U16}, {I32, I32, U32}, shift_narrow_pair, MAY_KEEP_HALF, true},
    {"v_sat_pk_u8_i16", {U16}, {U32}, narrow_halves, MAY_KEEP_HALF},
};

static const GcnOpcode packed_rows[] = {
    {"v_pk_add_u16", {U16X2}, {U16X2, U16X2}, add, SATURATES},
    {"v_pk_add_i16", {I16X2}, {I16X2, I16X2}, add, SATURATES},
    {"v_pk_sub_u16", {U16X2}, {U16X2, U16X2}, subtract, SATURATES},
    {"v_pk_sub_i16", {I16X2}, {I16X2, I16X2}, subtract, SATURATES},
    {"v_pk_mul_lo_u16", {U16X2}, {U16X2, U16X2}, multiply_add},
    {"v_pk_mad_u16", {U16X2}, {U16X2, U16X2, U16X2}, multiply_add, SATURATES},
    {"v_pk_mad_i16", {I16X2}, {I16X2, I16X2, I16X2}, multiply_add, SATURATES},
    {"v_pk_min_u16", {U16X2}, {U16X2, U16X2}, minimum},
    {"v_pk_min_i16", {I16X2}, {I16X2, I16X2}, minimum},
    {"v_pk_max_u16", {U16X2}, {U16X2, U16X2}, maximum},
    {"v_pk_max_i16", {I16X2}, {I16X2, I16X2}, maximum},
    {"v_dot2_u32_u16", {U32}, {U16X2, U16X2, U32}, dot_product, SATURATES, 16},
    {"v_dot2_i32_i16", {I32}, {I16X2, I16X2, I32}, dot_product, SATURATES, 16},
    {"v_dot4_u32_u8", {U32}, {U32, U32, U32}, dot_product, SATURATES, 8},
    {"v_dot4_i32_i8", {I32}, {U32, U32, I32}, dot_product, SATURATES, 8},
    {"v_dot8_u32_u4", {U32}, {U32, U32, U32}, dot_product, SATURATES, 4},
    {"v_dot8_i32_i4", {I32}, {U32, U32, I32}, dot_product, SATURATES, 4},
};

void gcn_add_integer_opcodes(GcnOpcodeTable *table) {
    static const GcnExecClass wide_sums_class = {execute_wide_sums, .implicit = GCN_READS_EXEC};
    gcn_opcode_add(table, &wide_sums_class, (GcnOpcode){"v_mqsad_u32_u8", {ANY}, {U64, U32, ANY}});
    ADD_OPCODES(table, &gcn_scalar_class, scalar_rows);
    ADD_OPCODES(table, &gcn_vector_class, vector_rows);
    ADD_OPCODES(table, &gcn_packed_class, packed_rows);
}
