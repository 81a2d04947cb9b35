#include "runners/emulators/sass/machine/tracing.h"

#include <string.h>

#include "runners/emulators/common/trace.h"
#include "runners/emulators/sass/decode/uses.h"
#include "runners/emulators/sass/machine/execute.h"
#include "runners/emulators/sass/machine/spaces.h"
#include "runners/machine/listing/assembly.h"

static TraceRegister trace_register(unsigned number) {
    if (number < SASS_USE_FIRST_PREDICATE || number == SASS_USE_REDUCTION)
        return (TraceRegister){(uint16_t)number, false, number >= SASS_FIRST_UNIFORM};
    return (TraceRegister){(uint16_t)number, true,
                           number >= SASS_USE_FIRST_PREDICATE + SASS_FIRST_UNIFORM_PREDICATE};
}

static void add_uses(Arena *arena, const SassInstruction *decoded, TraceInstruction *instruction) {
    InstructionUses uses = sass_uses(decoded);
    for (const RegisterUse *use = uses.items; use < uses.items + uses.count; use++) {
        bool is_guard = use == uses.items && decoded->guard != SASS_TRUE_PREDICATE;
        for (unsigned i = 0; i < use->count; i++) {
            TraceRegister used = trace_register(use->first + i);
            if (use_is_write(use))
                LIST_PUSH(arena, &instruction->writes, used);
            if (use->kind == USE_ADDRESS)
                LIST_PUSH(arena, &instruction->addresses, used);
            else if (use->kind == USE_READ && (is_guard || uses.flow != FLOW_NEXT))
                LIST_PUSH(arena, &instruction->conditions, used);
            else if (use->kind != USE_WRITE)
                LIST_PUSH(arena, &instruction->reads, used);
        }
    }
    instruction->boolean_reads = instruction->reads;
}

/* Each ".WORD" in `text`, but for those that change no value. */
static void add_suffixes(Arena *arena, const char *text, TraceInstruction *instruction) {
    for (const char *dot = text; (dot = strchr(dot, '.')); dot++) {
        const char *suffix = arena_substring(arena, dot, 1 + strcspn(dot + 1, ".|"));
        if (!assembly_matches(suffix, ".reuse .LUT .E"))
            trace_add_modifier(arena, instruction, suffix);
    }
}

static void add_modifiers(Arena *arena, const SassInstruction *decoded, const AssemblyLine *line,
                          TraceInstruction *instruction) {
    static const struct {
        SassSourceModifier modifier;
        const char *name;
    } names[] = {{SASS_NEGATED, "neg"}, {SASS_INVERTED, "not"}, {SASS_ABSOLUTE, "abs"}};
    add_suffixes(arena, line->opcode, instruction);
    LIST_EACH(operand, &line->operands) {
        const char *name = *operand + strspn(*operand, "-~!|");
        if (assembly_matches(name, "R* UR*"))
            add_suffixes(arena, name, instruction);
        else if (string_starts_with(name, "c["))
            add_suffixes(arena, strrchr(name, '['), instruction);
    }
    for (unsigned i = 0; i < decoded->operand_count; i++) {
        const SassOperand *operand = &decoded->operands[i];
        bool is_fixed = (operand->kind == SASS_REGISTER && operand->index == SASS_NO_REGISTER) ||
                        (operand->kind == SASS_PREDICATE && operand->index == SASS_TRUE_PREDICATE);
        for (size_t j = 0; j < COUNT_OF(names) && !is_fixed; j++)
            if (operand->modifiers & names[j].modifier)
                trace_add_modifier(arena, instruction, names[j].name);
        instruction->reads_input |=
            operand->kind == SASS_CONSTANT || (operand->kind == SASS_SPECIAL && operand->value);
    }
    if (decoded->guard != SASS_TRUE_PREDICATE)
        trace_add_modifier(arena, instruction, "guarded");
    if (decoded->is_uniform)
        trace_add_modifier(arena, instruction, "uniform");
}

static void describe(void *context, Arena *arena, TraceInstruction *instruction) {
    const SassInstruction *decoded = ((const SassMachine *)context)->instruction;
    size_t length = decoded->text.size;
    while (length && decoded->text.data[length - 1] == ' ')
        length--;
    instruction->offset = decoded->offset;
    instruction->text = arena_substring(arena, decoded->text.data, length);
    AssemblyLine line = {0};
    assembly_parse(arena, instruction->text, ";", &line);
    const char *opcode = line.opcode + decoded->is_uniform;
    instruction->opcode = arena_substring(arena, opcode, strcspn(opcode, "."));
    instruction->crosses_lanes =
        assembly_matches(instruction->opcode, "SHFL VOTE* MATCH *REDUX *MMA MOVM LDSM STSM BAR");
    instruction->picks_lane = string_equal(instruction->opcode, "R2UR");
    add_modifiers(arena, decoded, &line, instruction);

    /* One that is not modelled gets this far where its guard holds in no lane. */
    if (decoded->opcode)
        add_uses(arena, decoded, instruction);
    instruction->is_move = assembly_matches(opcode, "MOV MOV.64 IMAD.MOV.U32") ||
                           (!instruction->reads.count &&
                            assembly_matches(opcode, "HFMA2 HFMA2.MMA IMAD.MOV CS2R PLOP3.LUT"));
}

static uint32_t read_register(void *context, TraceRegister from, uint32_t lane) {
    SassMachine *machine = context;
    if (from.is_boolean)
        return machine->warp->predicates[from.number - SASS_USE_FIRST_PREDICATE] >> lane & 1;
    /* A reduction has no result until the last warp arrives. */
    return from.number == SASS_USE_REDUCTION ? 0
                                             : sass_read_register(machine, from.number, 0)[lane];
}

static void write_register(void *context, TraceRegister to, uint32_t lane, uint32_t value) {
    SassMachine *machine = context;
    uint32_t lanes = to.is_uniform ? UINT32_MAX : 1U << lane;
    if (to.is_boolean) {
        uint32_t *predicate = &machine->warp->predicates[to.number - SASS_USE_FIRST_PREDICATE];
        *predicate = value ? *predicate | lanes : *predicate & ~lanes;
    } else if (to.number != SASS_USE_REDUCTION) {
        EACH_LANE(each, lanes)
            sass_write_register(machine, to.number, 0)[each] = value;
    }
}

void sass_execute_traced(SassMachine *machine, uint32_t lanes) {
    static const TraceHooks hooks = {describe, read_register, write_register, SASS_WARP_SIZE};
    uint32_t threads = dim3_volume(machine->request->launch->block) - machine->warp->first_thread;
    TraceLanes traced = {low_mask(MIN_OF(threads, SASS_WARP_SIZE)), lanes,
                         lanes & sass_guard(machine)};
    sass_execute(machine, lanes);
    if (!sass_stopped(machine))
        trace_step(machine->request->trace, &hooks, machine,
                   (TraceStepId){machine->pc, sass_thread_in_grid(machine, 0)}, traced);
}
