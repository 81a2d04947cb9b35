/* decoder.h: from bytes to instructions. Each distinct encoding is disassembled once, however
 * many addresses and images hold it. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DECODER_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_DECODE_DECODER_H
#include "runners/emulators/amdgpu/decode/disassembler.h"
#include "runners/emulators/amdgpu/decode/opcodes.h"

enum { WORD_BYTES = 4 };

/* Set the first two fields and zero the rest. */
typedef struct Decoder {
    Disassembler *disassembler;
    GcnOpcodeTable opcodes;
    Arena arena;
    Map by_encoding;
    LIST(const GcnInstruction *) instructions;
} Decoder;

/* At least one word is available. What is not modelled comes back with `unsupported` set. */
RETURNS_NONNULL const GcnInstruction *gcn_decode(Decoder *decoder, const uint8_t *bytes,
                                                 size_t available);
/* Fills in `instruction` from one line of disassembly. Returns what is not modelled, or NULL. */
const char *gcn_decode_text(Decoder *decoder, const char *text, GcnInstruction *instruction);
/* Frees every instruction if there are more than `limit`. */
void gcn_decoder_trim(Decoder *decoder, uint32_t limit);

#endif
