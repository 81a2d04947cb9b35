#include "runners/emulators/sass/machine/execute.h"

#include "runners/emulators/sass/machine/spaces.h"

/* Reading for idle lanes too does no harm, and a plain loop is quicker than walking a mask. */
static uint32_t active_end(const SassMachine *machine) {
    return SASS_WARP_SIZE - count_leading_zeros(machine->active, SASS_WARP_SIZE);
}

static uint64_t read_special(const SassMachine *machine, SassSpecial special, uint32_t lane) {
    const Launch *launch = machine->request->launch;
    uint32_t thread = machine->warp->first_thread + lane;
    switch (special) {
    case SASS_THREAD_X: return dim3_at(launch->block, thread).x;
    case SASS_THREAD_Y: return dim3_at(launch->block, thread).y;
    case SASS_THREAD_Z: return dim3_at(launch->block, thread).z;
    case SASS_BLOCK_X: return dim3_at(launch->grid, machine->block.number).x;
    case SASS_BLOCK_Y: return dim3_at(launch->grid, machine->block.number).y;
    case SASS_BLOCK_Z: return dim3_at(launch->grid, machine->block.number).z;
    case SASS_LANE: return lane;
    case SASS_LANE_EQUAL: return 1U << lane;
    case SASS_LANES_BELOW: return low_mask(lane);
    case SASS_LANES_UP_TO: return low_mask(lane + 1);
    case SASS_LANES_ABOVE: return low_mask(lane + 1) ^ UINT32_MAX;
    case SASS_LANES_FROM: return low_mask(lane) ^ UINT32_MAX;
    case SASS_SHARED_WINDOW_HIGH: return SASS_SHARED_WINDOW >> 32;
    case SASS_CLOCK: return machine->outcome->steps;
    case SASS_SPECIAL_ZERO: break;
    }
    return 0;
}

static uint64_t adjust(const SassOperand *operand, uint64_t value) {
    SassSwizzle swizzle = operand->swizzle;
    if (operand->is_truncated)
        value = float_convert(FLOAT_F16, FLOAT_F32, (FloatMode){ROUND_TOWARD_ZERO}, value);
    if (swizzle.width)
        value = bit_field(value, swizzle.low_from, swizzle.width) |
                bit_field(value, swizzle.high_from, swizzle.width) << swizzle.width;
    return ((value & ~operand->cleared) ^ operand->flipped) & low_mask(operand->is_wide ? 64 : 32);
}

/* For an operand that is the same in all lanes. */
static uint64_t read_common(SassMachine *machine, const SassOperand *operand) {
    uint64_t value = operand->value;
    if (operand->kind == SASS_VARIABLE)
        value += sass_segment_address(machine, operand->index);
    if (operand->kind == SASS_CONSTANT) {
        bool reads_one_float = operand->swizzle.width == 32 && !operand->swizzle.low_from;
        value = 0;
        sass_read_constant(machine, operand, sass_first_active(machine), &value,
                           operand->is_wide && !reads_one_float ? 8 : 4);
    }
    return adjust(operand, value);
}

static void read_registers(SassMachine *machine, const SassOperand *operand) {
    SassLane *lanes = machine->lanes;
    unsigned slot = operand->slot;
    const uint32_t *low = sass_read_register(machine, operand->index, 0);
    for (uint32_t lane = 0, end = active_end(machine); lane < end; lane++)
        lanes[lane].sources[slot] = low[lane];
    if (operand->is_wide) {
        const uint32_t *high = sass_read_register(machine, operand->index, 1);
        EACH_LANE(lane, machine->active)
            lanes[lane].sources[slot] |= (uint64_t)high[lane] << 32;
    }
    if (operand->needs_adjusting)
        EACH_LANE(lane, machine->active)
            lanes[lane].sources[slot] = adjust(operand, lanes[lane].sources[slot]);
}

static void read_source(SassMachine *machine, const SassOperand *operand) {
    SassLane *lanes = machine->lanes;
    unsigned slot = operand->slot;
    if (operand->kind == SASS_REGISTER) {
        read_registers(machine, operand);
    } else if (operand->kind == SASS_ADDRESS) {
        EACH_LANE(lane, machine->active)
            lanes[lane].sources[slot] = sass_operand_address(machine, operand, lane);
    } else if (operand->kind == SASS_SPECIAL) {
        EACH_LANE(lane, machine->active)
            lanes[lane].sources[slot] = read_special(machine, (SassSpecial)operand->value, lane);
    } else {
        uint64_t value = read_common(machine, operand);
        for (uint32_t lane = 0, end = active_end(machine); lane < end; lane++)
            lanes[lane].sources[slot] = value;
    }
}

static void read_condition(SassMachine *machine, const SassOperand *operand) {
    uint32_t values = 0;
    if (operand->kind == SASS_PREDICATE) {
        values = machine->warp->predicates[operand->index];
    } else if (operand->kind == SASS_CONSTANT) {
        values = read_common(machine, operand) >> 31 ? UINT32_MAX : 0;
    } else {
        const uint32_t *words = sass_read_register(machine, operand->index, 0);
        EACH_LANE(lane, machine->active)
            values |= words[lane] >> 31 << lane;
    }
    if (operand->modifiers & SASS_INVERTED)
        values = ~values;
    unsigned slot = operand->slot;
    for (uint32_t lane = 0, end = active_end(machine); lane < end; lane++, values >>= 1)
        machine->lanes[lane].conditions[slot] = values & 1;
}

static void write_result(SassMachine *machine, const SassOperand *operand) {
    const SassLane *lanes = machine->lanes;
    for (unsigned word = 0; word <= operand->is_wide; word++) {
        uint32_t *words = sass_write_register(machine, operand->index, word);
        if (operand->index < SASS_FIRST_UNIFORM) {
            EACH_LANE(lane, machine->active)
                words[lane] = (uint32_t)(lanes[lane].result >> 32 * word);
        } else {
            uint32_t value = (uint32_t)(lanes[sass_first_active(machine)].result >> 32 * word);
            for (uint32_t lane = 0; lane < SASS_WARP_SIZE; lane++)
                words[lane] = value;
        }
    }
}

static void write_flag(SassMachine *machine, const SassOperand *operand) {
    uint32_t values = 0;
    EACH_LANE(lane, machine->active)
        values |= (uint32_t)machine->lanes[lane].flags[operand->slot] << lane;
    sass_write_predicate(machine, operand->index, values);
}

void sass_execute(SassMachine *machine, uint32_t lanes) {
    const SassInstruction *instruction = machine->instruction;
    /* A lane that fails BRA.DIV's guard counts as diverged, and jumps with the rest. */
    machine->active = instruction->has_modifier[MOD_DIV] ? lanes : lanes & sass_guard(machine);
    if (!machine->active)
        return;
    if (!instruction->opcode) {
        sass_stop(machine, RUN_UNSUPPORTED, "unknown SASS %s", instruction->problem);
        return;
    }
    if (instruction->is_uniform)
        machine->active = 1U << sass_first_active(machine);

    const SassOperand *first = instruction->operands, *end = first + instruction->operand_count;
    for (const SassOperand *operand = first; operand < end; operand++) {
        if (operand->role == SASS_ROLE_SOURCE)
            read_source(machine, operand);
        else if (operand->role == SASS_ROLE_CONDITION)
            read_condition(machine, operand);
    }
    const SassOpcode *opcode = instruction->opcode;
    if (opcode->eval_warp)
        opcode->eval_warp(machine);
    else if (opcode->eval)
        EACH_LANE(lane, machine->active)
            opcode->eval(machine, &machine->lanes[lane]);

    /* Backwards: where both flags name one predicate, the first wins. */
    for (const SassOperand *operand = end; operand > first;) {
        operand--;
        if (operand->role == SASS_ROLE_RESULT && operand->index != SASS_NO_REGISTER)
            write_result(machine, operand);
        else if (operand->role == SASS_ROLE_FLAG && operand->index != SASS_TRUE_PREDICATE)
            write_flag(machine, operand);
    }
}
