#include "runners/emulators/amdgpu/decode/disassembler.h"

GcnDisassembler *gcn_disassembler_open(const char *processor, Error *err) {
    error_set(err,
              "emulating %s needs LLVM's disassembler, and this lanesmith was built without "
              "LLVM; install llvm-22-dev and build it again",
              processor);
    return NULL;
}

/* No disassembler is ever open in this build, so these two have nothing to do. */
void gcn_disassembler_close(UNUSED GcnDisassembler *disassembler) {
}

GcnAssembly gcn_disassemble(UNUSED GcnDisassembler *disassembler, UNUSED const uint8_t *bytes,
                            UNUSED size_t available) {
    return (GcnAssembly){.size = 0};
}
