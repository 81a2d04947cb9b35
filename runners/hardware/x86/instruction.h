/* instruction.h: what an x86 instruction in this process does to memory, by LLVM's disassembler. */
#ifndef LANESMITH_RUNNERS_HARDWARE_X86_INSTRUCTION_H
#define LANESMITH_RUNNERS_HARDWARE_X86_INSTRUCTION_H
#include <stdint.h>
#include <sys/ucontext.h>

#include "core/base/error.h"

enum { NO_REGISTER = -1, MNEMONIC_BYTES = 32 };

typedef struct X86Instruction {
    char mnemonic[MNEMONIC_BYTES]; /* empty if the bytes are no instruction */
    /* The width of its one memory operand. 0 if it has none, or none that is accessed
     * whole: a masked, gathering or string instruction. */
    uint32_t size;
    int base, index; /* into a gregset_t */
    uint64_t scale, displacement;
    bool is_locked, reads_and_writes, is_compare_swap;
} X86Instruction;

bool instruction_start(Error *err);
X86Instruction instruction_decode(uintptr_t address);
/* Where the memory operand is, given the registers before the instruction. */
uintptr_t instruction_operand_address(const X86Instruction *instruction, const greg_t *registers);

#endif
