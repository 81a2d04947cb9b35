/* The small formats against the host code in NVIDIA's headers. */
#include <inttypes.h>

#include "tests/core/numeric/cuda_conversions.h"
#include "tests/core/numeric/float_model.h"

enum { WIDE_SAMPLES = 100000 };

/* Every mode that the headers offer. */
static const struct {
    FloatFormat to;
    FloatMode mode;
} narrowings[] = {
    {FLOAT_E4M3, {ROUND_NEAREST_EVEN}}, {FLOAT_E4M3, {ROUND_NEAREST_EVEN, .saturate_finite = true}},
    {FLOAT_E5M2, {ROUND_NEAREST_EVEN}}, {FLOAT_E5M2, {ROUND_NEAREST_EVEN, .saturate_finite = true}},
    {FLOAT_E2M3, {ROUND_NEAREST_EVEN}}, {FLOAT_E2M3, {ROUND_TOWARD_ZERO}},
    {FLOAT_E3M2, {ROUND_NEAREST_EVEN}}, {FLOAT_E3M2, {ROUND_TOWARD_ZERO}},
    {FLOAT_E2M1, {ROUND_NEAREST_EVEN}}, {FLOAT_E2M1, {ROUND_TOWARD_ZERO}},
    {FLOAT_UE8M0, {ROUND_TOWARD_ZERO}}, {FLOAT_UE8M0, {ROUND_TOWARD_ZERO, .saturate_finite = true}},
    {FLOAT_UE8M0, {ROUND_UP}},          {FLOAT_UE8M0, {ROUND_UP, .saturate_finite = true}},
};

/* Which NaN comes out is the target's business. */
static uint64_t canonical(FloatFormat format, uint64_t bits) {
    return float_is_nan(format, bits) ? float_nan(format) : bits;
}

static void check_narrowing(FloatFormat from, uint64_t bits) {
    for (size_t i = 0; i < COUNT_OF(narrowings); i++) {
        FloatFormat to = narrowings[i].to;
        FloatMode mode = narrowings[i].mode;
        uint64_t actual = float_convert(to, from, mode, bits);
        uint64_t expected = canonical(to, cuda_narrow(to, from, mode, bits));
        if (actual != expected)
            fail_msg("%s %#" PRIx64 " to %s, rounding %d, saturate_finite %d: got %#" PRIx64
                     ", not %#" PRIx64,
                     float_format_name(from), bits, float_format_name(to), mode.rounding,
                     mode.saturate_finite, actual, expected);
    }
}

TEST(narrowing_agrees_with_nvidia) {
    static const FloatFormat sources[] = {FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        visit_values(sources[i], WIDE_SAMPLES, check_narrowing);
}

static void check_widening(FloatFormat from, uint64_t bits) {
    FloatFormat to = from == FLOAT_UE8M0 ? FLOAT_BF16 : FLOAT_F16;
    assert_int_equal(float_convert(to, from, FLOAT_IEEE, bits),
                     canonical(to, cuda_widen(from, (uint8_t)bits)));
}

TEST(widening_agrees_with_nvidia) {
    static const FloatFormat sources[] = {FLOAT_E4M3, FLOAT_E5M2, FLOAT_E2M3,
                                          FLOAT_E3M2, FLOAT_E2M1, FLOAT_UE8M0};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        visit_values(sources[i], 0, check_widening);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrowing_agrees_with_nvidia),
        cmocka_unit_test(widening_agrees_with_nvidia),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
