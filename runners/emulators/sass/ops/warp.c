/* Exchanges between the active lanes of a warp. PTX's member mask becomes an earlier WARPSYNC. */
#include "runners/emulators/sass/ops/eval.h"

/* A GPU pairs up lanes that run a collective at different addresses. This model does not. */
static void require_one_address(SassMachine *machine) {
    if (machine->active & machine->warp->mismatched_collective)
        sass_stop(machine, RUN_UNSUPPORTED,
                  "a warp operation whose lanes are at different addresses");
}

static void broadcast(SassMachine *machine, uint64_t result, bool flag) {
    require_one_address(machine);
    EACH_LANE(lane, machine->active) {
        machine->lanes[lane].result = result;
        machine->lanes[lane].flags[0] = flag;
    }
}

/* value, lane or distance, limits. Bits 0-4 of the limits are the clamp, and 8-12 the segment mask.
 */
static void shuffle(SassMachine *machine, SassLane *lane) {
    int own = (int)lane->number, operand = (int)bit_field(lane->b, 0, 5);
    int segment = (int)bit_field(lane->c, 8, 5);
    int limit = (own & segment) | ((int)bit_field(lane->c, 0, 5) & ~segment);
    int source = (own & segment) | (operand & ~segment);
    if (has(machine, MOD_UP) || has(machine, MOD_DOWN))
        source = has(machine, MOD_UP) ? own - operand : own + operand;
    else if (has(machine, MOD_BFLY))
        source = own ^ operand;
    lane->flags[0] = has(machine, MOD_UP) ? source >= limit : source <= limit;
    source = lane->flags[0] ? source : own;

    require_one_address(machine);
    if (machine->active >> source & 1)
        lane->result = machine->lanes[source].a;
    else if (sass_assumption(machine, SASS_ASSUMPTION_IDLE_LANE))
        lane->result = sass_read_register(machine, source_operand(machine, 0)->index, 0)[source];
    else
        lane->result = sass_junk(machine, machine->outcome->steps);
}

static void vote(SassMachine *machine) {
    uint32_t ballot = lanes_where_true(machine);
    bool all = ballot == machine->active, any = ballot != 0;
    broadcast(machine, ballot,
              has(machine, MOD_ALL)   ? all
              : has(machine, MOD_ANY) ? any
                                      : all == any);
}

static uint32_t lanes_holding(const SassMachine *machine, uint64_t value) {
    uint32_t lanes = 0;
    EACH_LANE(lane, machine->active)
        lanes |= (uint32_t)(machine->lanes[lane].a == value) << lane;
    return lanes;
}

static void match_any(SassMachine *machine, SassLane *lane) {
    require_one_address(machine);
    lane->result = lanes_holding(machine, lane->a);
}

static void match_all(SassMachine *machine) {
    bool all_match = lanes_holding(machine, first_lane(machine)->a) == machine->active;
    broadcast(machine, all_match ? machine->active : 0, all_match);
}

/* With no operation named, it is AND. */
static uint64_t fold_integers(const SassMachine *machine, uint64_t a, uint64_t b) {
    const SassType *type = source_type(machine);
    if (has(machine, MOD_MIN) || has(machine, MOD_MAX))
        return (integer_of(type, a, 0) < integer_of(type, b, 0)) == has(machine, MOD_MIN) ? a : b;
    if (has(machine, MOD_SUM))
        return a + b;
    return has(machine, MOD_OR) ? a | b : has(machine, MOD_XOR) ? a ^ b : a & b;
}

static void reduce_integers(SassMachine *machine) {
    uint64_t total = first_lane(machine)->a;
    EACH_LANE(lane, machine->active & (machine->active - 1))
        total = fold_integers(machine, total, machine->lanes[lane].a);
    broadcast(machine, total, false);
}

static void reduce_floats(SassMachine *machine) {
    bool drops_signs = has(machine, MOD_MINABS) || has(machine, MOD_MAXABS);
    bool takes_least = has(machine, MOD_MIN) || has(machine, MOD_MINABS);
    uint64_t kept = drops_signs ? ~float_sign_bit(FLOAT_F32) : UINT64_MAX;
    uint64_t total = first_lane(machine)->a & kept;
    EACH_LANE(lane, machine->active)
        total = sass_float_min_max(machine, takes_least, total, machine->lanes[lane].a & kept);
    broadcast(machine, sass_float_result(machine, FLOAT_F32, total), false);
}

static void elect(SassMachine *machine) {
    uint32_t leader = first_lane(machine)->number;
    if (count_ones(machine->active) > 1 && sass_assumption(machine, SASS_ASSUMPTION_CHOSEN_LANE))
        leader = SASS_WARP_SIZE - 1 - count_leading_zeros(machine->active, SASS_WARP_SIZE);
    broadcast(machine, leader, false);
    machine->lanes[leader].flags[0] = true;
}

static void elect_among(SassMachine *machine) {
    if (first_lane(machine)->a != UINT32_MAX)
        sass_stop(machine, RUN_UNSUPPORTED, "an election in part of a warp");
    elect(machine);
}

/* clang-format off */
const SassOpcode sass_warp_opcodes[] = {
    {"SHFL",       "flag out i32 i32 i32", "(IDX) UP DOWN BFLY", {DATA_U32}, shuffle},
    {"VOTE",       "out? flag pred",  "ALL ANY EQ", {DATA_U32}, .eval_warp = vote},
    {"VOTEU",      "out? flag pred",  "ALL ANY EQ", {DATA_U32}, .eval_warp = vote},
    {"MATCH.ANY",  "out32 int",       "U64",        {DATA_U32}, match_any},
    {"MATCH.ALL",  "flag? out32 int", "U64",        {DATA_U32}, .eval_warp = match_all},
    {"REDUX",      "out int",         "OR XOR SUM MIN MAX S32", {DATA_U32}, .eval_warp = reduce_integers},
    {"CREDUX",     "out int",         "MIN MAX S32", {DATA_U32}, .eval_warp = reduce_integers},
    {"CREDUX.F32", "out float",       "MIN MAX MINABS MAXABS NAN", {DATA_F32}, .eval_warp = reduce_floats},
    {"ELECT",      "flag out PT",     "",           {DATA_U32}, .eval_warp = elect},
    {"ELECT",      "flag out ~i32",   "",           {DATA_U32}, .eval_warp = elect_among},
    {0},
};
/* clang-format on */
