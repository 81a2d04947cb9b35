/* disassembler.h: LLVM's AMDGPU disassembler. An instruction costs about 2 microseconds. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DISASSEMBLER_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DISASSEMBLER_H
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

typedef struct GcnDisassembler GcnDisassembler;

typedef struct GcnAssembly {
    char text[256];
    size_t size; /* of the encoding; 0 if the bytes are no instruction */
} GcnAssembly;

/* Fails in a build without LLVM. */
GcnDisassembler *gcn_disassembler_open(const char *processor, Error *err);
void gcn_disassembler_close(GcnDisassembler *disassembler);
GcnAssembly gcn_disassemble(GcnDisassembler *disassembler, const uint8_t *bytes, size_t available);

#endif
