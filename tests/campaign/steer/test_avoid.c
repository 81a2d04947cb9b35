#include "campaign/steer/avoid.h"
#include "generator/features.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

enum { KERNELS = 16 };

typedef struct Case {
    const char *arch;
    Pattern pattern;
} Case;

static uint32_t count_matches(const Pattern *pattern, const Kernel *kernel) {
    Arena arena = {0};
    MatchIndex match_index = match_index_create(&arena, kernel->module);
    uint32_t count = pattern_find(pattern, &match_index).count;
    arena_free(&arena);
    return count;
}

TEST(a_linked_pattern_goes_and_every_launch_keeps_its_answer) {
    static const Case cases[] = {
        {"sm_90", {{{"shr 32-bit", {{LINK_ANY_CONSTANT, 1}}, 1}}, 1}},
        {"sm_90", {{{"xor", {{LINK_NODE, 0, 1}}, 1}, {"add"}}, 2}},
        {"gfx950", {{{"and", {{LINK_NODE, 0, 1}, {LINK_ANY_CONSTANT, 1}}, 2}, {"lshr"}}, 2}},
        {"x86-64-v3", {{{"shl", {{LINK_ANY_CONSTANT, 1}}, 1}}, 1}},
    };
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        Arena arena = {0};
        Avoidance avoidance = {0};
        avoidance_add(&arena, &avoidance, &each->pattern);
        uint32_t matches = 0;
        for (GeneratorOptions options = test_generator_options(each->arch); options.seed < KERNELS;
             options.seed++) {
            Kernel plain = generate_kernel(&arena, &options, NULL);
            Kernel steered = generate_avoiding(&avoidance, &arena, &options);
            uint32_t own = count_matches(&each->pattern, &plain);
            matches += own;
            assert_int_equal(count_matches(&each->pattern, &steered), 0);
            assert_int_equal(own > 0, module_instr_count(steered.module) !=
                                          module_instr_count(plain.module));
            if (own)
                check_same_answers(&options, &plain, &steered);
        }
        assert_true(matches > 0);
        arena_free(&arena);
    }
}

TEST(a_barred_instruction_goes_and_its_other_width_stays) {
    const Pattern narrow = {{{"bfe 32-bit"}}, 1}, wide = {{{"bfe 64-bit"}}, 1};
    Avoidance avoidance = {0};
    avoidance_add(test_arena(), &avoidance, &narrow);
    GeneratorOptions options = test_generator_options("sm_90");
    options.required = FEATURE_BIT(FEATURE_BIT_FIELDS) | FEATURE_BIT(FEATURE_WIDE);
    uint32_t others = 0;
    for (uint64_t seed = 0; seed < KERNELS; seed++) {
        options.seed = seed;
        Kernel kernel = generate_avoiding(&avoidance, test_arena(), &options);
        assert_int_equal(options.seed, seed);
        assert_int_equal(count_matches(&narrow, &kernel), 0);
        others += count_matches(&wide, &kernel);
    }
    assert_true(others > 0);
}

TEST(a_kernel_with_a_barred_loop_is_drawn_again) {
    const Pattern two_entries = {0};
    Avoidance avoidance = {0};
    avoidance_add(test_arena(), &avoidance, &two_entries);
    GeneratorOptions options = test_generator_options("sm_90");
    for (Kernel plain = {0}; !plain.module || !count_matches(&two_entries, &plain);) {
        options.seed++;
        plain = generate_kernel(test_arena(), &options, NULL);
    }
    Kernel kernel = generate_avoiding(&avoidance, test_arena(), &options);
    assert_int_equal(count_matches(&two_entries, &kernel), 0);
    Kernel of_its_seed = generate_kernel(test_arena(), &options, NULL);
    check_same_answers(&options, &kernel, &of_its_seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_linked_pattern_goes_and_every_launch_keeps_its_answer),
        cmocka_unit_test(a_barred_instruction_goes_and_its_other_width_stays),
        cmocka_unit_test(a_kernel_with_a_barred_loop_is_drawn_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
