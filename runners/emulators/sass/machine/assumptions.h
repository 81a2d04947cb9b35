/* assumptions.h: behaviours that the emulator only assumes. Each has a second reading,
 * so that the judge can see whether a mismatch rests on it. docs/sass.md lists both. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_ASSUMPTIONS_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_MACHINE_ASSUMPTIONS_H

typedef enum SassDoubt {
    SASS_DOUBT_MUFU_UP,
    SASS_DOUBT_MUFU_DOWN,
    SASS_DOUBT_NAN_PAYLOAD,
    SASS_DOUBT_NAN_TO_INTEGER,
    SASS_DOUBT_FLUSH_TIMING,
    SASS_DOUBT_SUBNORMAL_TO_HALF,
    SASS_DOUBT_DIVISION_RANGE,
    SASS_DOUBT_SCALED_PRODUCT,
    SASS_DOUBT_MATRIX_ROUNDING,
    SASS_DOUBT_NARROW_RESULT,
    SASS_DOUBT_NEGATED_MINIMUM,
    SASS_DOUBT_CLAMPED_FLAG,
    SASS_DOUBT_SECOND_TABLE,
    SASS_DOUBT_CHOSEN_LANE,
    SASS_DOUBT_IDLE_LANE,
    SASS_DOUBT_STUCK_CONVERGENCE,
    SASS_DOUBT_YIELD,
    SASS_DOUBT_COUNT,
} SassDoubt;

/* By bit, and then NULL. */
extern const char *const sass_doubt_names[SASS_DOUBT_COUNT + 1];

#endif
