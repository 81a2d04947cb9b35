/* What a case in data/ cannot state: the order of groups, junk, access logs and damaged text. */
#include <string.h>

#include "runners/emulators/sass/machine/groups.h"
#include "tests/runners/emulators/sass/snippet.h"

static uint32_t result_with(const char *code, uint32_t threads, RunRequest settings) {
    Outcome outcome = snippet_run(code, threads, settings);
    return snippet_result(&outcome, 0);
}

TEST(diverged_groups_share_uniform_registers) {
    const char *code = "ISETP.NE.AND P0, PT, R1, RZ, PT; UMOV UR8, URZ; @P0 BRA `(.L); .L:;"
                       "UIADD3 UR8, UR8, 0x1, URZ; MOV R0, UR8";
    static const uint32_t turn_of_lane_zero[SASS_GROUP_ORDERS] = {[SASS_FALL_THROUGH_FIRST] = 1,
                                                                  [SASS_TAKEN_FIRST] = 2,
                                                                  [SASS_SMALLER_FIRST] = 1,
                                                                  [SASS_LARGER_FIRST] = 2};
    for (uint32_t order = 0; order < SASS_GROUP_ORDERS; order++)
        assert_int_equal(result_with(code, 3, (RunRequest){.group_order = order}),
                         turn_of_lane_zero[order]);
    assert_true(snippet_run(code, 3, (RunRequest){0}).diverged);
    assert_false(snippet_run(code, 1, (RunRequest){0}).diverged);
}

/* The lane that takes the lock waits at the BSYNC for those that wait for the lock. */
TEST(a_lock_without_a_yield_hangs_under_just_one_assumption) {
    const char *code = "STS [0x400], RZ; MOV R2, 0x1; BSSY B0, `(.M); .L:;"
                       "ATOMS.EXCH R0, [0x400], R2; ISETP.NE.AND P0, PT, R0, RZ, PT;"
                       "VIADD R3, R3, 0x1; @P0 BRA `(.L); BSYNC B0; .M:;"
                       "STS [0x400], RZ; MOV R0, 0x7";
    RunRequest request = {.max_steps = 100000};
    Outcome outcome = snippet_run(code, 4, request);
    assert_int_equal(outcome.status, RUN_HANG);
    request.assumptions = outcome.assumptions;
    assert_int_equal(request.assumptions, 1U << SASS_ASSUMPTION_STUCK_CONVERGENCE);
    assert_int_equal(result_with(code, 4, request), 7);
}

TEST(junk_follows_its_seed) {
    static const char *const reads[] = {"NOP", "MOV R0, UR9", "LDS R0, [0x400]",
                                        "MOV R2, c[0x0][0x28]; LDL R0, [R2+-0x4]",
                                        "VOTE.ANY R0, PT, P3"};
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        uint32_t first = result_with(reads[i], 32, (RunRequest){.junk = 1});
        assert_int_equal(result_with(reads[i], 32, (RunRequest){.junk = 1}), first);
        assert_int_not_equal(result_with(reads[i], 32, (RunRequest){.junk = 2}), first);
    }
}

TEST(exact_results_rest_on_no_assumption) {
    assert_int_equal(snippet_run("FADD R0, 1, 2; R2UR UR8, R0", 32, (RunRequest){0}).assumptions,
                     0);
}

TEST(atomics_are_logged_as_such) {
    Outcome outcome =
        snippet_run("REDG.E.ADD [R62.64], R1", 2, (RunRequest){.watch = &(AccessLog){0}});
    assert_int_equal(outcome.log.count, 4);
    const LoggedAccess *update = &outcome.log.items[1], *store = &outcome.log.items[2];
    assert_int_equal(update->access.kind, ACCESS_UPDATE);
    assert_int_equal(update->access.ordering, ORDER_RELAXED);
    assert_int_equal(update->offset, 4);
    assert_int_equal(store->access.ordering, ORDER_PLAIN);
}

TEST(an_instruction_that_is_not_listed_matters_only_if_it_is_reached) {
    for (uint32_t threads = 1; threads <= 2; threads++) {
        Bytes whole = snippet_listing("ISETP.EQ.AND P0, PT, R1, RZ, PT; @P0 BRA `(.L);"
                                      "YIELD; NOP; .L:; MOV R0, 0x7");
        char *text = arena_string(test_arena(), whole.data), *line = strstr(text, "/*0040*/");
        memset(line, ' ', strcspn(line, "\n"));
        Outcome outcome = snippet_run_listing(snippet_decoder(), test_arena(),
                                              bytes_of_string(text), threads, (RunRequest){0});
        if (threads == 1) {
            assert_int_equal(snippet_result(&outcome, 0), 7);
        } else {
            assert_int_equal(outcome.status, RUN_UNSUPPORTED);
            assert_non_null(strstr(outcome.detail, "nvdisasm does not list"));
        }
    }
}

/* Most telling under the sanitizers. */
TEST(a_damaged_listing_ends_in_an_orderly_way) {
    static const char alphabet[] = "0123456789RUPBZT.,-~!|[]()+x `@:;\n";
    Bytes intact = snippet_listing(
        "LOP3.LUT P0, RZ, R1, 0x1, RZ, 0xc0, !PT;"
        "BSSY B0, `(.L); @P0 BRA `(.L); HFMA2 R2, -|R1|.H0_H0, 1.5, 2, R252; .L:; BSYNC B0;"
        "STS.128 [R1.X16+0x400], R250; BAR.RED.POPC 0x1, 0x20, !P0; ATOMS.CAS.64 R4, [UR4], R6, R8;"
        "WARPSYNC R1; HMMA.16816.F32 R8, R4, R6, R248; LDC.U8 R0, c[0x0][R1+0x210];"
        "MOV R20, 32@lo((k + .L@srel)); SHFL.UP P1, R0, R1, 0x1, RZ; LDSM.16.MT88.4 R4, [R1]");
    Random random = random_seeded(1);
    uint32_t ends[RUN_FAULT + 1] = {0};
    for (uint32_t round = 0; round < 2000; round++) {
        Arena arena = {0};
        char *text = arena_string(&arena, intact.data);
        for (uint32_t edits = random_between(&random, 1, 3); edits > 0; edits--) {
            uint32_t at = random_below(&random, (uint32_t)intact.size);
            text[at] = RANDOM_PICK(&random, alphabet);
        }
        Outcome outcome = snippet_run_listing(snippet_decoder(), &arena, bytes_of_string(text), 32,
                                              (RunRequest){.max_steps = 5000});
        assert_true(outcome.status == RUN_OK || outcome.detail);
        ends[outcome.status]++;
        arena_free(&arena);
    }
    assert_true(ends[RUN_UNSUPPORTED] > 0 && ends[RUN_FAULT] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diverged_groups_share_uniform_registers),
        cmocka_unit_test(a_lock_without_a_yield_hangs_under_just_one_assumption),
        cmocka_unit_test(junk_follows_its_seed),
        cmocka_unit_test(exact_results_rest_on_no_assumption),
        cmocka_unit_test(atomics_are_logged_as_such),
        cmocka_unit_test(an_instruction_that_is_not_listed_matters_only_if_it_is_reached),
        cmocka_unit_test(a_damaged_listing_ends_in_an_orderly_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
