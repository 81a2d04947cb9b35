#include "campaign/triage/lesson_json.h"
#include "campaign/triage/sift.h"
#include "tests/reducer/kernels.h"
#include "tests/runners/hardware/executor/sessions.h"
#include "tests/support/test.h"

/* Two bugs of ptxas 13.0.88, each from %r1 to %r0. */
#define MERGED_CONSTANTS "add.s32 %r2, %r1, 0x7fffffff; add.sat.s32 %r0, %r2, 1;"
#define FIELD_AT_32 "bfe.s32 %r0, %r1, 32, 8;"

static Judge *open_judge(size_t kind) {
    Error err;
    Target target = target_default(&target_kinds[kind], NULL);
    Judge *judge = judge_open(&target, &(JudgeOptions){.runner = RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    return judge;
}

static Specimen specimen_around(const Judge *judge, const char *body) {
    Kernel kernel = ptx_kernel_around(body);
    return specimen_create(test_arena(), judge, &kernel);
}

TEST(hiding_any_source_keeps_what_a_kernel_computes) {
    for (size_t kind = 0; kind < target_kind_count; kind++) {
        Judge *judge = open_judge(kind);
        Kernel kernel = random_kernel(kind, 60), copy;
        Specimen specimen = specimen_create(test_arena(), judge, &kernel);
        uint32_t last = kernel.module->functions.count - 1, hidden = 0;
        for (uint32_t node = 0; node < specimen.match_index.graphs[last].node_count; node++) {
            if (!specimen_hide_source(&specimen, last, node, node % 2, test_arena(), &copy))
                continue;
            assert_same_outputs(&kernel, &copy);
            hidden++;
        }
        assert_true(hidden > 20);
        judge_close(judge);
    }
}

TEST(a_known_cause_is_recognised_and_does_not_hide_a_new_one) {
    Error err;
    Judge *judge = open_judge(0);
    Specimen known = specimen_around(judge, MERGED_CONSTANTS);
    Lesson learnt, lesson;
    REQUIRE_OK(learn_lessons(judge, test_arena(), &known, 1, &learnt, &err), err);
    json_t *stored = lesson_json(&learnt);
    REQUIRE(lesson_from_json(test_arena(), stored, &lesson));
    json_decref(stored);
    assert_string_equal(lesson.key, "add, add .sat");

    Workbench bench = {&(CampaignOptions){0}, .job.gpu = NO_INDEX,
                       .judges = &(OpenJudges){.compiler = judge_compiler_version(judge)}};
    Causes causes = {test_arena(), .bench = &bench, .judge = judge};
    Cause *cause = causes_add(&causes, VERDICT_MISCOMPILE, lesson.key);
    assert_true(cause_add_lesson(&causes, cause, &lesson));
    assert_false(cause_add_lesson(&causes, cause, &lesson));
    Grain repeat = {
        specimen_around(judge, "xor.b32 %r1, %r1, 64;" MERGED_CONSTANTS "not.b32 %r0, %r0;")};
    Grain other = {specimen_around(judge, FIELD_AT_32)};
    Grain both = {specimen_around(judge, MERGED_CONSTANTS "mov.b32 %r5, %r0;" FIELD_AT_32
                                                          "add.u32 %r0, %r0, %r5;")};
    REQUIRE_OK(sift(&causes, (Grain *const[]){&repeat, &other, &both}, 3, &err), err);
    assert_ptr_equal(repeat.cause, cause);
    assert_true(!other.cause && other.present.count == 0);
    assert_true(!both.cause && both.present.count == 1);
    judge_close(judge);
}

TEST(a_constant_that_reduction_chose_is_no_part_of_the_pattern) {
    Error err;
    Judge *judge = open_judge(0);
    Causes causes = {test_arena(), .judge = judge};
    Specimen reduced = specimen_around(judge, MERGED_CONSTANTS);
    Specimen generated =
        specimen_around(judge, "add.s32 %r2, %r1, 0x7ffffff0; add.sat.s32 %r0, %r2, 77;");
    Specimen unlike = specimen_around(judge, FIELD_AT_32);
    Lesson lesson;
    REQUIRE_OK(learn_lessons(judge, test_arena(), &reduced, 1, &lesson, &err), err);
    assert_int_equal(pattern_find(&lesson.pattern, &generated.match_index).count, 0);

    Lesson fitted = lesson_fit(&causes, lesson, &generated.match_index);
    assert_int_equal(pattern_find(&fitted.pattern, &generated.match_index).count, 1);
    fitted = lesson_fit(&causes, lesson, &reduced.match_index);
    assert_true(pattern_equal(&fitted.pattern, &lesson.pattern));
    fitted = lesson_fit(&causes, lesson, &unlike.match_index);
    assert_true(pattern_equal(&fitted.pattern, &lesson.pattern));
    /* It stays narrow where the wider one would be too common to use. */
    LIST_PUSH(test_arena(), &causes.samples, generated.match_index);
    fitted = lesson_fit(&causes, lesson, &generated.match_index);
    assert_true(pattern_equal(&fitted.pattern, &lesson.pattern));
    judge_close(judge);
}

TEST(a_fault_in_an_idle_instruction_or_in_a_store_has_a_pattern) {
    Error err;
    Judge *judge = open_judge(0);
    Specimen specimens[] = {
        specimen_around(judge, "setp.eq.u32 %p0, %r1, 0; mov.b32 %r0, -1;"
                               "@%p0 set.hs.f32.u32 %r0, %r1, 0;"),
        specimen_around(judge,
                        ".shared .align 8 .b32 row[2]; st.shared.v2.b32 [row], {%r1, %r1};"
                        "ld.volatile.shared.v2.f32 {%r2, %r3}, [row];"
                        "st.volatile.shared.s8 [row], %r2; ld.volatile.shared.b32 %r0, [row];"),
    };
    Lesson lessons[COUNT_OF(specimens)];
    REQUIRE_OK(learn_lessons(judge, test_arena(), specimens, COUNT_OF(specimens), lessons, &err),
               err);
    assert_string_equal(lessons[0].key, "set guarded float");
    assert_string_equal(lessons[1].key, "a store of its result, ld float");
    assert_true(lessons[0].has_pattern && lessons[1].has_pattern);
    judge_close(judge);
}

TEST(a_link_to_a_node_that_is_missing_is_refused) {
    json_t *stored = lesson_json(&(Lesson){"key", true, {{{"add", {{LINK_NODE, 0, 1}}, 1}}, 1}});
    Lesson lesson;
    assert_false(lesson_from_json(test_arena(), stored, &lesson));
    json_decref(stored);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hiding_any_source_keeps_what_a_kernel_computes),
        cmocka_unit_test(a_known_cause_is_recognised_and_does_not_hide_a_new_one),
        cmocka_unit_test(a_constant_that_reduction_chose_is_no_part_of_the_pattern),
        cmocka_unit_test(a_fault_in_an_idle_instruction_or_in_a_store_has_a_pattern),
        cmocka_unit_test(a_link_to_a_node_that_is_missing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
