#include "runners/emulators/amdgpu/machine/emulator.h"

#include <inttypes.h>
#include <stdlib.h>

#include "runners/emulators/amdgpu/machine/address.h"
#include "runners/emulators/amdgpu/machine/arguments.h"
#include "runners/emulators/amdgpu/machine/listing.h"
#include "runners/emulators/amdgpu/machine/wave_start.h"
#include "runners/emulators/amdgpu/ops/alu.h"

enum {
    /* A wavefront must let the others run, even if its wait is not seen as a spin. */
    INSTRUCTIONS_PER_TURN = 1 << 14,
    MAX_SCRATCH_BYTES = 1 << 17,
    MAX_SHARED_BYTES = 64 << 10,
    MAX_SHARED_BYTES_GFX950 = 160 << 10,
    ENABLE_FP16_OVERFLOW_CLAMP = 1 << 26, /* in resources1 */
};

const GcnInstruction *gcn_instruction_at(Emulator *emulator, uint64_t address) {
    const CodeObject *object = &emulator->object;
    uint64_t offset = address - IMAGE_ADDRESS;
    const GcnInstruction **slot = &emulator->instructions[offset / WORD_BYTES];
    if (!*slot)
        *slot = gcn_decode(&emulator->decoder, object->image + offset, object->code_end - offset);
    return *slot;
}

/* Past the last register, reads give v0 and writes are dropped. */
static void execute_indexed(Wave *wave, const GcnInstruction *instruction) {
    GcnInstruction indexed = *instruction;
    uint32_t m0 = wave->scalars[REGISTER_M0];
    for (unsigned target = 0; target <= INDEX_TARGET_RESULT; target++) {
        bool is_result = target == INDEX_TARGET_RESULT;
        GcnOperand *operand = is_result ? &indexed.results[0] : &indexed.sources[target];
        if (operand->kind != GCN_OPERAND_VECTOR || !(m0 >> (INDEX_TARGETS_SHIFT + target) & 1))
            continue;
        uint32_t first = operand->first + (m0 & INDEX_MASK);
        bool in_range = first + operand->count <= wave->dispatch->vectors_allocated;
        if (!in_range && is_result)
            return;
        operand->first = in_range ? (uint8_t)first : 0;
    }
    gcn_execute_vector(wave, &indexed);
}

static bool may_execute(Wave *wave, const GcnInstruction *instruction) {
    const Dispatch *dispatch = wave->dispatch;
    if (instruction->unsupported) {
        gcn_stop(wave, RUN_UNSUPPORTED, "%s is not modelled", instruction->unsupported);
        return false;
    }
    if (instruction->vectors_needed > dispatch->vectors_allocated ||
        instruction->accumulators_needed > dispatch->accumulators_allocated) {
        gcn_stop(wave, RUN_FAULT, "a register beyond those that the kernel's descriptor allocates");
        return false;
    }
    const GcnOperand *early = gcn_counters_conflict(&wave->counters, instruction);
    if (early)
        gcn_stop(wave, RUN_FAULT, "missing s_waitcnt: a load into operand %c%u may be in flight",
                 early->kind == GCN_OPERAND_SCALAR   ? 's'
                 : early->kind == GCN_OPERAND_VECTOR ? 'v'
                                                     : 'a',
                 early->first);
    return !early;
}

static void step(Emulator *emulator, Wave *wave) {
    Outcome *outcome = wave->dispatch->outcome;
    const GcnInstruction *instruction = gcn_instruction_at(emulator, wave->pc);
    if (!may_execute(wave, instruction))
        return;
    outcome->steps += MAX_OF(count_ones(gcn_exec(wave)), 1);
    if (outcome->steps > wave->dispatch->request->max_steps) {
        gcn_stop(wave, RUN_HANG, "no end after %" PRIu64 " steps",
                 wave->dispatch->request->max_steps);
        return;
    }

    const Form *form = instruction->opcode->form;
    wave->next_pc = wave->pc + instruction->size;
    if (!wave->indexing || !string_starts_with(instruction->opcode->name, "v_"))
        form->execute(wave, instruction);
    else if (form == &gcn_vector_form && !(instruction->opcode->flags & ACCUMULATES))
        execute_indexed(wave, instruction);
    else
        gcn_stop(wave, RUN_UNSUPPORTED, "indexed registers are not modelled here");

    if (wave->state == WAVE_ENDED || wave->state == WAVE_STOPPED)
        return;
    if (gcn_is_code(&emulator->object, wave->next_pc))
        wave->pc = wave->next_pc;
    else
        gcn_stop(wave, RUN_FAULT, "jump to 0x%" PRIx64 ", which is not code", wave->next_pc);
}

static void take_turn(Emulator *emulator, Wave *wave) {
    for (unsigned i = 0; i < INSTRUCTIONS_PER_TURN && wave->state == WAVE_RUNNING; i++) {
        uint64_t pc = wave->pc;
        step(emulator, wave);
        if (wave->state == WAVE_RUNNING && wave->pc <= pc && spin_repeats(&wave->spin)) {
            wave->spins_diverged = gcn_exec(wave) != wave->lanes;
            break;
        }
    }
    if (wave->state != WAVE_STOPPED)
        return;
    Dispatch *dispatch = wave->dispatch;
    dispatch->outcome->detail =
        arena_printf(dispatch->arena, "%s, at %s", dispatch->outcome->detail,
                     gcn_describe_place(dispatch->arena, emulator, wave->pc));
}

/* As on hardware, a barrier does not wait for a wavefront that has ended. */
static void run_waves(Emulator *emulator, Wave *waves, uint32_t count) {
    for (uint32_t ended = 0; ended < count;) {
        uint32_t waiting = 0;
        ended = 0;
        for (uint32_t i = 0; i < count; i++) {
            take_turn(emulator, &waves[i]);
            if (waves[i].state == WAVE_STOPPED)
                return;
            waiting += waves[i].state == WAVE_AT_BARRIER;
            ended += waves[i].state == WAVE_ENDED;
        }
        for (uint32_t i = 0; waiting + ended == count && i < count; i++) {
            if (waves[i].state == WAVE_AT_BARRIER)
                waves[i].state = WAVE_RUNNING;
        }
    }
}

/* Why a block that has met the step limit may be free of any bug, or NULL. */
static const char *excuse_for_hang(const Dispatch *dispatch, uint32_t block, const Wave *waves,
                                   uint32_t count) {
    bool waits_on_global = false, is_diverged = false;
    for (const Wave *wave = waves; wave < waves + count; wave++) {
        if (wave->state == WAVE_AT_BARRIER || wave->state == WAVE_ENDED)
            continue;
        if (!spin_is_waiting(&wave->spin))
            return NULL;
        waits_on_global |= wave->spin.waits_on_global;
        is_diverged |= wave->spins_diverged;
    }
    const char *excuse =
        waits_on_global ? spin_excuse_for_block(dispatch->arena, dispatch->request, block) : NULL;
    if (excuse || !is_diverged)
        return excuse;
    return "some lanes spin while the rest of their wavefront waits for them, and AMD GPUs promise "
           "no progress then; let one lane of each wavefront take the lock";
}

static uint8_t *reserve_workspace(Emulator *emulator, size_t size) {
    if (size > emulator->workspace_size) {
        free(emulator->workspace);
        emulator->workspace = heap_resize(NULL, size);
        emulator->workspace_size = size;
    }
    return emulator->workspace;
}

static void run_blocks(Emulator *emulator, Dispatch *dispatch) {
    const Launch *launch = dispatch->request->launch;
    uint32_t count = (dim3_volume(launch->block) + WAVE_LANES - 1) / WAVE_LANES;
    uint32_t shared_bytes = dispatch->kernel.descriptor.shared_bytes + launch->shared_bytes;
    size_t scratch_size = WAVE_LANES * gcn_junk_capacity(gcn_scratch_bytes(&dispatch->kernel));
    uint8_t *workspace = reserve_workspace(emulator, count * (sizeof(Wave) + scratch_size) +
                                                         gcn_junk_capacity(shared_bytes));
    Wave *waves = (Wave *)workspace;
    uint8_t *scratch = workspace + count * sizeof(Wave), *shared = scratch + count * scratch_size;

    Random random = random_seeded(~dispatch->request->junk);
    for (uint32_t block = 0; block < dim3_volume(launch->grid); block++) {
        dispatch->shared =
            (JunkMemory){shared, shared_bytes, 0, random_seeded(random_next(&random))};
        for (uint32_t i = 0; i < count; i++)
            gcn_wave_start(&waves[i], dispatch, block, i, scratch + i * scratch_size);
        run_waves(emulator, waves, count);
        Outcome *outcome = dispatch->outcome;
        const char *excuse =
            outcome->status == RUN_HANG ? excuse_for_hang(dispatch, block, waves, count) : NULL;
        if (excuse) {
            outcome->status = RUN_UNSUPPORTED;
            outcome->detail = arena_printf(dispatch->arena, "%s (%s)", excuse, outcome->detail);
        }
        if (outcome->status != RUN_OK)
            return;
    }
}

/* Why the launch cannot start, or NULL. */
static const char *obstacle(const Dispatch *dispatch) {
    const Launch *launch = dispatch->request->launch;
    const LoadedKernel *kernel = &dispatch->kernel;
    uint32_t max_shared =
        dispatch->processor == GFX950 ? MAX_SHARED_BYTES_GFX950 : MAX_SHARED_BYTES;
    if (dim3_volume(launch->block) > kernel->metadata->max_block_threads)
        return arena_printf(dispatch->arena,
                            "the kernel is compiled for blocks of at most %u threads",
                            kernel->metadata->max_block_threads);
    if ((uint64_t)kernel->descriptor.shared_bytes + launch->shared_bytes > max_shared)
        return arena_printf(dispatch->arena, "the launch needs more than the %u bytes of LDS",
                            max_shared);
    if (kernel->descriptor.scratch_bytes > MAX_SCRATCH_BYTES)
        return arena_printf(dispatch->arena, "over %d bytes of scratch", MAX_SCRATCH_BYTES);
    if (kernel->descriptor.resources1 & ENABLE_FP16_OVERFLOW_CLAMP)
        return "the FP16_OVFL mode";
    return NULL;
}

/* Why a variable cannot be read back, or NULL. */
static const char *add_output_variables(Dispatch *dispatch) {
    LIST_EACH(variable, &dispatch->request->variables) {
        uint64_t offset;
        uint8_t *bytes =
            gcn_symbol_offset(dispatch->object, variable->name, variable->size, &offset)
                ? gcn_reach_image(dispatch, offset, ACCESS_LOAD, variable->size)
                : NULL;
        if (!bytes)
            return arena_printf(dispatch->arena, "the code object has no variable %s of %zu bytes",
                                variable->name, variable->size);
        /* A constant lies in the image, which the next load frees. */
        if (offset < dispatch->object->constants_end)
            bytes = arena_copy(dispatch->arena, bytes, variable->size);
        device_memory_add_output(dispatch->memory, bytes, variable->size);
    }
    return NULL;
}

/* Vector registers and accumulators share one file, which the descriptor splits. */
static void allocate_registers(Dispatch *dispatch) {
    const KernelDescriptor *descriptor = &dispatch->kernel.descriptor;
    uint32_t total = 8 * (1 + (uint32_t)bit_field(descriptor->resources1, 0, 6));
    uint32_t first_accumulator = 4 * (1 + (uint32_t)bit_field(descriptor->resources3, 0, 6));
    dispatch->vectors_allocated = MIN_OF(first_accumulator, total);
    dispatch->accumulators_allocated = total - dispatch->vectors_allocated;
}

bool gcn_emulate(Emulator *emulator, Arena *arena, const RunRequest *request, Outcome *outcome,
                 Error *err) {
    *outcome = (Outcome){RUN_OK};
    Dispatch dispatch = {arena, request, outcome, emulator->arch.number, &emulator->object};
    if (!gcn_code_object_kernel(&emulator->object, request->kernel, &dispatch.kernel, err))
        return false;
    if (!gcn_is_code(&emulator->object, dispatch.kernel.entry))
        return FAIL(err, "the kernel's entry point is not in its code");
    dispatch.memory = device_memory_create(arena, request->launch, request->watch != NULL);
    if (!gcn_place_arguments(&dispatch, err))
        return false;
    outcome->detail = obstacle(&dispatch);
    if (!outcome->detail)
        outcome->detail = add_output_variables(&dispatch);
    if (outcome->detail) {
        outcome->status = RUN_UNSUPPORTED;
        return true;
    }
    allocate_registers(&dispatch);
    run_blocks(emulator, &dispatch);
    if (outcome->status == RUN_OK)
        device_memory_finish(dispatch.memory, outcome);
    return true;
}
