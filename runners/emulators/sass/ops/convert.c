/* Conversions, and the packing of narrow results. */
#include "runners/emulators/sass/ops/eval.h"

/* A narrow integer fills its register. */
static uint64_t extended(SassMachine *machine, uint64_t bits) {
    const SassType *type = result_type(machine);
    Int128 value = integer_of(type, bits, 0);
    if (value < 0 && type->bits < 32 && sass_assumption(machine, SASS_ASSUMPTION_NARROW_RESULT))
        return element_of(type, bits, 0);
    return (uint64_t)value;
}

/* From the low bits up: b, a, and as much of `rest` as fits. */
static uint64_t packed(const SassMachine *machine, uint64_t a, uint64_t b, uint64_t rest) {
    const SassType *type = result_type(machine);
    return element_placed(type, b, 0) | element_placed(type, a, 1) | rest << 2 * type->bits;
}

static uint64_t saturated(const SassMachine *machine, uint64_t source) {
    const SassType *type = result_type(machine);
    return saturate(integer_of(source_type(machine), source, 0), type->bits,
                    type->kind == SASS_SIGNED);
}

static void narrow_integer(SassMachine *machine, SassLane *lane) {
    lane->result = extended(machine, saturated(machine, lane->a));
}

static void pack_integers(SassMachine *machine, SassLane *lane) {
    lane->result =
        packed(machine, saturated(machine, lane->a), saturated(machine, lane->b), lane->c);
}

static void integer_to_float(SassMachine *machine, SassLane *lane) {
    const SassType *from = source_type(machine);
    lane->result =
        float_from_integer(result_type(machine)->format, sass_float_mode(machine),
                           (Uint128)integer_of(from, lane->a, 0), from->kind == SASS_SIGNED);
}

/* .NTZ is "NaN to zero". */
static uint64_t as_integer(SassMachine *machine, uint64_t source) {
    const SassType *to = result_type(machine);
    FloatFormat from = source_type(machine)->format;
    uint64_t value = sass_float_input(machine, source, 0);
    if (float_is_nan(from, value) && !has(machine, MOD_NTZ))
        return sass_assumption(machine, SASS_ASSUMPTION_NAN_TO_INTEGER)
                   ? 0
                   : UINT64_C(1) << (to->bits - 1);
    FloatMode mode = sass_float_mode(machine);
    return (uint64_t)float_to_integer(from, mode, value, to->bits, to->kind == SASS_SIGNED).bits;
}

static void float_to_int(SassMachine *machine, SassLane *lane) {
    lane->result = extended(machine, as_integer(machine, lane->a));
}

static void pack_floats_as_integers(SassMachine *machine, SassLane *lane) {
    lane->result =
        packed(machine, as_integer(machine, lane->a), as_integer(machine, lane->b), lane->c);
}

static void round_to_integral(SassMachine *machine, SassLane *lane) {
    FloatFormat format = source_type(machine)->format;
    uint64_t value = sass_float_input(machine, lane->a, 0);
    lane->result = sass_float_result(
        machine, format, float_round_to_integral(format, sass_float_mode(machine), value));
}

/* .FTZ concerns only a side that is a 32-bit float. */
static uint64_t converted(SassMachine *machine, uint64_t source, unsigned index) {
    const SassType *from = source_type(machine);
    FloatFormat to = result_type(machine)->format;
    FloatMode mode = sass_float_mode(machine);
    mode.flush_inputs &= from->format == FLOAT_F32;
    mode.flush_result = to == FLOAT_F32 ? mode.flush_result : FLUSH_NEVER;
    uint64_t value = element_of(from, source, index) & low_mask(float_width(from->format));
    if (to == FLOAT_UE8M0)
        value &= ~float_sign_bit(from->format);
    return sass_float_result(machine, to, float_convert(to, from->format, mode, value));
}

/* .FTZ is encoded for a half too, although ptxas never sets it there. */
static void convert_float(SassMachine *machine, SassLane *lane) {
    lane->result = converted(machine, lane->a, 0);
}

static void convert_to_tf32(SassMachine *machine, SassLane *lane) {
    lane->result = converted(machine, lane->a, 0) << (32 - float_width(FLOAT_TF32));
}

static void convert_and_merge(SassMachine *machine, SassLane *lane) {
    lane->result = packed(machine, lane->b, converted(machine, lane->a, 0), 0);
}

static void convert_two(SassMachine *machine, SassLane *lane) {
    uint64_t rest = machine->instruction->operand_count > 3 ? lane->c : 0;
    lane->result =
        packed(machine, converted(machine, lane->a, 0), converted(machine, lane->b, 0), rest);
}

static void convert_pair(SassMachine *machine, SassLane *lane) {
    lane->result =
        packed(machine, converted(machine, lane->a, 1), converted(machine, lane->a, 0), lane->b);
}

/* Each byte of b is a scale in ue8m0. Only the scales of an unscaled cvt are modelled. */
static void convert_scaled_pair(SassMachine *machine, SassLane *lane) {
    enum { ONES = 0x7f7f };
    if (lane->b != ONES)
        sass_stop(machine, RUN_UNSUPPORTED, "a conversion with a scale");
    lane->result =
        packed(machine, converted(machine, lane->a, 1), converted(machine, lane->a, 0), 0);
}

#define INTEGERS "U8 S8 U16 S16 U32 S32 U64 S64"
#define FLOATS "F16 BF16 F32 F64"
#define TINY "E4M3 E5M2 E2M3 E3M2 E2M1 E8"
#define TO_INTEGRAL " TRUNC FLOOR CEIL FTZ"
#define LIMITS " RELU SATFINITE RZ"

/* clang-format off */
const SassOpcode sass_convert_opcodes[] = {
    {"I2I.SAT",  "out int",              "U8 S8 U16 S16 S32", {DATA_S32, DATA_S32}, narrow_integer},
    {"I2IP.SAT", "out int int i32.kept", "U2 S2 U4 S4 U8 S8 U16 S16 S32", {DATA_S32, DATA_S32}, pack_integers},
    {"I2IP.SAT", "out int int i32.part", "U8 S8 S32", {DATA_S32, DATA_S32}, pack_integers},
    {"I2F",      "out int.part", INTEGERS " " FLOATS " RZ RM RP", {DATA_F32, DATA_S32}, integer_to_float},
    {"I2FP",     "out int",      "F32 U32 S32 RZ",                {DATA_F32, DATA_S32}, integer_to_float},
    {"F2I",      "out float",    INTEGERS " " FLOATS " NTZ" TO_INTEGRAL, {DATA_S32, DATA_F32}, float_to_int},
    {"F2IP",     "out float float i32.part", "U8 S8 F32 NTZ TRUNC", {DATA_U8, DATA_F32}, pack_floats_as_integers},
    {"FRND",     "out float",    FLOATS TO_INTEGRAL,              {DATA_F32}, round_to_integral},
    {"F2F",      "out float",    FLOATS " RZ RM RP FTZ",          {DATA_F32, DATA_F32}, convert_float},

    {"F2FP.TF32.PACK_B",      "out float",           "F32" LIMITS,          {DATA_TF32, DATA_F32}, convert_to_tf32},
    {"F2FP.MERGE_C",          "out float i32",       "F16 BF16 F32" LIMITS, {DATA_F16, DATA_F32}, convert_and_merge},
    {"F2FP.PACK_AB",          "out float float",     "F16 BF16 F32" LIMITS, {DATA_F16, DATA_F32}, convert_two},
    {"F2FP.PACK_AB_MERGE_C",  "out float float i32.part", TINY " F32 RP" LIMITS, {DATA_E4M3, DATA_F32}, convert_two},
    {"F2FP.UNPACK_B",         "out float i32?",      TINY " F16 BF16 RELU", {DATA_F16, DATA_E4M3}, convert_pair},
    {"F2FP.UNPACK_B",         "out float f32",       TINY " BF16 RELU SATFINITE", {DATA_BF16, DATA_E4M3}, convert_scaled_pair},
    {"F2FP.UNPACK_B_MERGE_C", "out float i32",       TINY " F16 BF16 RP" LIMITS, {DATA_E4M3, DATA_F16}, convert_pair},
    {0},
};
/* clang-format on */
