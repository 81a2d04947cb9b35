#include "runners/emulators/sass/ops/eval.h"

FloatMode sass_float_mode(const SassMachine *machine) {
    bool flushes = has(machine, MOD_FTZ);
    bool flushes_early =
        assumption_is_switched(&machine->assumptions, SASS_ASSUMPTION_FLUSH_TIMING);
    Flush flush = flushes_early ? FLUSH_BEFORE_ROUNDING : FLUSH_AFTER_ROUNDING;
    return (FloatMode){machine->instruction->rounding, flushes ? flush : FLUSH_NEVER, flushes,
                       has(machine, MOD_SATFINITE)};
}

uint64_t sass_float_input(const SassMachine *machine, uint64_t packed, unsigned index) {
    const SassType *type = source_type(machine);
    uint64_t value = element_of(type, packed, index) & low_mask(float_width(type->format));
    return has(machine, MOD_FTZ) ? float_flush(type->format, value) : value;
}

uint64_t sass_float_result(SassMachine *machine, FloatFormat format, uint64_t value) {
    uint64_t sign = float_sign_bit(format);
    if (has(machine, MOD_FTZ) && (value & ~sign) == float_least_normal(format))
        sass_assumption(machine, SASS_ASSUMPTION_FLUSH_TIMING);
    if (has(machine, MOD_SAT))
        return float_clamp_unit(format, value);
    if (!float_is_nan(format, value))
        return has(machine, MOD_RELU) ? float_relu(format, value) : value;
    if (!sass_assumption(machine, SASS_ASSUMPTION_NAN_PAYLOAD))
        return float_nan(format);
    return (float_nan(format) ^ (float_width(format) > 8)) | sign;
}

uint64_t sass_float_min_max(const SassMachine *machine, bool takes_lesser, uint64_t a, uint64_t b) {
    FloatFormat format = source_type(machine)->format;
    if (has(machine, MOD_NAN) && (float_is_nan(format, a) || float_is_nan(format, b)))
        return float_nan(format);
    return takes_lesser ? float_min(format, a, b) : float_max(format, a, b);
}
