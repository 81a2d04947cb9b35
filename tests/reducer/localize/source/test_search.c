#include <string.h>

#include "core/base/file.h"
#include "reducer/localize/source/lcov.h"
#include "reducer/localize/source/search.h"
#include "tests/support/test.h"

static const TestCounts one_against_four = {1, 4};

/* Line N is "vN = 5;". */
static SourceFile assignments(const char *path, uint32_t count) {
    Text text = {0};
    for (uint32_t line = 1; line <= count; line++)
        text_printf(&text, "v%u = 5;\n", line);
    return (SourceFile){path, text_finish(&text, test_arena()), count + 1};
}

/* A compiler whose failing test alone uses line 700 of used.c, which should say 4. */
static MutantTrial pretend(const Mutation *mutation) {
    Arena arena = {0};
    const char *text = mutants_apply(&arena, mutation->file->text, &mutation->edits).data;
    bool is_used = string_equal(mutation->file->path, "used.c");
    MutantTrial trial = {.was_built = true,
                         .changed = is_used && !strstr(text, "\nv700 = 5;"),
                         .repaired = is_used && strstr(text, "\nv700 = 4;")};
    trial.sampled = trial.changed * one_against_four.passing;
    arena_free(&arena);
    return trial;
}

static uint32_t trials_until_repair(const SourceList *sources) {
    Search *search = search_start(test_arena(), sources, one_against_four);
    Mutation mutation;
    for (uint32_t count = 1;; count++) {
        REQUIRE(search_next(search, &mutation));
        MutantTrial trial = pretend(&mutation);
        search_record(search, &trial);
        if (trial.repaired)
            return count;
    }
}

TEST(regions_lead_to_one_line_in_thousands) {
    SourceFile files[] = {assignments("unused.c", 2000), assignments("used.c", 2000)};
    assert_in_range(trials_until_repair(&(SourceList){files, 2, 2}), 1, 30);
}

/* The test runs the lines from `first` to `last`. */
static void add_coverage(SourceList *sources, LineCoverage tests, uint32_t first, uint32_t last) {
    Text text = {0};
    text_append(&text, "SF:/another/checkout/used.c\n");
    for (uint32_t line = 1; line < sources->items->line_count; line++)
        text_printf(&text, "DA:%u,%d\n", line, line >= first && line <= last);
    const char *path = path_join(test_arena(), test_folder(), "test.info");
    Error err;
    REQUIRE_OK(file_write(path, text_finish(&text, test_arena()), &err), err);
    REQUIRE_OK(lcov_read(test_arena(), path, tests, sources, &err), err);
}

TEST(what_only_the_failing_tests_run_comes_first) {
    SourceFile file = assignments("used.c", 800);
    SourceList sources = {&file, 1, 1};
    add_coverage(&sources, COVERAGE_FAILING, 1, 700);
    add_coverage(&sources, COVERAGE_FAILING, 600, 800);
    add_coverage(&sources, COVERAGE_PASSING, 500, 699);
    assert_in_range(trials_until_repair(&sources), 1, 4);
}

TEST(the_culprit_pass_suggests_files) {
    SourceFile files[] = {assignments("Other.cpp", 9),
                          assignments("lib/SIFoldOperands.cpp", 9),
                          {"Named.cpp", bytes_of_string("#define T \"si-fold-operands\""), 1}};
    SourceList sources = {files, 3, 3};
    assert_int_equal(sources_suggest(&sources, "si-fold-operands"), 2);
    Mutation first;
    REQUIRE(search_next(search_start(test_arena(), &sources, one_against_four), &first));
    assert_ptr_equal(first.file, &files[1]);
}

TEST(both_formulas_give_the_values_worked_out_here) {
    SourceFile file = {"a.c"};
    TestedMutant mutants_tested[] = {
        {&file, 1, {0, 1, "a"}, {true, .changed = 1, .repaired = 1, .sampled = 4, .broken = 1}},
        {&file, 1, {0, 1, "b"}, {true}},
        {&file, 1, {0, 1, "c"}, {false}},
        {&file, 2, {2, 3, "a"}, {true, .changed = 1, .sampled = 4}},
        {&file, 3, {4, 5, "a"}, {true, .changed = 1, .sampled = 3, .broken = 3}},
        {&file, 4, {6, 7, "a"}, {true}},
    };
    TestedMutantList list = {mutants_tested, COUNT_OF(mutants_tested), COUNT_OF(mutants_tested)};
    RankedLineList muse = rank_lines(test_arena(), &list, one_against_four, FORMULA_MUSE);
    REQUIRE(muse.count == 3);
    /* A broken share weighs 1 / (1/4 + 1). */
    const double expected[][FORMULA_COUNT] = {
        {(1 - 0.8 / 4) / 2, 1 / sqrt(2)}, {0, 1}, {-0.8, 1 / sqrt(5)}};
    for (uint32_t i = 0; i < muse.count; i++) {
        assert_int_equal(muse.items[i].best.line, i + 1);
        for (Formula formula = 0; formula < FORMULA_COUNT; formula++)
            assert_true(fabs(muse.items[i].scores[formula] - expected[i][formula]) < 1e-9);
    }
    RankedLineList other = rank_lines(test_arena(), &list, one_against_four, FORMULA_METALLAXIS);
    assert_int_equal(other.items[0].best.line, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_lead_to_one_line_in_thousands),
        cmocka_unit_test(what_only_the_failing_tests_run_comes_first),
        cmocka_unit_test(the_culprit_pass_suggests_files),
        cmocka_unit_test(both_formulas_give_the_values_worked_out_here),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
