#include <string.h>

#include "campaign/triage/dedup.h"
#include "campaign/triage/derive.h"
#include "campaign/triage/similarity.h"
#include "tests/reducer/kernels.h"
#include "tests/runners/hardware/executor/sessions.h"
#include "tests/support/test.h"

/* Two bugs of ptxas 13.0.88, each from %r1 to %r0. */
#define MERGED_CONSTANTS "add.s32 %r2, %r1, 0x7fff0000; add.sat.s32 %r0, %r2, 0x7fff0000;"
#define FIELD_AT_32 "bfe.s32 %r0, %r1, 32, 8;"

static Judge *open_judge(size_t kind) {
    Error err;
    Target target = target_default(&target_kinds[kind], NULL);
    Judge *judge = judge_open(&target, &(JudgeOptions){.runner = RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    return judge;
}

static IndexedKernel indexed_around(const Judge *judge, const char *body) {
    Kernel kernel = ptx_kernel_around(body);
    return indexed_kernel_create(test_arena(), judge, &kernel);
}

static BugSignature signature_of(Judge *judge, const char *body) {
    Error err;
    StudiedKernel studied = {indexed_around(judge, body)};
    BugSignature signature;
    REQUIRE_OK(judge_kernels(judge, test_arena(), &studied.indexed.kernel, 1, DERIVE_JUDGE_FLAGS,
                             &studied.judgement, &err),
               err);
    REQUIRE(studied.judgement.verdict == VERDICT_MISCOMPILE);
    REQUIRE_OK(derive_signatures(judge, test_arena(), &studied, 1, &signature, &err), err);
    return signature;
}

TEST(hiding_any_source_keeps_what_a_kernel_computes) {
    for (size_t kind = 0; kind < target_kind_count; kind++) {
        Judge *judge = open_judge(kind);
        Kernel kernel = random_kernel(kind, 60), copy;
        IndexedKernel indexed = indexed_kernel_create(test_arena(), judge, &kernel);
        uint32_t last = kernel.module->functions.count - 1, hidden = 0;
        for (uint32_t node = 0; node < indexed.match_index.graphs[last].node_count; node++) {
            if (!neutralise_source(&indexed, last, node, node % 2, test_arena(), &copy))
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
    BugSignature derived = signature_of(judge, MERGED_CONSTANTS), signature;
    json_t *stored = signature_to_json(&derived);
    REQUIRE(signature_from_json(test_arena(), stored, &signature));
    json_decref(stored);
    assert_non_null(strstr(signature.title, "add.sat.s32"));
    assert_true(symptoms_have(&signature.symptoms, ASPECT_LINKS, "add of add"));

    Causes causes = {test_arena(), .judge = judge};
    Cause *cause = causes_add(&causes, "merged");
    cause_add_form(&causes, cause, &signature);
    assert_ptr_equal(causes_match(&causes, &derived).same, cause);
    StoredFinding wrong = {.verdict = VERDICT_MISCOMPILE};
    PendingFinding repeat = {
        .stored = wrong,
        .indexed =
            indexed_around(judge, "xor.b32 %r1, %r1, 64;" MERGED_CONSTANTS "not.b32 %r0, %r0;")};
    PendingFinding other = {.stored = wrong, .indexed = indexed_around(judge, FIELD_AT_32)};
    PendingFinding both = {.stored = wrong,
                           .indexed = indexed_around(judge, MERGED_CONSTANTS
                                                     "mov.b32 %r5, %r0;" FIELD_AT_32
                                                     "add.u32 %r0, %r0, %r5;")};
    REQUIRE_OK(dedup_pending(&causes, (PendingFinding *const[]){&repeat, &other, &both}, 3, &err),
               err);
    assert_ptr_equal(repeat.cause, cause);
    assert_true(!other.cause && other.present.count == 0);
    assert_true(!both.cause && both.present.count == 1);
    judge_close(judge);
}

TEST(a_constant_that_reduction_chose_is_no_part_of_the_pattern) {
    Judge *judge = open_judge(0);
    Causes causes = {test_arena(), .judge = judge};
    IndexedKernel reduced = indexed_around(judge, MERGED_CONSTANTS);
    IndexedKernel generated =
        indexed_around(judge, "add.s32 %r2, %r1, 0x7ffffff0; add.sat.s32 %r0, %r2, 77;");
    IndexedKernel unlike = indexed_around(judge, FIELD_AT_32);
    BugSignature signature = signature_of(judge, MERGED_CONSTANTS);
    assert_int_equal(pattern_find(&signature.pattern, &generated.match_index).count, 0);

    BugSignature fitted = signature_fit(&causes, signature, &generated.match_index);
    assert_int_equal(pattern_find(&fitted.pattern, &generated.match_index).count, 1);
    fitted = signature_fit(&causes, signature, &reduced.match_index);
    assert_true(pattern_equal(&fitted.pattern, &signature.pattern));
    fitted = signature_fit(&causes, signature, &unlike.match_index);
    assert_true(pattern_equal(&fitted.pattern, &signature.pattern));
    /* It stays narrow where the wider one would be too common to use. */
    LIST_PUSH(test_arena(), &causes.samples, generated.match_index);
    fitted = signature_fit(&causes, signature, &generated.match_index);
    assert_true(pattern_equal(&fitted.pattern, &signature.pattern));
    judge_close(judge);
}

TEST(a_bug_in_an_idle_instruction_or_in_a_store_has_a_pattern) {
    Judge *judge = open_judge(0);
    BugSignature idle = signature_of(judge, "setp.eq.u32 %p0, %r1, 0; mov.b32 %r0, -1;"
                                            "@%p0 set.hs.f32.u32 %r0, %r1, 0;");
    BugSignature store =
        signature_of(judge, ".shared .align 8 .b32 row[2]; st.shared.v2.b32 [row], {%r1, %r1};"
                            "ld.volatile.shared.v2.f32 {%r2, %r3}, [row];"
                            "st.volatile.shared.s8 [row], %r2; ld.volatile.shared.b32 %r0, [row];");
    assert_true(idle.has_pattern && store.has_pattern);
    assert_true(operation_matches(idle.pattern.nodes[0].operation, "set guarded"));
    assert_true(symptoms_have(&store.symptoms, ASPECT_LINKS, "st of ld"));
    judge_close(judge);
}

TEST(a_link_to_a_node_that_is_missing_is_refused) {
    json_t *stored =
        signature_to_json(&(BugSignature){"key", true, {{{"add", {{LINK_NODE, 0, 1}}, 1}}, 1}});
    BugSignature signature;
    assert_false(signature_from_json(test_arena(), stored, &signature));
    json_decref(stored);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hiding_any_source_keeps_what_a_kernel_computes),
        cmocka_unit_test(a_known_cause_is_recognised_and_does_not_hide_a_new_one),
        cmocka_unit_test(a_constant_that_reduction_chose_is_no_part_of_the_pattern),
        cmocka_unit_test(a_bug_in_an_idle_instruction_or_in_a_store_has_a_pattern),
        cmocka_unit_test(a_link_to_a_node_that_is_missing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
