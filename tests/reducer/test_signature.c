#include "reducer/signature.h"
#include "tests/support/test.h"

#define ENDED "llc ended with signal 6 (Aborted): "

static const char *signature(const char *detail) {
    return crash_signature(test_arena(), detail);
}

TEST(names_numbers_and_operands_are_left_out) {
    assert_string_equal(
        signature(ENDED "LLVM ERROR: Cannot select: t35: v2i16 = fshl t1, t2, Constant:i32<3>"),
        signature(ENDED "LLVM ERROR: Cannot select: 0x55d0c0ffee00: v2i16 = fshl 0x55d0, t9"));
    assert_string_equal(signature(ENDED "2. Running pass 'Greedy' on function '@kernel'"),
                        signature(ENDED "3. Running pass 'Greedy' on function '@helper0'"));
}

TEST(the_operation_its_type_the_pass_and_the_signal_count) {
    const char *const different[] = {
        ENDED "LLVM ERROR: Cannot select: t35: v2i16 = fshl t1",
        ENDED "LLVM ERROR: Cannot select: t35: v2i16 = fshr t1",
        ENDED "LLVM ERROR: Cannot select: t35: v4i16 = fshl t1",
        ENDED "2. Running pass 'Greedy' on function '@kernel'",
        ENDED "2. Running pass 'Machine LICM' on function '@kernel'",
        "ptxas ended with signal 11",
        "ptxas ended with signal 6",
    };
    for (size_t i = 0; i < COUNT_OF(different); i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(signature(different[i]), signature(different[j]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_numbers_and_operands_are_left_out),
        cmocka_unit_test(the_operation_its_type_the_pass_and_the_signal_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
