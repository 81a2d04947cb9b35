#include "runners/emulators/amdgpu/machine/wave.h"

void gcn_stop(Wave *wave, RunStatus status, const char *format, ...) {
    Outcome *outcome = wave->dispatch->outcome;
    wave->state = WAVE_STOPPED;
    if (outcome->status != RUN_OK)
        return;
    va_list args;
    va_start(args, format);
    outcome->status = status;
    outcome->detail = arena_vprintf(wave->dispatch->arena, format, args);
    va_end(args);
}

FloatMode gcn_float_mode(const Wave *wave, FloatFormat format) {
    static const Rounding roundings[] = {ROUND_NEAREST_EVEN, ROUND_UP, ROUND_DOWN,
                                         ROUND_TOWARD_ZERO};
    enum { KEEP_INPUTS = 1, KEEP_RESULTS = 2 };
    unsigned shift = format == FLOAT_F16 || format == FLOAT_F64 ? 2 : 0;
    if (format == FLOAT_BF16 &&
        bit_field(wave->mode, MODE_DENORMALS_SHIFT, 2) !=
            bit_field(wave->mode, MODE_DENORMALS_SHIFT + 2, 2) &&
        gcn_assumption(wave, GCN_ASSUMPTION_BF16_MODE))
        shift = 2;
    uint64_t denormals = bit_field(wave->mode, MODE_DENORMALS_SHIFT + shift, 2);
    return (FloatMode){
        .rounding = roundings[bit_field(wave->mode, MODE_ROUNDING_SHIFT + shift, 2)],
        .flush_result = denormals & KEEP_RESULTS ? FLUSH_NEVER : FLUSH_AFTER_ROUNDING,
        .flush_inputs = !(denormals & KEEP_INPUTS),
    };
}
