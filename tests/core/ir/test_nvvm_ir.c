#include <string.h>

#include "core/ir/nvvm_ir.h"
#include "tests/core/ir/ir_support.h"

static Module *kernel_with(const char *globals, const char *attributes, const char *body) {
    return test_read_ir(bytes_of_string(arena_printf(
        test_arena(),
        "target triple = \"nvptx64-nvidia-cuda\" %s\n"
        "define ptx_kernel void @k(ptr %%p, i32 %%a, float %%f) %s {\n%s\nret void\n}\n",
        globals, attributes, body)));
}

TEST(what_the_specification_lacks_is_named) {
    static const struct {
        const char *body, *unsupported;
    } cases[] = {
        {"%x = trunc i32 %a to i7", NULL},
        {"%x = fadd fast float %f, %f", NULL},
        {"store volatile i32 %a, ptr %p, align 1", NULL},
        {"%x = call i8 @llvm.fshl.i8(i8 1, i8 2, i8 3)", NULL},
        {"%x = call <2 x i16> @llvm.ctpop.v2i16(<2 x i16> zeroinitializer)", NULL},
        {"%x = atomicrmw xchg ptr %p, i128 1 monotonic", NULL},
        {"%x = call i32 @llvm.nvvm.read.ptx.sreg.ntid.y()", NULL},
        {"%x = call i7 @llvm.fshl.i7(i7 1, i7 2, i7 3)", "llvm.fshl at this type (line 3)"},
        {"%x = atomicrmw add ptr %p, i16 1 monotonic", "atomicrmw add at this type (line 3)"},
        {"%x = atomicrmw nand ptr %p, i32 1 monotonic", "atomicrmw nand (line 3)"},
        {"%x = load atomic i32, ptr %p monotonic, align 4", "load atomic (line 3)"},
        {"%x = call i64 @llvm.readsteadycounter()", "an intrinsic that is not modelled (line 3)"},
        {"%x = va_arg ptr %p, i32", "an instruction that is not modelled (line 3)"},
        {"fence acquire", "fence (line 3)"},
        {"%x = freeze i32 %a", "freeze (line 3)"},
        {"%x = call float @llvm.fabs.f32(float %f)", "llvm.fabs (line 3)"},
        {"%x = load {i32, <2 x half>}, ptr %p", "a 16-bit float type (line 3)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found = nvvm_find_unsupported(test_arena(), kernel_with("", "", cases[i].body));
        assert_string_equal(found ? found : "", cases[i].unsupported ? cases[i].unsupported : "");
    }
}

TEST(shared_memory_has_no_initial_value_and_subnormals_no_attribute) {
    Arena *arena = test_arena();
    assert_null(
        nvvm_find_unsupported(arena, kernel_with("@s = addrspace(3) global i32 undef", "", "")));
    assert_non_null(
        nvvm_find_unsupported(arena, kernel_with("@s = addrspace(3) global i32 1", "", "")));
    assert_non_null(nvvm_find_unsupported(
        arena, kernel_with("", "\"denormal-fp-math-f32\"=\"preserve-sign\"", "")));
}

TEST(only_a_stronger_ordering_than_monotonic_is_relied_on) {
    assert_false(
        nvvm_relies_on_ordering(kernel_with("", "", "%x = atomicrmw add ptr %p, i32 1 monotonic")));
    assert_true(
        nvvm_relies_on_ordering(kernel_with("", "", "%x = atomicrmw add ptr %p, i32 1 acquire")));
}

static const char *adapted(const char *text) {
    return nvvm_adapt_text(test_arena(), bytes_of_string(text)).data;
}

TEST(adapting_text_changes_only_what_it_must) {
    static const char own[] = "; target triple = \"x\"\n\n  target  datalayout=\"e\" ; mine\n"
                              "target triple = \"nvptx64\"\n!nvvmir.version = !{!0}\n";
    assert_string_equal(adapted(own),
                        "; target triple = \"x\"\n\n  target  datalayout=\"" NVVM_DATA_LAYOUT
                        "\" ; mine\ntarget triple = \"nvptx64-nvidia-cuda\"\n"
                        "!nvvmir.version = !{!0}\n");
    const char *bare = adapted("; a comment\ndefine void @k() {\n ret void\n}\n!7 = !{}");
    assert_true(string_starts_with(bare, "; a comment\ntarget datalayout"));
    assert_non_null(strstr(bare, "!7 = !{}\n!nvvmir.version = !{!8}\n"));
    assert_string_equal(adapted(bare), bare);
    assert_int_equal(test_read_ir(bytes_of_string(bare))->arch.family, ARCH_NVIDIA);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_specification_lacks_is_named),
        cmocka_unit_test(shared_memory_has_no_initial_value_and_subnormals_no_attribute),
        cmocka_unit_test(only_a_stronger_ordering_than_monotonic_is_relied_on),
        cmocka_unit_test(adapting_text_changes_only_what_it_must),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
