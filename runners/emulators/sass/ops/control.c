/* Branches, calls, convergence and barriers. */
#include "runners/emulators/sass/machine/groups.h"
#include "runners/emulators/sass/ops/eval.h"

static void branch_lanes(SassMachine *machine, uint32_t lanes, uint64_t target) {
    EACH_LANE(lane, lanes)
        machine->lanes[lane].result = target;
    sass_jump(machine, lanes);
}

static void branch(SassMachine *machine) {
    branch_lanes(machine, lanes_where_true(machine), first_lane(machine)->a);
}

/* mask, target. .DIV jumps if some live lane of the mask is elsewhere, and .CONV if none is. */
static void branch_on_divergence(SassMachine *machine) {
    const SassLane *first = first_lane(machine);
    uint64_t mask = source_operand(machine, 0)->is_absent ? UINT32_MAX : first->a;
    uint32_t group = sass_running_group(machine->warp)->lanes;
    uint32_t present = lanes_where_true(machine) & sass_guard(machine);
    bool is_diverged = (group | (mask & machine->warp->live)) != present;
    if (is_diverged == has(machine, MOD_DIV))
        branch_lanes(machine, group, first->b);
}

static void jump_to_sum(SassMachine *machine, uint64_t base) {
    EACH_LANE(number, machine->active) {
        SassLane *lane = &machine->lanes[number];
        lane->result = base + lane->a + lane->b;
    }
    sass_jump(machine, lanes_where_true(machine));
}

/* There is no call stack: the caller puts the return address in registers. */
static void jump(SassMachine *machine) {
    jump_to_sum(machine, 0);
}

static void jump_relative(SassMachine *machine) {
    jump_to_sum(machine, machine->pc + SASS_INSTRUCTION_BYTES);
}

static void exit_lanes(SassMachine *machine) {
    sass_exit(machine, lanes_where_true(machine));
    sass_wake_groups(machine);
}

static void trap(SassMachine *machine) {
    sass_stop(machine, RUN_FAULT, "trap");
}

/* A GPU may switch groups at every YIELD. Here only a group that seems to wait does. */
static void yield(SassMachine *machine) {
    enum { YIELDS_PER_QUANTUM = 32 };
    SassQuantum *quantum = &machine->quantum;
    bool spins = spin_repeats(&machine->warp->spin);
    if (++quantum->yields < YIELDS_PER_QUANTUM && !spins)
        return;
    sass_deschedule(machine, true);
    /* While a lock passes from lane to lane, the other warps would only spin. */
    quantum->is_over = !(spins && quantum->has_changed_memory);
    quantum->has_changed_memory = false;
    quantum->yields = 1;
}

static uint32_t *convergence_barrier(SassMachine *machine) {
    return &machine->warp->convergence[first_lane(machine)->a];
}

/* The label is only a hint, and what the barrier held before is lost. */
static void start_convergence(SassMachine *machine) {
    *convergence_barrier(machine) = lanes_where_true(machine);
}

static void leave_convergence(SassMachine *machine) {
    *convergence_barrier(machine) &= ~lanes_where_true(machine);
    sass_wake_groups(machine);
}

static void await_convergence(SassMachine *machine) {
    uint32_t lanes = lanes_where_true(machine);
    if (lanes)
        sass_wait(machine, lanes, SASS_AT_CONVERGENCE, (uint32_t)first_lane(machine)->a);
    sass_wake_groups(machine);
}

static void save_convergence(SassMachine *machine) {
    uint32_t *barrier = convergence_barrier(machine);
    EACH_LANE(lane, machine->active)
        machine->lanes[lane].result = *barrier;
    if (has(machine, MOD_CLEAR))
        *barrier = 0;
}

static void restore_convergence(SassMachine *machine) {
    *convergence_barrier(machine) = (uint32_t)first_lane(machine)->b;
}

static uint32_t sync_mask(const SassMachine *machine, uint32_t lane) {
    return has(machine, MOD_ALL) ? UINT32_MAX : (uint32_t)machine->lanes[lane].a;
}

/* After an exclusive or collective wait, the lanes of one mask run on their own. */
static void synchronise_warp(SassMachine *machine) {
    bool is_exclusive = has(machine, MOD_EXCLUSIVE) || has(machine, MOD_COLLECTIVE);
    uint32_t rest = lanes_where_true(machine), awaited = 0;
    EACH_LANE(lane, rest)
        awaited |= sync_mask(machine, lane) & machine->warp->live;
    if (!is_exclusive && !(awaited & ~rest))
        return;
    while (rest) {
        uint32_t mask = sync_mask(machine, count_trailing_zeros(rest, SASS_WARP_SIZE)), lanes = 0;
        EACH_LANE(lane, rest)
            lanes |= (uint32_t)(sync_mask(machine, lane) == mask) << lane;
        sass_wait(machine, lanes, is_exclusive ? SASS_AT_EXCLUSIVE_SYNC : SASS_AT_WARP_SYNC, mask);
        rest &= ~lanes;
    }
    sass_wake_groups(machine);
}

static void end_collective(SassMachine *machine) {
    machine->warp->mismatched_collective &= ~machine->active;
}

/* barrier, threads. Where both are registers they are one, with the threads in its upper half. */
static SassBlockBarrier *join_barrier(SassMachine *machine) {
    enum { PACKED_COUNT_START = 16, COUNT_BITS = 12 };
    const SassLane *first = first_lane(machine);
    bool is_packed = source_operand(machine, 0)->kind == SASS_REGISTER &&
                     source_operand(machine, 1)->kind == SASS_REGISTER;
    uint32_t number = first->a % SASS_BLOCK_BARRIERS;
    SassBlockBarrier *barrier = &machine->block.barriers[number];
    barrier->expected =
        (uint32_t)bit_field(first->b, is_packed ? PACKED_COUNT_START : 0, COUNT_BITS);
    sass_wait(machine, machine->active, has(machine, MOD_ARV) ? SASS_AT_ARRIVAL : SASS_AT_BARRIER,
              number);
    return barrier;
}

static void synchronise_block(SassMachine *machine) {
    join_barrier(machine);
    sass_wake_groups(machine);
}

static void reduce_block(SassMachine *machine) {
    SassBlockBarrier *barrier = join_barrier(machine);
    uint32_t true_lanes = lanes_where_true(machine);
    barrier->true_count += count_ones(true_lanes);
    barrier->false_count += count_ones(machine->active & ~true_lanes);
    barrier->needs_all = has(machine, MOD_AND);
    sass_wake_groups(machine);
}

static void read_reduction(SassMachine *machine, SassLane *lane) {
    lane->result = machine->warp->barrier_count;
    lane->flags[0] = machine->warp->barrier_predicate;
}

#define HINTS "(RECONVERGENT) (RELIABLE)"

/* clang-format off */
const SassOpcode sass_control_opcodes[] = {
    {"NOP",            "",                    ""},
    {"BRA",            "pred? label",         "(U) (ANY)", .eval_warp = branch, .flow = FLOW_BRANCH},
    {"BRA.DIV",        "pred? ~i32? label",   "",    .eval_warp = branch_on_divergence, .flow = FLOW_BRANCH},
    {"BRA.CONV",       "pred? ~i32? label",   "",    .eval_warp = branch_on_divergence, .flow = FLOW_BRANCH},
    {"BRX",            "pred? i64 i64?",      "",    .eval_warp = jump_relative, .flow = FLOW_BRANCH},
    {"BRXU",           "pred? i64 i64?",      "",    .eval_warp = jump_relative, .flow = FLOW_BRANCH},
    {"CALL.REL.NOINC", "pred? i64? label",    "",    .eval_warp = jump, .flow = FLOW_CALL},
    {"CALL.ABS.NOINC", "pred? i64? label?",   "",    .eval_warp = jump, .flow = FLOW_CALL},
    {"RET.REL.NODEC",  "pred? i64 label",     "",    .eval_warp = jump, .flow = FLOW_RETURN},
    {"RET.ABS.NODEC",  "pred? i64 i64",       "",    .eval_warp = jump, .flow = FLOW_RETURN},
    {"EXIT",           "pred?",               "",    .eval_warp = exit_lanes, .flow = FLOW_EXIT},
    {"BPT.TRAP",       "i32?",                "",    .eval_warp = trap, .flow = FLOW_TRAP},
    {"ACQBULK",        "",                    ""}, /* these two order grids, and there is only one */
    {"PREEXIT",        "",                    ""},
    {"YIELD",          "",                    "",    .eval_warp = yield},
    {"NANOSLEEP",      "i32",                 "(WARP)", .eval_warp = yield},

    {"BSSY",           "pred? barrier label", HINTS,   .eval_warp = start_convergence},
    {"BREAK",          "pred? barrier",       HINTS,   .eval_warp = leave_convergence},
    {"BSYNC",          "pred? barrier",       HINTS,   .eval_warp = await_convergence},
    {"BMOV.32",        "out barrier",         "CLEAR", .eval_warp = save_convergence},
    {"BMOV.32",        "barrier i32",         "",      .eval_warp = restore_convergence},
    {"WARPSYNC",       "pred? i32 label?",    "EXCLUSIVE COLLECTIVE", .eval_warp = synchronise_warp},
    {"WARPSYNC.ALL",   "pred? label?",        "COLLECTIVE", .eval_warp = synchronise_warp},
    {"ENDCOLLECTIVE",  "",                    "",      .eval_warp = end_collective},

    {"BAR.SYNC",       "i32 i32?",            "(DEFER_BLOCKING)", .eval_warp = synchronise_block},
    {"BAR.ARV",        "i32 i32",             "",                 .eval_warp = synchronise_block},
    {"BAR.RED",        "i32 i32? pred",       "AND OR POPC (DEFER_BLOCKING)", .eval_warp = reduce_block, .reduction = SASS_WRITES_REDUCTION},
    {"B2R.RESULT",     "out flag?",           "", {DATA_U32}, read_reduction, .reduction = SASS_READS_REDUCTION},
    {0},
};
/* clang-format on */
