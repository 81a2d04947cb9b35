/* What the C++ printer writes, and what it refuses. */
#include <string.h>

#include "core/ir/cxx/cxx.h"
#include "core/ir/cxx/spellings.h"
#include "generator/generator.h"
#include "tests/core/ir/ir_support.h"

#define CUDA_MODULE "target triple = \"nvptx64-nvidia-cuda\"\n"

static Module *read_kernel(const char *before, const char *body) {
    return test_read_ir(bytes_of_string(arena_printf(
        test_arena(),
        CUDA_MODULE "%s\ndefine ptx_kernel void @k(ptr addrspace(1) %%p, i32 %%a, i32 %%b, "
                    "float %%x) {\nentry:\n%s\nret void\n}\n",
        before, body)));
}

static const char *print(const Module *module) {
    Text text = {0};
    Error err;
    REQUIRE_OK(cxx_can_print(module, &err), err);
    cxx_print(module, NULL, &text);
    return text_finish(&text, test_arena()).data;
}

#define STORE(type) "\nstore " type " %r, ptr addrspace(1) %p"

TEST(spellings_are_defined_whatever_the_operands) {
    /* The parameters are v0 to v3. */
    static const char *const cases[][2] = {
        {"%r = add nsw i32 %a, %b" STORE("i32"), "*(any_uint *)v0 = v1 + v2;"},
        {"%s = ashr i32 %a, 24\n%t = trunc i32 %b to i8\n%u = sext i8 %t to i32\n"
         "%r = mul i32 %s, %u" STORE("i32"),
         "= (v1 >> 24) * (signed char)v2;"},
        {"%c = icmp slt i32 %a, %b\nbr i1 %c, label %less, label %done\nless:\n%r = add i32 %a, "
         "1" STORE("i32") "\nbr label %done\ndone:",
         "*(any_int *)v0 = v1 + 1;"},
        {"%r = shl i32 %a, %b" STORE("i32"), "= v1 << (v2 & 31);"},
        {"%c = and i32 %b, 7\n%r = shl i32 %a, %c" STORE("i32"), "= v1 << (v2 & 7u);"},
        {"%r = fptoui float %x to i32" STORE("i32"), "v3 > 0 ? (unsigned)v3 : 0;"},
        {"%m = call float @llvm.fabs.f32(float %x)\n%c = fcmp olt float %m, 256.0\n"
         "%s = select i1 %c, float %m, float 0.0\n%r = fptoui float %s to i8" STORE("i8"),
         "= (unsigned char)((v4 < 256.0f) ? v4 : 0.0f);"},
        {"%m = fmul float %x, %x\n%r = fadd float %m, %x" STORE("float"),
         "= __fmul_rn(v3, v3) + v3;"},
        {"%m = fmul contract float %x, %x\n%r = fadd float %m, %x" STORE("float"),
         "= __fadd_rn(v3 * v3, v3);"},
        {"%r = fneg float %x" STORE("float"), "__float_as_uint(v3) ^ 1u << 31"},
        {"%n = fneg float %x\n%r = fadd float %n, %x" STORE("float"), "= -v3 + v3;"},
        {"store i32 %a, ptr addrspace(1) %p, align 2", "memcpy(v0, &v4, 4);"},
        {"%far = getelementptr i8, ptr addrspace(1) %p, i32 -99\n"
         "%q = getelementptr i8, ptr addrspace(1) %far, i32 103\nstore i32 %a, ptr addrspace(1) %q",
         "*(any_uint *)(v0 + 4) = v1;"},
        {"%r = atomicrmw add ptr addrspace(1) %p, i32 %a syncscope(\"block\") release",
         "__threadfence_block();\n  atomicAdd_block((unsigned *)v0, v1);"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(print(read_kernel("", cases[i][0])), cases[i][1]);
}

TEST(a_loop_swaps_its_phis_at_once) {
    const char *text = print(read_kernel(
        "", "br label %test\ntest:\n%r = phi i32 [%a, %entry], [%s, %body]\n"
            "%s = phi i32 [%b, %entry], [%r, %body]\n%c = icmp ult i32 %r, %s\n"
            "br i1 %c, label %body, label %done\nbody:\nbr label %test\ndone:" STORE("i32")));
    assert_contains(text, "  while (v4 < v5) {\n    unsigned v6 = v4;\n    v4 = v5;\n"
                          "    v5 = v6;\n  }\n");
}

TEST(types_and_attributes_choose_what_only_source_has) {
    const char *text = print(read_kernel(
        "define internal fastcc i5 @get(<{i5, i30}> %s) {\n"
        "%r = extractvalue <{i5, i30}> %s, 0\nret i5 %r\n}",
        "%u = alloca [4 x i8], align 4\nstore float %x, ptr %u\n%w = load i32, ptr %u\n"
        "%t = trunc i32 %w to i30\n%s = insertvalue <{i5, i30}> zeroinitializer, i30 %t, 1\n"
        "%f = call fastcc i5 @get(<{i5, i30}> %s)\n%r = zext i5 %f to i32" STORE("i32")));
    assert_contains(text, "struct __attribute__((packed)) S0 {\n  unsigned f0 : 5;\n"
                          "  long long f1 : 30;\n  __device__ unsigned char helper0() const;\n};");
    assert_contains(text, "union U0 {\n  float f0;\n  int f1;\n};");
    assert_contains(text, ".helper0()");
}

TEST(a_file_has_only_the_includes_that_it_needs) {
    assert_null(strstr(print(read_kernel("", "%r = add i32 %a, %b" STORE("i32"))), "#include"));
    const char *text = print(read_kernel("", "%r = fptrunc float %x to half" STORE("half")));
    assert_true(string_starts_with(text, "#include <cuda_fp16.h>\ntypedef"));
}

TEST(what_has_no_spelling_is_refused_by_name) {
    static const char *const cases[][3] = {
        {"", "%r = frem float %x, %x" STORE("float"), "`frem`"},
        {"", "%r = ptrtoint ptr addrspace(1) %p to i64" STORE("i64"), "`ptrtoint`"},
        {"declare void @outside()", "call void @outside()", "a call of anything but"},
        {"@dynamic = external addrspace(3) global [0 x i32]", "", "the variable `dynamic`"},
        {"", "%r = load <2 x ptr>, ptr addrspace(1) %p" STORE("<2 x ptr>"), "a type that"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err;
        assert_false(cxx_can_print(read_kernel(cases[i][0], cases[i][1]), &err));
        assert_contains(err.message, cases[i][2]);
    }
}

TEST(every_spelling_is_for_a_row_of_the_ir) {
    const CxxSpellingGroup *groups[] = {&cxx_integer_spellings, &cxx_float_spellings,
                                        &cxx_cuda_spellings, &cxx_hip_spellings};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (uint32_t row = 0; row < groups[i]->count; row++)
            if (!ir_op_find(groups[i]->rows[row].row))
                fail_msg("no row is called %s", groups[i]->rows[row].row);
}

static const Module *generate(const char *arch, uint64_t seed) {
    GeneratorOptions options = {&ir_language, test_ir_arch(arch), seed, .for_source = true};
    return generate_kernel(test_arena(), &options, NULL).module;
}

TEST(generated_kernels_can_be_printed) {
    enum { SEEDS = 50 };
    static const char *const chips[] = {"sm_75", "sm_120a", "gfx950", "gfx1100"};
    for (uint32_t i = 0; i < COUNT_OF(chips) * SEEDS; i++)
        print(generate(chips[i / SEEDS], i));
}

TEST(a_saved_kernel_gives_the_same_source) {
    enum { SEEDS = 8 };
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        const Module *module = generate(seed % 2 ? "sm_90" : "gfx942", seed);
        Module *saved = test_read_ir(test_print_ir(module, 0));
        saved->arch = module->arch;
        assert_string_equal(print(saved), print(module));
    }
}

TEST(no_goto_jumps_back_over_a_declaration) {
    const char *text = print(read_kernel(
        "", "%skips = icmp eq i32 %a, 0\nbr i1 %skips, label %test, label %body\n"
            "body:\nstore i32 %b, ptr addrspace(1) %p\nbr label %test\n"
            "test:\n%r = load i32, ptr addrspace(1) %p\n%again = icmp ult i32 %r, %a\n"
            "br i1 %again, label %body, label %done\n"
            "done:\n%s = load i32, ptr addrspace(1) %p\nstore i32 %s, ptr addrspace(1) %p"));
    assert_contains(text, "{\n  unsigned v4;\n");
    assert_contains(text, "  v4 = *(any_uint *)v0;");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_are_defined_whatever_the_operands),
        cmocka_unit_test(a_loop_swaps_its_phis_at_once),
        cmocka_unit_test(types_and_attributes_choose_what_only_source_has),
        cmocka_unit_test(a_file_has_only_the_includes_that_it_needs),
        cmocka_unit_test(what_has_no_spelling_is_refused_by_name),
        cmocka_unit_test(every_spelling_is_for_a_row_of_the_ir),
        cmocka_unit_test(generated_kernels_can_be_printed),
        cmocka_unit_test(a_saved_kernel_gives_the_same_source),
        cmocka_unit_test(no_goto_jumps_back_over_a_declaration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
