#include "tests/runners/emulators/amdgpu/uses.h"

#include <string.h>

#include "runners/emulators/amdgpu/decode/uses.h"
#include "runners/emulators/amdgpu/machine/wave.h"
#include "tests/runners/emulators/cases.h"
#include "tests/support/test.h"

enum { REGISTER_COUNT = GCN_USE_FIRST_VECTOR + 2 * REGISTERS_PER_FILE };

typedef struct CheckedClass {
    GcnExecClass checking;
    const GcnExecClass *original;
} CheckedClass;

static Map checked_instructions;

typedef struct Register {
    uint8_t *bytes;
    size_t size;
} Register;

static Register register_of(GcnWave *wave, unsigned number) {
    if (number >= GCN_USE_FIRST_VECTOR)
        return (Register){(uint8_t *)gcn_vector_register(wave, number - GCN_USE_FIRST_VECTOR),
                          sizeof wave->vectors[0]};
    if (number == GCN_USE_SCC)
        return (Register){(uint8_t *)&wave->scc, sizeof wave->scc};
    return (Register){(uint8_t *)(number == GCN_USE_MODE ? &wave->mode : &wave->scalars[number]),
                      sizeof(uint32_t)};
}

static bool agree(GcnWave *one, GcnWave *other, unsigned number) {
    Register a = register_of(one, number), b = register_of(other, number);
    return memcmp(a.bytes, b.bytes, a.size) == 0;
}

/* Changes each register that should not matter. Idle lanes keep their part of a result. */
static void disturb(GcnWave *wave, const InstructionUses *uses) {
    bool has_idle_lanes = gcn_exec(wave) != UINT64_MAX;
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        if (uses_depend_on(uses, number) ||
            (has_idle_lanes && number >= GCN_USE_FIRST_VECTOR && uses_write(uses, number)))
            continue;
        Register changed = register_of(wave, number);
        for (size_t i = 0; i < changed.size; i++)
            changed.bytes[i] ^= number == GCN_USE_SCC ? 1 : UINT8_MAX;
    }
}

static void check(GcnWave *wave, const GcnInstruction *instruction, bool is_indexed,
                  void (*execute)(GcnWave *, const GcnInstruction *)) {
    uint32_t unused;
    if (!is_indexed &&
        map_find(&checked_instructions, (const char *)&instruction, sizeof(void *), &unused)) {
        execute(wave, instruction);
        return;
    }
    map_put(test_arena(), &checked_instructions,
            arena_copy(test_arena(), (const void *)&instruction, sizeof(void *)), sizeof(void *),
            0);

    static GcnWave before, disturbed;
    InstructionUses uses = gcn_uses(instruction, is_indexed);
    for (unsigned number = 0; number < REGISTER_COUNT; number++)
        register_of(wave, number);
    before = disturbed = *wave;
    execute(wave, instruction);
    /* The two waves share their memory, so a store cannot be repeated. */
    bool repeats = wave->state == WAVE_RUNNING && !(uses.memory & WRITES_GENERIC);
    if (repeats) {
        disturb(&disturbed, &uses);
        execute(&disturbed, instruction);
    }
    const char *name = instruction->opcode->name;
    for (unsigned number = 0; number < REGISTER_COUNT; number++) {
        if (!uses_write(&uses, number) && !agree(wave, &before, number))
            fail_msg("%s changes register %u", name, number);
        if (repeats && uses_write(&uses, number) && !agree(wave, &disturbed, number))
            fail_msg("%s reads more than its uses say, to write register %u", name, number);
    }
    if (repeats && disturbed.next_pc != wave->next_pc)
        fail_msg("%s reads more than its uses say, to choose where it goes", name);
}

static const GcnExecClass *original_class(const GcnInstruction *instruction) {
    return ((const CheckedClass *)instruction->opcode->exec_class)->original;
}

static void check_plain(GcnWave *wave, const GcnInstruction *instruction) {
    check(wave, instruction, false, original_class(instruction)->execute);
}

static void check_indexed(GcnWave *wave, const GcnInstruction *instruction) {
    check(wave, instruction, true, original_class(instruction)->execute_indexed);
}

void gcn_test_check_uses(GcnOpcodeTable *table) {
    checked_instructions = (Map){0};
    LIST_EACH(row, &table->rows) {
        CheckedClass *class = ARENA_NEW(test_arena(), CheckedClass);
        *class = (CheckedClass){*row->exec_class, row->exec_class};
        class->checking.execute = check_plain;
        if (class->checking.execute_indexed)
            class->checking.execute_indexed = check_indexed;
        row->exec_class = &class->checking;
    }
}
