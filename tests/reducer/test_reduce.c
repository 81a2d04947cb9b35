#include <string.h>

#include "core/base/clock.h"
#include "core/kernel_file/load.h"
#include "reducer/reduce.h"
#include "tests/support/test.h"

static Judge *open_judge(void) {
    Target target;
    Error err;
    REQUIRE_OK(target_parse(test_arena(), "amdgpu:gfx950:O2", &target, &err), err);
    Judge *judge = judge_open(&target, &(JudgeOptions){.runner = RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    return judge;
}

static Kernel known_bug(const char *name) {
    KernelFile file;
    Error err;
    const char *path = arena_printf(test_arena(), "crashes/amdgpu/%s.ll", name);
    REQUIRE_OK(kernel_file_load(test_arena(), path, &file, &err), err);
    file.kernel.original = (Bytes){0};
    return file.kernel;
}

TEST(kernels_that_are_reduced_together_each_keep_their_own_bug) {
    const Kernel kernels[] = {known_bug("zero-minus-x-as-negate"),
                              known_bug("dot4-takes-and-for-add")};
    static const char *const culprits[] = {"fsub", "mul"};
    Judgement judgements[COUNT_OF(kernels)];
    ReduceTask tasks[COUNT_OF(kernels)];
    Judge *judge = open_judge();
    Error err;
    REQUIRE_OK(judge_kernels(judge, test_arena(), kernels, COUNT_OF(kernels), 0, judgements, &err),
               err);
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        tasks[i] = (ReduceTask){kernels[i], judgements[i], {judge, .most_rounds = 1}};
    REQUIRE_OK(reduce_kernels(test_arena(), tasks, COUNT_OF(tasks), &err), err);
    judge_close(judge);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        const Reduction *result = &tasks[i].result;
        assert_true(result->is_confirmed);
        assert_int_equal(result->judgement.verdict, VERDICT_MISCOMPILE);
        assert_true(result->judgement.code.image.size > 0);
        assert_contains(result->text.data, culprits[i]);
        assert_null(strstr(result->text.data, culprits[1 - i]));
        assert_int_equal(result->rounds, 1);
    }
    assert_true(module_instr_count(tasks[0].result.kernel.module) <
                module_instr_count(kernels[0].module));
}

TEST(a_reduction_past_its_deadline_ends_with_a_confirmed_kernel) {
    Kernel kernel = known_bug("dot4-takes-and-for-add");
    Judgement judgement;
    Reduction result;
    Judge *judge = open_judge();
    Error err;
    REQUIRE_OK(judge_kernels(judge, test_arena(), &kernel, 1, 0, &judgement, &err), err);
    ReduceOptions options = {judge, .deadline = clock_now()};
    REQUIRE_OK(reduce_kernel(test_arena(), &kernel, &judgement, &options, &result, &err), err);
    judge_close(judge);
    assert_true(result.is_confirmed);
    assert_int_equal(result.rounds, 1);
}

TEST(a_batch_can_stop_at_its_first_crash) {
    const Kernel kernels[] = {known_bug("zero-minus-x-as-negate"),
                              known_bug("seven-half-fpext-not-selected"),
                              known_bug("bf16-maximum-not-selected")};
    Judgement judgements[COUNT_OF(kernels)];
    Judge *judge = open_judge();
    Error err;
    REQUIRE_OK(judge_kernels(judge, test_arena(), kernels, COUNT_OF(kernels),
                             JUDGE_BUILD_ONLY | JUDGE_FIRST_FAILURE, judgements, &err),
               err);
    judge_close(judge);
    assert_int_equal(judgements[0].verdict, VERDICT_AGREE);
    assert_int_equal(judgements[1].verdict, VERDICT_COMPILER_CRASH);
    assert_contains(judgements[1].detail, "f32 = Constant<-1>");
    assert_int_equal(judgements[2].verdict, VERDICT_AGREE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_that_are_reduced_together_each_keep_their_own_bug),
        cmocka_unit_test(a_reduction_past_its_deadline_ends_with_a_confirmed_kernel),
        cmocka_unit_test(a_batch_can_stop_at_its_first_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
