/* chip.h: what the emulator needs to know about each generation of chips.
 * All of them share one opcode table. They differ in what ptxas expects from the driver. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_CHIP_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_CHIP_H
#include <stdint.h>

enum { SASS_OLDEST_ARCHITECTURE = 75, SASS_NEWEST_ARCHITECTURE = 121 };

/* Offsets in constant bank 0, which the driver fills. Except for `block_size`, an offset of 0 means
 * that the code gets the value elsewhere. */
typedef struct SassDriverLayout {
    uint32_t block_size, grid_size, stack_top, dynamic_shared_size;
    uint32_t group_scratch;               /* %reserved_smem_offset_1 */
    uint32_t descriptor;                  /* the cache policy of global accesses */
    uint32_t shared_window, local_window; /* where each space starts among generic addresses */
    uint32_t user_bank, own_bank;         /* the generic addresses of banks 3 and 0 */
    uint32_t own_parameters;              /* the generic address of the parameters */
    uint32_t parameters;                  /* the first; all before it is the driver's */
} SassDriverLayout;

typedef struct SassChip {
    uint32_t since;                 /* the first architecture that it describes */
    uint32_t reserved_shared_bytes; /* before the first shared variable */
    SassDriverLayout layout;
} SassChip;

/* `architecture` is 90 for sm_90. NULL if the emulator does not cover it. */
const SassChip *sass_chip(uint32_t architecture);

#endif
