#include <string.h>

#include "core/base/map.h"
#include "core/base/process.h"
#include "core/base/tool.h"
#include "core/ir/nvvm_ir.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

enum { CENSUS_KERNELS = 1500, COVERAGE_KERNELS = 40000, BATCH_KERNELS = 25, MOST_STEPS = 30000 };

static const char *const arch_names[] = {"gfx90a",  "gfx942",  "gfx950",   "gfx1030",
                                         "gfx1100", "gfx1201", "sm_75",    "sm_90",
                                         "sm_100a", "x86-64",  "x86-64-v3"};

static GeneratorOptions options_for(const char *arch, uint64_t seed) {
    GeneratorOptions options = {.language = &ir_language, .seed = seed};
    ArchFamily family = *arch == 'g' ? ARCH_AMD : *arch == 's' ? ARCH_NVIDIA : ARCH_X86;
    Error err;
    REQUIRE_OK(arch_parse(family, arch, &options.arch, &err), err);
    return options;
}

TEST(a_seed_fixes_the_kernel) {
    check_seed_fixes_kernel(options_for("gfx950", 1), 30);
    check_seed_fixes_kernel(options_for("sm_90", 1), 30);
}

TEST(kernels_have_one_right_answer_and_are_cheap_to_run) {
    uint64_t steps = 0;
    for (uint32_t i = 0; i < COUNT_OF(arch_names); i++)
        steps += check_one_right_answer(options_for(arch_names[i], UINT64_C(1000) * i), 40);
    assert_in_range(steps / COUNT_OF(arch_names), 1, MOST_STEPS);
}

TEST(printed_kernels_read_back) {
    check_round_trip(options_for("gfx950", 1), 20);
    check_round_trip(options_for("sm_100a", 1), 20);
    check_round_trip(options_for("x86-64-v3", 1), 20);
}

TEST(kernels_for_libnvvm_are_nvvm_ir_with_one_right_answer) {
    GeneratorOptions options = options_for("sm_100", 1);
    options.for_nvvm = true;
    options.compiler_major = NVVM_LLVM_MAJOR;
    check_one_right_answer(options, 30);
    for (; options.seed <= CENSUS_KERNELS; options.seed++) {
        Arena arena = {0};
        const Module *module = generate_kernel(&arena, &options, NULL).module;
        const char *unsupported = nvvm_find_unsupported(&arena, module);
        if (unsupported)
            fail_msg("seed %u has %s", (unsigned)options.seed, unsupported);
        assert_false(nvvm_relies_on_ordering(module));
        arena_free(&arena);
    }
}

static void assert_a_quarter_or_more(uint32_t count) {
    assert_in_range(count, CENSUS_KERNELS / 4, CENSUS_KERNELS / 2);
}

TEST(the_default_mix_has_its_shares) {
    static const char *const names[] = {"gfx950", "sm_90", "x86-64-v3"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        GeneratorOptions options = options_for(names[i], 1);
        Census census = take_census(options, CENSUS_KERNELS);
        assert_in_range(census.instructions / census.kernels, 180, 220);
        assert_a_quarter_or_more(census.with_small_floats);
        assert_a_quarter_or_more(census.with_feature[FEATURE_ATOMICS]);
        if (options.arch.family == ARCH_X86)
            assert_int_equal(census.with_lockstep, 0);
        else
            assert_a_quarter_or_more(census.with_lockstep);
    }
}

TEST(a_feature_is_used_unless_it_is_disabled) {
    Census usual = take_census(options_for("gfx950", 1), CENSUS_KERNELS / 2);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        GeneratorOptions options = options_for("gfx950", 1);
        options.disabled = FEATURE_BIT(feature);
        bool is_only_in_ptx = feature == FEATURE_VIDEO || feature == FEATURE_CONSTANTS ||
                              feature == FEATURE_PREDICATION;
        if ((usual.with_feature[feature] == 0) != is_only_in_ptx)
            fail_msg("%u kernels have %s", usual.with_feature[feature], feature_name(feature));
        if (take_census(options, 20).with_feature[feature] > 0)
            fail_msg("%s is used although disabled", feature_name(feature));
    }
}

TEST(any_set_of_features_and_any_size_will_do) {
    Random random = random_seeded(1);
    for (uint32_t i = 0; i < 150; i++) {
        GeneratorOptions options = options_for(RANDOM_PICK(&random, arch_names), i);
        options.disabled = i < FEATURE_COUNT ? ~FEATURE_BIT(i) : random_next(&random);
        options.instructions = i % 25 == 0 ? 1500 : random_between(&random, 1, 100);
        options.launches = 1;
        check_one_right_answer(options, 1);
    }
}

static bool only_holds_pointers(IrTypeSet set) {
    return set && !(set & (IR_INTEGER | IR_FLOAT));
}

/* All but the approximations, and what concerns pointers, control flow or scheduling. */
static bool must_be_generated(const IrOp *op) {
    if (op->frequency == IR_FREQUENCY_NEVER)
        return false;
    if (op->family <= IR_FAMILY_CONVERT)
        return op->family != IR_FAMILY_APPROXIMATE && !only_holds_pointers(op->types) &&
               !only_holds_pointers(op->other_types);
    return op->family == IR_FAMILY_WARP || op->family == IR_FAMILY_MATRIX ||
           op->action == IR_DO_UPDATE || op->action == IR_DO_COMPARE_SWAP;
}

typedef struct Seen {
    Map rows;
    IrFlags flags;
    bool range;
} Seen;

static void see_module(Seen *seen, const Module *module) {
    LIST_EACH(function, &module->functions)
        LIST_EACH(block, &function->blocks)
            LIST_EACH(instr, &block->instrs) {
                const char *name = instr->opcode->name;
                map_put(test_arena(), &seen->rows, name, strlen(name), 0);
                seen->flags |= instr->flags;
                seen->range |= ir_range(instr) != NULL;
            }
}

/* NULL if there is none. */
static const char *first_unseen_row(const Seen *seen, const Arch *arch) {
    for (uint32_t i = 0, unused; i < ir_op_count(); i++) {
        const IrOp *op = ir_op_at(i);
        if (must_be_generated(op) && ir_op_available(op, arch, 0) &&
            !map_find(&seen->rows, op->opcode.name, strlen(op->opcode.name), &unused))
            return op->opcode.name;
    }
    return NULL;
}

/* Half of the kernels leave out the commonest features, to reach the rare rows sooner. */
static void see_every_row(Seen *seen, const char *arch) {
    const FeatureSet common = (FEATURE_BIT(FEATURE_PACKED) - 1) | FEATURE_BIT(FEATURE_IDIOMS);
    GeneratorOptions options = options_for(arch, 0);
    options.launches = 1;
    for (const char *unseen; (unseen = first_unseen_row(seen, &options.arch)); options.seed++) {
        if (options.seed == COVERAGE_KERNELS)
            fail_msg("%s is never generated for %s", unseen, arch);
        Arena arena = {0};
        options.disabled = options.seed % 2 ? common : 0;
        see_module(seen, generate_kernel(&arena, &options, NULL).module);
        arena_free(&arena);
    }
}

TEST(every_exact_row_and_every_promise_is_generated) {
    const IrFlags promises = IR_NUW | IR_NSW | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_SAMESIGN |
                             IR_INBOUNDS | IR_FAST_MATH;
    Seen seen = {0};
    for (uint32_t i = 0; i < COUNT_OF(arch_names); i++)
        see_every_row(&seen, arch_names[i]);
    assert_int_equal(seen.flags & promises, promises);
    assert_true(seen.range);
}

static void assert_batch_verifies(GeneratorOptions options) {
    Arena *arena = test_arena();
    const Module *modules[BATCH_KERNELS];
    for (uint32_t i = 0; i < BATCH_KERNELS; i++, options.seed++)
        modules[i] = generate_kernel(arena, &options, NULL).module;
    Text text = {0};
    ir_language.print_batch(modules, BATCH_KERNELS,
                            &(PrintOptions){.compiler_major = options.compiler_major}, &text);
    Error err;
    ProcessResult result;
    const char *folder = arena_printf(arena, "/usr/lib/llvm-%u/bin", options.compiler_major);
    const char *argv[] = {tool_find(arena, "opt", folder, &err), "-passes=verify",
                          "-disable-output", NULL};
    REQUIRE_OK(argv[0], err);
    REQUIRE(string_starts_with(argv[0], folder));
    ProcessSpec spec = {.argv = argv, .input = text_finish(&text, arena)};
    REQUIRE_OK(process_run(arena, &spec, &result, &err), err);
    if (!process_succeeded(&result))
        fail_msg("%s, LLVM %u: %s", options.arch.name, options.compiler_major, result.errors.data);
}

TEST(llvm_19_and_22_verify_a_batch_for_each_architecture) {
    static const uint32_t majors[] = {19, 22};
    for (uint32_t i = 0; i < COUNT_OF(arch_names) * COUNT_OF(majors); i++) {
        GeneratorOptions options =
            options_for(arch_names[i / COUNT_OF(majors)], (uint64_t)BATCH_KERNELS * i);
        options.compiler_major = majors[i % COUNT_OF(majors)];
        assert_batch_verifies(options);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_fixes_the_kernel),
        cmocka_unit_test(kernels_have_one_right_answer_and_are_cheap_to_run),
        cmocka_unit_test(printed_kernels_read_back),
        cmocka_unit_test(kernels_for_libnvvm_are_nvvm_ir_with_one_right_answer),
        cmocka_unit_test(the_default_mix_has_its_shares),
        cmocka_unit_test(a_feature_is_used_unless_it_is_disabled),
        cmocka_unit_test(any_set_of_features_and_any_size_will_do),
        cmocka_unit_test(every_exact_row_and_every_promise_is_generated),
        cmocka_unit_test(llvm_19_and_22_verify_a_batch_for_each_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
