/* decoder.h: match the lines of a section against a table of opcodes.
 * Decoding never fails. An instruction that no row accepts whole keeps a
 * `problem` instead of an opcode, which matters only if it is executed. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_DECODER_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_DECODER_H
#include "runners/emulators/sass/decode/instruction.h"
#include "runners/emulators/sass/decode/listing.h"
#include "runners/machine/elf.h"

typedef struct SassDecoder SassDecoder;

typedef struct SassCode {
    const SassInstruction *instructions;
    uint32_t count;
} SassCode;

/* `families` ends in NULL, and each family in a zeroed row. Earlier rows are tried first. */
const SassDecoder *sass_decoder_create(Arena *arena, const SassOpcode *const *families);
/* `elf` supplies variables and NaN payloads; it may be empty. */
SassCode sass_decode(const SassDecoder *decoder, Arena *arena, const SassListing *listing,
                     const ElfFile *elf, uint32_t section);

#endif
