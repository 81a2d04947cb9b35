/* Integer sums, products, minima and maxima. */
#include "runners/emulators/sass/ops/eval.h"

/* A source as the adder sees it. -x is ~x + 1 without wrapping, so -0 carries. */
static inline Uint128 addend(const SassMachine *machine, unsigned slot, uint64_t value,
                             unsigned bits) {
    uint8_t modifiers = source_operand(machine, slot)->modifiers;
    return modifiers ? (Uint128)(~value & low_mask(bits)) + (modifiers == SASS_NEGATED) : value;
}

static inline unsigned carry_in(const SassMachine *machine, bool condition) {
    return has(machine, MOD_X) && condition;
}

static inline void finish_sum(SassLane *lane, Uint128 sum, unsigned bits) {
    uint64_t carries = bits == 64 ? (uint64_t)(sum >> 64) : (uint64_t)sum >> 32;
    lane->result = (uint64_t)sum;
    lane->flags[0] = carries >= 1;
    lane->flags[1] = carries >= 2;
}

static void add_two(SassMachine *machine, SassLane *lane) {
    unsigned bits = result_type(machine)->bits;
    Uint128 sum = addend(machine, 0, lane->a, bits) + addend(machine, 1, lane->b, bits);
    finish_sum(lane, sum + carry_in(machine, lane->p), bits);
}

static void add_three(SassMachine *machine, SassLane *lane) {
    unsigned bits = result_type(machine)->bits;
    Uint128 sum = addend(machine, 0, lane->a, bits) + addend(machine, 1, lane->b, bits) +
                  addend(machine, 2, lane->c, bits);
    finish_sum(lane, sum + carry_in(machine, lane->p) + carry_in(machine, lane->q), bits);
}

static void multiply_add(SassMachine *machine, SassLane *lane) {
    uint64_t product = lane->a * (uint64_t)addend(machine, 1, lane->b, 32);
    lane->result = product + (uint64_t)addend(machine, 2, lane->c, 32) + carry_in(machine, lane->p);
}

static void multiply_add_wide(SassMachine *machine, SassLane *lane) {
    uint64_t product = source_type(machine)->kind == SASS_SIGNED
                           ? (uint64_t)(sign_extend(lane->a, 32) * sign_extend(lane->b, 32))
                           : lane->a * lane->b;
    finish_sum(lane, product + addend(machine, 2, lane->c, 64) + carry_in(machine, lane->p), 64);
}

/* The addend is a pair here too, and the result is the high word of the whole sum. */
static void multiply_add_high(SassMachine *machine, SassLane *lane) {
    multiply_add_wide(machine, lane);
    lane->result >>= 32;
}

/* A sign on `a` applies to the shifted word, not to `a`. */
static void add_shifted(SassMachine *machine, SassLane *lane, uint64_t shifted) {
    Uint128 sum = addend(machine, 0, (uint32_t)shifted, 32) + addend(machine, 1, lane->b, 32);
    finish_sum(lane, sum + carry_in(machine, lane->p), 32);
}

/* a, addend, count */
static void shift_add(SassMachine *machine, SassLane *lane) {
    add_shifted(machine, lane, lane->a << lane->c % 32);
}

/* low, addend, high, count */
static void shift_add_high(SassMachine *machine, SassLane *lane) {
    add_shifted(machine, lane, (lane->c << 32 | lane->a) << lane->d % 32 >> 32);
}

/* a, addend, count */
static void shift_add_extended(SassMachine *machine, SassLane *lane) {
    add_shifted(machine, lane, (uint64_t)sign_extend(lane->a, 32) << lane->c % 32 >> 32);
}

static void absolute(UNUSED SassMachine *machine, SassLane *lane) {
    lane->result = lane->a >> 31 ? 0 - lane->a : lane->a;
}

static uint64_t distance(const SassType *type, const SassLane *lane, unsigned index) {
    Int128 difference = integer_of(type, lane->a, index) - integer_of(type, lane->b, index);
    return (uint64_t)(difference < 0 ? -difference : difference);
}

static void absolute_difference(SassMachine *machine, SassLane *lane) {
    lane->result = distance(source_type(machine), lane, 0) + lane->c;
}

static void absolute_differences(SassMachine *machine, SassLane *lane) {
    const SassType *type = source_type(machine);
    bool accumulates = has(machine, MOD_ACC);
    lane->result = accumulates ? lane->c : 0;
    for (unsigned i = 0; i < 4; i++)
        lane->result += distance(type, lane, i) << (accumulates ? 0 : 8 * i);
}

/* The types are those of a's and b's elements. In .2A, .HI takes b's upper two bytes. */
static void dot_product(SassMachine *machine, SassLane *lane) {
    const SassType *left = result_type(machine), *right = source_type(machine);
    unsigned first = has(machine, MOD_HI) ? 2 : 0;
    lane->result = lane->c;
    for (unsigned i = 0; i < 32 / left->bits; i++)
        lane->result +=
            (uint64_t)(integer_of(left, lane->a, i) * integer_of(right, lane->b, first + i));
}

static Int128 signed_element(SassMachine *machine, const SassLane *lane, unsigned slot,
                             unsigned index) {
    const SassType *type = source_type(machine);
    Int128 value = integer_of(type, lane->sources[slot], index);
    uint8_t modifiers = source_operand(machine, slot)->modifiers;
    if (modifiers != SASS_NEGATED)
        return modifiers ? ~value : value;
    bool overflows = value == -((Int128)1 << (type->bits - 1));
    if (overflows && has(machine, MOD_ISAT) &&
        sass_assumption(machine, SASS_ASSUMPTION_NEGATED_MINIMUM))
        return value;
    return -value;
}

static void add_elements(SassMachine *machine, SassLane *lane) {
    const SassType *type = source_type(machine);
    lane->result = 0;
    for (unsigned i = 0; i < type->count; i++) {
        Int128 sum = signed_element(machine, lane, 0, i) + signed_element(machine, lane, 1, i);
        uint64_t bits = has(machine, MOD_ISAT)
                            ? saturate(sum, type->bits, type->kind == SASS_SIGNED)
                            : (uint64_t)sum;
        lane->result |= element_placed(type, bits, i);
    }
}

static void add_word(SassMachine *machine, SassLane *lane) {
    lane->result = (uint64_t)(addend(machine, 0, lane->a, 32) + addend(machine, 1, lane->b, 32));
}

/* The minimum where p holds, else the maximum. Each flag says that its element of the result equals
 * that of `left`. With .RELU, ptxas uses the flag as a test of the clamped result. */
static void choose_min_max(SassMachine *machine, SassLane *lane, uint64_t left, uint64_t right) {
    const SassType *type = source_type(machine);
    lane->result = 0;
    for (unsigned i = 0; i < type->count; i++) {
        Int128 a = integer_of(type, left, i), b = integer_of(type, right, i);
        Int128 chosen = (lane->p ? a <= b : a >= b) ? a : b;
        Int128 clamped = chosen < 0 && has(machine, MOD_RELU) ? 0 : chosen;
        bool ignores_clamp = (chosen == a) != (clamped == a) &&
                             sass_assumption(machine, SASS_ASSUMPTION_CLAMPED_FLAG);
        lane->result |= element_placed(type, (uint64_t)clamped, i);
        lane->flags[i % SASS_MAX_FLAGS] = (ignores_clamp ? chosen : clamped) == a;
    }
}

static void min_max_of_two(SassMachine *machine, SassLane *lane) {
    choose_min_max(machine, lane, lane->a, lane->b);
}

static void min_max_of_three(SassMachine *machine, SassLane *lane) {
    min_max_of_two(machine, lane);
    choose_min_max(machine, lane, lane->result, lane->c);
}

static void min_max_of_sum(SassMachine *machine, SassLane *lane) {
    add_elements(machine, lane);
    choose_min_max(machine, lane, lane->result, lane->c);
}

#define WORDS_OR_HALVES "S32 U32 S16x2 U16x2 RELU"

/* clang-format off */
const SassOpcode sass_arithmetic_opcodes[] = {
    {"IADD",        "out flag? -int -int",                      "64", {DATA_U32}, add_two},
    {"IADD.X",      "out flag? -int -int pred",                 "64", {DATA_U32}, add_two},
    {"IADD3",       "out flag? flag? -int -int -int",           "64", {DATA_U32}, add_three},
    {"IADD3.X",     "out flag? flag? -int -int -int pred pred", "64", {DATA_U32}, add_three},
    {"VIADD",       "out -i32 -i32", "U32 S32", {DATA_U32}, add_word},
    {"VIADD",       "out -i32 -i32", "16x2 S32 U32 S16x2 U16x2 S8x4 U8x4 ISAT", {DATA_U32}, add_elements},

    {"IMAD",        "out i32 -i32 -i32",             "U32 (MOV) (SHL) (IADD)", {DATA_S32}, multiply_add},
    {"IMAD.X",      "out i32 -i32 -i32 pred",        "U32", {DATA_S32}, multiply_add},
    {"IMAD.WIDE",   "out64 flag? i32 i32 -i64",      "U32", {DATA_S32}, multiply_add_wide},
    {"IMAD.WIDE.X", "out64 flag? i32 i32 -i64 pred", "U32", {DATA_S32}, multiply_add_wide},
    {"IMAD.HI",     "out flag? i32 i32 -i64",        "U32", {DATA_S32}, multiply_add_high},
    {"IMAD.HI.X",   "out flag? i32 i32 -i64 pred",   "U32", {DATA_S32}, multiply_add_high},
    {"IDP.4A",      "out32 i32 i32 i32", "S8 U8",                 {DATA_S8}, dot_product},
    {"IDP.2A.LO",   "out32 i32 i32 i32", "S16 U16 S8 U8",         {DATA_S16, DATA_S8}, dot_product},
    {"IDP.2A.HI",   "out32 i32 i32 i32", "S16 U16 S8 U8",         {DATA_S16, DATA_S8}, dot_product},

    {"LEA",           "out flag? -i32 -i32 i32",          "", {DATA_U32}, shift_add},
    {"LEA.X",         "out flag? -i32 -i32 i32 pred",     "", {DATA_U32}, shift_add},
    {"LEA.HI",        "out flag? -i32 -i32 i32 i32",      "", {DATA_U32}, shift_add_high},
    {"LEA.HI.X",      "out flag? -i32 -i32 i32 i32 pred", "", {DATA_U32}, shift_add_high},
    {"LEA.HI.SX32",   "out flag? -i32 -i32 i32",          "", {DATA_U32}, shift_add_extended},
    {"LEA.HI.X.SX32", "out flag? -i32 -i32 i32 pred",     "", {DATA_U32}, shift_add_extended},

    {"IABS",      "out i32",           "",       {DATA_S32}, absolute},
    {"VABSDIFF",  "out i32 i32 i32",   "U32",    {DATA_S32}, absolute_difference},
    {"VABSDIFF4", "out32 i32 i32 i32", "U8 ACC", {DATA_S8},  absolute_differences},

    {"IMNMX",     "PT? PT? out int int pred !PT?", "U32 S64 U64",   {DATA_S32}, min_max_of_two},
    {"VIMNMX",    "out flag? PT? i32 i32 pred",    "S32 U32 RELU",  {DATA_S32}, min_max_of_two},
    {"VIMNMX",    "out flag? flag? i32 i32 pred",  "S16x2 U16x2 RELU", {DATA_S32}, min_max_of_two},
    {"VIMNMX",    "out PT? PT? i32 i32 pred",      "S8x4 U8x4 RELU", {DATA_S32}, min_max_of_two},
    {"VIMNMX3",   "out PT? i32 i32 i32 pred",      WORDS_OR_HALVES, {DATA_S32}, min_max_of_three},
    {"VIADDMNMX", "out PT? -i32 -i32 i32 pred",    WORDS_OR_HALVES, {DATA_S32}, min_max_of_sum},
    {0},
};
/* clang-format on */
