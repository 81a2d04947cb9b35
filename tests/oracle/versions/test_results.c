#include "oracle/versions/results.h"
#include "runners/compilers/installed.h"
#include "tests/support/test.h"

/* One letter for each version, newest first: Shows, Absent or ?. They count down from `newest`. */
static VersionResults results_of(const char *letters, uint32_t newest) {
    VersionResults results = {0};
    for (const char *letter = letters; *letter; letter++) {
        VersionResult result = {arena_printf(test_arena(), "%u", newest--)};
        if (*letter == '?')
            result.reason = "rejected";
        else
            result.presence = *letter == 'S' ? VERSION_SHOWS : VERSION_ABSENT;
        LIST_PUSH(test_arena(), &results, result);
    }
    return results;
}

TEST(the_newest_change_decides_and_unknown_versions_do_not_count) {
    static const struct {
        const char *letters, *words;
    } cases[] = {
        {"S", "open: shows in 4; no other version is installed"},
        {"SS", "open: shows in 4, 3"},
        {"?S", "open: shows in 3; could not tell for 4 (rejected)"},
        {"AAS", "fixed in 3: shows in 2; not in 4, 3"},
        {"A?S", "fixed in 4: shows in 2; not in 4; could not tell for 3 (rejected)"},
        {"ASA", "fixed in 4: shows in 3; not in 4, 2"},
        {"SSAS", "a regression in 3: shows in 4, 3, 1; not in 2"},
        {"A?", "not in 4; could not tell for 3 (rejected)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        VersionResults results = results_of(cases[i].letters, 4);
        assert_string_equal(versions_describe(test_arena(), &results), cases[i].words);
    }
    assert_null(versions_describe(test_arena(), &(VersionResults){0}));
}

TEST(json_gives_the_results_back) {
    VersionResults results = results_of("A?S", 3);
    results.items[2].sibling = "sm_90";
    results.items[2].ptx_version = "8.4";
    json_t *json = versions_to_json(&results);
    VersionResults read = versions_from_json(test_arena(), json);
    assert_int_equal(versions_compare(&read, &results), 0);
    assert_contains(versions_describe(test_arena(), &read), "shows in 1 (as sm_90, as PTX 8.4);");
    json_t *again = versions_to_json(&read);
    assert_true(json_equal(json, again));

    json_object_del(json_array_get(json_object_get(json, "tried"), 1), "version");
    assert_int_equal(versions_from_json(test_arena(), json).count, 0);
    assert_int_equal(versions_from_json(test_arena(), NULL).count, 0);
    json_decref(json);
    json_decref(again);
}

TEST(versions_are_ordered_by_number) {
    static const char *const rising[] = {"9.2.148", "13.2.51",   "13.2.86", "13.10.1",
                                         "23.1.3",  "24.0.0git", "unknown"};
    for (size_t i = 1; i < COUNT_OF(rising); i++)
        assert_true(version_compare(rising[i - 1], rising[i]) < 0);
}

TEST(a_stored_survey_that_ends_with_an_unknown_version_is_no_fix) {
    VersionResult stored[] = {{"13.5.79", VERSION_ABSENT}, {"unknown", VERSION_SHOWS}};
    json_t *json = versions_to_json(&(VersionResults){stored, COUNT_OF(stored)});
    VersionResults results = versions_from_json(test_arena(), json);
    json_decref(json);
    assert_int_equal(versions_status(&results), BUG_STATUS_REGRESSION);
}

TEST(a_rebuild_counts_as_its_version) {
    Compiler compilers[] = {{.version = "13.2.51"}, {.version = "13.2.5"}};
    CompilerList installed = {compilers, COUNT_OF(compilers)};
    assert_ptr_equal(compiler_with_version(&installed, "13.2.5+0badf00d"), &compilers[1]);
    assert_null(compiler_with_version(&installed, "13.2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_newest_change_decides_and_unknown_versions_do_not_count),
        cmocka_unit_test(json_gives_the_results_back),
        cmocka_unit_test(versions_are_ordered_by_number),
        cmocka_unit_test(a_stored_survey_that_ends_with_an_unknown_version_is_no_fix),
        cmocka_unit_test(a_rebuild_counts_as_its_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
