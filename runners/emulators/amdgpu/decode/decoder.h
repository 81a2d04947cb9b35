/* decoder.h: turns machine code into instructions, by parsing LLVM's disassembly of it.
 * A decoder disassembles each distinct encoding once, however many addresses and images hold it,
 * and owns the instructions that it returns. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DECODER_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DECODER_H
#include "runners/emulators/amdgpu/decode/disassembler.h"
#include "runners/emulators/amdgpu/decode/table.h"

/* Set the first two fields and zero the rest. */
typedef struct GcnDecoder {
    GcnDisassembler *disassembler;
    GcnOpcodeTable opcodes;
    Arena arena;
    Map by_encoding;
    LIST(const GcnInstruction *) instructions;
} GcnDecoder;

/* At least one word must be available. What is not modelled comes back with `unsupported` set. */
RETURNS_NONNULL const GcnInstruction *gcn_decode(GcnDecoder *decoder, const uint8_t *bytes,
                                                 size_t available);
/* Fills in `instruction` from one line of disassembly. Returns what is not modelled, or NULL. */
const char *gcn_decode_text(GcnDecoder *decoder, const char *text, GcnInstruction *instruction);
/* Frees every instruction if there are more than `limit`. */
void gcn_decoder_trim(GcnDecoder *decoder, uint32_t limit);

#endif
