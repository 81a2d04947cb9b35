/* assumptions.h: an assumption is a behaviour of the hardware that no evidence settles. An emulator
 * follows one reading of each, and a run can switch to the other, so that the judge can see whether
 * a mismatch rests on it. Each emulator numbers its own, and docs/emulators.md lists them. */
#ifndef LANESMITH_RUNNERS_EMULATORS_COMMON_ASSUMPTIONS_H
#define LANESMITH_RUNNERS_EMULATORS_COMMON_ASSUMPTIONS_H
#include <stdbool.h>
#include <stdint.h>

enum { MAX_ASSUMPTIONS = 32 };

/* The assumptions of one run, with a bit for each. */
typedef struct AssumptionSet {
    uint32_t switched; /* the request asks for the other reading */
    uint32_t met;      /* the result depends on which reading is taken */
} AssumptionSet;

static inline bool assumption_is_switched(const AssumptionSet *set, unsigned assumption) {
    return set->switched >> assumption & 1;
}

/* The same, and records that the run met it. Call it only where the two readings can differ. */
static inline bool assumption_meet(AssumptionSet *set, unsigned assumption) {
    set->met |= 1U << assumption;
    return assumption_is_switched(set, assumption);
}

#endif
