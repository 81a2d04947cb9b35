#include "runners/hardware/hip/stack.h"

#include <elf.h>
#include <string.h>

#include "runners/emulators/amdgpu/machine/code_object.h"

/* The upper halves of `s_addk_i32 s32`, on gfx9 and after it, and of `s_add_i32 s32`. */
enum { GFX9_ADDK_TO_S32 = 0xb720, ADDK_TO_S32 = 0xb7a0, ADD_TO_S32 = 0x8120 };
enum { OPERAND_S32 = 32, OPERAND_0 = 128, OPERAND_64 = 192, OPERAND_LITERAL = 255 };
enum { HAS_SCRATCH_BUFFER = 1 << 0, IS_WAVE32 = 1 << 10 };

typedef struct Instruction {
    uint8_t first, second; /* two operands, or a 16-bit number */
    uint16_t opcode;
    int32_t literal;
} Instruction;

static int32_t added_to_stack_pointer(Instruction instruction) {
    if (instruction.opcode == GFX9_ADDK_TO_S32 || instruction.opcode == ADDK_TO_S32)
        return (int16_t)(instruction.second << 8 | instruction.first);
    if (instruction.opcode != ADD_TO_S32 || instruction.first != OPERAND_S32)
        return 0;
    if (instruction.second == OPERAND_LITERAL)
        return instruction.literal;
    return instruction.second <= OPERAND_64 ? instruction.second - OPERAND_0 : 0;
}

/* Every word is taken for an instruction, which can only make the result too large. */
static uint64_t largest_step(const ElfFile *object) {
    int32_t largest = 0;
    LIST_EACH(section, &object->sections) {
        Instruction instruction;
        size_t size = section->bytes && (section->flags & SHF_EXECINSTR) ? section->size : 0;
        for (size_t at = 0; at + sizeof instruction <= size; at += sizeof(uint32_t)) {
            memcpy(&instruction, section->bytes + at, sizeof instruction);
            largest = MAX_OF(largest, added_to_stack_pointer(instruction));
        }
    }
    return (uint64_t)largest;
}

static const ElfSymbol *kernel_symbol(const ElfFile *object, const char *kernel,
                                      const char *suffix) {
    Arena scratch = {0};
    const ElfSymbol *symbol =
        elf_file_symbol(object, arena_printf(&scratch, "%s.%s", kernel, suffix));
    arena_free(&scratch);
    return symbol;
}

static bool read_descriptor(const ElfFile *object, const char *kernel, GcnKernelDescriptor *found) {
    const ElfSymbol *symbol = kernel_symbol(object, kernel, "kd");
    if (!symbol)
        return false;
    const ElfSection *home = &object->sections.items[symbol->section];
    uint64_t offset = symbol->value - home->address;
    if (!home->bytes || offset > home->size || home->size - offset < sizeof *found)
        return false;
    memcpy(found, home->bytes + offset, sizeof *found);
    return true;
}

StackUse code_object_stack_use(const ElfFile *object, const char *kernel) {
    GcnLoadedKernel loaded;
    if (!read_descriptor(object, kernel, &loaded.descriptor) || !gcn_has_dynamic_stack(&loaded))
        return STATIC_STACK;
    /* Where scratch is reached through a buffer, the pointer counts the bytes of a whole wave. */
    uint16_t properties = loaded.descriptor.properties;
    unsigned wave_size = properties & IS_WAVE32 ? 32 : 64;
    const ElfSymbol *has_alloca = kernel_symbol(object, kernel, "has_dyn_sized_stack");
    return (StackUse){
        .may_have_alloca = !has_alloca || has_alloca->value,
        .fixed_bytes = loaded.descriptor.scratch_bytes,
        .largest_frame = largest_step(object) / (properties & HAS_SCRATCH_BUFFER ? wave_size : 1),
    };
}
