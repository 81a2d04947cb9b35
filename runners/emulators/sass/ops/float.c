/* Floating-point arithmetic, scalar and packed, and the approximate functions. */
#include <math.h>

#include "runners/emulators/sass/ops/eval.h"

typedef uint64_t ElementFn(SassMachine *machine, const SassLane *lane, unsigned index);

static inline void for_each_element(SassMachine *machine, SassLane *lane, ElementFn *compute) {
    const SassType *type = result_type(machine);
    uint64_t result = 0;
    for (unsigned i = 0; i < type->count; i++)
        result |= element_placed(
            type, sass_float_result(machine, type->format, compute(machine, lane, i)), i);
    lane->result = result;
}

static uint64_t sum(SassMachine *machine, const SassLane *lane, unsigned index) {
    const SassType *type = source_type(machine);
    return float_add(type->format, sass_float_mode(machine), element_of(type, lane->a, index),
                     element_of(type, lane->b, index));
}

static uint64_t product(SassMachine *machine, const SassLane *lane, unsigned index) {
    const SassType *type = source_type(machine);
    return float_mul(type->format, sass_float_mode(machine), element_of(type, lane->a, index),
                     element_of(type, lane->b, index));
}

static uint64_t fused(SassMachine *machine, const SassLane *lane, unsigned index) {
    const SassType *type = source_type(machine);
    return float_fma(type->format, sass_float_mode(machine), element_of(type, lane->a, index),
                     element_of(type, lane->b, index), element_of(type, lane->c, index));
}

static void add(SassMachine *machine, SassLane *lane) {
    for_each_element(machine, lane, sum);
}

static void multiply(SassMachine *machine, SassLane *lane) {
    for_each_element(machine, lane, product);
}

static void multiply_add(SassMachine *machine, SassLane *lane) {
    for_each_element(machine, lane, fused);
}

/* .M2 doubles the first factor, .D2 halves it, and so on. */
static void multiply_scaled(SassMachine *machine, SassLane *lane) {
    int scale = has(machine, MOD_M2) + 2 * has(machine, MOD_M4) + 3 * has(machine, MOD_M8) -
                has(machine, MOD_D2) - 2 * has(machine, MOD_D4) - 3 * has(machine, MOD_D8);
    FloatMode mode = sass_float_mode(machine);
    uint64_t zero = (lane->a ^ lane->b) & float_sign_bit(FLOAT_F32);
    uint64_t once = float_fma_scaled(FLOAT_F32, FLOAT_F32, mode, lane->a, lane->b, zero, scale);
    uint64_t twice =
        float_mul(FLOAT_F32, mode, float_ldexp(FLOAT_F32, mode, lane->a, scale), lane->b);
    bool rounds_twice = once != twice && sass_assumption(machine, SASS_ASSUMPTION_SCALED_PRODUCT);
    lane->result = sass_float_result(machine, FLOAT_F32, rounds_twice ? twice : once);
}

static uint64_t widened(const SassMachine *machine, FloatFormat from, uint64_t packed) {
    uint64_t half = packed & UINT16_MAX;
    half = has(machine, MOD_FTZ) ? float_flush(from, half) : half;
    return float_convert(FLOAT_F32, from, FLOAT_IEEE, half);
}

/* a * b + c of the low halves, as a float. ptxas merges a conversion only into an operation that
 * names no rounding, so the hardware may well leave out the rounding to a half. */
static uint64_t widened_result(SassMachine *machine, uint64_t a, uint64_t b, uint64_t c) {
    FloatMode mode = sass_float_mode(machine);
    uint64_t half = float_fma(FLOAT_F16, mode, a & UINT16_MAX, b & UINT16_MAX, c & UINT16_MAX);
    uint64_t rounded = widened(machine, FLOAT_F16, half);
    uint64_t single = float_fma(FLOAT_F32, mode, widened(machine, FLOAT_F16, a),
                                widened(machine, FLOAT_F16, b), widened(machine, FLOAT_F16, c));
    bool skips_rounding = rounded != single && !float_is_nan(FLOAT_F32, single) &&
                          sass_assumption(machine, SASS_ASSUMPTION_WIDENED_RESULT);
    return sass_float_result(machine, FLOAT_F32, skips_rounding ? single : rounded);
}

/* With an addend of -0, this is how a half becomes a float. */
static void add_low_halves(SassMachine *machine, SassLane *lane) {
    lane->result = widened_result(machine, lane->a, float_one(FLOAT_F16), lane->b);
}

static void multiply_low_halves(SassMachine *machine, SassLane *lane) {
    lane->result = widened_result(machine, lane->a, lane->b, float_sign_bit(FLOAT_F16));
}

static void multiply_add_low_halves(SassMachine *machine, SassLane *lane) {
    lane->result = widened_result(machine, lane->a, lane->b, lane->c);
}

static void add_mixed(SassMachine *machine, SassLane *lane) {
    uint64_t total = float_add(FLOAT_F32, sass_float_mode(machine),
                               widened(machine, source_type(machine)->format, lane->a), lane->b);
    lane->result = sass_float_result(machine, FLOAT_F32, total);
}

static void multiply_add_mixed(SassMachine *machine, SassLane *lane) {
    FloatFormat from = source_type(machine)->format;
    uint64_t total = float_fma(FLOAT_F32, sass_float_mode(machine), widened(machine, from, lane->a),
                               widened(machine, from, lane->b), lane->c);
    lane->result = sass_float_result(machine, FLOAT_F32, total);
}

/* The minimum where p holds, else the maximum. */
static uint64_t min_max(SassMachine *machine, const SassLane *lane, unsigned index) {
    uint64_t a = sass_float_input(machine, lane->a, index);
    uint64_t b = sass_float_input(machine, lane->b, index);
    if (!has(machine, MOD_XORSIGN))
        return sass_float_min_max(machine, lane->p, a, b);
    uint64_t sign = float_sign_bit(source_type(machine)->format);
    return sass_float_min_max(machine, lane->p, a & ~sign, b & ~sign) | ((a ^ b) & sign);
}

static void min_max_of_two(SassMachine *machine, SassLane *lane) {
    for_each_element(machine, lane, min_max);
}

static void min_max_of_three(SassMachine *machine, SassLane *lane) {
    min_max_of_two(machine, lane);
    lane->a = lane->result;
    lane->b = lane->c;
    min_max_of_two(machine, lane);
}

/* MUFU's tables are not public. The model is the nearest value, and two assumptions move it. */
static uint64_t perturbed(SassMachine *machine, uint64_t nearest, bool is_normal) {
    if (!is_normal)
        return nearest;
    bool moves_up = sass_assumption(machine, SASS_ASSUMPTION_MUFU_UP);
    bool moves_down = sass_assumption(machine, SASS_ASSUMPTION_MUFU_DOWN);
    return nearest + moves_up - moves_down;
}

/* The angle of SIN and COS is in revolutions. */
static double evaluate_function(const SassMachine *machine, double x) {
    if (has(machine, MOD_RCP) || has(machine, MOD_RCP64H))
        return 1 / x;
    if (has(machine, MOD_RSQ) || has(machine, MOD_RSQ64H))
        return 1 / sqrt(x);
    if (has(machine, MOD_SIN) || has(machine, MOD_COS))
        return (has(machine, MOD_SIN) ? sin : cos)(2 * M_PI * fmod(x, 1));
    if (has(machine, MOD_EX2) || has(machine, MOD_LG2))
        return (has(machine, MOD_EX2) ? exp2 : log2)(x);
    return (has(machine, MOD_TANH) ? tanh : sqrt)(x);
}

/* PTX's errors for these are so small that the nearest value's neighbour may lie beyond them. */
static double greatest_error(const SassMachine *machine, FloatFormat format, double value) {
    double epsilon = ldexp(1, -(int)float_mantissa_bits(format));
    if (format == FLOAT_F32 && !has(machine, MOD_SQRT) && !has(machine, MOD_RSQ))
        return HUGE_VAL;
    return has(machine, MOD_TANH) ? epsilon / 2 : epsilon * fabs(value);
}

static uint64_t approximation(SassMachine *machine, const SassLane *lane, unsigned index) {
    FloatFormat format = source_type(machine)->format;
    bool flushes = format != FLOAT_F16 && !has(machine, MOD_TANH);
    uint64_t input = sass_float_input(machine, lane->a, index);
    double x = float_to_double(format, flushes ? float_flush(format, input) : input);
    double value = evaluate_function(machine, x);
    uint64_t nearest = float_from_double(format, value);
    nearest = flushes ? float_flush(format, nearest) : nearest;
    uint64_t moved = perturbed(machine, nearest, float_classify(format, nearest) == FLOAT_NORMAL);
    if (fabs(float_to_double(format, moved) - value) >= greatest_error(machine, format, value))
        return nearest;
    return flushes ? float_flush(format, moved) : moved;
}

static void approximate(SassMachine *machine, SassLane *lane) {
    for_each_element(machine, lane, approximation);
}

/* From the high word of a double to the high word of a double. */
static void approximate_high_word(SassMachine *machine, SassLane *lane) {
    double x = float_to_double(FLOAT_F64, float_flush(FLOAT_F64, lane->a << 32));
    uint64_t whole = float_from_double(FLOAT_F64, evaluate_function(machine, x));
    whole = sass_float_result(machine, FLOAT_F64, float_flush(FLOAT_F64, whole));
    bool is_normal = float_classify(FLOAT_F64, whole) == FLOAT_NORMAL;
    uint64_t rounds_up = is_normal && bit_field(whole, 31, 1);
    lane->result = perturbed(machine, (whole >> 32) + rounds_up, is_normal);
}

#define DIRECTED "RZ RM RP"
#define SINGLE DIRECTED " FTZ SAT"
#define HALF "BF16_V2 FTZ SAT"
#define FUNCTIONS "RCP RSQ SQRT EX2 LG2 SIN COS TANH"

/* clang-format off */
const SassOpcode sass_float_opcodes[] = {
    {"FADD",  "out float float",          SINGLE,   {DATA_F32}, add},
    {"FMUL",  "out float float",          SINGLE,   {DATA_F32}, multiply},
    {"FMUL",  "out float float",          SINGLE " D8 D4 D2 M2 M4 M8", {DATA_F32}, multiply_scaled},
    {"FFMA",  "out float float float",    SINGLE,   {DATA_F32}, multiply_add},
    {"DADD",  "out float float",          DIRECTED, {DATA_F64}, add},
    {"DMUL",  "out float float",          DIRECTED, {DATA_F64}, multiply},
    {"DFMA",  "out float float float",    DIRECTED, {DATA_F64}, multiply_add},
    {"FADD2", "out floats floats",        DIRECTED " FTZ", {DATA_F32x2}, add},
    {"FMUL2", "out floats floats",        DIRECTED " FTZ", {DATA_F32x2}, multiply},
    {"FFMA2", "out floats floats floats", DIRECTED " FTZ", {DATA_F32x2}, multiply_add},
    {"HADD2", "out halves halves",        HALF,     {DATA_F16x2}, add},
    {"HMUL2", "out halves halves",        HALF,     {DATA_F16x2}, multiply},
    {"HFMA2", "out halves halves halves", HALF " RELU (MMA)", {DATA_F16x2}, multiply_add},

    {"HADD2.F32", "out32 f16x2 f16x2",     "FTZ SAT",            {DATA_F32}, add_low_halves},
    {"HMUL2.F32", "out32 f16x2 f16x2",     "FTZ SAT",            {DATA_F32}, multiply_low_halves},
    {"HFMA2.F32", "out32 f16x2 f16x2 f16x2", "FTZ SAT",          {DATA_F32}, multiply_add_low_halves},
    {"FHADD",     "out32 float f32",       DIRECTED " SAT BF16", {DATA_F16}, add_mixed},
    {"FHFMA",     "out32 float float f32", DIRECTED " SAT BF16", {DATA_F16}, multiply_add_mixed},

    {"FMNMX",          "out float float pred",       "FTZ NAN",         {DATA_F32}, min_max_of_two},
    {"FMNMX.XORSIGN",  "out |float| |float| pred",   "FTZ NAN",         {DATA_F32}, min_max_of_two},
    {"FMNMX3",         "out float float float pred", "FTZ NAN",         {DATA_F32}, min_max_of_three},
    {"HMNMX2",         "out halves halves pred",     "FTZ NAN BF16_V2", {DATA_F16x2}, min_max_of_two},
    {"HMNMX2.XORSIGN", "out |float| |float| pred",   "FTZ NAN BF16_V2", {DATA_F16x2}, min_max_of_two},
    {"VHMNMX",         "out halves halves halves pred", "FTZ NAN BF16_V2", {DATA_F16x2}, min_max_of_three},

    {"MUFU",        "out float",      FUNCTIONS " F16 BF16 F16x2 BF16x2", {DATA_F32}, approximate},
    {"MUFU.RCP64H", "out32 f64.high", "", {DATA_F64}, approximate_high_word},
    {"MUFU.RSQ64H", "out32 f64.high", "", {DATA_F64}, approximate_high_word},
    {0},
};
/* clang-format on */
