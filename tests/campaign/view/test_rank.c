#include "campaign/view/rank.h"
#include "tests/support/test.h"

#define SHOWS(version)                                                                             \
    { version, VERSION_SHOWS }
#define ABSENT(version)                                                                            \
    { version, VERSION_ABSENT }
#define TRIED(...)                                                                                 \
    .versions = {(VersionResult[]){__VA_ARGS__}, COUNT_OF(((VersionResult[]){__VA_ARGS__}))}
#define WRONG .verdict = VERDICT_MISCOMPILE, .evidence = EVIDENCE_EMULATED

TEST(each_key_outweighs_all_later_ones) {
    const FindingSummary best_first[] = {
        {WRONG, .reach = {REACH_SOURCE}, .instructions = 90},
        {.verdict = VERDICT_COMPILER_CRASH, .evidence = EVIDENCE_EMULATED, .reach = {REACH_SOURCE}},
        {WRONG, .reach = {REACH_IR}},
        {WRONG, .reach = {REACH_TARGET_IR}},
        {WRONG, .reach = {REACH_EMITTED_PTX}},
        {WRONG},
        {WRONG, .reach = {REACH_INLINE_PTX}},
        {.verdict = VERDICT_MISCOMPILE, .evidence = EVIDENCE_UNCONFIRMED, .reach = {REACH_SOURCE}},
        {WRONG, .reach = {REACH_SOURCE}, TRIED(ABSENT("13.5"), SHOWS("13.0"))},
        {WRONG, .reach = {REACH_INLINE_PTX}, .known = "open.ptx"},
        {WRONG, .reach = {REACH_EMITTED_PTX}, .known = "fixed.ptx",
         TRIED(ABSENT("13.5"), SHOWS("13.0"))},
        {WRONG, .suspect_gpu = "a card"},
        {WRONG, .known = "open.ptx", .disputed = "a clause"},
        {WRONG, .is_pending = true},
    };
    Stats stats = {0};
    for (uint32_t i = COUNT_OF(best_first); i-- > 0;) {
        FindingSummary finding = best_first[i];
        finding.id = arena_printf(test_arena(), "%02u", 99 - i);
        finding.compiler = "13.0";
        finding.hits = i;
        stats_add_finding(&stats, &finding);
    }
    rank_findings(&stats);
    for (uint32_t i = 0; i < COUNT_OF(best_first); i++)
        assert_int_equal(stats.findings.items[i].hits, i);
    stats_free(&stats);
}

TEST(the_newest_evidence_says_whether_it_is_fixed) {
    const struct {
        const char *fix;
        FindingSummary finding;
    } cases[] = {
        {"13.2", {TRIED(ABSENT("13.10"), ABSENT("13.2"), SHOWS("13.0"))}},
        {"open", {TRIED(SHOWS("13.10"), ABSENT("13.2"), SHOWS("13.0"))}},
        {"open", {TRIED(SHOWS("unknown"), ABSENT("13.5"))}},
        {"open", {TRIED(ABSENT("13.5"), {"13.0", VERSION_UNKNOWN})}},
        {"13.5", {TRIED(SHOWS("13.0")), .entry = {.newest_affected = "13.4", .fixed_in = "13.5"}}},
        {"open", {TRIED(SHOWS("13.6")), .entry = {.newest_affected = "13.4", .fixed_in = "13.5"}}},
        {"open", {TRIED(ABSENT("13.5"), SHOWS("13.0")), .entry = {.newest_affected = "13.5"}}},
        {"13.5", {.compiler = "13.0", .entry = {.fixed_in = "13.5"}}},
        {"open", {.compiler = "unknown", .entry = {.fixed_in = "13.5"}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *fix = finding_fixed_in(&cases[i].finding);
        assert_string_equal(fix ? fix : "open", cases[i].fix);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_outweighs_all_later_ones),
        cmocka_unit_test(the_newest_evidence_says_whether_it_is_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
