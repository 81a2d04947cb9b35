#include "runners/hardware/x86/instruction.h"

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

enum { MAX_INSTRUCTION_BYTES = 15, TEXT_BYTES = 256 };

typedef struct Named {
    const char *name;
    int value;
} Named;

static const Named widths[] = {{"byte", 1},   {"word", 2},     {"dword", 4},    {"qword", 8},
                               {"tbyte", 10}, {"xmmword", 16}, {"ymmword", 32}, {"zmmword", 64}};
static const Named registers_by_name[] = {
    {"rax", REG_RAX}, {"rbx", REG_RBX}, {"rcx", REG_RCX}, {"rdx", REG_RDX},
    {"rsi", REG_RSI}, {"rdi", REG_RDI}, {"rbp", REG_RBP}, {"rsp", REG_RSP},
    {"r8", REG_R8},   {"r9", REG_R9},   {"r10", REG_R10}, {"r11", REG_R11},
    {"r12", REG_R12}, {"r13", REG_R13}, {"r14", REG_R14}, {"r15", REG_R15}};

/* These read their first operand and write it back. */
static const char *const updates[] = {
    "adc", "add", "and", "btc", "btr", "bts",  "cmpxchg", "cmpxchg8b", "cmpxchg16b",
    "dec", "inc", "neg", "not", "or",  "rcl",  "rcr",     "rol",       "ror",
    "sar", "sbb", "shl", "shr", "sub", "shld", "shrd",    "xadd",      "xor"};
/* Text that shows an operand to be accessed only in part, or through a segment. */
static const char *const unsized[] = {"{k", "maskmov", "gather", "scatter", "s:["};

static LLVMDisasmContextRef disassembler;

bool instruction_start(Error *err) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
    disassembler = LLVMCreateDisasm("x86_64-unknown-linux-gnu", NULL, 0, NULL, NULL);
    /* Only Intel's syntax spells out the width. */
    return (disassembler &&
            LLVMSetDisasmOptions(disassembler, LLVMDisassembler_Option_AsmPrinterVariant)) ||
           FAIL(err, "this LLVM has no x86 disassembler");
}

static int look_up(const Named *table, size_t count, const char *name, int otherwise) {
    for (size_t i = 0; i < count; i++)
        if (string_equal(table[i].name, name))
            return table[i].value;
    return otherwise;
}

/* Reads "rax + 4*rcx - 8". False for any other register, such as rip. */
static bool parse_address(char *text, X86Instruction *instruction) {
    bool is_negative = false;
    char *rest;
    for (char *term = strtok_r(text, " ", &rest); term; term = strtok_r(NULL, " ", &rest)) {
        if (string_equal(term, "+") || string_equal(term, "-")) {
            is_negative = *term == '-';
            continue;
        }
        char *name;
        uint64_t number = strtoull(term, &name, 10);
        if (!*name) {
            instruction->displacement = is_negative ? -number : number;
            continue;
        }
        bool is_scaled = *name == '*';
        int found =
            look_up(registers_by_name, COUNT_OF(registers_by_name), name + is_scaled, NO_REGISTER);
        if (found == NO_REGISTER)
            return false;
        if (!is_scaled && instruction->base == NO_REGISTER) {
            instruction->base = found;
        } else {
            instruction->index = found;
            instruction->scale = is_scaled ? number : 1;
        }
    }
    return true;
}

static void parse_memory_operand(char *operands, X86Instruction *instruction) {
    char *pointer = strstr(operands, " ptr ["), *close = strchr(operands, ']');
    if (!pointer || !close || strchr(close, '['))
        return;
    *pointer = *close = '\0';
    const char *space = strrchr(operands, ' ');
    if (parse_address(pointer + strlen(" ptr ["), instruction))
        instruction->size =
            (uint32_t)look_up(widths, COUNT_OF(widths), space ? space + 1 : operands, 0);
    bool is_first = !space, is_exchange = string_equal(instruction->mnemonic, "xchg");
    instruction->is_locked = instruction->is_locked || is_exchange;
    instruction->reads_and_writes = is_exchange;
    for (size_t i = 0; is_first && i < COUNT_OF(updates); i++)
        instruction->reads_and_writes |= string_equal(instruction->mnemonic, updates[i]);
    instruction->is_compare_swap = string_starts_with(instruction->mnemonic, "cmpxchg");
}

X86Instruction instruction_decode(uintptr_t address) {
    X86Instruction instruction = {.base = NO_REGISTER, .index = NO_REGISTER};
    char text[TEXT_BYTES], *rest = NULL;
    const char *mnemonic = NULL;
    bool is_sized = true;
    /* A lock prefix comes as a word of the instruction, or as an instruction of its own. */
    while (!mnemonic) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from the program counter */
        uint8_t *bytes = (uint8_t *)address;
        size_t length =
            LLVMDisasmInstruction(disassembler, bytes, MAX_INSTRUCTION_BYTES, 0, text, sizeof text);
        if (!length)
            return instruction;
        address += length;
        for (size_t i = 0; i < COUNT_OF(unsized); i++)
            is_sized = is_sized && !strstr(text, unsized[i]);
        for (mnemonic = strtok_r(text, " \t", &rest); mnemonic && string_equal(mnemonic, "lock");
             mnemonic = strtok_r(NULL, " \t", &rest))
            instruction.is_locked = true;
    }
    snprintf(instruction.mnemonic, sizeof instruction.mnemonic, "%s", mnemonic);
    if (is_sized && !string_starts_with(mnemonic, "rep") && !string_starts_with(mnemonic, "lods"))
        parse_memory_operand(rest, &instruction);
    return instruction;
}

uintptr_t instruction_operand_address(const X86Instruction *instruction, const greg_t *registers) {
    uint64_t address = instruction->displacement;
    if (instruction->base != NO_REGISTER)
        address += (uint64_t)registers[instruction->base];
    if (instruction->index != NO_REGISTER)
        address += (uint64_t)registers[instruction->index] * instruction->scale;
    return address;
}
