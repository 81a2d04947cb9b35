#include "oracle/input/input.h"
#include "reducer/localize/bisect/cures.h"
#include "reducer/localize/bisect/switches.h"
#include "tests/support/test.h"

enum { MOST_KERNELS = 8 };

/* The kernels with these names, searched together. */
static void find_cures(const char *folder, const char *const *names, uint32_t count, Cures *cures) {
    Arena *arena = test_arena();
    JudgeSettings settings = {.options.runner = RUNNER_EMULATOR};
    Kernel kernels[MOST_KERNELS];
    Judgement judgements[MOST_KERNELS];
    Target target;
    Error err;
    for (uint32_t i = 0; i < count; i++) {
        InputPath path = {arena_printf(arena, "%s/%s.ll", folder, names[i])};
        InputKernel input;
        REQUIRE_OK(input_load_first(arena, &path, &(InputOptions){0}, &settings, &input, &err),
                   err);
        kernels[i] = input.kernel;
    }
    REQUIRE_OK(target_parse(arena, "amdgpu:gfx950:O2", &target, &err), err);
    Judge *judge = judge_open(&target, &settings.options, &err);
    REQUIRE_OK(judge, err);
    REQUIRE_OK(judge_kernels(judge, arena, kernels, count, JUDGE_STAGE, judgements, &err), err);
    REQUIRE_OK(cures_find(judge, arena, kernels, judgements, count, cures, &err), err);
    judge_close(judge);
}

static const char *narrow_names(const StringList *names) {
    Text text = {0};
    LIST_EACH(name, names) {
        if (!switch_name_is_broad(*name))
            text_printf(&text, "%s ", *name);
    }
    return text_finish(&text, test_arena()).data;
}

TEST(kernels_that_are_built_together_keep_their_own_cures) {
    static const char *const names[] = {"bitop3-shared-operand", "mixlo-adds-plus-zero",
                                        "byte-reloaded-after-store", "int-to-bf16-rounded-twice"};
    Cures cures[COUNT_OF(names)];
    find_cures("crashes/amdgpu", names, COUNT_OF(names), cures);
    assert_string_equal(narrow_names(&cures[0].curing), "bitop3 ");
    assert_contains(narrow_names(&cures[0].tried), "fma-mix ");
    assert_string_equal(narrow_names(&cures[1].curing), "fma-mix ");
    assert_string_equal(cures[1].arguments.items[0], "-mattr=-fma-mix-insts");
    /* Only a later LLVM has the third bug, and no switch cures the fourth. */
    assert_int_equal(cures[2].tried.count, 0);
    assert_int_equal(cures[3].curing.count, 0);
    assert_contains(narrow_names(&cures[3].tried), "bitop3 ");
}

TEST(an_output_that_depends_on_the_schedule_is_left_out_of_each_build) {
    Cures cures;
    find_cures("tests/reducer/localize/bisect/data", &(const char *){"with-ticket"}, 1, &cures);
    assert_string_equal(narrow_names(&cures.curing), "fma-mix ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_that_are_built_together_keep_their_own_cures),
        cmocka_unit_test(an_output_that_depends_on_the_schedule_is_left_out_of_each_build),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
