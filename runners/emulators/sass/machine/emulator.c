#include "runners/emulators/sass/machine/emulator.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "runners/emulators/sass/machine/execute.h"
#include "runners/emulators/sass/machine/groups.h"
#include "runners/emulators/sass/machine/library.h"
#include "runners/emulators/sass/machine/loader.h"
#include "runners/emulators/sass/machine/spaces.h"
#include "runners/emulators/sass/machine/tracing.h"

enum {
    LOOPS_PER_QUANTUM = 256, /* backward jumps, after which the next warp runs */
    SHARED_GRANULE = 128,    /* shared memory is allocated in multiples of this */
    PREDICATE_JUNK = 1 << 15 /* above any register's number */
};

static const SassInstruction *fetch(SassMachine *machine, uint64_t pc) {
    const SassCode *code = sass_cubin_code(machine->cubin, sass_code_section(pc));
    uint32_t offset = (uint32_t)pc, index = offset / SASS_INSTRUCTION_BYTES;
    if (code && index < code->count && offset % SASS_INSTRUCTION_BYTES == 0)
        return &code->instructions[index];
    sass_stop(machine, RUN_FAULT, "no instruction at offset 0x%x, reached from", offset);
    return NULL;
}

static bool has_stuck_convergence(const SassBlock *block) {
    for (uint32_t i = 0; i < block->warp_count; i++)
        if (sass_lanes_in(&block->warps[i], SASS_AT_CONVERGENCE))
            return true;
    return false;
}

/* Whether every warp that can run spins, and at least one of them on global memory. */
static bool waits_on_global(const SassBlock *block) {
    bool waits = false;
    for (const SassWarp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        if (!sass_lanes_in(warp, SASS_RUNNABLE))
            continue;
        if (!spin_is_waiting(&warp->spin))
            return false;
        waits |= warp->spin.waits_on_global;
    }
    return waits;
}

static void stop_hanging(SassMachine *machine, const char *cause) {
    const SassBlock *block = &machine->block;
    const char *reason = spin_reason_for_no_hang(machine->arena, machine->request, block->number);
    if (reason && waits_on_global(block)) {
        sass_stop(machine, RUN_UNSUPPORTED, "%s", reason);
        return;
    }
    if (has_stuck_convergence(block))
        sass_assumption(machine, SASS_ASSUMPTION_STUCK_CONVERGENCE);
    sass_stop(machine, RUN_HANG, "%s in block %u", cause, block->number);
}

/* Groups share the uniform registers, so they switch only where a GPU has to. A loop that yields
 * is watched at its YIELD instead. */
static void end_loop_pass(SassMachine *machine) {
    SassQuantum *quantum = &machine->quantum;
    SassWarp *warp = machine->warp;
    bool spins_alone = !quantum->yields && spin_repeats(&warp->spin) &&
                       sass_lanes_in(warp, SASS_RUNNABLE) == sass_running_group(warp)->lanes;
    if (++quantum->loops < LOOPS_PER_QUANTUM && !spins_alone)
        return;
    quantum->is_over = true;
    /* This is not recorded here, since only a run that hangs depends on it. */
    bool breaks_convergence =
        assumption_is_switched(&machine->assumptions, SASS_ASSUMPTION_STUCK_CONVERGENCE);
    if (quantum->yields || quantum->has_polled)
        sass_deschedule(machine, quantum->yields || breaks_convergence);
}

/* Runs the warp until it ends, waits or has used its quantum. False if it could not run at all. */
static bool run_quantum(SassMachine *machine, SassWarp *warp) {
    const RunRequest *request = machine->request;
    uint64_t max_steps = request->max_steps ? request->max_steps : SASS_DEFAULT_MAX_STEPS;
    uint64_t steps_before = machine->outcome->steps, previous_pc = 0;
    machine->warp = warp;
    machine->quantum = (SassQuantum){0};
    while (!sass_stopped(machine) && !machine->quantum.is_over && sass_resume(warp)) {
        SassGroup *group = sass_running_group(warp);
        if (sass_code_section(group->pc) == SASS_EXTERNAL_SECTION) {
            sass_call_library(machine);
            continue;
        }
        if (group->pc <= previous_pc)
            end_loop_pass(machine);
        const SassInstruction *instruction =
            machine->quantum.is_over ? NULL : fetch(machine, group->pc);
        if (!instruction)
            break;
        machine->instruction = instruction;
        machine->pc = previous_pc = group->pc;
        group->pc += SASS_INSTRUCTION_BYTES;
        machine->outcome->steps += count_ones(group->lanes);
        if (machine->outcome->steps > max_steps)
            stop_hanging(machine, arena_printf(machine->arena,
                                               "still running after %" PRIu64 " steps", max_steps));
        else if (request->trace)
            sass_execute_traced(machine, group->lanes);
        else
            sass_execute(machine, group->lanes);
    }
    return machine->outcome->steps != steps_before;
}

static uint64_t hash_block(const SassMachine *machine) {
    const SassBlock *block = &machine->block;
    uint64_t hash =
        XXH3_64bits_withSeed(block->barriers, sizeof block->barriers, machine->memory_changes);
    for (const SassWarp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        hash = XXH3_64bits_withSeed(warp->groups, warp->group_count * sizeof(SassGroup), hash);
        hash = XXH3_64bits_withSeed(warp->predicates, sizeof warp->predicates, hash);
        hash = XXH3_64bits_withSeed(warp->convergence, sizeof warp->convergence, hash);
        hash = XXH3_64bits_withSeed(&warp->yielded, sizeof warp->yielded, hash);
        for (uint32_t i = 0; i < SASS_REGISTER_SLOTS && warp->live; i++)
            if (warp->is_touched[i])
                hash = XXH3_64bits_withSeed(warp->registers[i], sizeof(SassRegister), hash);
    }
    return hash;
}

/* Frees the groups at a BSYNC if that may help, and otherwise ends the run as a hang. In a warp
 * that was split it is no assumption: a barrier that was saved earlier still names the lanes that
 * left. */
static void handle_no_progress(SassMachine *machine, const char *cause) {
    SassBlock *block = &machine->block;
    bool has_freed = false;
    for (SassWarp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        if (sass_lanes_in(warp, SASS_AT_CONVERGENCE) &&
            (warp->was_split || sass_assumption(machine, SASS_ASSUMPTION_STUCK_CONVERGENCE))) {
            sass_abandon_convergence(warp);
            has_freed = true;
        }
    if (!has_freed)
        stop_hanging(machine, cause);
}

/* A block that returns to an earlier state never ends. */
static void run_block(SassMachine *machine) {
    SassBlock *block = &machine->block;
    CycleFinder finder = {0};
    for (;;) {
        bool has_moved = false, is_live = false;
        for (uint32_t i = 0; i < block->warp_count; i++) {
            has_moved |= run_quantum(machine, &block->warps[i]);
            is_live |= block->warps[i].live != 0;
        }
        if (!is_live || sass_stopped(machine))
            return;
        if (!has_moved)
            handle_no_progress(machine, "deadlock");
        else if (cycle_closes(&finder, hash_block(machine)))
            handle_no_progress(machine, "endless loop");
    }
}

static void start_warp(SassMachine *machine, uint32_t index, uint64_t entry,
                       SassRegister *registers) {
    SassWarp *warp = &machine->block.warps[index];
    uint32_t first = index * SASS_WARP_SIZE;
    uint32_t live = (uint32_t)low_mask(dim3_volume(machine->request->launch->block) - first);
    *warp = (SassWarp){first, live, {{entry, live}}, 1, .registers = registers};
    Random junk = random_seeded(sass_junk(machine, (uint64_t)first << 16 | PREDICATE_JUNK));
    random_fill(&junk, warp->predicates, sizeof warp->predicates);
    for (uint32_t i = SASS_FIRST_UNIFORM_PREDICATE; i < SASS_PREDICATE_COUNT; i++)
        warp->predicates[i] = warp->predicates[i] & 1 ? UINT32_MAX : 0;
    warp->predicates[SASS_TRUE_PREDICATE] = UINT32_MAX;
}

static void run_grid(SassMachine *machine, const SassKernel *kernel) {
    const Launch *launch = machine->request->launch;
    uint32_t warp_count = (dim3_volume(launch->block) + SASS_WARP_SIZE - 1) / SASS_WARP_SIZE;
    uint32_t shared_size =
        (uint32_t)align_up(kernel->shared_bytes + launch->shared_bytes, SHARED_GRANULE);
    /* From the heap, since an arena would clear what is mostly never touched. */
    SassWarp *warps = heap_resize(NULL, warp_count * sizeof(SassWarp));
    SassRegister *registers =
        heap_resize(NULL, sizeof(SassRegister) * SASS_REGISTER_SLOTS * warp_count);
    uint8_t *shared = heap_resize(NULL, MAX_OF(shared_size, 1));

    for (uint32_t i = 0; i < dim3_volume(launch->grid) && !sass_stopped(machine); i++) {
        machine->block = (SassBlock){.number = i,
                                     .warps = warps,
                                     .warp_count = warp_count,
                                     .shared = sass_shared_memory(machine, shared, shared_size)};
        for (uint32_t warp = 0; warp < warp_count; warp++)
            start_warp(machine, warp, sass_code_address(kernel->section, 0),
                       registers + (size_t)warp * SASS_REGISTER_SLOTS);
        run_block(machine);
        arena_free(&machine->block.arena);
    }
    free(shared);
    free(registers);
    free(warps);
}

Outcome sass_emulate(Arena *arena, SassCubin *cubin, const SassKernel *kernel,
                     const RunRequest *request) {
    assert(dim3_volume(request->launch->block) <= LAUNCH_MAX_BLOCK_THREADS);
    Outcome outcome = {0};
    SassMachine machine = {arena, cubin, request, &outcome, {.switched = request->assumptions}};
    for (uint32_t lane = 0; lane < SASS_WARP_SIZE; lane++)
        machine.lanes[lane].number = lane;
    sass_load(&machine, kernel);
    run_grid(&machine, kernel);
    outcome.assumptions = machine.assumptions.met;
    if (outcome.status == RUN_OK)
        device_memory_finish(machine.memory, &outcome);
    return outcome;
}
