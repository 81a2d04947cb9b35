#include <string.h>

#include "tests/core/ptx/ptx_support.h"

static const Module *unusual_module(void) {
    return test_read_ptx(test_read_file("tests/data/ptx/unusual.ptx").data);
}

TEST(what_is_not_modelled_is_printed_unchanged) {
    static const char *const kept[] = {
        ".param .u64 .ptr .global .align 16 in",
        ".maxnreg 64\n.reqntid 128, 1, 1\n.minnctapersm 1\n",
        ".global .attribute(.managed) .align 8 .u64 table[3] = {later, 0, 0xffffffffffffffff};",
        "pairs[4] = {0f3FC00000, 0fBE800000, 0f7FC00001};",
        "again:\n    .pragma \"nounroll\";\n",
        "mov.b32 low_1, %dynamic_smem_size;",
        "@!p mbarrier.try_wait.parity.shared::cta.b64 p, [gate+0], low_1;",
        "m64n8k16.f32.f16.f16 {%f0, %f1, %f2, %f3}, %rd1, %rd2, p, 1, -1, 0, 0;",
    };
    const char *text = test_print_ptx(unusual_module());
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        assert_contains(text, kept[i]);
    assert_ptxas_accepts(text, "sm_90a");
    assert_string_equal(test_print_ptx(test_read_ptx(text)), text);
}

TEST(a_batch_keeps_its_modules_apart) {
    const Module *modules[] = {unusual_module(), unusual_module()};
    Text out = {0};
    ptx_language.print_batch(modules, COUNT_OF(modules), &(PrintOptions){0}, &out);
    const char *text = text_finish(&out, test_arena()).data;
    assert_contains(text, "k1_table[3] = {k1_later, ");
    assert_contains(text, ".entry k0_kernel(");
    assert_contains(text, " vprintf(");
    assert_ptxas_accepts(text, "sm_90a");
    assert_int_equal(test_read_ptx(text)->functions.count, 5);
}

static const char *printed_for(const char *text, const char *arch_name) {
    Arch arch = test_nvidia_arch(arch_name);
    Text out = {0};
    ptx_language.print(test_read_ptx(text), &(PrintOptions){.arch = &arch}, &out);
    return text_finish(&out, test_arena()).data;
}

TEST(the_version_is_the_least_that_serves) {
    static const char uses_bmsk[] = ".entry k() { .reg .b32 r; bmsk.wrap.b32 r, 1, 2; }";
    assert_contains(printed_for(".entry k() { ret; }", "sm_75"), ".version 6.3\n.target sm_75\n");
    assert_contains(printed_for(uses_bmsk, "sm_80"), ".version 7.6\n.target sm_80\n");
    assert_contains(printed_for(uses_bmsk, "sm_120f"), ".version 8.8\n.target sm_120f\n");
    assert_contains(printed_for(".version 8.5 .target sm_80", "sm_90"),
                    ".version 8.5\n.target sm_90\n");
    assert_contains(printed_for(".version 8.5 .target sm_80", "sm_110"), ".version 9.0\n");
}

TEST(added_registers_and_blocks_get_names_of_their_own) {
    Arena *arena = test_arena();
    Module *module = test_read_ptx(".entry k() { .reg .b32 %r1; $L1: not.b32 %r1, %r1; bra $L1; }");
    Function *kernel = module->functions.items;
    const Type *word = type_bits(32);
    Operand added = operand_variable(function_add_variable(module, kernel, word, NULL), word);
    uint32_t index = function_add_block(module, kernel, NULL);
    Block *block = &kernel->blocks.items[index];
    LIST_PUSH(arena, &block->instrs,
              PTX_BUILD(arena, "add.rn.f32", added, added, operand_constant(word, 1)));
    LIST_PUSH(arena, &block->instrs, PTX_BUILD(arena, "bra", operand_block(index)));
    const char *text = test_print_ptx(module);
    assert_contains(text, "$L1_2:\n    add.rn.f32 %r1_1, %r1_1, 0f00000001;\n    bra $L1_2;\n");
    assert_ptxas_accepts(text, "sm_90");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_modelled_is_printed_unchanged),
        cmocka_unit_test(a_batch_keeps_its_modules_apart),
        cmocka_unit_test(the_version_is_the_least_that_serves),
        cmocka_unit_test(added_registers_and_blocks_get_names_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
