#include "runners/emulators/amdgpu/listing.h"

#include <inttypes.h>
#include <string.h>

typedef LIST(const GcnCodeSymbol *) FunctionList;

static bool is_named(const GcnInstruction *instruction, const char *name) {
    return !instruction->unsupported && string_equal(instruction->opcode->name, name);
}

/* s_getpc_b64 is followed by the addition of the distance to a function, or to its slot in the
 * table of addresses. `next` is the address after it. */
static const GcnCodeSymbol *function_named_after(GcnEmulator *emulator, uint64_t next) {
    const GcnCodeObject *object = &emulator->object;
    if (!gcn_is_code(object, next) || !is_named(gcn_instruction_at(emulator, next), "s_add_u32"))
        return NULL;
    uint64_t distance = gcn_instruction_at(emulator, next)->sources[1].constant;
    uint64_t target = next + (uint64_t)sign_extend(distance, 32), offset = target - IMAGE_ADDRESS;
    if (offset >= object->code_end && offset <= object->constants_end - sizeof target)
        memcpy(&target, object->image + offset, sizeof target);
    return gcn_function_at(object, target);
}

static void note_function(Arena *arena, FunctionList *functions, const GcnCodeSymbol *function) {
    LIST_EACH(listed, functions) {
        if (*listed == function)
            return;
    }
    if (function)
        LIST_PUSH(arena, functions, function);
}

static void list_function(GcnEmulator *emulator, Arena *arena, const GcnCodeSymbol *function,
                          FunctionList *functions, Text *out) {
    text_printf(out, "%s:\n", function->name);
    uint64_t offset = 0;
    while (offset < function->size && gcn_is_code(&emulator->object, function->address + offset)) {
        const GcnInstruction *instruction =
            gcn_instruction_at(emulator, function->address + offset);
        GcnAssembly assembly = gcn_assembly_at(emulator, function->address + offset);
        text_printf(out, "  %04" PRIx64 "  %s", offset, assembly.text);
        offset += instruction->size;
        if (string_starts_with(assembly.text, "s_branch") ||
            string_starts_with(assembly.text, "s_cbranch"))
            text_printf(out, "  ; to %04" PRIx64,
                        offset + (uint64_t)sign_extend(instruction->first_word, 16) * WORD_BYTES);
        text_append_char(out, '\n');
        if (is_named(instruction, "s_getpc_b64"))
            note_function(arena, functions,
                          function_named_after(emulator, function->address + offset));
    }
}

bool gcn_list_kernel(GcnEmulator *emulator, const char *kernel, Text *out, Error *err) {
    GcnLoadedKernel loaded;
    if (!gcn_code_object_kernel(&emulator->object, kernel, &loaded, err))
        return false;
    Arena arena = {0};
    FunctionList functions = {0};
    note_function(&arena, &functions, gcn_function_at(&emulator->object, loaded.entry));
    for (uint32_t i = 0; i < functions.count; i++)
        list_function(emulator, &arena, functions.items[i], &functions, out);
    arena_free(&arena);
    return true;
}
