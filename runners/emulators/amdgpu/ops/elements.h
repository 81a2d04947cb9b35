/* elements.h: reads one lane's part of a wide operand as a densely packed array of elements. */
#ifndef LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ELEMENTS_H
#define LANESMITH_RUNNERS_EMULATORS_AMDGPU_OPS_ELEMENTS_H
#include "runners/emulators/amdgpu/decode/table.h"
#include "runners/emulators/amdgpu/machine/wave.h"

/* `width` bits, at most 64, from bit `start`. Only a field of up to 32 may straddle words. */
static inline uint64_t gcn_read_bits(GcnWave *wave, const GcnOperand *operand, uint64_t lane,
                                     unsigned start, unsigned width) {
    uint64_t bits = gcn_read_word(wave, operand, start / 32, lane);
    if (start % 32 + width > 32)
        bits |= (uint64_t)gcn_read_word(wave, operand, start / 32 + 1, lane) << 32;
    return bit_field(bits, start % 32, width);
}

/* What fp8 and bf8 mean on this processor. Other formats come back unchanged. */
static inline FloatFormat gcn_native_format(uint32_t processor, FloatFormat format) {
    if (processor != GFX942)
        return format;
    return format == FLOAT_E4M3 ? FLOAT_E4M3_FNUZ : format == FLOAT_E5M2 ? FLOAT_E5M2_FNUZ : format;
}

#endif
