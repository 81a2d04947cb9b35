/* transfer.h: move a lane's bytes between memory and a run of registers. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_OPS_TRANSFER_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_OPS_TRANSFER_H
#include "runners/emulators/sass/machine/spaces.h"
#include "runners/emulators/sass/ops/opcodes.h"

/* What a lane loads or stores: as registers, as bytes, or as the elements of a type. */
typedef union SassData {
    uint32_t words[SASS_WIDEST_ACCESS / 4];
    uint8_t bytes[SASS_WIDEST_ACCESS];
} SassData;

static inline uint32_t access_size(const SassMachine *machine) {
    return result_type(machine)->bits * result_type(machine)->count / 8;
}

static inline void registers_read(SassMachine *machine, const SassOperand *first, uint32_t lane,
                                  uint32_t *words, uint32_t size) {
    for (unsigned i = 0; 4 * i < size; i++)
        words[i] = sass_read_row(machine, first->index, i)[lane];
}

static inline void registers_write(SassMachine *machine, const SassOperand *first, uint32_t lane,
                                   const uint32_t *words, uint32_t size) {
    for (unsigned i = 0; 4 * i < size; i++) {
        uint32_t *row = sass_write_row(machine, first->index, i);
        SASS_EACH_LANE(each, first->index < SASS_FIRST_UNIFORM ? 1U << lane : UINT32_MAX)
            row[each] = words[i];
    }
}

#endif
