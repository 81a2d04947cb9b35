#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "core/ptx/ptx.h"
#include "tests/generator/properties.h"
#include "tests/generator/rows.h"
#include "tests/support/test.h"

enum { CENSUS_KERNELS = 1500, COVERAGE_KERNELS = 15000, BATCH_KERNELS = 12, MOST_STEPS = 30000 };

static const char *const arch_names[] = {"sm_75",   "sm_80",  "sm_89",  "sm_90",  "sm_90a",
                                         "sm_100a", "sm_103", "sm_120", "sm_120a"};

static GeneratorOptions options_for(const char *arch, uint64_t seed) {
    GeneratorOptions options = {.language = &ptx_language, .seed = seed};
    Error err;
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, arch, &options.arch, &err), err);
    return options;
}

TEST(a_seed_fixes_the_kernel) {
    check_seed_fixes_kernel(options_for("sm_90", 1), 50);
}

TEST(kernels_have_one_right_answer_and_are_cheap_to_run) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < COUNT_OF(arch_names); i++)
        steps += check_one_right_answer(options_for(arch_names[i], UINT64_C(1000) * i), 60);
    assert_in_range(steps / COUNT_OF(arch_names), 1, MOST_STEPS);
}

TEST(printed_kernels_read_back) {
    check_round_trip(options_for("sm_100a", 1), 100);
}

static uint32_t newest_version_in(GeneratorOptions options, uint32_t kernels) {
    uint32_t newest = 0;
    for (options.seed = 0; options.seed < kernels; options.seed++) {
        Arena arena = {0};
        Kernel kernel = generate_kernel(&arena, &options, NULL);
        LIST_EACH(function, &kernel.module->functions)
            LIST_EACH(block, &function->blocks)
                LIST_EACH(instr, &block->instrs)
                    newest = MAX_OF(newest, ptx_form_version(instr));
        arena_free(&arena);
    }
    return newest;
}

TEST(an_older_ptxas_gets_no_form_that_it_cannot_read) {
    GeneratorOptions options = options_for("sm_90", 0);
    assert_true(newest_version_in(options, 150) > 84);
    options.newest_ptx = 84;
    assert_true(newest_version_in(options, 150) <= 84);
}

TEST(the_default_mix_has_its_shares) {
    GeneratorOptions options = options_for("sm_90", 1);
    Census census = take_census(options, CENSUS_KERNELS);
    assert_in_range(census.instructions / census.kernels, 180, 220);
    assert_in_range(census.with_small_floats, CENSUS_KERNELS / 4, CENSUS_KERNELS / 2);
    assert_in_range(census.with_lockstep, CENSUS_KERNELS / 4, CENSUS_KERNELS / 2);
    assert_in_range(census.with_feature[FEATURE_ATOMICS], CENSUS_KERNELS / 4, CENSUS_KERNELS / 2);
    assert_in_range(census.with_feature[FEATURE_IRREDUCIBLE], 1, CENSUS_KERNELS / 50);
    FeatureSet only_in_ir = FEATURE_BIT(FEATURE_INTRINSICS) | FEATURE_BIT(FEATURE_AGGREGATES) |
                            FEATURE_BIT(FEATURE_ODD_WIDTHS) | FEATURE_BIT(FEATURE_UNALIGNED);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if ((census.with_feature[feature] == 0) != ((only_in_ir & FEATURE_BIT(feature)) != 0))
            fail_msg("%u kernels have %s", census.with_feature[feature], feature_name(feature));
}

TEST(a_disabled_feature_is_never_used) {
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        GeneratorOptions options = options_for("sm_90", 1);
        options.disabled = FEATURE_BIT(feature);
        if (take_census(options, 40).with_feature[feature] > 0)
            fail_msg("%s is used although disabled", feature_name(feature));
    }
}

TEST(any_set_of_features_and_any_size_will_do) {
    Random random = random_seeded(1);
    for (uint32_t i = 0; i < 100; i++) {
        GeneratorOptions options = options_for("sm_90", i);
        options.disabled = i < FEATURE_COUNT ? ~FEATURE_BIT(i) : random_next(&random);
        options.instructions = i % 25 == 0 ? 1500 : random_between(&random, 1, 100);
        options.launches = 1;
        check_one_right_answer(options, 1);
    }
}

TEST(every_exact_row_is_generated) {
    GeneratorOptions options = options_for("sm_100a", 1);
    RowSet seen = {0};
    for (; options.seed <= COVERAGE_KERNELS; options.seed++) {
        Arena arena = {0};
        row_set_add_module(&seen, generate_kernel(&arena, &options, NULL).module);
        arena_free(&arena);
    }
    assert_exact_rows_covered(&seen, &options.arch);
}

static void assert_ptxas_accepts(const GeneratorOptions *options, Bytes text) {
    Arena *arena = test_arena();
    Error err;
    ProcessResult result;
    const char *folder = test_folder(), *path = path_join(arena, folder, "batch.ptx");
    const char *ptxas = tool_find(arena, "ptxas", NULL, &err);
    REQUIRE_OK(ptxas, err);
    REQUIRE_OK(file_write(path, text, &err), err);
    const char *argv[] = {ptxas,
                          "-O0",
                          "-arch",
                          options->arch.name,
                          path,
                          "-o",
                          path_join(arena, folder, "batch.cubin"),
                          NULL};
    REQUIRE_OK(process_run(arena, &(ProcessSpec){.argv = argv}, &result, &err), err);
    if (!process_succeeded(&result))
        fail_msg("%s: %s", options->arch.name, result.errors.data);
}

TEST(ptxas_accepts_a_batch_for_each_architecture) {
    for (uint32_t i = 0; i < COUNT_OF(arch_names); i++) {
        GeneratorOptions options = options_for(arch_names[i], (uint64_t)BATCH_KERNELS * i);
        const Module *modules[BATCH_KERNELS];
        for (uint32_t k = 0; k < BATCH_KERNELS; k++, options.seed++)
            modules[k] = generate_kernel(test_arena(), &options, NULL).module;
        Text text = {0};
        ptx_language.print_batch(modules, BATCH_KERNELS, &(PrintOptions){0}, &text);
        assert_ptxas_accepts(&options, text_finish(&text, test_arena()));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_fixes_the_kernel),
        cmocka_unit_test(kernels_have_one_right_answer_and_are_cheap_to_run),
        cmocka_unit_test(printed_kernels_read_back),
        cmocka_unit_test(an_older_ptxas_gets_no_form_that_it_cannot_read),
        cmocka_unit_test(the_default_mix_has_its_shares),
        cmocka_unit_test(a_disabled_feature_is_never_used),
        cmocka_unit_test(any_set_of_features_and_any_size_will_do),
        cmocka_unit_test(every_exact_row_is_generated),
        cmocka_unit_test(ptxas_accepts_a_batch_for_each_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
