#include "core/base/file.h"
#include "runners/compilers/llvm.h"
#include "runners/compilers/pipeline.h"
#include "runners/compilers/ptxas.h"
#include "tests/support/test.h"

/* A shell script in the compiler's place. */
static Stage scripted(const CompilerKind *kind, const char *script) {
    static const char *const no_io_arguments[] = {NULL};
    Stage stage = {.compiler = {kind, "sh"}, .io_arguments = no_io_arguments};
    LIST_PUSH(test_arena(), &stage.arguments, "-c");
    LIST_PUSH(test_arena(), &stage.arguments, script);
    return stage;
}

TEST(tells_the_ways_that_a_compiler_fails_apart) {
    static const struct {
        const CompilerKind *kind;
        const char *script;
        BuildStatus status;
        const char *detail;
    } cases[] = {
        {&ptxas_kind, "kill -SEGV $$", BUILD_CRASHED, "ptxas ended with signal 11"},
        {&ptxas_kind, "exit 139", BUILD_CRASHED, "exit status 139"},
        {&ptxas_kind, "echo 'ptxas fatal   : (C7907) Internal compiler error.' >&2; exit 255",
         BUILD_CRASHED, "C7907"},
        {&ptxas_kind, "echo 'ptxas k, line 3; error   : Unknown symbol' >&2; exit 255",
         BUILD_REJECTED, "Unknown symbol"},
        {&ptxas_kind, "echo 'ptxas fatal   : Memory allocation failure' >&2; exit 255",
         BUILD_CRASHED, "memory limit is 4 GiB"},
        {&ptxas_kind, "while :; do :; done", BUILD_HUNG, "ptxas was stopped"},
        {&opt_kind, "echo 'LLVM ERROR: Broken module found' >&2; exit 1", BUILD_CRASHED,
         "Broken module"},
        {&opt_kind, "printf 'Invalid bitcast\\nLLVM ERROR: Broken module found\\n' >&2; exit 1",
         BUILD_CRASHED, "found (Invalid bitcast)"},
        {&llc_kind,
         "printf \"1. Running pass 'Manager' on m\\n2. Running pass 'Sink' on f\" >&2; kill -SEGV "
         "$$",
         BUILD_CRASHED, "): Running pass 'Sink'"},
        {&llc_kind, "printf 'error: \\033[2Jno\\n' >&2; exit 1", BUILD_REJECTED, "error:  [2Jno"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage stage = scripted(cases[i].kind, cases[i].script);
        StageResult result;
        Error err;
        REQUIRE_OK(stage_run(test_arena(), &stage, bytes_of_string(""), 1, &result, &err), err);
        assert_contains(result.detail, cases[i].detail);
        assert_int_equal(result.status, cases[i].status);
    }
}

TEST(trouble_of_the_machines_is_an_error_and_no_verdict) {
    static const char *const cases[][2] = {
        {"kill -KILL $$", "keeps being killed from outside"},
        {"echo 'LLVM ERROR: IO failure: No space left on device' >&2; kill -ABRT $$",
         "No space left"},
        {"echo \"'gfx999' is not a recognized processor\" >&2; echo code", "gfx999"},
        {"no-such-program", "exit status 127"},
        {"true", "wrote nothing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Stage stage = scripted(&llc_kind, cases[i][0]);
        StageResult result;
        Error err;
        assert_false(stage_run(test_arena(), &stage, (Bytes){0}, 60, &result, &err));
        assert_contains(err.message, cases[i][1]);
    }
}

TEST(a_compiler_that_is_killed_once_is_tried_again) {
    Stage stage = scripted(&ptxas_kind, "mkdir \"$0\" 2>/dev/null && kill -KILL $$; cat");
    LIST_PUSH(test_arena(), &stage.arguments, path_join(test_arena(), test_folder(), "killed"));
    StageResult result;
    Error err;
    REQUIRE_OK(stage_run(test_arena(), &stage, bytes_of_string("code"), 60, &result, &err), err);
    assert_int_equal(result.status, BUILD_OK);
    assert_string_equal(result.output.data, "code");
}

TEST(invalid_code_is_the_fault_of_the_stage_that_wrote_it) {
    Stage refusing =
        scripted(&llc_kind, "echo 'llc: error: input module cannot be verified' >&2; exit 1");
    Pipeline both = {{scripted(&opt_kind, "cat"), refusing}, 2}, alone = {{refusing}, 1};
    Build build;
    Error err;
    REQUIRE_OK(pipeline_build(test_arena(), &both, bytes_of_string("code"), 60, &build, &err), err);
    assert_int_equal(build.status, BUILD_CRASHED);
    assert_int_equal(build.stage, 0);
    REQUIRE_OK(pipeline_build(test_arena(), &alone, bytes_of_string("code"), 60, &build, &err),
               err);
    assert_int_equal(build.status, BUILD_REJECTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_the_ways_that_a_compiler_fails_apart),
        cmocka_unit_test(trouble_of_the_machines_is_an_error_and_no_verdict),
        cmocka_unit_test(a_compiler_that_is_killed_once_is_tried_again),
        cmocka_unit_test(invalid_code_is_the_fault_of_the_stage_that_wrote_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
