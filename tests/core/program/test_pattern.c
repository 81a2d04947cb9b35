#include "core/program/pattern.h"
#include "tests/reducer/kernels.h"
#include "tests/support/test.h"

static uint32_t count_matches(const Pattern *pattern, const char *body) {
    MatchIndex match_index = match_index_create(test_arena(), ptx_kernel_around(body).module);
    return pattern_find(pattern, &match_index).count;
}

static const Pattern saturated_sum = {
    {{"add .sat", {{LINK_NODE, 0, 1}, {LINK_CONSTANT, 1, .bits = 5}}, 2}, {"sub"}}, 2};

TEST(copies_and_the_order_of_sources_do_not_matter) {
    assert_int_equal(count_matches(&saturated_sum, "sub.s32 %r2, %r1, 1; add.sat.s32 %r0, %r2, 5;"),
                     1);
    assert_int_equal(count_matches(&saturated_sum, "sub.u32 %r2, %r1, 1; mov.b32 %r3, %r2;"
                                                   "mov.b32 %r4, 5; add.sat.s32 %r0, %r4, %r3;"),
                     1);
}

TEST(modifiers_and_the_flow_of_data_do) {
    assert_int_equal(count_matches(&saturated_sum, "sub.s32 %r2, %r1, 1; add.s32 %r0, %r2, 5;"), 0);
    assert_int_equal(count_matches(&saturated_sum, "sub.s32 %r2, %r1, 1; not.b32 %r2, %r1;"
                                                   "add.sat.s32 %r0, %r2, 5;"),
                     0);
}

TEST(a_general_pattern_takes_any_constant_but_no_variable) {
    const char *other = "sub.s32 %r2, %r1, 1; add.sat.s32 %r0, %r2, 6;";
    Pattern general = pattern_with_any_constants(&saturated_sum);
    assert_int_equal(count_matches(&saturated_sum, other), 0);
    assert_int_equal(count_matches(&general, other), 1);
    assert_int_equal(count_matches(&general, "sub.s32 %r2, %r1, 1; add.sat.s32 %r0, %r2, %r1;"), 0);
}

TEST(two_forms_merge_into_what_they_share) {
    const Pattern first = {
        {{"llvm.x.cvt.fp8 half 16-bit", {{LINK_VALUE, 0}, {LINK_CONSTANT, 1, .bits = 1}}, 2}}, 1};
    const Pattern second = {{{"llvm.x.cvt.fp4 half 32-bit", {{LINK_CONSTANT, 1, .bits = 2}}, 1}},
                            1};
    const Pattern wanted = {{{"llvm.x.cvt.* half", {{LINK_ANY_CONSTANT, 1}}, 1}}, 1};
    Pattern both;
    assert_true(pattern_merge(test_arena(), &first, &second, &both));
    assert_true(pattern_equal(&both, &wanted));
    assert_true(pattern_merge(test_arena(), &wanted, &first, &both) &&
                pattern_equal(&both, &wanted));
    assert_true(operation_matches("llvm.x.cvt.bf8 half 8-bit", "llvm.x.cvt.* half"));
    assert_false(operation_matches("llvm.x.cvt.bf8 bfloat", "llvm.x.cvt.* half"));
    assert_false(operation_matches("llvm.x.dot half", "llvm.x.cvt.* half"));
    assert_false(pattern_merge(test_arena(), &first, &saturated_sum, &both));
    assert_false(pattern_merge(test_arena(), &(Pattern){{{"llvm.fma"}}, 1},
                               &(Pattern){{{"llvm.abs"}}, 1}, &both));
}

TEST(a_value_that_is_used_twice_must_be_one_variable) {
    const Pattern rotate = {{{"shf", {{LINK_VALUE, 0}, {LINK_VALUE, 1}}, 2}}, 1};
    assert_int_equal(count_matches(&rotate, "shf.l.wrap.b32 %r0, %r1, %r1, 3;"), 1);
    assert_int_equal(count_matches(&rotate, "not.b32 %r2, %r1; shf.l.wrap.b32 %r0, %r1, %r2, 3;"),
                     0);
}

TEST(a_link_follows_a_loop_back) {
    assert_int_equal(count_matches(&saturated_sum, "mov.b32 %r2, 0; TOP: add.sat.s32 %r0, %r2, 5;"
                                                   "sub.s32 %r2, %r0, 1; @%p0 bra TOP;"),
                     1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_and_the_order_of_sources_do_not_matter),
        cmocka_unit_test(modifiers_and_the_flow_of_data_do),
        cmocka_unit_test(a_general_pattern_takes_any_constant_but_no_variable),
        cmocka_unit_test(two_forms_merge_into_what_they_share),
        cmocka_unit_test(a_value_that_is_used_twice_must_be_one_variable),
        cmocka_unit_test(a_link_follows_a_loop_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
