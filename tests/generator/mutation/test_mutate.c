#include "core/kernel_file/load.h"
#include "generator/mutation/baseline.h"
#include "generator/mutation/mutate.h"
#include "tests/generator/properties.h"
#include "tests/support/test.h"

enum { PARENTS = 8, GENERATIONS = 2 };

static const char *const archs[] = {"sm_90", "gfx950", "x86-64-v3"};

static const char *printed(Arena *arena, const Kernel *kernel) {
    Text text = {0};
    kernel_print(kernel, 0, NULL, &(PrintOptions){0}, &text);
    return text_finish(&text, arena).data;
}

static Kernel parsed(Arena *arena, const char *text, const Arch *arch) {
    KernelFile file;
    Error err;
    REQUIRE_OK(kernel_file_parse(arena, "mutant", bytes_of_string(text), &file, &err), err);
    file.kernel.module->arch = *arch;
    return file.kernel;
}

/* Reading IR runs LLVM's verifier, so this also shows that definitions dominate their uses. */
static void check_mutant(Arena *arena, const GeneratorOptions *options, const Kernel *mutant) {
    Kernel reread = parsed(arena, printed(arena, mutant), &options->arch);
    check_same_answers(options, &(Kernel){mutant->module, {mutant->launches.items, 1}}, &reread);
}

TEST(mutants_and_crosses_differ_and_have_one_right_answer) {
    for (uint32_t arch = 0; arch < COUNT_OF(archs); arch++) {
        MutationOptions options = {test_generator_options(archs[arch]), .rounds = 4};
        options.generator.launches = 2;
        uint32_t made = 0;
        for (uint64_t seed = 0; seed < PARENTS; seed++) {
            Arena arena = {0};
            options.generator.seed = seed;
            Kernel parent = generate_kernel(&arena, &options.generator, NULL), mutant, again;
            options.generator.seed += PARENTS;
            options.mate =
                seed % 2 ? generate_kernel(&arena, &options.generator, NULL).module : NULL;
            for (uint32_t i = 0; i < GENERATIONS; i++, options.generator.seed++) {
                const char *before = printed(&arena, &parent);
                if (!kernel_mutate(&arena, &parent, &options, &mutant))
                    continue;
                REQUIRE(kernel_mutate(&arena, &parent, &options, &again));
                assert_string_equal(printed(&arena, &mutant), printed(&arena, &again));
                assert_string_equal(before, printed(&arena, &parent));
                made += !string_equal(before, printed(&arena, &mutant));
                check_mutant(&arena, &options.generator, &mutant);
                parent = mutant;
            }
            arena_free(&arena);
        }
        assert_true(made * 4 >= PARENTS * GENERATIONS * 3);
    }
}

/* Each thread makes %r2 from its index and `operation`, and then runs `use`. */
static Kernel kernel_with(const char *operation, const char *use) {
    const char *text = arena_printf(
        test_arena(),
        "// lanesmith: --block 32 --arg u32[32]=1,2,3,4\n.version 8.0\n.target sm_90\n"
        ".address_size 64\n.entry k(.param .u64 p) {\n.reg .b32 %%r<4>; .reg .b64 %%rd<3>;\n"
        ".reg .pred %%p;\nld.param.u64 %%rd0, [p]; mov.u32 %%r1, %%tid.x;\n"
        "mad.wide.u32 %%rd1, %%r1, 4, %%rd0;\n%s;\n%s;\nL: ret;\n}\n",
        operation, use);
    GeneratorOptions options = test_generator_options("sm_90");
    return parsed(test_arena(), text, &options.arch);
}

TEST(a_mutant_may_change_values_but_not_how_threads_cooperate) {
    static const struct {
        const char *use;
        bool is_accepted;
    } cases[] = {
        {"st.global.u32 [%rd1], %r2", true},
        {"setp.eq.u32 %p, %r2, 0; @%p bra L; st.global.u32 [%rd1], 7", true},
        {"setp.eq.u32 %p, %r2, 0; @%p bra.uni L; st.global.u32 [%rd1], 7", false},
        {"red.global.add.u32 [%rd0], %r2", false},
        {"mad.wide.u32 %rd2, %r2, 128, %rd1; st.global.u32 [%rd2], 7", false},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        Baseline baseline;
        Kernel parent = kernel_with("and.b32 %r2, %r1, 0", cases[i].use);
        Kernel mutant = kernel_with("and.b32 %r2, %r1, 1", cases[i].use);
        if (!baseline_analyse(test_arena(), &parent, &baseline))
            fail_msg("%s has no single answer", cases[i].use);
        assert_true(baseline_accepts(&baseline, &parent));
        assert_int_equal(baseline_accepts(&baseline, &mutant), cases[i].is_accepted);
    }
}

TEST(a_parent_without_one_right_answer_has_no_mutants) {
    Kernel racy = kernel_with("add.s32 %r2, %r1, 1", "st.global.u32 [%rd0], %r2"), mutant;
    assert_false(kernel_mutate(test_arena(), &racy,
                               &(MutationOptions){test_generator_options("sm_90")}, &mutant));
}

TEST(only_a_kernel_whose_threads_keep_apart_gets_more_launches) {
    Kernel apart = kernel_with("ld.global.u32 %r2, [%rd1]", "st.global.u32 [%rd1], %r1");
    Kernel together = kernel_with("ld.global.u32 %r2, [%rd1]", "bar.sync 0");
    kernel_add_launches(test_arena(), &apart, 3, 1);
    kernel_add_launches(test_arena(), &together, 3, 1);
    REQUIRE(apart.launches.count == 3);
    assert_memory_not_equal(apart.launches.items[0].args.items[0].bytes,
                            apart.launches.items[1].args.items[0].bytes, 32 * sizeof(uint32_t));
    assert_int_equal(together.launches.count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mutants_and_crosses_differ_and_have_one_right_answer),
        cmocka_unit_test(a_mutant_may_change_values_but_not_how_threads_cooperate),
        cmocka_unit_test(a_parent_without_one_right_answer_has_no_mutants),
        cmocka_unit_test(only_a_kernel_whose_threads_keep_apart_gets_more_launches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
