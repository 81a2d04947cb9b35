#include "runners/emulators/common/trace.h"

#include <string.h>

#include "runners/emulators/common/lanes.h"

/* Together they keep a trace below some 50 MB. */
enum { MOST_STEPS = 1 << 16, MOST_VALUES = 1 << 16, MOST_ACCESSES = 1 << 19 };

_Static_assert(sizeof(TraceStepId) == 16, "an id is hashed as bytes, so it must have no padding");

const TraceStep *trace_find_step(const MachineTrace *trace, TraceStepId id) {
    uint32_t index;
    return map_find(&trace->latest, (const char *)&id, sizeof id, &index)
               ? &trace->steps.items[index]
               : NULL;
}

void trace_access(MachineTrace *trace, TraceAccess access) {
    trace->is_cut_short |= trace->accesses.count == MOST_ACCESSES;
    if (!trace->patch && !trace->is_cut_short)
        LIST_PUSH(trace->arena, &trace->accesses, access);
}

static const TraceInstruction *instruction_at(TraceCode *code, const TraceHooks *hooks,
                                              void *machine, uint64_t address) {
    uint32_t index;
    if (map_find(&code->by_address, (const char *)&address, sizeof address, &index))
        return code->instructions.items[index];
    TraceInstruction *instruction = ARENA_NEW(code->arena, TraceInstruction);
    instruction->address = address;
    hooks->describe(machine, code->arena, instruction);
    map_put(code->arena, &code->by_address, (const char *)&instruction->address, sizeof address,
            code->instructions.count);
    LIST_PUSH(code->arena, &code->instructions, instruction);
    return instruction;
}

static TraceStepId number_step(MachineTrace *trace, TraceStepId id) {
    const size_t without_pass = offsetof(TraceStepId, pass);
    uint32_t previous;
    id.pass = map_find(&trace->latest, (const char *)&id, without_pass, &previous)
                  ? trace->steps.items[previous].id.pass + 1
                  : 0;
    const char *key = arena_copy(trace->arena, &id, sizeof id);
    map_put(trace->arena, &trace->latest, key, without_pass, trace->steps.count);
    map_put(trace->arena, &trace->latest, key, sizeof id, trace->steps.count);
    return id;
}

static void record(MachineTrace *trace, const TraceHooks *hooks, void *machine, TraceStepId id,
                   TraceLanes lanes) {
    const TraceInstruction *instruction = instruction_at(trace->code, hooks, machine, id.address);
    const TraceRegisterList *writes = &instruction->writes;
    uint32_t(*values)[TRACE_LANES] = arena_alloc(trace->arena, writes->count, sizeof *values);
    for (uint32_t i = 0; i < writes->count; i++)
        for (uint32_t lane = 0; lane < hooks->warp_size; lane++)
            values[i][lane] = hooks->read(machine, writes->items[i], lane);
    uint32_t first_access = trace->recorded_accesses;
    LIST_PUSH(trace->arena, &trace->steps,
              (TraceStep){number_step(trace, id), instruction, lanes,
                          (const uint32_t(*)[TRACE_LANES])values, first_access,
                          trace->accesses.count - first_access});
    trace->recorded_accesses = trace->accesses.count;
    trace->recorded_values += writes->count;
}

static void apply_patch(const TracePatch *patch, const TraceHooks *hooks, void *machine,
                        TraceLanes lanes) {
    EACH_LANE(each, patch->lanes & trace_lanes_written(lanes, patch->target)) {
        uint32_t lane = (uint32_t)each, old = hooks->read(machine, patch->target, lane);
        hooks->write(machine, patch->target, lane,
                     (old & ~patch->mask) | (patch->values[lane] & patch->mask));
    }
}

void trace_step(MachineTrace *trace, const TraceHooks *hooks, void *machine, TraceStepId id,
                TraceLanes lanes) {
    const TracePatch *patch = trace->patch;
    if (patch) {
        if (id.address == patch->step.address && id.first_thread == patch->step.first_thread &&
            trace->patch_passes++ == patch->step.pass)
            apply_patch(patch, hooks, machine, lanes);
        return;
    }
    trace->is_cut_short |= trace->steps.count == MOST_STEPS || trace->recorded_values > MOST_VALUES;
    if (!trace->is_cut_short && id.first_thread - trace->threads.first < trace->threads.count)
        record(trace, hooks, machine, id, lanes);
    else
        trace->accesses.count = trace->recorded_accesses;
}

void trace_add_modifier(Arena *arena, TraceInstruction *instruction, const char *modifier) {
    StringList *modifiers = &instruction->modifiers;
    uint32_t at = 0;
    while (at < modifiers->count && strcmp(modifiers->items[at], modifier) < 0)
        at++;
    if (at == modifiers->count || strcmp(modifiers->items[at], modifier) != 0)
        LIST_INSERT(arena, modifiers, at, modifier);
}
