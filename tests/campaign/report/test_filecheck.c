#include "campaign/report/lit_check.h"
#include "tests/support/test.h"

static CodeLines gcn(const char *code) {
    Arch arch;
    Error err;
    REQUIRE_OK(arch_parse(ARCH_AMD, "gfx942", &arch, &err), err);
    return code_lines_read(test_arena(), code_syntax_of_assembly(&arch), code);
}

static const char *directives_of(const FileCheck *check) {
    Text text = {0};
    filecheck_print_directives(check, "CHECK", &text);
    return text_finish(&text, test_arena()).data;
}

static LitBuilds builds_of(const char *wrong, const char *right) {
    LitBuilds builds = {gcn(wrong)};
    LIST_PUSH(test_arena(), &builds.right, (RightBuild){"with a cure", gcn(right)});
    return builds;
}

static bool fails_on(const LitCheck *check, const char *code) {
    CodeLines lines = gcn(code);
    return filecheck_fails(&check->filecheck, &lines);
}

TEST(a_check_holds_under_other_registers_but_not_other_modifiers) {
    LitBuilds builds = builds_of("kernel:\n\t.p2align 8\n\tv_and_b32_e32 v0, 1, v0\n"
                                 "\tv_add_f32_e64 v1, -v0, v2\n\ts_endpgm\n",
                                 "\tv_and_b32_e32 v0, 1, v0\n\tv_sub_f32_e32 v1, v2, v0\n");
    LitCheck check = lit_check_choose(test_arena(), &builds, VERDICT_MISCOMPILE);
    assert_string_equal(directives_of(&check.filecheck),
                        "; CHECK-NOT: {{^}} v_add_f32{{_e(32|64)}} {{v[0-9]+}}, -{{v[0-9]+}}, "
                        "{{v[0-9]+}}{{$}}\n");
    assert_true(fails_on(&check, "\tv_add_f32_e64 v17, -v3, v3\n"));
    assert_false(fails_on(&check, "\tv_add_f32_e64 v1, -v0, v2 clamp\n"));
}

TEST(a_culprit_that_right_code_has_too_is_linked_to_what_feeds_it) {
    LitBuilds builds = builds_of("\tv_not_b32_e32 v1, v0\n\tv_ffbh_u32_e32 v2, v1\n",
                                 "\tv_not_b32_e32 v1, v0\n\tv_ffbh_u32_e32 v2, v0\n");
    LIST_PUSH(test_arena(), &builds.culprits, 1);
    LitCheck check = lit_check_choose(test_arena(), &builds, VERDICT_MISCOMPILE);
    assert_contains(directives_of(&check.filecheck), "{{v[0-9]+}}, [[R0]]\n");
    assert_true(fails_on(&check, "\tv_not_b32_e32 v7, v0\n\ts_nop 0\n\tv_ffbh_u32_e32 v0, v7\n"));
    assert_false(filecheck_fails(&check.filecheck, &builds.right.items->code));
}

TEST(an_instruction_that_the_bug_drops_is_asked_for) {
    LitBuilds builds = builds_of("\tv_not_b32_e32 v1, v0\n",
                                 "\tv_not_b32_e32 v1, v0\n\tv_and_b32_e32 v1, 0xff, v1\n");
    LitCheck check = lit_check_choose(test_arena(), &builds, VERDICT_MISCOMPILE);
    assert_contains(directives_of(&check.filecheck), "; CHECK: v_and_b32");
    assert_true(filecheck_fails(&check.filecheck, &builds.wrong));
}

TEST(doubled_braces_and_brackets_in_the_code_stay_text) {
    CodeLines code = gcn("\tnote {{x}} [[y]]\n");
    FileCheck check = {&code, {(uint32_t[]){0}, 1, 1}, .is_wanted = true};
    assert_string_equal(directives_of(&check), "; CHECK: note {{\\{}}{x}} {{\\[}}[y]]\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_check_holds_under_other_registers_but_not_other_modifiers),
        cmocka_unit_test(a_culprit_that_right_code_has_too_is_linked_to_what_feeds_it),
        cmocka_unit_test(an_instruction_that_the_bug_drops_is_asked_for),
        cmocka_unit_test(doubled_braces_and_brackets_in_the_code_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
