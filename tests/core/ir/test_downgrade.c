/* The older spellings were worked out from LangRef, and the bits with Python's struct. */
#include "core/ir/reader/downgrade.h"
#include "core/ir/upgrade.h"
#include "tests/core/ir/ir_support.h"

static const char *downgraded(const char *text, uint32_t llvm) {
    return ir_downgrade(test_arena(), bytes_of_string(text), llvm).text.data;
}

TEST(each_spelling_is_lowered_only_for_an_older_llvm) {
    static const struct {
        uint32_t since;
        const char *newer, *older;
    } cases[] = {
        {24, "addrspacecast nonnull ptr %a", "addrspacecast  ptr %a"},
        {24, "@llvm.nvvm.fadd.ftz.f32(float %a, float 1.0, /* rnd=rz */ i32 0) #1",
         "@llvm.nvvm.add.rz.ftz.f(float %a, float 1.0) #1"},
        {24, "@llvm.nvvm.fadd.f64(double %a, double %b, i32 3)",
         "@llvm.nvvm.add.rm.d(double %a, double %b)"},
        {23, "b1: store <2 x b16> %b8, ptr %b", "b1: store <2 x i16> %b8, ptr %b"},
        {23, "@f(ptr dead_on_return(4) %a, ptr dead_on_return %b) flatten prefalign(16)",
         "@f(ptr  %a, ptr dead_on_return %b) \"flatten\" "},
        {23, "target triple = \"amdgpu9.0a-amd-amdhsa\"", "target triple = \"amdgcn-amd-amdhsa\""},
        {23, "fmul float %a, f0x3FB8AA3B", "fmul float %a, 0x3FF7154760000000"},
        {23, "<half f0x3C00, bfloat f0x3F80>", "<half 0xH3C00, bfloat 0xR3F80>"},
        {23, "double f0x0000000000000001", "double 0x0000000000000001"},
        {23, "phi half [ -inf, %a ], [ +qnan, %b ]", "phi half [ 0xHFC00, %a ], [ 0xH7E00, %b ]"},
        {23, "splat (bfloat +nan(0x3F))", "splat (bfloat 0xR7FFF)"},
        {23, "float -snan(0x1)", "float 0xFFF0000020000000"},
        {23, "float -0x1.8p+1", "float 0xC008000000000000"},
        {23, "@f(float 1.000000e-01, double 1.000000e-01, half 1.0e-01)",
         "@f(float 0x3FB99999A0000000, double 1.000000e-01, half 0xH2E66)"},
        {23, "denormal_fpenv(dynamic)", "\"denormal-fp-math\"=\"dynamic\""},
        {23, "denormal_fpenv(ieee, float: preservesign|positivezero)",
         "\"denormal-fp-math\"=\"ieee\" \"denormal-fp-math-f32\"=\"preserve-sign,positive-zero\""},
        {23, "{ noipa }", "{ \"noipa\" }"},
        {23, "uitofp nsz nneg i8 %a", "uitofp  nneg i8 %a"},
        {23, "call void @llvm.amdgcn.load.async.to.lds.p1(",
         "call void @llvm.amdgcn.load.to.lds.p1("},
        {23, "call void @llvm.amdgcn.wait.asyncmark(i16 2) #1",
         "call void @llvm.amdgcn.s.waitcnt(i32 0) #1"},
        {23, "a\ndeclare void @llvm.amdgcn.asyncmark() #5\nb", "a\n\nb"},
        {22, "@llvm.lifetime.end.p0(ptr %a)", "@llvm.lifetime.end.p0(i64 -1, ptr %a)"},
        {22, "@llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %a, i16 0, i64 64, i32 0)",
         "@llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %a, i16 0, i32 64, i32 0)"},
        {22, "@llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)", "@llvm.nvvm.barrier.n(i32 0)"},
        {22, "float @llvm.nvvm.ex2.approx.f32(float %a)",
         "float @llvm.nvvm.ex2.approx.f(float %a)"},
        {22, "float @llvm.nvvm.div.full.ftz(",
         "float asm \"div.full.ftz.f32 $0, $1, $2;\", \"=f,f,f\"("},
        {22, "ptrtoaddr (ptr @a to i64)", "ptrtoint (ptr @a to i64)"},
        {22, "@llvm.masked.load.v2i8.p0(ptr align 16 %a, <2 x i1> <i1 1, i1 0>, <2 x i8> poison)",
         "@llvm.masked.load.v2i8.p0(ptr align 16 %a, i32 16, <2 x i1> <i1 1, i1 0>, <2 x i8> "
         "poison)"},
        {22,
         "@llvm.masked.scatter.v2f32.v2p0(<2 x float> <float 1.0, float 2.0>, <2 x ptr> %a, <2 x "
         "i1> %b)",
         "@llvm.masked.scatter.v2f32.v2p0(<2 x float> <float 1.0, float 2.0>, <2 x ptr> %a, i32 1, "
         "<2 x i1> %b)"},
        {22, "ret void, !dbg !1\n!1 = !DILocation(atomGroup: 1)",
         "ret void         \n!1 = !{}                      "},
        {20, "fpext nnan half %a", "fpext  half %a"},
        {21, "ptr captures(none) %a, ptr captures(address) %b", "ptr nocapture %a, ptr  %b"},
        {21, "memory(errnomem: write) memory(none)", "\"memory\" memory(none)"},
        {21, "/* a\nb */ i32", " \n i32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(downgraded(cases[i].newer, cases[i].since - 1), cases[i].older);
        assert_string_equal(downgraded(cases[i].newer, cases[i].since), cases[i].newer);
        assert_string_equal(downgraded(cases[i].newer, 0), cases[i].newer);
    }
}

TEST(strings_names_and_malformed_spellings_stay_as_they_are) {
    static const char *const texts[] = {
        "; float f0x3F800000 \"\n c\"float +inf; noipa\"",
        "float %f0x3F800000, @noipa, !captures, %a-inf\nf0x3F800000:",
        "float 3.750000e-01, float 0x3FF7154760000000, i32 16777217",
        "float f0x3C00, half +snan(0x0), half +nan(0x200), half 1.0e+09, float +infinite",
        "denormal_fpenv(other) denormal_fpenv(ieee",
        "@llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr %a, i16 0, i64 4294967296, i32 0)",
        "@llvm.masked.load.v2i8.p0(ptr %a, i32 2, <2 x i1> %b, <2 x i8> %c) @llvm.masked.store(",
        "@llvm.nvvm.fadd.f32(float %a, float %b, i32 12) @llvm.nvvm.fadd.f32(,,)",
        "ret void, !dbg !1\n!1 = !DILocation(line: 1, column: 2, scope: !2) ; atomGroup",
        "target triple = \"amdgpu",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(downgraded(texts[i], 19), texts[i]);
}

TEST(an_edit_among_the_arguments_passes_over_none_of_them) {
    assert_string_equal(downgraded("@llvm.nvvm.fadd.f32(float %a, float -inf, i32 1)", 22),
                        "@llvm.nvvm.add.rn.f(float %a, float 0xFFF0000000000000)");
}

/* As a vendor's fork or a later LLVM may write it. */
TEST(debug_information_of_any_syntax_is_read) {
    const Module *module = test_read_ir(bytes_of_string(
        "@g = global i32 0, !dbg !3\n"
        "define void @f(i32 %a) !dbg !2 {\n"
        "    #dbg_value(i32 %a, !3, !DIExpression(DIOpArg(0, i32)), !4)\n"
        "  tail call void @llvm.dbg.label(metadata !3), !dbg !4\n"
        "  store i32 %a, ptr @g, !dbg !DILocation(scope: !2), !DIAssignID !5, !nontemporal !{i32 "
        "1}\n"
        "  ret void, !dbg !4\n"
        "}\n"
        "!llvm.dbg.cu = !{!1}\n"
        "!1 = distinct !DICompileUnit(novel: true, producer: \")\")\n"
        "!2 = distinct !DISubprogram(unit: !1,\n memorySpace: DW_MSPACE_LLVM_global)\n"
        "!3 = !DINovelty()\n!4 = !DILocation(scope: !2)\n!5 = distinct !DIAssignID()\n"));
    const Block *body = module->functions.items->blocks.items;
    assert_int_equal(body->instrs.count, 2);
    assert_true(body->instrs.items->flags & IR_NONTEMPORAL);
}

/* LLVM 23 takes the strings for attributes that mean nothing. */
TEST(denormal_modes_are_spelt_anew_for_a_newer_llvm) {
    static const char *const cases[][2] = {
        {"{ \"denormal-fp-math\"=\"dynamic\" }",
         "{ denormal_fpenv(dynamic|dynamic, float: dynamic|dynamic) }"},
        {"\"denormal-fp-math-f32\" = \"preserve-sign,ieee\"\n\"denormal-fp-math\"=\"ieee\"",
         "denormal_fpenv(ieee|ieee, float: preservesign|ieee)\ndenormal_fpenv(ieee|ieee, float: "
         "ieee|ieee)"},
        {"\"denormal-fp-math-f32\"=\"ieee\" cold \"denormal-fp-math\"=\"positive-zero\" {",
         "denormal_fpenv(positivezero|positivezero, float: ieee|ieee) cold  {"},
        {"; \"denormal-fp-math\"=\"ieee\"", NULL},
        {"\"denormal-fp-math\"=\"other\" \"denormal-fp-math\"=\"ieee, \"denormal-fp-math\"", NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes older = bytes_of_string(cases[i][0]);
        assert_string_equal(ir_upgrade(test_arena(), older, 23).data,
                            cases[i][1] ? cases[i][1] : older.data);
        assert_string_equal(ir_upgrade(test_arena(), older, 22).data, older.data);
    }
    Text printed = {0};
    const Module *module = test_read_ir(
        bytes_of_string("define void @f() denormal_fpenv(float: preservesign) { ret void }"));
    ir_print_module(module, &(PrintOptions){.compiler_major = 23}, &printed);
    assert_contains(text_finish(&printed, test_arena()).data,
                    "denormal_fpenv(ieee|ieee, float: preservesign|preservesign)");
}

TEST(the_triple_names_the_processor) {
    static const char *const cases[][2] = {
        {"amdgpu9.0a", "gfx90a"}, {"amdgpu12.01", "gfx1201"}, {"amdgpu9.4", "gfx950"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text =
            arena_printf(test_arena(), "target triple = \"%s-amd-amdhsa\"", cases[i][0]);
        assert_string_equal(test_read_ir(bytes_of_string(text))->arch.name, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_is_lowered_only_for_an_older_llvm),
        cmocka_unit_test(strings_names_and_malformed_spellings_stay_as_they_are),
        cmocka_unit_test(an_edit_among_the_arguments_passes_over_none_of_them),
        cmocka_unit_test(debug_information_of_any_syntax_is_read),
        cmocka_unit_test(denormal_modes_are_spelt_anew_for_a_newer_llvm),
        cmocka_unit_test(the_triple_names_the_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
