/* decoder.h: match each instruction of a listing to a row of the opcode table.
 * Decoding never fails. If no row accepts all of an instruction's modifiers and operands, the
 * instruction gets a `problem` in place of an opcode, which matters only if it is executed. */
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

/* A family is an array of rows that ends in a zeroed one, and `families` ends in NULL. Earlier rows
 * are tried first. The decoder borrows the rows. */
const SassDecoder *sass_decoder_create(Arena *arena, const SassOpcode *const *families);
/* Decodes one section of the listing. `elf` gives the variables, and the immediates that the text
 * does not spell exactly; it may be empty. */
SassCode sass_decode(const SassDecoder *decoder, Arena *arena, const SassListing *listing,
                     const ElfFile *elf, uint32_t section);
/* Decodes one instruction without its cubin, for a caller that will not execute it: the values of
 * some immediates and addresses are wrong. A label operand's low word is its value in `labels`. */
SassInstruction sass_decode_text(const SassDecoder *decoder, Arena *arena, const Map *labels,
                                 Bytes text);

#endif
