#include "runners/emulators/amdgpu/decode/disassembler.h"

#include <string.h>

#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>

enum { LONGEST_ENCODING = 16 };

GcnDisassembler *gcn_disassembler_open(const char *processor, Error *err) {
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllDisassemblers();
    GcnDisassembler *disassembler =
        LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", processor, NULL, 0, NULL, NULL);
    if (!disassembler)
        error_set(err, "the LLVM that lanesmith is linked with has no AMDGPU disassembler");
    return disassembler;
}

void gcn_disassembler_close(GcnDisassembler *disassembler) {
    LLVMDisasmDispose(disassembler);
}

GcnAssembly gcn_disassemble(GcnDisassembler *disassembler, const uint8_t *bytes, size_t available) {
    uint8_t encoding[LONGEST_ENCODING];
    size_t size = MIN_OF(available, sizeof encoding);
    memcpy(encoding, bytes, size);

    GcnAssembly assembly;
    assembly.size =
        LLVMDisasmInstruction(disassembler, encoding, size, 0, assembly.text, sizeof assembly.text);
    if (assembly.size == 0)
        assembly.text[0] = '\0';
    const char *start = assembly.text + strspn(assembly.text, " \t");
    memmove(assembly.text, start, strlen(start) + 1);
    return assembly;
}
