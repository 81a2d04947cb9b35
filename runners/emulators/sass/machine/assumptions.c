#include "runners/emulators/sass/machine/assumptions.h"

const char *const sass_assumption_names[SASS_ASSUMPTION_COUNT + 1] = {
    [SASS_ASSUMPTION_MUFU_UP] = "MUFU one ulp up",
    [SASS_ASSUMPTION_MUFU_DOWN] = "MUFU one ulp down",
    [SASS_ASSUMPTION_NAN_PAYLOAD] = "the payload of a NaN",
    [SASS_ASSUMPTION_NAN_TO_INTEGER] = "the integer that a NaN converts to",
    [SASS_ASSUMPTION_FLUSH_TIMING] = "whether FTZ flushes before rounding",
    [SASS_ASSUMPTION_DIVISION_RANGE] = "the range that FCHK accepts",
    [SASS_ASSUMPTION_SCALED_PRODUCT] = "whether a scaled FMUL rounds twice",
    [SASS_ASSUMPTION_WIDENED_RESULT] = "whether HMUL2.F32 rounds to a half first",
    [SASS_ASSUMPTION_MATRIX_ROUNDING] = "the rounding of a matrix product",
    [SASS_ASSUMPTION_NEGATED_FRAGMENT] = "whether HMMA negates both halves of a register",
    [SASS_ASSUMPTION_NARROW_RESULT] = "the bits above a narrow signed result",
    [SASS_ASSUMPTION_NEGATED_MINIMUM] = "the least integer negated in a saturating add",
    [SASS_ASSUMPTION_CLAMPED_FLAG] = "the predicate of VIMNMX.RELU",
    [SASS_ASSUMPTION_SECOND_TABLE] = "the second result of PLOP3",
    [SASS_ASSUMPTION_CHOSEN_LANE] = "the lane that R2UR or ELECT chooses",
    [SASS_ASSUMPTION_IDLE_LANE] = "what SHFL reads from an idle lane",
    [SASS_ASSUMPTION_STUCK_CONVERGENCE] = "whether BSYNC gives way in a deadlock",
    [SASS_ASSUMPTION_YIELD] = "whether BSYNC goes on without the lanes that YIELD",
};
