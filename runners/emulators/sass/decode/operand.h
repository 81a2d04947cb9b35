/* operand.h: parse an operand as nvdisasm prints it. Its width and role come later, from the row
 * that it is matched to (shape.h). */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_OPERAND_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_OPERAND_H
#include "runners/emulators/sass/decode/instruction.h"
#include "runners/emulators/sass/decode/listing.h"
#include "runners/machine/elf.h"

/* Where names are looked up. */
typedef struct SassScope {
    const SassListing *listing;
    const ElfFile *elf; /* may be empty; if NULL, any other name is taken for a variable */
    const Map *labels;  /* of the section being decoded */
    uint32_t section;
} SassScope;

/* Takes one operand off `text`. False if its syntax or a name in it is unknown. */
bool sass_operand_read(const SassScope *scope, Bytes *text, SassOperand *operand);

#endif
