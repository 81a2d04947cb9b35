/* Shifts, truth tables, bit counts and byte permutations. */
#include "runners/emulators/sass/ops/eval.h"

/* low, count, high. The type gives only the count's limit, and whether signs shift in. */
static void funnel_shift(SassMachine *machine, SassLane *lane) {
    const SassType *type = source_type(machine);
    uint64_t count = has(machine, MOD_W) ? lane->b & (type->bits - 1) : MIN_OF(lane->b, type->bits);
    uint64_t both = lane->c << 32 | lane->a, shifted;
    if (has(machine, MOD_L)) {
        shifted = count < 64 ? both << count : 0;
    } else {
        uint64_t fill = type->kind == SASS_SIGNED && both >> 63 ? UINT64_MAX : 0;
        shifted = (count < 64 ? (both ^ fill) >> count : 0) ^ fill;
    }
    lane->result = has(machine, MOD_HI) ? shifted >> 32 : shifted;
}

static void logic(SassMachine *machine, SassLane *lane) {
    lane->result =
        truth_table3((uint32_t)lane->a, (uint32_t)lane->b, (uint32_t)lane->c, (uint8_t)lane->d);
    lane->flags[0] = has(machine, MOD_PAND) ? lane->result && lane->p : lane->result || lane->p;
}

/* Three conditions, then a table for each flag. */
static void predicate_logic(SassMachine *machine, SassLane *lane) {
    unsigned row = 4U * lane->p + 2U * lane->q + lane->r;
    lane->flags[0] = lane->a >> row & 1;
    lane->flags[1] = lane->b >> row & 1;
    if (operand_at(machine, 1)->index != SASS_TRUE_PREDICATE)
        lane->flags[1] ^= sass_assumption(machine, SASS_ASSUMPTION_SECOND_TABLE);
}

static unsigned bit_count(const SassMachine *machine, uint64_t count) {
    return (unsigned)(has(machine, MOD_W) ? count % 32 : MIN_OF(count, 32));
}

static void extend(SassMachine *machine, SassLane *lane) {
    unsigned width = bit_count(machine, lane->b);
    bool copies_sign = width > 0 && source_type(machine)->kind == SASS_SIGNED;
    lane->result = copies_sign ? (uint64_t)sign_extend(lane->a, width) : lane->a & low_mask(width);
}

/* position, length */
static void bit_mask(SassMachine *machine, SassLane *lane) {
    lane->result = low_mask(bit_count(machine, lane->b)) << bit_count(machine, lane->a);
}

static void find_leading_one(SassMachine *machine, SassLane *lane) {
    bool is_negative = source_type(machine)->kind == SASS_SIGNED && lane->a >> 31;
    uint64_t bits = is_negative ? lane->a ^ UINT32_MAX : lane->a;
    unsigned zeros = count_leading_zeros(bits, 32);
    lane->result = !bits ? UINT32_MAX : has(machine, MOD_SH) ? zeros : 31 - zeros;
}

static void population_count(UNUSED SassMachine *machine, SassLane *lane) {
    lane->result = count_ones(lane->a);
}

static void reverse(UNUSED SassMachine *machine, SassLane *lane) {
    lane->result = reverse_bits(lane->a, 32);
}

/* low, selector, high. A nibble picks a byte; its top bit spreads that byte's sign. */
static void permute(UNUSED SassMachine *machine, SassLane *lane) {
    uint64_t bytes = lane->c << 32 | lane->a, result = 0;
    for (unsigned i = 0; i < 4; i++) {
        unsigned nibble = lane->b >> 4 * i & 0xf;
        uint64_t byte = bytes >> 8 * (nibble & 7) & 0xff;
        result |= (nibble & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    lane->result = result;
}

static void permute_by_mode(SassMachine *machine, SassLane *lane) {
    static const struct {
        SassModifier mode;
        uint16_t selectors[4];
    } modes[] = {
        {MOD_F4E, {0x3210, 0x4321, 0x5432, 0x6543}}, {MOD_B4E, {0x5670, 0x6701, 0x7012, 0x0123}},
        {MOD_RC8, {0x0000, 0x1111, 0x2222, 0x3333}}, {MOD_ECL, {0x3210, 0x3211, 0x3222, 0x3333}},
        {MOD_ECR, {0x0000, 0x1110, 0x2210, 0x3210}}, {MOD_RC16, {0x1010, 0x3232, 0x1010, 0x3232}},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (has(machine, modes[i].mode))
            lane->b = modes[i].selectors[lane->b % 4];
    permute(machine, lane);
}

/* clang-format off */
const SassOpcode sass_bit_opcodes[] = {
    {"SHF.L",     "out32 i32 i32 i32", "W HI U32 S32 U64 S64", {DATA_U32}, funnel_shift},
    {"SHF.R",     "out32 i32 i32 i32", "W HI U32 S32 U64 S64", {DATA_U32}, funnel_shift},
    {"LOP3.LUT",  "flag? out i32 i32 i32 i32 pred",   "PAND", {DATA_U32}, logic},
    {"PLOP3.LUT", "flag flag pred pred pred i32 i32", "",     {DATA_U32}, predicate_logic},
    {"SGXT",      "out i32 i32",     "W U32",  {DATA_S32}, extend},
    {"BMSK",      "out i32 i32",     "W",      {DATA_U32}, bit_mask},
    {"FLO",       "out PT? ~i32",    "U32 SH", {DATA_S32}, find_leading_one},
    {"POPC",      "out ~i32",        "",       {DATA_U32}, population_count},
    {"BREV",      "out i32",         "",       {DATA_U32}, reverse},
    {"PRMT",      "out i32 i32 i32", "",       {DATA_U32}, permute},
    {"PRMT",      "out i32 i32 i32", "F4E B4E RC8 ECL ECR RC16", {DATA_U32}, permute_by_mode},
    {0},
};
/* clang-format on */
