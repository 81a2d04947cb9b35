/* address.h: from a memory instruction's operands to the bytes that a lane reaches. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_ADDRESS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_MACHINE_ADDRESS_H
#include "runners/emulators/amdgpu/machine/wave.h"

/* An instruction's first source is its address in each lane, and its last ones are the base. */
typedef enum Addressing {
    ADDRESSING_FLAT,    /* no base */
    ADDRESSING_GLOBAL,  /* a scalar pair, or "off" */
    ADDRESSING_SCRATCH, /* a scalar, or "off" */
    ADDRESSING_BUFFER,  /* the scratch descriptor, and a scalar offset */
    ADDRESSING_SHARED,  /* no base */
} Addressing;

typedef struct Location {
    Space space; /* global, shared or local */
    uint64_t address;
} Location;

/* Fills in the active lanes. False, with the wave stopped, if the form cannot work. */
bool gcn_locate(Wave *wave, const GcnInstruction *instruction, Addressing addressing,
                int64_t offset, Location locations[WAVE_LANES]);
/* NULL, with the wave stopped, if the access is out of bounds. */
uint8_t *gcn_reach(Wave *wave, uint64_t lane, Location location, AccessKind kind, uint32_t size);
/* Bytes of the image as this run sees them; NULL if it may not access them so. */
uint8_t *gcn_reach_image(Dispatch *dispatch, uint64_t offset, AccessKind kind, size_t size);

#endif
