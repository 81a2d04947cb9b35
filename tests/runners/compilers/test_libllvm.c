/* The pinned LLVM has both the programs and the library, so each can be held to the other. */
#include <stdio.h>

#include "core/base/file.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/nvvm.h"
#include "runners/compilers/ptxas.h"
#include "tests/support/test.h"

enum { CPU_SECONDS = 60 };

static Compiler must_find(const char *location) {
    Compiler llc;
    Error err;
    REQUIRE_OK(compiler_find(test_arena(), &llc_kind, location, &llc, &err), err);
    return llc;
}

static Compiler opt_program, llc_program, library;

static int find_pinned(UNUSED void **state) {
    Error err;
    REQUIRE_OK(llvm_find(test_arena(), NULL, true, &opt_program, &llc_program, &err), err);
    library =
        must_find(path_join(test_arena(), path_folder(test_arena(), llc_program.path), "../lib"));
    return 0;
}

static Stage stage_for(const Compiler *compiler, const char *target_name) {
    Target target;
    Error err;
    REQUIRE_OK(target_parse(test_arena(), target_name, &target, &err), err);
    return (compiler->kind == &opt_kind ? opt_stage : llc_stage)(test_arena(), compiler, &target);
}

static StageResult run_both(const Compiler *program, const char *target, Bytes input) {
    Stage stage = stage_for(program, target);
    StageResult expected, result;
    Error err;
    REQUIRE_OK(stage_run(test_arena(), &stage, input, CPU_SECONDS, &expected, &err), err);
    stage.compiler.path = library.path;
    REQUIRE_OK(stage_run(test_arena(), &stage, input, CPU_SECONDS, &result, &err), err);
    assert_int_equal(result.status, expected.status);
    if (result.status == BUILD_OK) {
        assert_int_equal(result.output.size, expected.output.size);
        assert_memory_equal(result.output.data, expected.output.data, result.output.size);
        assert_string_equal(result.messages.data, expected.messages.data);
    } else if (result.status == BUILD_CRASHED) {
        assert_string_equal(result.detail, expected.detail);
    }
    return result;
}

TEST(writes_the_code_that_the_programs_write) {
    static const char *const cases[][2] = {
        {"corpus/ir/amdgpu-bytes.ll", "amdgpu:gfx942:O3:-amdgpu-sdwa-peephole=0"},
        {"corpus/ir/nvptx-calls.ll", "nvptx:sm_90:O2"},
        {"corpus/ir/x86-vectors.ll", "x86:x86-64:O1:gisel:-mattr=+avx2:-frame-pointer=all"},
    };
    assert_true(compiler_is_library(&library));
    assert_string_equal(library.version, llc_program.version);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StageResult optimised = run_both(&opt_program, cases[i][1], test_read_file(cases[i][0]));
        assert_int_equal(run_both(&llc_program, cases[i][1], optimised.output).status, BUILD_OK);
    }
}

TEST(fails_as_the_programs_fail) {
    const struct {
        Bytes input;
        const char *target;
        BuildStatus status;
    } cases[] = {
        {bytes_of_string("nonsense"), "x86", BUILD_BAD_INPUT},
        {bytes_of_string("define i8 @f() { %a = add i8 %a, 1 ret i8 %a }"), "x86", BUILD_BAD_INPUT},
        {bytes_of_string(""), "nvptx:sm_90:O0:gisel", BUILD_REJECTED},
        /* LLVM reports an error, and then writes code all the same. */
        {bytes_of_string("define bfloat @f(bfloat %x, bfloat %y) {"
                         "  %r = frem bfloat %x, %y ret bfloat %r }"),
         "amdgpu", BUILD_REJECTED},
        /* Only the verifier after llc's last IR pass sees this one. */
        {test_read_file("crashes/amdgpu/odd-vector-invalid-bitcast.ll"), "amdgpu", BUILD_CRASHED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(run_both(&llc_program, cases[i].target, cases[i].input).status,
                         cases[i].status);
}

TEST(what_it_cannot_do_is_an_error_and_no_verdict) {
    static const char *const cases[][2] = {
        {"x86:x86-64:O2:-no-such-option", "Unknown command line argument '-no-such-option'"},
        {"x86:x86-64:O2:-mtriple=novel", "built without the back end for novel"},
        {"x86:x86-64:O2:-code-model=huge", "-code-model=huge is not a valid option"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage stage = stage_for(&library, cases[i][0]);
        StageResult result;
        Error err;
        assert_false(
            stage_run(test_arena(), &stage, bytes_of_string(""), CPU_SECONDS, &result, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

static const char *add_file(const char *folder, const char *name, const char *contents) {
    const char *path = path_join(test_arena(), folder, name);
    Error err;
    REQUIRE_OK(folder_create(path_folder(test_arena(), path), &err) &&
                   file_write(path, bytes_of_string(contents), &err),
               err);
    return path;
}

TEST(is_found_as_each_distribution_lays_it_out) {
    static const struct {
        const char *library, *other, *contents;
    } layouts[] = {
        {"lib/libLLVM.so.23.1", "lib/libLLVM-15.so.1", ""},
        {"lib64/libLLVM.so", "lib64/libLLVMCore.a", ""},
        {"lib/julia/libLLVM-20jl.so", "lib/libjulia.so", ""},
        {"lib/rust-llvm", "lib/libLLVM-22-rust-1.95.0-stable.so", "INPUT(rust-llvm)\n"},
    };
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *folder = test_folder(), *path = add_file(folder, layouts[i].library, "");
        add_file(folder, layouts[i].other, layouts[i].contents);
        const char *found = library_find(test_arena(), llc_kind.library, folder);
        REQUIRE(found);
        assert_string_equal(found, path);
    }
}

TEST(a_file_that_is_no_library_is_named_with_the_cause) {
    const char *path = add_file(test_folder(), "libLLVM.so", "damaged");
    Compiler llc;
    Error err;
    assert_false(compiler_find(test_arena(), &llc_kind, path, &llc, &err));
    assert_contains(err.message, path);
    assert_contains(err.message, "file too short");

    enum { HEAD_BYTES = 1 << 16 };
    static char head[HEAD_BYTES];
    FILE *whole = fopen(library.path, "rb");
    REQUIRE(whole);
    assert_int_equal(fread(head, 1, sizeof head, whole), sizeof head);
    fclose(whole);
    REQUIRE_OK(file_write(path, (Bytes){head, sizeof head}, &err), err);
    assert_false(compiler_find(test_arena(), &llc_kind, path, &llc, &err));
    assert_contains(err.message, "cut short");
}

TEST(is_not_taken_for_another_compiler) {
    Compiler found;
    Error err;
    assert_false(compiler_find(test_arena(), &nvvm_kind, library.path, &found, &err));
    assert_contains(err.message, "must match libnvvm.so*");
    assert_false(compiler_find(test_arena(), &ptxas_kind, library.path, &found, &err));
    assert_contains(err.message, "ptxas is a program");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writes_the_code_that_the_programs_write),
        cmocka_unit_test(fails_as_the_programs_fail),
        cmocka_unit_test(what_it_cannot_do_is_an_error_and_no_verdict),
        cmocka_unit_test(is_found_as_each_distribution_lays_it_out),
        cmocka_unit_test(a_file_that_is_no_library_is_named_with_the_cause),
        cmocka_unit_test(is_not_taken_for_another_compiler),
    };
    return cmocka_run_group_tests(tests, find_pinned, NULL);
}
