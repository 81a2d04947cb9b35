#include "runners/emulators/amdgpu/machine/emulator.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runners/emulators/amdgpu/machine/dispatch.h"
#include "runners/emulators/amdgpu/machine/tracing.h"

/* A wavefront must let the others run, even if its wait is not seen as a spin. */
enum { INSTRUCTIONS_PER_TURN = 1 << 14 };
/* Decoded instructions outlive their image, up to about 20 MB of them. */
enum { MAX_KEPT_INSTRUCTIONS = 1 << 16 };

bool gcn_emulator_open(GcnEmulator *emulator, const Arch *arch, const GcnOpcodeTable *opcodes,
                       Error *err) {
    assert(opcodes->processor == arch->number);
    *emulator = (GcnEmulator){.decoder = {gcn_disassembler_open(arch->name, err), *opcodes}};
    return emulator->decoder.disassembler != NULL;
}

void gcn_emulator_close(GcnEmulator *emulator) {
    gcn_disassembler_close(emulator->decoder.disassembler);
    arena_free(&emulator->decoder.arena);
    arena_free(&emulator->image_arena);
    free(emulator->workspace);
}

bool gcn_emulator_load(GcnEmulator *emulator, Bytes image, Error *err) {
    Arena *arena = &emulator->image_arena;
    arena_free(arena);
    emulator->unsupported = NULL;
    gcn_decoder_trim(&emulator->decoder, MAX_KEPT_INSTRUCTIONS);
    if (!gcn_code_object_load(arena, image, &emulator->object, err)) {
        if (emulator->object.is_too_large)
            emulator->unsupported = arena_string(arena, err->message);
        emulator->object = (GcnCodeObject){0};
        return emulator->unsupported != NULL;
    }
    emulator->instructions =
        ARENA_ARRAY(arena, const GcnInstruction *, emulator->object.code_end / WORD_BYTES);
    return true;
}

const GcnInstruction *gcn_instruction_at(GcnEmulator *emulator, uint64_t address) {
    const GcnCodeObject *object = &emulator->object;
    uint64_t offset = address - IMAGE_ADDRESS;
    const GcnInstruction **slot = &emulator->instructions[offset / WORD_BYTES];
    if (!*slot)
        *slot = gcn_decode(&emulator->decoder, object->image + offset, object->code_end - offset);
    return *slot;
}

GcnAssembly gcn_assembly_at(const GcnEmulator *emulator, uint64_t address) {
    const GcnCodeObject *object = &emulator->object;
    assert(gcn_is_code(object, address));
    uint64_t offset = address - IMAGE_ADDRESS;
    GcnAssembly assembly = gcn_disassemble(emulator->decoder.disassembler, object->image + offset,
                                           object->code_end - offset);
    if (assembly.size == 0) {
        uint32_t word = 0;
        memcpy(&word, object->image + offset, sizeof word);
        snprintf(assembly.text, sizeof assembly.text, ".long 0x%08" PRIx32, word);
    }
    return assembly;
}

/* "kernel+0x40: v_add_u32_e32 v0, v1, v2" */
static const char *describe_place(Arena *arena, const GcnEmulator *emulator, uint64_t address) {
    const GcnCodeSymbol *function = gcn_function_at(&emulator->object, address);
    GcnAssembly assembly = gcn_assembly_at(emulator, address);
    return arena_printf(arena, "%s+0x%" PRIx64 ": %s", function ? function->name : ".text",
                        address - (function ? function->address : IMAGE_ADDRESS), assembly.text);
}

static bool may_execute(GcnWave *wave, const GcnInstruction *instruction) {
    const GcnDispatch *dispatch = wave->dispatch;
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

static void step(GcnEmulator *emulator, GcnWave *wave) {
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

    const GcnExecClass *exec_class = instruction->opcode->exec_class;
    wave->next_pc = wave->pc + instruction->size;
    GcnExecute *execute = exec_class->execute;
    if (wave->indexing && string_starts_with(instruction->opcode->name, "v_"))
        execute = instruction->opcode->flags & ACCUMULATES ? NULL : exec_class->execute_indexed;
    if (!execute)
        gcn_stop(wave, RUN_UNSUPPORTED, "indexed registers are not modelled here");
    else if (wave->dispatch->request->trace)
        gcn_execute_traced(emulator, wave, instruction, execute);
    else
        execute(wave, instruction);

    if (wave->state == WAVE_ENDED || wave->state == WAVE_STOPPED)
        return;
    if (gcn_is_code(&emulator->object, wave->next_pc))
        wave->pc = wave->next_pc;
    else
        gcn_stop(wave, RUN_FAULT, "jump to 0x%" PRIx64 ", which is not code", wave->next_pc);
}

static void take_turn(GcnEmulator *emulator, GcnWave *wave) {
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
    GcnDispatch *dispatch = wave->dispatch;
    dispatch->outcome->detail =
        arena_printf(dispatch->arena, "%s, at %s", dispatch->outcome->detail,
                     describe_place(dispatch->arena, emulator, wave->pc));
}

/* As on hardware, a barrier does not wait for a wavefront that has ended. */
static void run_waves(GcnEmulator *emulator, GcnWave *waves, uint32_t count) {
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

/* A correct kernel can reach the step limit where the emulator or the hardware promises it no
 * progress. Returns that reason, or NULL for a true hang. */
static const char *why_hang_is_unsupported(const GcnDispatch *dispatch, uint32_t block,
                                           const GcnWave *waves, uint32_t count) {
    bool waits_on_global = false, is_diverged = false;
    for (const GcnWave *wave = waves; wave < waves + count; wave++) {
        if (wave->state == WAVE_AT_BARRIER || wave->state == WAVE_ENDED)
            continue;
        if (!spin_is_waiting(&wave->spin))
            return NULL;
        waits_on_global |= wave->spin.waits_on_global;
        is_diverged |= wave->spins_diverged;
    }
    const char *reason =
        waits_on_global ? spin_reason_for_no_hang(dispatch->arena, dispatch->request, block) : NULL;
    if (reason || !is_diverged)
        return reason;
    return "some lanes spin while the rest of their wavefront waits for them, and AMD GPUs promise "
           "no progress then; let one lane of each wavefront take the lock";
}

static uint8_t *reserve_workspace(GcnEmulator *emulator, size_t size) {
    if (size > emulator->workspace_size) {
        free(emulator->workspace);
        emulator->workspace = heap_resize(NULL, size);
        emulator->workspace_size = size;
    }
    return emulator->workspace;
}

static void run_blocks(GcnEmulator *emulator, GcnDispatch *dispatch) {
    const Launch *launch = dispatch->request->launch;
    uint32_t count = (dim3_volume(launch->block) + WAVE_LANES - 1) / WAVE_LANES;
    uint32_t shared_bytes = dispatch->kernel.descriptor.shared_bytes + launch->shared_bytes;
    size_t scratch_size = WAVE_LANES * gcn_junk_capacity(gcn_scratch_bytes(&dispatch->kernel));
    uint8_t *workspace = reserve_workspace(emulator, count * (sizeof(GcnWave) + scratch_size) +
                                                         gcn_junk_capacity(shared_bytes));
    GcnWave *waves = (GcnWave *)workspace;
    uint8_t *scratch = workspace + count * sizeof(GcnWave),
            *shared = scratch + count * scratch_size;

    Random random = random_seeded(~dispatch->request->junk);
    for (uint32_t block = 0; block < dim3_volume(launch->grid); block++) {
        Random shared_junk = random_seeded(random_next(&random));
        dispatch->shared = gcn_junk_memory(shared, shared_bytes, &shared_junk);
        for (uint32_t i = 0; i < count; i++)
            gcn_wave_start(&waves[i], dispatch, block, i, scratch + i * scratch_size);
        run_waves(emulator, waves, count);
        Outcome *outcome = dispatch->outcome;
        const char *reason = outcome->status == RUN_HANG
                                 ? why_hang_is_unsupported(dispatch, block, waves, count)
                                 : NULL;
        if (reason) {
            outcome->status = RUN_UNSUPPORTED;
            outcome->detail = arena_printf(dispatch->arena, "%s (%s)", reason, outcome->detail);
        }
        if (outcome->status != RUN_OK)
            return;
    }
}

bool gcn_emulator_run(GcnEmulator *emulator, Arena *arena, const RunRequest *request,
                      Outcome *outcome, Error *err) {
    if (emulator->unsupported) {
        *outcome = (Outcome){RUN_UNSUPPORTED, arena_string(arena, emulator->unsupported)};
        return true;
    }
    *outcome = (Outcome){RUN_OK};
    GcnDispatch dispatch = {arena,
                            request,
                            outcome,
                            emulator->decoder.opcodes.processor,
                            &emulator->object,
                            .assumptions = {.switched = request->assumptions}};
    if (!gcn_dispatch_prepare(&dispatch, err))
        return false;
    if (outcome->status == RUN_OK)
        run_blocks(emulator, &dispatch);
    outcome->assumptions = dispatch.assumptions.met;
    if (outcome->status == RUN_OK)
        device_memory_finish(dispatch.memory, outcome);
    return true;
}
