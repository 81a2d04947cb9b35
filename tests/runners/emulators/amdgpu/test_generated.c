/* The emulator and the reference share no instruction semantics, so each checks the other. */
#include "core/ir/ir.h"
#include "generator/generator.h"
#include "oracle/judge/judge.h"
#include "tests/support/test.h"

/* LLVM itself gets about one kernel in a hundred wrong, or crashes on it. */
enum { KERNELS = 32, MOST_COMPILER_FAULTS = 3 };

static void judge_generated(const char *target_text) {
    Arena *arena = test_arena();
    Target target;
    Error err;
    REQUIRE_OK(target_parse(arena, target_text, &target, &err), err);
    Judge *judge = judge_open(&target, &(JudgeOptions){RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);

    Kernel kernels[KERNELS];
    Judgement judgements[KERNELS];
    for (unsigned i = 0; i < KERNELS; i++) {
        GeneratorOptions options = {&ir_language, target.arch, random_mix(target.arch.number, i),
                                    .compiler_major = judge_print_options(judge).compiler_major};
        kernels[i] = generate_kernel(arena, &options, NULL);
    }
    REQUIRE_OK(judge_kernels(judge, arena, kernels, KERNELS, 0, judgements, &err), err);
    judge_close(judge);

    unsigned others = 0;
    for (unsigned i = 0; i < KERNELS; i++) {
        Verdict verdict = judgements[i].verdict;
        if (verdict == VERDICT_UNSUPPORTED || verdict == VERDICT_FAULT || verdict == VERDICT_HANG)
            fail_msg("kernel %u on %s: %s", i, target_text, judgements[i].detail);
        others += verdict != VERDICT_AGREE;
    }
    assert_in_range(others, 0, MOST_COMPILER_FAULTS);
}

TEST(generated_kernels_agree_with_the_reference) {
    judge_generated("amdgpu:gfx90a:O0");
    judge_generated("amdgpu:gfx942:O1:noopt");
    judge_generated("amdgpu:gfx950:O2:noopt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_kernels_agree_with_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
