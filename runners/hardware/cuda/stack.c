#include "runners/hardware/cuda/stack.h"

#include <elf.h>
#include <string.h>

enum { STACK_POINTER = 1, WORD_BYTES = 4, SYMBOL_IS_KERNEL = 0x10 };
enum { OPCODE_MASK = 0x1ff, FORM_SHIFT = 9, FORM_MASK = 7 };
enum { FORM_CONSTANT_LAST = 3, FORM_IMMEDIATE = 4, FORM_CONSTANT = 5 };

typedef struct Instruction {
    uint16_t opcode;
    uint8_t destination, source;
    int32_t immediate;
    uint64_t rest;
} Instruction;

/* In many other instructions, the destination's bits mean something else. */
static bool writes_stack_pointer(Instruction instruction) {
    enum { MOV = 0x02, IADD3 = 0x10, LEA = 0x11, LOP3 = 0x12, IMAD = 0x24 };
    enum { IADD = 0x35, VIADD = 0x36 };
    static const uint16_t opcodes[] = {MOV, IADD3, LEA, LOP3, IMAD, IADD, VIADD};
    for (size_t i = 0; instruction.destination == STACK_POINTER && i < COUNT_OF(opcodes); i++)
        if ((instruction.opcode & OPCODE_MASK) == opcodes[i])
            return true;
    return false;
}

/* The frame that the code from `start` up to `end` makes. */
static uint64_t read_frame(const ElfSection *code, uint64_t start, uint64_t end, StackUse *use) {
    uint64_t frame = 0;
    Instruction instruction;
    end = code->bytes ? MIN_OF(end, code->size) : 0;
    for (uint64_t at = start; at < end && end - at >= sizeof instruction;
         at += sizeof instruction) {
        memcpy(&instruction, code->bytes + at, sizeof instruction);
        if (!writes_stack_pointer(instruction))
            continue;
        unsigned form = instruction.opcode >> FORM_SHIFT & FORM_MASK;
        bool is_relative = instruction.source == STACK_POINTER;
        bool is_initial = !is_relative && (form == FORM_CONSTANT || form == FORM_CONSTANT_LAST);
        /* A mask that aligns the pointer reads as the most that it takes off. IMAD subtracts a
         * register with an immediate of 1. */
        if (is_relative && form == FORM_IMMEDIATE && instruction.immediate % WORD_BYTES == 0)
            frame += (uint64_t)MAX_OF(-(int64_t)instruction.immediate, 0);
        else if (!is_initial)
            use->may_have_alloca = true;
    }
    return frame;
}

/* ptxas puts a copy of each callee after the kernel's own code, in its section. With -g, or when
 * a variable holds its address, a function has a section to itself. */
static bool may_be_callee(const ElfFile *cubin, const ElfSymbol *symbol, const ElfSymbol *kernel) {
    const char *section = cubin->sections.items[symbol->section].name;
    return symbol->type == STT_FUNC && !(symbol->other & SYMBOL_IS_KERNEL) &&
           (symbol->section == kernel->section ||
            (string_starts_with(section, ".text.") &&
             string_equal(section + strlen(".text."), symbol->name)));
}

StackUse cubin_stack_use(const ElfFile *cubin, const char *kernel) {
    const ElfSymbol *entry = elf_file_symbol(cubin, kernel);
    if (!entry)
        return STATIC_STACK;
    StackUse use = STATIC_STACK;
    uint64_t own_end = entry->size;
    LIST_EACH(callee, &cubin->symbols) {
        if (!may_be_callee(cubin, callee, entry))
            continue;
        if (callee->section == entry->section)
            own_end = MIN_OF(own_end, callee->value);
        uint64_t frame = read_frame(&cubin->sections.items[callee->section], callee->value,
                                    callee->value + callee->size, &use);
        use.largest_frame = MAX_OF(use.largest_frame, frame);
        if (frame)
            use.sized_depth = DEPTH_WITHOUT_RECURSION;
    }
    use.fixed_bytes = read_frame(&cubin->sections.items[entry->section], 0, own_end, &use);
    return use;
}
