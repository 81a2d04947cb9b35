/* cubin.h: a cubin is the ELF file that ptxas writes. A SassCubin holds one together with its
 * listing, and decodes each code section when it is first needed. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_CUBIN_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_CUBIN_H
#include "runners/emulators/sass/decode/decoder.h"
#include "runners/emulators/sass/machine/chip.h"

typedef struct SassCubin {
    Arena *arena;
    const SassDecoder *decoder;
    const SassChip *chip;
    ElfFile elf;
    SassListing listing;
    SassCode *code;          /* by section of the listing; filled on first use */
    IndexList data_sections; /* the module's variables and constant banks */
} SassCubin;

typedef struct SassParameter {
    uint32_t offset, size; /* within constant bank 0 */
} SassParameter;

/* What the driver needs to know to launch a kernel. */
typedef struct SassKernel {
    uint32_t section; /* of the listing */
    LIST(SassParameter) parameters;
    uint32_t shared_bytes;   /* up to where dynamic shared memory starts */
    IndexList data_sections; /* its own constant banks */
} SassKernel;

/* Borrows `listing`. Later decoding also allocates in `arena`. */
SassCubin *sass_cubin_create(Arena *arena, const SassDecoder *decoder, const SassChip *chip,
                             const ElfFile *elf, Bytes listing);
/* NULL if there is no such section. */
const SassCode *sass_cubin_code(SassCubin *cubin, uint32_t section);
/* False if the listing has no such kernel. */
bool sass_cubin_kernel(const SassCubin *cubin, Arena *arena, const char *name, SassKernel *kernel);
/* A variable by its name in the PTX. NULL if there is none, or several in different scopes. */
const ElfSymbol *sass_cubin_variable(const SassCubin *cubin, const char *name);
/* The number of the constant bank that a section fills, or -1. */
int sass_section_bank(const ElfSection *section);

#endif
