#include "runners/emulators/amdgpu/ops/atomics.h"

#include "runners/emulators/amdgpu/ops/alu.h"

static uint64_t exchange(const GcnAtomicUpdate *in) {
    return in->data;
}

/* LDS takes the expected value first, and global memory takes it last. */
static uint64_t swap_if_equal(uint64_t old, uint64_t expected, uint64_t replacement) {
    return old == expected ? replacement : old;
}

static uint64_t expected_first(const GcnAtomicUpdate *in) {
    return swap_if_equal(in->old, in->data, in->second);
}

static uint64_t expected_last(const GcnAtomicUpdate *in) {
    return swap_if_equal(in->old, in->second, in->data);
}

static uint64_t add(const GcnAtomicUpdate *in) {
    return in->old + in->data;
}

static uint64_t subtract(const GcnAtomicUpdate *in) {
    return in->old - in->data;
}

static uint64_t subtract_reversed(const GcnAtomicUpdate *in) {
    return in->data - in->old;
}

static bool data_is_less(const GcnAtomicUpdate *in) {
    return gcn_type_traits[in->type].is_signed ? (int64_t)in->data < (int64_t)in->old
                                               : in->data < in->old;
}

static uint64_t minimum(const GcnAtomicUpdate *in) {
    return data_is_less(in) ? in->data : in->old;
}

static uint64_t maximum(const GcnAtomicUpdate *in) {
    return data_is_less(in) ? in->old : in->data;
}

static uint64_t bits_and(const GcnAtomicUpdate *in) {
    return in->old & in->data;
}

static uint64_t bits_or(const GcnAtomicUpdate *in) {
    return in->old | in->data;
}

static uint64_t bits_xor(const GcnAtomicUpdate *in) {
    return in->old ^ in->data;
}

static uint64_t clear_and_set(const GcnAtomicUpdate *in) {
    return (in->old & ~in->data) | in->second;
}

static uint64_t increment(const GcnAtomicUpdate *in) {
    return in->old >= in->data ? 0 : in->old + 1;
}

static uint64_t decrement(const GcnAtomicUpdate *in) {
    return in->old == 0 || in->old > in->data ? in->data : in->old - 1;
}

/* "Denorm Handling Rules for Memory Ops". Rounding is always to nearest. The manuals have f32 flush
 * in global memory, but LLVM holds that it does not from gfx942 on. */
static uint64_t atomic_sum(const GcnAtomicUpdate *in, FloatFormat format, uint64_t a, uint64_t b) {
    if (in->in_shared && format != FLOAT_F64) {
        FloatMode mode = gcn_float_mode(in->wave, format);
        mode.rounding = ROUND_NEAREST_EVEN;
        return float_add(format, mode, a, b);
    }
    uint64_t exact = float_add(format, FLOAT_IEEE, a, b);
    if (format != FLOAT_F32)
        return exact;
    FloatMode flushing = {.flush_result = FLUSH_AFTER_ROUNDING, .flush_inputs = true};
    uint64_t flushed = float_add(format, flushing, a, b);
    return in->wave->dispatch->processor == GFX90A
               ? gcn_either(in->wave, GCN_ASSUMPTION_ATOMIC_ADD_KEEPS, flushed, exact)
               : gcn_either(in->wave, GCN_ASSUMPTION_ATOMIC_ADD_FLUSHES, exact, flushed);
}

static uint64_t add_floats(const GcnAtomicUpdate *in) {
    const GcnTypeTraits *type = &gcn_type_traits[in->type];
    uint64_t sums = 0;
    for (unsigned at = 0; at < type->registers * 32U; at += type->bits) {
        uint64_t old = bit_field(in->old, at, type->bits),
                 data = bit_field(in->data, at, type->bits);
        uint64_t sum = atomic_sum(in, type->format, old, data);
        if (float_is_nan(type->format, sum))
            sum = gcn_nan(in->wave, type->format, float_is_nan(type->format, old) ? old : data);
        sums |= sum << at;
    }
    return sums;
}

static uint64_t select_float(const GcnAtomicUpdate *in,
                             uint64_t (*select)(FloatFormat, uint64_t, uint64_t)) {
    FloatFormat format = gcn_type_traits[in->type].format;
    if (float_classify(format, in->old) == FLOAT_SIGNALLING_NAN)
        return gcn_nan(in->wave, format, in->old);
    if (float_classify(format, in->data) == FLOAT_SIGNALLING_NAN)
        return gcn_nan(in->wave, format, in->data);
    uint64_t selected = select(format, in->old, in->data);
    return float_is_nan(format, selected) ? gcn_nan(in->wave, format, in->old) : selected;
}

static uint64_t least_float(const GcnAtomicUpdate *in) {
    return select_float(in, float_min);
}

static uint64_t greatest_float(const GcnAtomicUpdate *in) {
    return select_float(in, float_max);
}

const GcnAtomic gcn_atomics[] = {
    {"swap", "wrxchg", "b32", U32, exchange},
    {"swap_x2", "wrxchg", "b64", U64, exchange},
    {"cmpswap", NULL, NULL, U32, expected_last, .has_second = true},
    {"cmpswap_x2", NULL, NULL, U64, expected_last, .has_second = true},
    {NULL, "cmpst", "b32", U32, expected_first, .has_second = true},
    {NULL, "cmpst", "b64", U64, expected_first, .has_second = true},
    {"add", "add", "u32", U32, add},
    {"add_x2", "add", "u64", U64, add},
    {"sub", "sub", "u32", U32, subtract},
    {"sub_x2", "sub", "u64", U64, subtract},
    {NULL, "rsub", "u32", U32, subtract_reversed},
    {NULL, "rsub", "u64", U64, subtract_reversed},
    {"smin", "min", "i32", I32, minimum},
    {"smin_x2", "min", "i64", I64, minimum},
    {"umin", "min", "u32", U32, minimum},
    {"umin_x2", "min", "u64", U64, minimum},
    {"smax", "max", "i32", I32, maximum},
    {"smax_x2", "max", "i64", I64, maximum},
    {"umax", "max", "u32", U32, maximum},
    {"umax_x2", "max", "u64", U64, maximum},
    {"and", "and", "b32", U32, bits_and},
    {"and_x2", "and", "b64", U64, bits_and},
    {"or", "or", "b32", U32, bits_or},
    {"or_x2", "or", "b64", U64, bits_or},
    {"xor", "xor", "b32", U32, bits_xor},
    {"xor_x2", "xor", "b64", U64, bits_xor},
    {NULL, "mskor", "b32", U32, clear_and_set, .has_second = true},
    {NULL, "mskor", "b64", U64, clear_and_set, .has_second = true},
    {"inc", "inc", "u32", U32, increment},
    {"inc_x2", "inc", "u64", U64, increment},
    {"dec", "dec", "u32", U32, decrement},
    {"dec_x2", "dec", "u64", U64, decrement},
    {"add_f32", "add", "f32", F32, add_floats},
    {"add_f64", "add", "f64", F64, add_floats},
    {"pk_add_f16", "pk_add", "f16", F16X2, add_floats},
    {"pk_add_bf16", "pk_add", "bf16", BF16X2, add_floats},
    {NULL, "min", "f32", F32, least_float},
    {"min_f64", "min", "f64", F64, least_float},
    {NULL, "max", "f32", F32, greatest_float},
    {"max_f64", "max", "f64", F64, greatest_float},
};

const size_t gcn_atomic_count = COUNT_OF(gcn_atomics);
