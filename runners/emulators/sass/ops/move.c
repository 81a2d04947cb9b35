/* Moves and selections, within and between the register files. */
#include "runners/emulators/sass/ops/eval.h"

static void move(SassMachine *machine) {
    EACH_LANE(lane, machine->active)
        machine->lanes[lane].result = machine->lanes[lane].a;
}

static void own_address(SassMachine *machine, SassLane *lane) {
    lane->result = machine->pc;
}

static void select_source(UNUSED SassMachine *machine, SassLane *lane) {
    lane->result = lane->p ? lane->a : lane->b;
}

/* ptxas uses this where it believes that all lanes agree. */
static void move_to_uniform(SassMachine *machine) {
    SassLane *first = first_lane(machine);
    first->result = first->a;
    EACH_LANE(lane, machine->active)
        if (machine->lanes[lane].a != first->result &&
            sass_assumption(machine, SASS_ASSUMPTION_CHOSEN_LANE))
            first->result = machine->lanes[lane].a;
}

/* The flag marks the lanes that hold another value. */
static void test_uniformity(SassMachine *machine) {
    move_to_uniform(machine);
    EACH_LANE(lane, machine->active)
        machine->lanes[lane].flags[0] = machine->lanes[lane].a != first_lane(machine)->result;
}

/* word, mask. The predicates that the mask selects replace bits in one byte of the word. */
static void pack_predicates(SassMachine *machine, SassLane *lane) {
    const uint32_t *predicates = &machine->warp->predicates[operand_at(machine, 1)->index];
    unsigned byte = has(machine, MOD_B1) + 2U * has(machine, MOD_B2) + 3U * has(machine, MOD_B3);
    uint64_t packed = 0, mask = lane->b & UINT8_MAX;
    for (unsigned i = 0; i < SASS_TRUE_PREDICATE; i++)
        packed |= bit_field(predicates[i], lane->number, 1) << i;
    lane->result = (lane->a & ~(mask << 8 * byte)) | (packed & mask) << 8 * byte;
}

/* bits, mask */
static void unpack_predicates(SassMachine *machine) {
    for (unsigned i = 0; i < SASS_TRUE_PREDICATE; i++) {
        unsigned index = operand_at(machine, 0)->index + i;
        uint32_t values = 0;
        EACH_LANE(number, machine->active) {
            const SassLane *lane = &machine->lanes[number];
            uint64_t kept = bit_field(machine->warp->predicates[index], number, 1);
            values |= (uint32_t)(lane->b >> i & 1 ? lane->a >> i & 1 : kept) << number;
        }
        sass_write_predicate(machine, index, values);
    }
}

/* clang-format off */
const SassOpcode sass_move_opcodes[] = {
    {"MOV",   "out int",          "64", {DATA_U32}, .eval_warp = move},
    {"RPCMOV.32", "out i32",      "",   {DATA_U32}, .eval_warp = move},
    {"S2R",   "out special",      "",   {DATA_U32}, .eval_warp = move},
    {"S2UR",  "out special",      "",   {DATA_U32}, .eval_warp = move},
    {"CS2R",  "out special",      "32", {DATA_U64}, .eval_warp = move},
    {"CS2UR", "out special",      "32", {DATA_U64}, .eval_warp = move},
    {"LEPC",  "out label",        "",   {DATA_U64}, .eval_warp = move},
    {"LEPC",  "out",              "",   {DATA_U64}, own_address},
    {"R2UR",  "PT? out i32",      "",   {DATA_U32}, .eval_warp = move_to_uniform},
    {"R2UR",  "flag out i32",     "",   {DATA_U32}, .eval_warp = test_uniformity},
    {"SEL",   "out int int pred", "64", {DATA_U32}, select_source},
    {"FSEL",  "out f32 f32 pred", "",   {DATA_F32}, select_source},
    {"P2R",   "out predicates i32 i32",  "B1 B2 B3", {DATA_U32}, pack_predicates},
    {"UP2UR", "out predicates i32 i32",  "B1 B2 B3", {DATA_U32}, pack_predicates},
    {"R2P",   "predicates.some int.part i32", "", {DATA_U32}, .eval_warp = unpack_predicates},
    {"UR2UP", "predicates.some int.part i32", "", {DATA_U32}, .eval_warp = unpack_predicates},
    {0},
};
/* clang-format on */
