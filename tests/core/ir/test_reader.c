#include <string.h>

#include "tests/core/ir/ir_support.h"

static const char *read_error(const char *text) {
    Error err;
    assert_null(
        ir_language.read(test_arena(), &(Source){"k.ll", bytes_of_string(text), NULL}, &err));
    return arena_string(test_arena(), err.message);
}

/* What the text is printed as. That must be valid, and print as itself. */
static const char *reprint(const char *text) {
    Bytes printed = test_print_ir(test_read_ir(bytes_of_string(text)), 0);
    assert_string_equal(test_print_ir(test_read_ir(printed), 0).data, printed.data);
    return printed.data;
}

TEST(errors_name_file_line_and_cause) {
    assert_contains(read_error("define void @k() {\n  %a = add i32 %b\n}"),
                    "k.ll:3:1: error: expected ','");
    const char *invalid = read_error("define void @k() {\n  %a = add i32 %b, 1\n"
                                     "  %b = add i32 1, 1\n  ret void\n}");
    assert_contains(invalid, "k.ll:2:3: invalid IR: Instruction does not dominate all uses");
    assert_contains(read_error("BC\xc0\xde junk"), "k.ll");
    assert_contains(read_error("target triple = \"aarch64\""), "k.ll: the triple 'aarch64'");
    assert_contains(read_error("target datalayout = \"E\""), "byte order");
}

TEST(an_abort_in_llvm_is_an_error) {
    assert_contains(read_error("define void @k() {\n  %a = add i32 %a, 1\n  ret void\n}\n"
                               "!llvm.module.flags = !{!0}\n"
                               "!0 = !{i32 2, !\"Debug Info Version\", i32 3}\n"),
                    "k.ll: ");
}

TEST(a_type_too_large_to_spell_is_refused) {
    Text text = {0};
    text_append(&text, "%t0 = type i8\n");
    for (unsigned i = 0; i < 16; i++)
        text_printf(&text, "%%t%u = type {%%t%u, %%t%u}\n", i + 1, i, i);
    text_append(&text, "@g = external global %t16\n");
    assert_contains(read_error(text_finish(&text, test_arena()).data), "16,384 fields");
}

TEST(the_architecture_comes_from_the_best_evidence) {
    static const struct {
        const char *text, *given, *expected;
    } cases[] = {
        {"define void @k() { ret void }", NULL, "x86-64-v3"},
        {"define amdgpu_kernel void @k() { ret void }", NULL, "gfx950"},
        {"define ptx_kernel void @k() { ret void }", NULL, "sm_90"},
        {"define void @k() { ret void }", "gfx1100", "gfx1100"},
        {"define void @k(ptr addrspace(1) %p) { ret void }", NULL, "gfx950"},
        {"define void @k(ptr addrspace(1) %p) { ret void }", "sm_80", "sm_80"},
        {"define amdgpu_gfx void @k() { ret void }", "sm_80", "gfx950"},
        {"define void @k() { call i32 @llvm.nvvm.read.ptx.sreg.tid.x() ret void }", NULL, "sm_90"},
        {"define void @k() \"target-cpu\"=\"gfx942\" { ret void }", NULL, "gfx942"},
        {"define void @k() \"target-cpu\"=\"tonga\" { ret void }", "x86-64", "x86-64"},
        {"target triple = \"nvptx64-nvidia-cuda\"", "gfx1100", "sm_90"},
        {"define amdgpu_kernel void @k() \"target-cpu\"=\"gfx942\" { ret void }", "gfx90a",
         "gfx942"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arch given = test_ir_arch(cases[i].given ? cases[i].given : "x86-64");
        Source source = {"k.ll", bytes_of_string(cases[i].text), cases[i].given ? &given : NULL};
        Error err;
        Module *module = ir_language.read(test_arena(), &source, &err);
        REQUIRE_OK(module, err);
        assert_string_equal(module->arch.name, cases[i].expected);
    }
}

TEST(instructions_get_their_source_lines) {
    const Module *module = test_read_ir(
        bytes_of_string("; define nothing\n"
                        "declare i32 @llvm.nvvm.barrier0.popc(i32)\n"
                        "define ptx_kernel void @k(i32 %x) {\n"
                        "entry: ; a comment\n"
                        "  %\"a = b\" = tail call i32 @llvm.nvvm.barrier0.popc(i32 %x)\n"
                        "\n"
                        "  switch i32 %x, label %0 [\n"
                        "    i32 1, label %0\n"
                        "  ]\n"
                        "0: ret void\n"
                        "}\n"));
    const Function *function = module->functions.items;
    const Block *entry = function->blocks.items;
    assert_int_equal(function->line, 3);
    for (uint32_t i = 0; i < entry->instrs.count; i++)
        assert_int_equal(entry->instrs.items[i].line, i + 1 < entry->instrs.count ? 5 : 7);
    assert_int_equal(function->blocks.items[1].instrs.items->line, 10);
}

TEST(constants_keep_every_bit) {
    const char *text = reprint("@a = global i128 u0x80000000000000010000000000000002\n"
                               "@b = global <2 x float> splat (float 0x7FF0000020000000)\n"
                               "@c = constant [2 x i8] c\"a\\FF\"\n"
                               "@d = global ptr getelementptr ({i8, i64}, ptr @a, i64 0, i32 1)\n"
                               "declare void @f(i100 range(i100 -5, 36893488147419103232))\n"
                               "@e = global ptr @f\n");
    assert_contains(text, "i128 -170141183460469231713240559642174554110");
    assert_contains(text, "<float 0x7FF0000020000000, float 0x7FF0000020000000>");
    assert_contains(text, "[i8 97, i8 -1]");
    assert_contains(text, "getelementptr (i8, ptr @a, i64 8)");
    assert_contains(text, "range(i100 1267650600228229401496703205371, 36893488147419103232)");
}

TEST(what_is_not_modelled_prints_back) {
    const char *text =
        reprint("declare i32 @printf(ptr, ...)\n"
                "define x86_fp80 @k(ptr %list, x86_fp80 %x) strictfp \"odd\\22key\"=\"1\" {\n"
                "  %1 = va_arg ptr %list, i32\n"
                "  %2 = call i32 asm \"mov $1, $0\", \"=r,r\"(i32 %1)\n"
                "  %3 = call i32 (ptr, ...) @printf(ptr null, i32 %2, i256 -7)\n"
                "  %4 = call i64 @llvm.read_register.i64(metadata !{!\"rsp\"})\n"
                "  %5 = fadd x86_fp80 %x, 0xK3FFF8000000000000000\n"
                "  ret x86_fp80 %5\n"
                "}\n");
    assert_contains(text, "\"odd\\22key\"=\"1\"");
    assert_contains(text, "%v2 = va_arg ptr %list, i32\n");
    assert_contains(text, "asm \"mov $1, $0\", \"=r,r\"(i32 %v2)");
    assert_contains(text, "call i32 (ptr, ...) @printf(ptr null, i32 %v3, i256 -7)");
    assert_contains(text, "fadd x86_fp80 %x, 0xK3FFF8000000000000000");
}

TEST(flags_scopes_and_limits_survive) {
    static const char *const parts[] = {
        "(ptr addrspace(4) byref({ i8, i32 }) align 4 %s, ptr noalias %p, float nofpclass(3) %x)",
        "\"amdgpu-flat-work-group-size\"=\"1,256\"",
        "getelementptr inbounds nuw i8, ptr %p, i64 4",
        ("atomicrmw volatile fadd ptr %q, float %x syncscope(\"wavefront-one-as\") acquire, align "
         "4, "
         "!amdgpu.no.remote.memory !{}"),
        "call reassoc nnan ninf nsz arcp contract afn noundef float @llvm.sqrt.f32(float %a)",
        "fence syncscope(\"one-as\") seq_cst",
    };
    const char *text = reprint(arena_printf(
        test_arena(),
        "define amdgpu_kernel void @k%s %s {\n%%q = %s\n%%a = %s\n%%b = %s\n%s\nret void\n}",
        parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(text, parts[i]);
}

TEST(bitcode_reads_like_its_text) {
    Bytes text = test_read_file("crashes/amdgpu/perm-loses-sign-byte.ll");
    assert_string_equal(test_print_ir(test_read_ir(test_run_llvm(19, "llvm-as", text)), 0).data,
                        test_print_ir(test_read_ir(text), 0).data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_name_file_line_and_cause),
        cmocka_unit_test(an_abort_in_llvm_is_an_error),
        cmocka_unit_test(a_type_too_large_to_spell_is_refused),
        cmocka_unit_test(the_architecture_comes_from_the_best_evidence),
        cmocka_unit_test(instructions_get_their_source_lines),
        cmocka_unit_test(constants_keep_every_bit),
        cmocka_unit_test(what_is_not_modelled_prints_back),
        cmocka_unit_test(flags_scopes_and_limits_survive),
        cmocka_unit_test(bitcode_reads_like_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
