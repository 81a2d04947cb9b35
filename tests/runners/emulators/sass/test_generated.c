/* Judges the corpus and generated kernels on a chip of each family that the emulator covers. */
#include "core/ptx/ptx.h"
#include "tests/runners/emulators/expected.h"
#include "tests/support/test.h"

enum { GENERATED_KERNELS = 32 };

#define SM_75 "ptxas:sm_75:O3"
#define SM_80 "ptxas:sm_80:O3"
#define SM_90 "ptxas:sm_90:O3"
#define SM_100A "ptxas:sm_100a:O3"
#define SM_120 "ptxas:sm_120:O3"

/* clang-format off */
static const ExpectedFailure failures[] = {
    {SM_80,  "atomics.ptx",      VERDICT_REJECTED, "atomics on bf16 and on vectors need sm_90"},
    {SM_80,  "blackwell.ptx",    VERDICT_REJECTED, "fp6 and fp4 need sm_100a"},
    {SM_80,  "float.ptx",        VERDICT_REJECTED, ".xorsign.abs needs sm_86"},
    {SM_80,  "half-compare.ptx", VERDICT_REJECTED, "comparisons of bf16 need sm_90"},
    {SM_80,  "half-convert.ptx", VERDICT_REJECTED, "fp8 needs sm_89, and bf16 to an integer sm_90"},
    {SM_80,  "half.ptx",         VERDICT_REJECTED, "add.bf16 needs sm_90"},
    {SM_80,  "integer.ptx",      VERDICT_REJECTED, "min.relu and add.s16x2 need sm_90"},
    {SM_80,  "matrix.ptx",       VERDICT_REJECTED, "mma on fp8 needs sm_89, and stmatrix sm_90"},
    {SM_80,  "warp.ptx",         VERDICT_REJECTED, "elect needs sm_90"},
    {SM_90,  "blackwell.ptx",    VERDICT_REJECTED, "fp6 and fp4 need sm_100a"},
    {SM_120, "blackwell.ptx",    VERDICT_REJECTED, "fp6 and fp4 need sm_120a"},

    {SM_80,  "ptx-10", VERDICT_MISCOMPILE, "crashes/ptxas/neg16-carries-past-16.ptx"},
    {SM_90,  "ptx-15", VERDICT_MISCOMPILE, "crashes/ptxas/clamp-to-minus-zero-as-sat.ptx, on f16"},
    {SM_120, "ptx-30", VERDICT_MISCOMPILE, "crashes/ptxas/bfi-length-32.ptx"},
    {0},
};
/* clang-format on */

static void judge_on(const char *target) {
    KernelBatch *batch = kernel_batch_open(target);
    kernel_batch_add_folder(batch, "corpus/ptx", "");
    kernel_batch_add_generated(batch, &ptx_language, GENERATED_KERNELS);
    kernel_batch_expect(batch, failures);
}

/* Most of the corpus needs a later chip. tests/cli/turing.test has the rest. */
TEST(kernels_agree_on_sm_75) {
    KernelBatch *batch = kernel_batch_open(SM_75);
    kernel_batch_add_generated(batch, &ptx_language, GENERATED_KERNELS);
    kernel_batch_expect(batch, failures);
}

TEST(kernels_agree_on_sm_80) {
    judge_on(SM_80);
}

TEST(kernels_agree_on_sm_90) {
    judge_on(SM_90);
}

TEST(kernels_agree_on_sm_100a) {
    judge_on(SM_100A);
}

TEST(kernels_agree_on_sm_120) {
    judge_on(SM_120);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_agree_on_sm_75),  cmocka_unit_test(kernels_agree_on_sm_80),
        cmocka_unit_test(kernels_agree_on_sm_90),  cmocka_unit_test(kernels_agree_on_sm_100a),
        cmocka_unit_test(kernels_agree_on_sm_120),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
