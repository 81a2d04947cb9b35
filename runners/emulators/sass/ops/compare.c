/* Comparisons of integers and of floats. */
#include "runners/emulators/sass/ops/eval.h"

static inline bool holds(const SassMachine *machine, FloatOrder order) {
    return machine->instruction->true_orders >> order & 1;
}

static inline bool combine(const SassMachine *machine, bool comparison, bool condition) {
    if (has(machine, MOD_AND))
        return comparison && condition;
    return has(machine, MOD_OR) ? comparison || condition : comparison != condition;
}

static inline void set_both_flags(const SassMachine *machine, SassLane *lane, bool comparison) {
    lane->flags[0] = combine(machine, comparison, lane->p);
    lane->flags[1] = combine(machine, !comparison, lane->p);
}

/* With .EX these are high words, and q is the result of comparing the low ones. */
static void compare_integers(SassMachine *machine, SassLane *lane) {
    const SassType *type = source_type(machine);
    uint64_t bias = (uint64_t)(type->kind == SASS_SIGNED) << (type->bits - 1);
    uint64_t a = lane->a ^ bias, b = lane->b ^ bias;
    FloatOrder order = a < b ? FLOAT_LESS : a == b ? FLOAT_EQUAL : FLOAT_GREATER;
    set_both_flags(machine, lane, a == b && has(machine, MOD_EX) ? lane->q : holds(machine, order));
}

static bool element_holds(const SassMachine *machine, const SassLane *lane, unsigned index) {
    return holds(machine, float_compare(source_type(machine)->format,
                                        sass_float_input(machine, lane->a, index),
                                        sass_float_input(machine, lane->b, index)));
}

static void compare_floats(SassMachine *machine, SassLane *lane) {
    set_both_flags(machine, lane, element_holds(machine, lane, 0));
}

static void compare_halves(SassMachine *machine, SassLane *lane) {
    bool low = element_holds(machine, lane, 0), high = element_holds(machine, lane, 1);
    if (has(machine, MOD_H_AND)) {
        set_both_flags(machine, lane, low && high);
    } else {
        lane->flags[0] = combine(machine, low, lane->p);
        lane->flags[1] = combine(machine, high, lane->p);
    }
}

/* True is all ones, or with .BF the number 1. */
static void compare_to_register(SassMachine *machine, SassLane *lane) {
    const SassType *type = source_type(machine);
    uint64_t truth = has(machine, MOD_BF) ? float_one(type->format) : UINT64_MAX;
    lane->result = 0;
    for (unsigned i = 0; i < type->count; i++)
        if (combine(machine, element_holds(machine, lane, i), lane->p))
            lane->result |= element_placed(type, truth, i);
}

/* The flags say "take a" and "both are NaN". */
static void compare_for_min_max(SassMachine *machine, SassLane *lane) {
    uint64_t chosen = sass_float_min_max(machine, has(machine, MOD_MIN), lane->a, lane->b);
    bool is_nan = float_is_nan(FLOAT_F64, chosen);
    lane->flags[0] = combine(machine, !is_nan && chosen == lane->a, lane->p);
    lane->flags[1] = combine(machine, is_nan, lane->p);
}

static bool is_in_fast_range(uint64_t value) {
    enum { EXPONENT_START = 23, EXPONENT_BITS = 8, GREATEST_SAFE_EXPONENT = 40 };
    int exponent = (int)bit_field(value, EXPONENT_START, EXPONENT_BITS) - float_bias(FLOAT_F32);
    return exponent >= -GREATEST_SAFE_EXPONENT && exponent < GREATEST_SAFE_EXPONENT;
}

/* Sends a division to its slow path, which is right for all operands. The real range is wider. */
static void check_division(SassMachine *machine, SassLane *lane) {
    lane->flags[0] = !is_in_fast_range(lane->a) || !is_in_fast_range(lane->b) ||
                     sass_assumption(machine, SASS_ASSUMPTION_DIVISION_RANGE);
}

#define ORDERED "LT LE EQ NE GE GT AND OR XOR"
#define ANY_ORDER ORDERED " LTU LEU EQU NEU GEU GTU NUM NAN"

/* clang-format off */
const SassOpcode sass_compare_opcodes[] = {
    {"ISETP",     "flag flag int int pred",       ORDERED " U32 S64 U64", {DATA_S32}, compare_integers},
    {"ISETP.EX",  "flag flag int int pred pred?", ORDERED " U32",         {DATA_S32}, compare_integers},
    {"FSETP",     "flag flag float float pred",   ANY_ORDER " FTZ",       {DATA_F32}, compare_floats},
    {"DSETP",     "flag flag float float pred",   ANY_ORDER,              {DATA_F64}, compare_floats},
    {"DSETP.MIN", "flag flag float float pred",   "AND",                  {DATA_F64}, compare_for_min_max},
    {"DSETP.MAX", "flag flag float float pred",   "AND",                  {DATA_F64}, compare_for_min_max},
    {"HSETP2",    "flag flag halves halves pred", ANY_ORDER " FTZ BF16_V2 H_AND", {DATA_F16x2}, compare_halves},
    {"FSET",      "out float float pred",         ANY_ORDER " FTZ BF",    {DATA_F32}, compare_to_register},
    {"HSET2",     "out halves halves pred",       ANY_ORDER " FTZ BF BF16_V2", {DATA_F16x2}, compare_to_register},
    {"FCHK",      "flag float float",             "",                     {DATA_F32}, check_division},
    {0},
};
/* clang-format on */
