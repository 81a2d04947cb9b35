/* The reference must run what real compilers make, and give one answer at every level. */
#include "oracle/reference/reference.h"
#include "tests/core/ir/ir_support.h"

#define DATA "tests/oracle/reference/ir/data/"
#define BUFFERS "--arg u32[256]=rand:1 --arg u32[256]"
#define CLANG "clang -S -emit-llvm -o - "
#define HIP CLANG "-x hip --offload-arch=gfx950 --offload-device-only -nogpulib -nogpuinc "
#define CUDA                                                                                       \
    CLANG "-x cuda --offload-arch=sm_90 --offload-device-only -nogpulib -nogpuinc "                \
          "--cuda-feature=+ptx80 "

static Outcome run(const Module *module, const char *kernel, const char *flags, uint64_t schedule) {
    Launch launch = test_launch(flags);
    launch.kernel = kernel;
    Outcome outcome;
    Error err;
    REQUIRE_OK(ir_reference_run(test_arena(), module, &launch,
                                &(ReferenceOptions){.schedule = schedule}, &outcome, &err),
               err);
    if (outcome.status != RUN_OK || outcome.detail)
        fail_msg("%s on %s: %s", kernel, module->arch.name, outcome.detail);
    return outcome;
}

/* Each kernel must give the same in every build, and again once that has been printed. */
static void compare_builds(const Bytes *builds, size_t count, const char *flags) {
    static const uint8_t zeros[64];
    const Module *first = test_read_ir(builds[0]);
    for (size_t i = 0; i < count; i++) {
        const Module *read = test_read_ir(builds[i]);
        const Module *modules[] = {read, test_read_ir(test_print_ir(read, 0))};
        LIST_EACH(function, &first->functions) {
            for (size_t j = 0; function->is_kernel && j < COUNT_OF(modules); j++) {
                Buffer expected = run(first, function->name, flags, 0).buffers[1];
                assert_memory_not_equal(expected.bytes, zeros, sizeof zeros);
                assert_memory_equal(run(modules[j], function->name, flags, i).buffers[1].bytes,
                                    expected.bytes, expected.size);
            }
        }
    }
}

static Bytes compile(const char *command) {
    return test_run_llvm(22, command, (Bytes){0});
}

TEST(gpu_kernels_agree_across_targets_and_levels) {
    Bytes builds[] = {
        compile(HIP "-O0 -g " DATA "everyday.hip"), compile(HIP "-O3 " DATA "everyday.hip"),
        compile(CUDA "-O0 " DATA "everyday.hip"), compile(CUDA "-O3 -g " DATA "everyday.hip")};
    compare_builds(builds, COUNT_OF(builds), "--grid 2 --block 64 " BUFFERS);
}

TEST(vectorised_loops_agree_with_their_source) {
    Bytes plain = compile(CLANG "-O1 -Xclang -disable-llvm-passes -fno-math-errno -march=x86-64-v4 "
                                "-x c " DATA "loops.c.in");
    const Module *module = test_read_ir(plain);
    Bytes builds[] = {plain, test_run_llvm(22, "opt -S -O3", test_print_ir(module, 22)),
                      test_run_llvm(19, "opt -S -O3", test_print_ir(module, 19))};
    assert_contains(builds[1].data, "llvm.masked.store");
    assert_contains(builds[2].data, "x i32>");
    compare_builds(builds, COUNT_OF(builds), BUFFERS);
}

static const char *refusal(const char *text, const char *flags) {
    Launch launch = test_launch(flags);
    Outcome outcome;
    Error err;
    assert_false(ir_reference_run(test_arena(), test_read_ir(bytes_of_string(text)), &launch,
                                  &(ReferenceOptions){0}, &outcome, &err));
    return arena_string(test_arena(), err.message);
}

TEST(a_launch_must_fit_the_kernel) {
    const char *text =
        "define ptx_kernel void @k(ptr %p, i32 %n) \"nvvm.maxntid\"=\"4,8\" { ret void }";
    assert_contains(refusal(text, "--arg u8[1]"), "k has 2 parameters, but the launch has 1");
    assert_contains(refusal(text, "--arg u64=1 --arg u32=1"), "parameter 0 is a pointer");
    assert_contains(refusal(text, "--arg null --arg u8=1"), "parameter 1 takes 4 bytes");
    assert_contains(refusal(text, "--block 33 --arg null --arg u32=1"), "allows 32 threads");
}

TEST(structs_are_passed_by_value_and_by_reference) {
    static const char *const kernels[] = {
        "define amdgpu_kernel void @k(ptr addrspace(4) byref({i8, ptr}) %s, ptr %out) {\n"
        "%v = load {i8, ptr}, ptr addrspace(4) %s, align 8\n",
        "define ptx_kernel void @k(ptr byval({i8, ptr}) %s, ptr %out) {\n"
        "%v = load {i8, ptr}, ptr %s, align 8\nstore i8 0, ptr %s\n",
        "define amdgpu_kernel void @k({i8, ptr} %v, ptr %out) {\n",
    };
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        const char *text = arena_printf(test_arena(),
                                        "%s%%a = extractvalue {i8, ptr} %%v, 0\n"
                                        "%%p = extractvalue {i8, ptr} %%v, 1\n"
                                        "store i8 %%a, ptr %%p\nret void\n}",
                                        kernels[i]);
        Outcome outcome = run(test_read_ir(bytes_of_string(text)), "k",
                              "--arg struct:u8=7/ptr=1+2 --arg u8[3]", 0);
        assert_memory_equal(outcome.buffers[1].bytes, "\0\0\7", 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpu_kernels_agree_across_targets_and_levels),
        cmocka_unit_test(vectorised_loops_agree_with_their_source),
        cmocka_unit_test(a_launch_must_fit_the_kernel),
        cmocka_unit_test(structs_are_passed_by_value_and_by_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
