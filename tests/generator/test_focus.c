#include "generator/dialect.h"
#include "generator/focus.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

enum { KERNELS = 30, KERNELS_TO_RUN = 6 };

typedef struct Case {
    const char *arch;
    const char *name;      /* an instruction that indexing and folding do not use */
    const char *neighbour; /* another of the same feature */
} Case;

static const Case cases[] = {
    {"sm_90", "bfe", "bfi"},
    {"sm_90", "shfl", "redux"},
    {"sm_90", "fma", "sqrt"},
    {"gfx950", "fmul", "fsub"},
    {"gfx950", "llvm.fshl", "llvm.fshr"},
    {"x86-64-v3", "llvm.smin", "llvm.umin"},
};

static GeneratorOptions focused(const Case *each, const char *disable, const char *only) {
    GeneratorOptions options = test_generator_options(each->arch);
    Focus focus = {{&disable, disable != NULL}, {&only, only != NULL}};
    assert_true(focus_apply(test_arena(), &focus, &options));
    return options;
}

static uint32_t count_named(GeneratorOptions options, const char *name) {
    uint32_t count = 0;
    for (; options.seed < KERNELS; options.seed++) {
        Arena arena = {0};
        const Module *module = generate_kernel(&arena, &options, NULL).module;
        LIST_EACH(function, &module->functions) {
            LIST_EACH(block, &function->blocks) {
                LIST_EACH(instr, &block->instrs) {
                    count += opcode_has_name(instr->opcode, name);
                }
            }
        }
        arena_free(&arena);
    }
    return count;
}

TEST(a_disabled_instruction_goes_and_its_neighbour_stays) {
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        GeneratorOptions plain = focused(each, NULL, NULL),
                         without = focused(each, each->name, NULL);
        plain.required = without.required =
            dialect_of(plain.language)->features_with(&plain.arch, each->name);
        assert_true(count_named(plain, each->name) > 0);
        assert_int_equal(count_named(without, each->name), 0);
        assert_true(count_named(without, each->neighbour) > 0);
        check_one_right_answer(without, KERNELS_TO_RUN);
    }
}

TEST(only_an_instruction_gives_many_and_few_of_its_neighbour) {
    for (const Case *each = cases; each < cases + COUNT_OF(cases); each++) {
        GeneratorOptions options = focused(each, NULL, each->name);
        uint32_t count = count_named(options, each->name);
        assert_true(count > 2 * KERNELS);
        assert_true(count_named(options, each->neighbour) * 4 < count);
        check_one_right_answer(options, KERNELS_TO_RUN);
        check_round_trip(options, 2);
    }
}

TEST(only_a_feature_puts_it_in_most_kernels_and_no_other_flow) {
    Census census = take_census(focused(cases, NULL, "irreducible"), KERNELS);
    assert_true(2 * census.with_feature[FEATURE_IRREDUCIBLE] > KERNELS);
    assert_int_equal(census.with_feature[FEATURE_SWITCHES], 0);
    assert_true(census.with_feature[FEATURE_LOGIC] > 0);
}

TEST(a_name_is_a_whole_part_of_an_opcode) {
    GeneratorOptions amd = test_generator_options("gfx950");
    assert_true(focus_knows(&amd, "icmp"));
    assert_true(focus_knows(&amd, "llvm.amdgcn.cvt"));
    assert_false(focus_knows(&amd, "llvm.fsh"));
    assert_false(focus_knows(&amd, "llvm.nvvm"));
    assert_false(focus_knows(&amd, "load"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disabled_instruction_goes_and_its_neighbour_stays),
        cmocka_unit_test(only_an_instruction_gives_many_and_few_of_its_neighbour),
        cmocka_unit_test(only_a_feature_puts_it_in_most_kernels_and_no_other_flow),
        cmocka_unit_test(a_name_is_a_whole_part_of_an_opcode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
