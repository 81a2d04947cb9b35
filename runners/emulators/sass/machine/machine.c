#include "runners/emulators/sass/machine/machine.h"

#include <assert.h>

enum { LONGEST_QUOTE = 200 };

void sass_stop(SassMachine *machine, RunStatus status, const char *format, ...) {
    assert(status != RUN_OK);
    if (sass_stopped(machine))
        return;
    va_list args;
    va_start(args, format);
    const char *detail = arena_vprintf(machine->arena, format, args);
    va_end(args);
    const SassInstruction *instruction = machine->instruction;
    if (instruction)
        detail = arena_printf(
            machine->arena, "%s: `%.*s` at %s+0x%x", detail,
            (int)MIN_OF(instruction->text.size, LONGEST_QUOTE), instruction->text.data,
            machine->cubin->listing.sections.items[sass_code_section(machine->pc)].name,
            instruction->offset);
    machine->outcome->status = status;
    machine->outcome->detail = detail;
}

uint64_t sass_junk(const SassMachine *machine, uint64_t place) {
    return random_mix(random_mix(machine->request->junk, machine->block.number), place);
}

void sass_fill_register(SassMachine *machine, unsigned index) {
    SassWarp *warp = machine->warp;
    assert(index < SASS_REGISTER_SLOTS && !warp->is_touched[index]);
    Random random = random_seeded(sass_junk(machine, (uint64_t)warp->first_thread << 16 | index));
    uint64_t junk = random_next(&random);
    uint32_t stride = index >= SASS_FIRST_UNIFORM ? 0 : (uint32_t)(junk >> 32);
    for (uint32_t lane = 0; lane < SASS_WARP_SIZE; lane++)
        warp->registers[index][lane] = (uint32_t)junk + lane * stride;
    warp->is_touched[index] = true;
}

void sass_write_predicate(SassMachine *machine, unsigned index, uint32_t values) {
    uint32_t *predicate = &machine->warp->predicates[index];
    if (index >= SASS_FIRST_UNIFORM_PREDICATE)
        *predicate = bit_field(values, sass_first_active(machine), 1) ? UINT32_MAX : 0;
    else if (index != SASS_TRUE_PREDICATE)
        *predicate = (*predicate & ~machine->active) | (values & machine->active);
}

static uint64_t read_value(SassMachine *machine, uint16_t index, bool is_wide, uint32_t lane) {
    uint64_t high = is_wide ? sass_read_register(machine, index, 1)[lane] : 0;
    return high << 32 | sass_read_register(machine, index, 0)[lane];
}

uint64_t sass_operand_address(SassMachine *machine, const SassOperand *operand, uint32_t lane) {
    bool is_wide = operand->is_wide && operand->kind == SASS_ADDRESS;
    uint64_t base = read_value(machine, operand->index, is_wide && !operand->has_narrow_base, lane);
    return base * operand->scale + read_value(machine, operand->uniform_index, is_wide, lane) +
           operand->value;
}
