#include "runners/emulators/sass/machine/assumptions.h"

const char *const sass_doubt_names[SASS_DOUBT_COUNT + 1] = {
    [SASS_DOUBT_MUFU_UP] = "MUFU one ulp up",
    [SASS_DOUBT_MUFU_DOWN] = "MUFU one ulp down",
    [SASS_DOUBT_NAN_PAYLOAD] = "the payload of a NaN",
    [SASS_DOUBT_NAN_TO_INTEGER] = "the integer that a NaN converts to",
    [SASS_DOUBT_FLUSH_TIMING] = "whether FTZ flushes before rounding",
    [SASS_DOUBT_SUBNORMAL_TO_HALF] = "whether F2F to a half flushes its input",
    [SASS_DOUBT_DIVISION_RANGE] = "the range that FCHK accepts",
    [SASS_DOUBT_SCALED_PRODUCT] = "whether a scaled FMUL rounds twice",
    [SASS_DOUBT_MATRIX_ROUNDING] = "the rounding of a matrix product",
    [SASS_DOUBT_NARROW_RESULT] = "the bits above a narrow signed result",
    [SASS_DOUBT_NEGATED_MINIMUM] = "the least integer negated in a saturating add",
    [SASS_DOUBT_CLAMPED_FLAG] = "the predicate of VIMNMX.RELU",
    [SASS_DOUBT_SECOND_TABLE] = "the second result of PLOP3",
    [SASS_DOUBT_CHOSEN_LANE] = "the lane that R2UR or ELECT chooses",
    [SASS_DOUBT_IDLE_LANE] = "what SHFL reads from an idle lane",
    [SASS_DOUBT_STUCK_CONVERGENCE] = "whether BSYNC gives way in a deadlock",
    [SASS_DOUBT_YIELD] = "whether BSYNC goes on without the lanes that YIELD",
};
