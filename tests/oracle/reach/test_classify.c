#include <stdlib.h>

#include "core/ir/ir.h"
#include "core/ptx/ptx.h"
#include "generator/generator.h"
#include "oracle/judge/judge.h"
#include "oracle/reach/classify.h"
#include "runners/compilers/frontend/frontend.h"
#include "tests/support/test.h"

static Target parse_target(const char *name) {
    Target target;
    Error err;
    REQUIRE_OK(target_parse(test_arena(), name, &target, &err), err);
    return target;
}

static Kernel read_kernel(const Language *language, const char *text) {
    Error err;
    Module *module = language->read(test_arena(), &(Source){"k", bytes_of_string(text)}, &err);
    REQUIRE_OK(module, err);
    return (Kernel){module};
}

static Kernel ir_kernel(const char *instruction) {
    return read_kernel(&ir_language,
                       arena_printf(test_arena(),
                                    "target triple = \"nvptx64-nvidia-cuda\"\n"
                                    "define ptx_kernel void @kernel(ptr addrspace(1) %%out) {\n"
                                    "%%id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n%%v = %s\n"
                                    "store i32 %%v, ptr addrspace(1) %%out\nret void\n}\n",
                                    instruction));
}

static Kernel ptx_kernel(const char *statements) {
    return read_kernel(&ptx_language, arena_printf(test_arena(),
                                                   ".version 8.8\n.target sm_90\n.address_size 64\n"
                                                   ".entry k() {\n.reg .b32 r;\n%s;\nret;\n}\n",
                                                   statements));
}

static const char *reach_on(const char *target_name, Kernel kernel) {
    Target target = parse_target(target_name);
    const char *words =
        reach_describe(test_arena(), reach_classify(test_arena(), &target, &kernel, false));
    return words ? words : "unknown";
}

TEST(ir_is_plain_but_for_the_targets_own_operations) {
    assert_string_equal(reach_on("nvptx", ir_kernel("call i32 @llvm.ctpop.i32(i32 %id)")),
                        "plain IR");
    assert_string_equal(reach_on("nvptx", ir_kernel("call i32 @llvm.nvvm.mul24.i(i32 %id, i32 3)")),
                        "IR that needs llvm.nvvm.mul24.i");
    assert_string_equal(
        reach_on("nvptx", ir_kernel("call i32 asm \"not.b32 $0, $1;\", \"=r,r\"(i32 %id)")),
        "IR that needs inline assembly");
}

TEST(ptx_goes_by_its_rarest_instruction) {
    assert_string_equal(reach_on("ptxas", ptx_kernel("not.b32 r, r")), "PTX that compilers emit");
    assert_string_equal(reach_on("ptxas", ptx_kernel("pmevent 1")), "unknown");
    assert_string_equal(reach_on("ptxas", ptx_kernel("pmevent 1; cnot.b32 r, r")),
                        "needs inline PTX for cnot.b32");
}

TEST(source_is_plain_unless_it_has_assembly) {
    assert_string_equal(
        reach_on("ptxas:c++", ir_kernel("call i32 @llvm.nvvm.mul24.i(i32 %id, i32 3)")),
        "seen from plain source");
    assert_string_equal(
        reach_on("ptxas:c++", ir_kernel("call i32 @llvm.nvvm.bmsk.clamp(i32 %id, i32 3)")),
        "IR that needs llvm.nvvm.bmsk.clamp");

    Kernel kernel = ptx_kernel("cnot.b32 r, r");
    kernel.source = &(CxxSource){.text = bytes_of_string("x = plasm(y);")};
    assert_string_equal(reach_on("ptxas", kernel), "seen from plain source");
    kernel.source->text = bytes_of_string("__asm__ volatile (\"cnot.b32 %0, %0;\" : \"+r\"(x));");
    assert_string_equal(reach_on("ptxas", kernel), "needs inline PTX for cnot.b32");
    Target target = parse_target("ptxas");
    assert_int_equal(reach_classify(test_arena(), &target, &kernel, true).kind, REACH_SOURCE);
}

static void check_emitted(const char *target_name, uint32_t kernels) {
    Target target = parse_target(target_name);
    Toolchain tools = {0};
    Error err;
    REQUIRE_OK(toolchain_complete(test_arena(), &target, &ir_language, &tools, &err), err);
    PrintOptions print = toolchain_print_options(&tools, &target);
    GeneratorOptions wanted = generator_options_for_target(&target);
    wanted.compiler_major = print.compiler_major;
    wanted.compiler_version = toolchain_main(&tools, &target)->version;
    const Language *language = target_input_language(&target, &ir_language);
    uint32_t compiled = 0;
    for (wanted.seed = 0; wanted.seed < kernels; wanted.seed++) {
        const Module *module = generate_kernel(test_arena(), &wanted, NULL).module;
        Pipeline pipeline = pipeline_create(test_arena(), &tools, &target, language);
        pipeline_fit(test_arena(), &pipeline, module);
        if (target.as_cxx)
            pipeline.count--; /* ptxas */
        Text text = {0};
        language->print(module, &print, &text);
        Build build;
        REQUIRE_OK(pipeline_build(test_arena(), &pipeline, text_finish(&text, test_arena()), 60,
                                  &build, &err),
                   err);
        if (build.status != BUILD_OK)
            continue;
        compiled++;
        Kernel output = read_kernel(&ptx_language, build.outputs[pipeline.count - 1].data);
        assert_string_equal(reach_on("ptxas", output), "PTX that compilers emit");
    }
    assert_true(compiled > kernels / 2);
}

/* EMITTED_KERNELS=300 tries that many with each compiler. */
TEST(no_compiler_emits_what_needs_inline_ptx) {
    const char *count = getenv("EMITTED_KERNELS");
    uint64_t kernels = 2;
    REQUIRE(!count || string_to_u64(count, &kernels));
    check_emitted("nvptx:sm_100a", (uint32_t)kernels);
    if (count) {
        check_emitted("nvvm:sm_100a", (uint32_t)kernels);
        check_emitted("ptxas:sm_100a:c++", (uint32_t)kernels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ir_is_plain_but_for_the_targets_own_operations),
        cmocka_unit_test(ptx_goes_by_its_rarest_instruction),
        cmocka_unit_test(source_is_plain_unless_it_has_assembly),
        cmocka_unit_test(no_compiler_emits_what_needs_inline_ptx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
