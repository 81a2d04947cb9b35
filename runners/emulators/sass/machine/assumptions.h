/* assumptions.h: an assumption is a behaviour of the hardware that no evidence settles. Each has a
 * second reading, which a run can ask for, so that the judge can see whether a mismatch rests on
 * it. The manual lists both readings. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_ASSUMPTIONS_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_ASSUMPTIONS_H

typedef enum SassAssumption {
    SASS_ASSUMPTION_MUFU_UP,
    SASS_ASSUMPTION_MUFU_DOWN,
    SASS_ASSUMPTION_NAN_PAYLOAD,
    SASS_ASSUMPTION_NAN_TO_INTEGER,
    SASS_ASSUMPTION_FLUSH_TIMING,
    SASS_ASSUMPTION_SUBNORMAL_TO_HALF,
    SASS_ASSUMPTION_DIVISION_RANGE,
    SASS_ASSUMPTION_SCALED_PRODUCT,
    SASS_ASSUMPTION_MATRIX_ROUNDING,
    SASS_ASSUMPTION_NARROW_RESULT,
    SASS_ASSUMPTION_NEGATED_MINIMUM,
    SASS_ASSUMPTION_CLAMPED_FLAG,
    SASS_ASSUMPTION_SECOND_TABLE,
    SASS_ASSUMPTION_CHOSEN_LANE,
    SASS_ASSUMPTION_IDLE_LANE,
    SASS_ASSUMPTION_STUCK_CONVERGENCE,
    SASS_ASSUMPTION_YIELD,
    SASS_ASSUMPTION_COUNT,
} SassAssumption;

_Static_assert(SASS_ASSUMPTION_COUNT <= 32, "a set of assumptions is a 32-bit mask");

/* Indexed by SassAssumption, and ending in NULL. */
extern const char *const sass_assumption_names[SASS_ASSUMPTION_COUNT + 1];

#endif
