#include <string.h>

#include "core/ir/table.h"
#include "generator/known_bugs.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

enum { KERNELS = 150 };

static GeneratorOptions ir_options(const char *arch, uint32_t major) {
    GeneratorOptions options = test_generator_options(arch);
    options.language = &ir_language;
    options.compiler_major = major;
    options.launches = 1;
    return options;
}

static void assert_entry_agrees(const Workaround *workaround) {
    Bytes entry = test_read_file(arena_printf(test_arena(), "crashes/%s", workaround->entry));
    const char *line = strstr(entry.data, "affects:");
    REQUIRE(line);
    char *rest = arena_substring(test_arena(), line, strcspn(line, "\n"));
    strsep(&rest, " ");
    REQUIRE(rest);
    for (const char *version; (version = strsep(&rest, " "));)
        if (workaround->fixed_in && strverscmp(version, workaround->fixed_in) >= 0)
            fail_msg("%s affects %s", workaround->entry, version);

    /* Keeping a construct rare after its fix would hide the bugs that it still has. */
    const char *fixed = strstr(entry.data, "fixed-in: ");
    assert_int_equal(fixed != NULL, workaround->fixed_in != NULL);
    if (fixed && workaround->fixed_in)
        assert_true(strverscmp(workaround->fixed_in, fixed + strlen("fixed-in: ")) <= 0);
}

TEST(each_entry_exists_and_has_the_same_fix) {
    for (uint32_t i = 0; i < workaround_count; i++)
        if (workarounds[i].entry)
            assert_entry_agrees(&workarounds[i]);
}

TEST(each_workaround_has_one_compiler_and_names_real_rows) {
    uint32_t targets[CONSTRUCT_COUNT] = {0};
    for (const Workaround *each = workarounds; each < workarounds + workaround_count; each++) {
        assert_true(each->targets == ON_PTXAS || !(each->targets & ON_PTXAS));
        assert_int_equal(each->rows[0] != NULL, each->construct == CONSTRUCT_ROW_AT_TYPE);
        for (uint32_t i = 0; i < WORKAROUND_ROWS && each->rows[i]; i++)
            assert_non_null(ir_op_find(each->rows[i]));
        if (each->construct != CONSTRUCT_ROW_AT_TYPE)
            assert_int_equal(targets[each->construct] & each->targets, 0);
        targets[each->construct] |= each->targets;
    }
    for (Construct construct = 0; construct < CONSTRUCT_COUNT; construct++)
        assert_int_not_equal(targets[construct], 0);
}

TEST(a_workaround_applies_to_its_targets_before_the_fix) {
    static const Workaround in_ptxas = {.targets = ON_PTXAS, .fixed_in = "13.6"},
                            in_llvm = {.targets = ON_NVPTX, .fixed_in = "23"};
    static const struct {
        const char *version;
        uint32_t major;
        bool in_ptxas, in_llvm;
    } cases[] = {
        {NULL, 0, true, true},        {"unknown", 0, true, true},   {NULL, 23, true, false},
        {"9.2.148", 9, true, true},   {"13.5.37", 13, true, true},  {"13.6.1", 13, false, true},
        {"13.10.2", 13, false, true}, {"23.1.3", 23, false, false}, {"24.0.0git", 24, false, false},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        GeneratorOptions ptx = test_generator_options("sm_90");
        GeneratorOptions ir = ir_options("sm_90", cases[i].major);
        ptx.compiler_version = ir.compiler_version = cases[i].version;
        assert_int_equal(workaround_applies(&in_ptxas, &ptx), cases[i].in_ptxas);
        assert_int_equal(workaround_applies(&in_llvm, &ir), cases[i].in_llvm);
        assert_false(workaround_applies(&in_ptxas, &ir) || workaround_applies(&in_llvm, &ptx));
    }
}

static bool is_ordered_rmw(const Instr *instr) {
    return string_starts_with(instr->opcode->name, "atomicrmw") &&
           instr->choices[IR_CHOICE_ORDERING] > ORDER_RELAXED;
}

static bool is_nontemporal(const Instr *instr) {
    return instr->flags & IR_NONTEMPORAL;
}

static bool is_bf16_frem(const Instr *instr) {
    return ir_op_of(instr) == ir_op("frem") &&
           type_scalar(ir_result_type(instr)) == type_float(FLOAT_BF16);
}

static uint32_t count_instrs(GeneratorOptions options, bool (*counts)(const Instr *instr)) {
    uint32_t count = 0;
    for (; options.seed < KERNELS; options.seed++) {
        Arena arena = {0};
        const Module *module = generate_kernel(&arena, &options, NULL).module;
        LIST_EACH(function, &module->functions)
            LIST_EACH(block, &function->blocks)
                LIST_EACH(instr, &block->instrs)
                    count += counts(instr);
        arena_free(&arena);
    }
    return count;
}

TEST(a_compiler_with_the_fix_gets_many_more) {
    static const struct {
        const char *arch;
        Feature feature;
        bool (*counts)(const Instr *instr);
    } cases[] = {
        {"sm_90", FEATURE_ATOMICS, is_ordered_rmw},
        {"x86-64-v3", FEATURE_GLOBAL_MEMORY, is_nontemporal},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        GeneratorOptions affected = ir_options(cases[i].arch, 22);
        GeneratorOptions fixed = ir_options(cases[i].arch, 23);
        affected.required = fixed.required = FEATURE_BIT(cases[i].feature);
        affected.disabled = fixed.disabled =
            FEATURES_STRAIGHT_LINE & ~(FEATURE_BIT(FEATURE_ARITHMETIC) | fixed.required);
        assert_true(count_instrs(fixed, cases[i].counts) >
                    4 * count_instrs(affected, cases[i].counts));
        check_one_right_answer(fixed, 10);
    }
}

TEST(no_version_of_amdgpu_gets_a_bfloat_remainder) {
    static const struct {
        const char *arch;
        bool has_code;
    } cases[] = {{"gfx950", false}, {"sm_90", true}};
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        GeneratorOptions options = ir_options(cases[i].arch, 23);
        options.required = FEATURE_BIT(FEATURE_BF16);
        options.disabled =
            FEATURES_STRAIGHT_LINE & ~(FEATURE_BIT(FEATURE_ARITHMETIC) | options.required);
        assert_int_equal(count_instrs(options, is_bf16_frem) > 0, cases[i].has_code);
    }
}

TEST(a_rate_is_the_tables_only_while_the_workaround_is_needed) {
    GeneratorOptions options = ir_options("x86-64-v3", 22);
    assert_int_equal(workarounds_rate(workarounds_for(&options), CONSTRUCT_NONTEMPORAL_ACCESS, 40),
                     2);
    assert_int_equal(workarounds_rate(workarounds_for(&options), CONSTRUCT_ORDERED_RMW, 100), 100);
    options.compiler_major = 23;
    assert_int_equal(workarounds_rate(workarounds_for(&options), CONSTRUCT_NONTEMPORAL_ACCESS, 40),
                     40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_entry_exists_and_has_the_same_fix),
        cmocka_unit_test(each_workaround_has_one_compiler_and_names_real_rows),
        cmocka_unit_test(a_workaround_applies_to_its_targets_before_the_fix),
        cmocka_unit_test(a_rate_is_the_tables_only_while_the_workaround_is_needed),
        cmocka_unit_test(a_compiler_with_the_fix_gets_many_more),
        cmocka_unit_test(no_version_of_amdgpu_gets_a_bfloat_remainder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
