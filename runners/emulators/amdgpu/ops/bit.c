/* Logic, shifts, bit fields and bit counts. A source that an instruction does not have is 0. */
#include "runners/emulators/amdgpu/ops/alu.h"

#define NOT_FOUND UINT32_MAX

static unsigned source_width(const GcnLane *in) {
    return gcn_operand_traits(&in->instruction->sources[0])->bits;
}

static uint64_t and_or(GcnLane *in) {
    return (in->a & in->b) | in->c;
}

static uint64_t inclusive_or(GcnLane *in) {
    return in->a | in->b | in->c;
}

static uint64_t exclusive_or(GcnLane *in) {
    return in->a ^ in->b;
}

static uint64_t and_not(GcnLane *in) {
    return in->a & ~in->b;
}

static uint64_t or_not(GcnLane *in) {
    return in->a | ~in->b;
}

static uint64_t not_and(GcnLane *in) {
    return ~(in->a & in->b);
}

static uint64_t not_or(GcnLane *in) {
    return ~(in->a | in->b);
}

static uint64_t not_xor(GcnLane *in) {
    return ~(in->a ^ in->b);
}

static uint64_t look_up_bits(GcnLane *in) {
    return truth_table3((uint32_t)in->a, (uint32_t)in->b, (uint32_t)in->c,
                        in->instruction->truth_table);
}

static uint64_t insert_field(GcnLane *in) {
    return (in->a & in->b) | (~in->a & in->c);
}

/* Counts wrap at the width, which is a power of two. */
static unsigned shift_count(const GcnLane *in, uint64_t count) {
    return (unsigned)count & (in->width - 1);
}

static uint64_t shift_left(GcnLane *in) {
    return in->a << shift_count(in, in->b) | in->c;
}

static uint64_t shift_right(GcnLane *in) {
    return in->a >> shift_count(in, in->b);
}

static uint64_t shift_signed(GcnLane *in) {
    return (uint64_t)((int64_t)in->a >> shift_count(in, in->b));
}

static uint64_t shift_left_reversed(GcnLane *in) {
    return in->b << shift_count(in, in->a);
}

static uint64_t shift_right_reversed(GcnLane *in) {
    return in->b >> shift_count(in, in->a);
}

static uint64_t shift_signed_reversed(GcnLane *in) {
    return (uint64_t)((int64_t)in->b >> shift_count(in, in->a));
}

/* The parameter is the unit of the count, in bits. */
static uint64_t funnel_right(GcnLane *in) {
    return (in->a << 32 | in->b) >> shift_count(in, in->c * gcn_parameter(in));
}

static uint64_t make_mask(GcnLane *in) {
    return low_mask(shift_count(in, in->a)) << shift_count(in, in->b);
}

static uint64_t field_of(GcnLane *in, unsigned width) {
    if (!gcn_operand_traits(&in->instruction->results[0])->is_signed)
        return shift_right(in) & low_mask(width);
    return width ? (uint64_t)sign_extend(shift_signed(in), width) : 0;
}

static uint64_t vector_field(GcnLane *in) {
    return field_of(in, shift_count(in, in->c));
}

static uint64_t scalar_field(GcnLane *in) {
    unsigned width = (unsigned)bit_field(in->b, 16, 7);
    return gcn_either(in->wave, GCN_ASSUMPTION_FIELD_WIDTH_WRAPS, field_of(in, width),
                      field_of(in, shift_count(in, width)));
}

static uint64_t permute_bytes(GcnLane *in) {
    enum { FIRST_SIGN_SELECTOR = 8, ZERO_SELECTOR = 12 };
    uint64_t bytes = in->a << 32 | in->b, result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        unsigned selector = (unsigned)bit_field(in->c, at, 8);
        uint64_t byte = selector == ZERO_SELECTOR ? 0 : UINT8_MAX;
        if (selector < FIRST_SIGN_SELECTOR)
            byte = bit_field(bytes, 8 * selector, 8);
        else if (selector < ZERO_SELECTOR)
            byte *= bit_field(bytes, 16 * (selector - FIRST_SIGN_SELECTOR) + 15, 1);
        result |= byte << at;
    }
    return result;
}

/* The parameter's bits say which sources give their high half. */
static uint64_t pack_halves(GcnLane *in) {
    unsigned high = gcn_parameter(in);
    return bit_field(in->a, high & 1 ? 16 : 0, 16) | bit_field(in->b, high & 2 ? 16 : 0, 16) << 16;
}

static uint64_t pack_words(GcnLane *in) {
    return (uint32_t)in->a | in->b << 32;
}

static uint64_t reverse(GcnLane *in) {
    return reverse_bits(in->a, in->width);
}

static uint64_t set_bit(GcnLane *in) {
    return in->b | UINT64_C(1) << shift_count(in, in->a);
}

static uint64_t clear_bit(GcnLane *in) {
    return in->b & ~(UINT64_C(1) << shift_count(in, in->a));
}

static uint64_t bit_equals(GcnLane *in) {
    return (shift_right(in) & 1) == gcn_parameter(in);
}

static uint64_t ones(GcnLane *in) {
    return count_ones(in->a) + in->b;
}

static uint64_t zeros(GcnLane *in) {
    return source_width(in) - count_ones(in->a);
}

/* The parameter is the first of the 32 lanes that the source describes. */
static uint64_t ones_below_lane(GcnLane *in) {
    return count_ones(in->a << gcn_parameter(in) & low_mask(in->index)) + in->b;
}

static uint64_t lowest_one(GcnLane *in) {
    return in->a ? count_trailing_zeros(in->a, 64) : NOT_FOUND;
}

static uint64_t lowest_zero(GcnLane *in) {
    uint64_t inverse = ~in->a & low_mask(source_width(in));
    return inverse ? count_trailing_zeros(inverse, 64) : NOT_FOUND;
}

static uint64_t leading_zeros(GcnLane *in) {
    return in->a ? count_leading_zeros(in->a, source_width(in)) : NOT_FOUND;
}

static uint64_t leading_signs(GcnLane *in) {
    uint64_t differing = (int64_t)in->a < 0 ? ~in->a : in->a;
    return differing ? count_leading_zeros(differing, source_width(in)) : NOT_FOUND;
}

static uint64_t double_bits(GcnLane *in) {
    uint64_t doubled = 0;
    for (unsigned bit = 0; bit < 32; bit++)
        doubled |= bit_field(in->a, bit, 1) * 3 << 2 * bit;
    return doubled;
}

static const GcnOpcode scalar_rows[] = {
    {"s_and_b32", {B32}, {B32, B32}, and_or, FLAGS_NONZERO},
    {"s_and_b64", {B64}, {B64, B64}, and_or, FLAGS_NONZERO},
    {"s_or_b32", {B32}, {B32, B32}, inclusive_or, FLAGS_NONZERO},
    {"s_or_b64", {B64}, {B64, B64}, inclusive_or, FLAGS_NONZERO},
    {"s_xor_b32", {B32}, {B32, B32}, exclusive_or, FLAGS_NONZERO},
    {"s_xor_b64", {B64}, {B64, B64}, exclusive_or, FLAGS_NONZERO},
    {"s_andn2_b32", {B32}, {B32, B32}, and_not, FLAGS_NONZERO},
    {"s_andn2_b64", {B64}, {B64, B64}, and_not, FLAGS_NONZERO},
    {"s_orn2_b32", {B32}, {B32, B32}, or_not, FLAGS_NONZERO},
    {"s_orn2_b64", {B64}, {B64, B64}, or_not, FLAGS_NONZERO},
    {"s_nand_b32", {B32}, {B32, B32}, not_and, FLAGS_NONZERO},
    {"s_nand_b64", {B64}, {B64, B64}, not_and, FLAGS_NONZERO},
    {"s_nor_b32", {B32}, {B32, B32}, not_or, FLAGS_NONZERO},
    {"s_nor_b64", {B64}, {B64, B64}, not_or, FLAGS_NONZERO},
    {"s_xnor_b32", {B32}, {B32, B32}, not_xor, FLAGS_NONZERO},
    {"s_xnor_b64", {B64}, {B64, B64}, not_xor, FLAGS_NONZERO},
    {"s_not_b32", {B32}, {B32}, not_or, FLAGS_NONZERO},
    {"s_not_b64", {B64}, {B64}, not_or, FLAGS_NONZERO},
    {"s_lshl_b32", {B32}, {B32, U32}, shift_left, FLAGS_NONZERO},
    {"s_lshl_b64", {B64}, {B64, U32}, shift_left, FLAGS_NONZERO},
    {"s_lshr_b32", {B32}, {B32, U32}, shift_right, FLAGS_NONZERO},
    {"s_lshr_b64", {B64}, {B64, U32}, shift_right, FLAGS_NONZERO},
    {"s_ashr_i32", {I32}, {I32, U32}, shift_signed, FLAGS_NONZERO},
    {"s_ashr_i64", {I64}, {I64, U32}, shift_signed, FLAGS_NONZERO},
    {"s_bfm_b32", {B32}, {U32, U32}, make_mask},
    {"s_bfm_b64", {B64}, {U32, U32}, make_mask},
    {"s_bfe_u32", {U32}, {U32, U32}, scalar_field, FLAGS_NONZERO},
    {"s_bfe_i32", {I32}, {I32, U32}, scalar_field, FLAGS_NONZERO},
    {"s_bfe_u64", {U64}, {U64, U32}, scalar_field, FLAGS_NONZERO},
    {"s_bfe_i64", {I64}, {I64, U32}, scalar_field, FLAGS_NONZERO},
    {"s_pack_ll_b32_b16", {B32}, {B32, B32}, pack_halves, .parameter = 0},
    {"s_pack_lh_b32_b16", {B32}, {B32, B32}, pack_halves, .parameter = 2},
    {"s_pack_hh_b32_b16", {B32}, {B32, B32}, pack_halves, .parameter = 3},
    {"s_brev_b32", {B32}, {B32}, reverse},
    {"s_brev_b64", {B64}, {B64}, reverse},
    {"s_bitset0_b32", {B32}, {U32}, clear_bit, ACCUMULATES},
    {"s_bitset0_b64", {B64}, {U32}, clear_bit, ACCUMULATES},
    {"s_bitset1_b32", {B32}, {U32}, set_bit, ACCUMULATES},
    {"s_bitset1_b64", {B64}, {U32}, set_bit, ACCUMULATES},
    {"s_bitcmp0_b32", {0}, {B32, U32}, bit_equals, FLAGS_NONZERO, 0},
    {"s_bitcmp0_b64", {0}, {B64, U32}, bit_equals, FLAGS_NONZERO, 0},
    {"s_bitcmp1_b32", {0}, {B32, U32}, bit_equals, FLAGS_NONZERO, 1},
    {"s_bitcmp1_b64", {0}, {B64, U32}, bit_equals, FLAGS_NONZERO, 1},
    {"s_bcnt0_i32_b32", {I32}, {B32}, zeros, FLAGS_NONZERO},
    {"s_bcnt0_i32_b64", {I32}, {B64}, zeros, FLAGS_NONZERO},
    {"s_bcnt1_i32_b32", {I32}, {B32}, ones, FLAGS_NONZERO},
    {"s_bcnt1_i32_b64", {I32}, {B64}, ones, FLAGS_NONZERO},
    {"s_ff0_i32_b32", {I32}, {B32}, lowest_zero},
    {"s_ff0_i32_b64", {I32}, {B64}, lowest_zero},
    {"s_ff1_i32_b32", {I32}, {B32}, lowest_one},
    {"s_ff1_i32_b64", {I32}, {B64}, lowest_one},
    {"s_flbit_i32_b32", {I32}, {B32}, leading_zeros},
    {"s_flbit_i32_b64", {I32}, {B64}, leading_zeros},
    {"s_flbit_i32", {I32}, {I32}, leading_signs},
    {"s_flbit_i32_i64", {I32}, {I64}, leading_signs},
    {"s_bitreplicate_b64_b32", {B64}, {B32}, double_bits},
};

static const GcnOpcode vector_rows[] = {
    {"v_and_b32", {U32}, {U32, U32}, and_or},
    {"v_and_or_b32", {U32}, {U32, U32, U32}, and_or},
    {"v_or_b32", {U32}, {U32, U32}, inclusive_or},
    {"v_or3_b32", {U32}, {U32, U32, U32}, inclusive_or},
    {"v_xor_b32", {U32}, {U32, U32}, exclusive_or},
    {"v_xnor_b32", {U32}, {U32, U32}, not_xor},
    {"v_not_b32", {U32}, {U32}, not_or},
    {"v_bitop3_b16", {U16}, {U16, U16, U16}, look_up_bits, MAY_KEEP_HALF},
    {"v_bitop3_b32", {U32}, {U32, U32, U32}, look_up_bits},
    {"v_bfi_b32", {U32}, {U32, U32, U32}, insert_field},
    {"v_lshl_or_b32", {U32}, {U32, U32, U32}, shift_left},
    {"v_lshlrev_b16", {U16}, {U16, U16}, shift_left_reversed},
    {"v_lshlrev_b32", {U32}, {U32, U32}, shift_left_reversed},
    {"v_lshlrev_b64", {U64}, {U32, U64}, shift_left_reversed},
    {"v_lshrrev_b16", {U16}, {U16, U16}, shift_right_reversed},
    {"v_lshrrev_b32", {U32}, {U32, U32}, shift_right_reversed},
    {"v_lshrrev_b64", {U64}, {U32, U64}, shift_right_reversed},
    {"v_ashrrev_i16", {I16}, {U16, I16}, shift_signed_reversed},
    {"v_ashrrev_i32", {I32}, {U32, I32}, shift_signed_reversed},
    {"v_ashrrev_i64", {I64}, {U32, I64}, shift_signed_reversed},
    {"v_alignbit_b32", {U32}, {U32, U32, U32}, funnel_right, .parameter = 1},
    {"v_alignbyte_b32", {U32}, {U32, U32, U32}, funnel_right, .parameter = 8},
    {"v_bfm_b32", {U32}, {U32, U32}, make_mask},
    {"v_bfe_u32", {U32}, {U32, U32, U32}, vector_field},
    {"v_bfe_i32", {I32}, {I32, U32, U32}, vector_field},
    {"v_perm_b32", {U32}, {U32, U32, U32}, permute_bytes},
    {"v_pack_b32_f16", {U32}, {F16, F16}, pack_halves},
    {"v_bfrev_b32", {U32}, {U32}, reverse},
    {"v_bcnt_u32_b32", {U32}, {U32, U32}, ones},
    {"v_mbcnt_lo_u32_b32", {U32}, {U32, U32}, ones_below_lane, .parameter = 0},
    {"v_mbcnt_hi_u32_b32", {U32}, {U32, U32}, ones_below_lane, .parameter = 32},
    {"v_ffbl_b32", {U32}, {U32}, lowest_one},
    {"v_ffbh_u32", {U32}, {U32}, leading_zeros},
    {"v_ffbh_i32", {U32}, {I32}, leading_signs},
};

static const GcnOpcode packed_rows[] = {
    {"v_pk_lshlrev_b16", {U16X2}, {U16X2, U16X2}, shift_left_reversed},
    {"v_pk_lshrrev_b16", {U16X2}, {U16X2, U16X2}, shift_right_reversed},
    {"v_pk_ashrrev_i16", {I16X2}, {I16X2, I16X2}, shift_signed_reversed},
    {"v_pk_mov_b32", {B64}, {B32X2, B32X2}, pack_words},
};

void gcn_add_bit_opcodes(GcnOpcodeTable *table) {
    ADD_OPCODES(table, &gcn_scalar_class, scalar_rows);
    ADD_OPCODES(table, &gcn_vector_class, vector_rows);
    ADD_OPCODES(table, &gcn_packed_class, packed_rows);
}
