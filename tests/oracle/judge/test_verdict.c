#include "oracle/judge/verdict.h"
#include "tests/support/test.h"

TEST(a_failed_build_is_not_labelled_as_hardware) {
    static const struct {
        Verdict verdict;
        Evidence evidence;
        const char *label;
    } rows[] = {
        {VERDICT_COMPILER_CRASH, EVIDENCE_HARDWARE, "no kernel ran"},
        {VERDICT_COMPILER_HANG, EVIDENCE_HARDWARE, "no kernel ran"},
        {VERDICT_COMPILER_HANG, EVIDENCE_UNCONFIRMED, "unconfirmed"},
        {VERDICT_MISCOMPILE, EVIDENCE_HARDWARE, "hardware"},
        {VERDICT_MISCOMPILE, EVIDENCE_EMULATED, "emulated"},
        {VERDICT_HANG, EVIDENCE_HARDWARE, "hardware"},
        {VERDICT_AGREE, EVIDENCE_HARDWARE, "hardware"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_string_equal(evidence_label(rows[i].verdict, rows[i].evidence), rows[i].label);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_build_is_not_labelled_as_hardware),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
