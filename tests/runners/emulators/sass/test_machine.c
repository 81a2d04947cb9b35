/* Control flow, the ways in which a run ends, junk and doubts. */
#include "runners/emulators/sass/machine/groups.h"
#include "tests/runners/emulators/sass/snippet.h"

#define ODD_LANES "LOP3.LUT P0, RZ, R1, 0x1, RZ, 0xc0, !PT;"
#define ACTIVE "VOTE.ANY R0, PT, PT"

static void expect_end(const char *code, uint32_t threads, RunStatus status, const char *detail) {
    Outcome outcome = snippet_run(code, threads, (RunRequest){.max_steps = 1000000});
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.detail, detail);
}

static uint32_t result_with(const char *code, uint32_t threads, RunRequest settings) {
    Outcome outcome = snippet_run(code, threads, settings);
    return snippet_result(&outcome, 0);
}

TEST(groups_merge_only_where_they_wait) {
    CHECK_SNIPPETS(
        {ODD_LANES "@P0 BRA `(.L); NOP; .L:;" ACTIVE, 0x5, 0, 4},
        {ODD_LANES "BSSY B0, `(.L); @P0 BRA `(.L); NOP; .L:; BSYNC B0;" ACTIVE, 0xf, 0, 4},
        {ODD_LANES "@P0 BRA `(.L); NOP; .L:; WARPSYNC.ALL;" ACTIVE, 0xf, 0, 4},
        {ODD_LANES "BSSY B0, `(.L); @!P0 BRA `(.L); EXIT; .L:; BSYNC B0;" ACTIVE, 0x5, 0, 4},
        {ODD_LANES "BSSY B0, `(.M); @P0 BREAK B0; @P0 BRA `(.M); BSYNC B0; .M:;" ACTIVE, 0x5, 0, 4},
        {ODD_LANES "SEL R2, 0xa, 0x5, P0; WARPSYNC.EXCLUSIVE R2;" ACTIVE, 0xa, 1, 4},
        {ODD_LANES "MOV R0, RZ; @P0 BRA `(.L); .L:; BRA.DIV ~URZ, `(.M); MOV R0, 0x1; .M:", 0, 0,
         2},
        {ODD_LANES "MOV R0, RZ; @!P0 BRA.DIV ~URZ, `(.M); MOV R0, 0x1; .M:", 0, 1, 2},
        {"MOV R0, RZ; BRA.DIV ~URZ, `(.M); MOV R0, 0x1; .M:", 1, 0, 2});
}

TEST(calls_and_indirect_branches_go_by_lane) {
    CHECK_SNIPPETS({"LEPC R2; MOV R0, R2", 0x20});
    CHECK_SNIPPETS({"MOV R20, 0x50; MOV R21, RZ; CALL.REL.NOINC `($f); BRA `(.L); $f:; MOV R0, 0x7;"
                    "RET.REL.NODEC R20 `(k); .L:",
                    7},
                   {"MOV R20, 32@lo((k + .R@srel)); MOV R21, 32@hi((k + .R@srel)); MOV R0, 0x1;"
                    "RET.ABS.NODEC R20 0x0; MOV R0, RZ; .R:",
                    1},
                   {"MOV R0, RZ; IMAD.WIDE R2, R1, 0x10, RZ; BRX R2 0x0 (*\"BRANCH_TARGETS\"*);"
                    "VIADD R0, R0, 0x1; VIADD R0, R0, 0x1",
                    1, 1, 3});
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

TEST(barriers_hold_back_warps) {
    CHECK_SNIPPETS(
        {"STS [R1.X4+0x400], R1; BAR.SYNC.DEFER_BLOCKING 0x0; LDS R0, [0x500]", 64, 0, 65},
        {ODD_LANES "BAR.RED.POPC 0x0, P0; B2R.RESULT R0", 35, 0, 70},
        {"ISETP.NE.AND P0, PT, R1, 0x21, PT; BAR.RED.AND 0x1, P0; B2R.RESULT RZ, P0;"
         "SEL R0, 0x1, 0x2, P0",
         2, 0, 64},
        {"ISETP.GE.AND P0, PT, R1, 0x20, PT; @P0 EXIT; BAR.SYNC 0x0; MOV R0, 0x1", 1, 0, 64},
        {"ISETP.GE.AND P0, PT, R1, 0x20, PT; @P0 STS [0x400], R1; @P0 BAR.ARV 0x2, 0x40;"
         "@!P0 BAR.SYNC 0x2, 0x40; LDS R0, [0x400]",
         63, 0, 64});
}

/* Thread 0 spins until the last one stores. */
#define HAND_OVER(last)                                                                            \
    "LDC.64 R2, c[0x0][0x210]; MOV R0, 0x9; ISETP.NE.AND P0, PT, R1, RZ, PT; @P0 BRA `(.END);"     \
    ".L:; LDG.E.STRONG.SYS R0, [R2.64+" last                                                       \
    "]; ISETP.EQ.AND P0, PT, R0, RZ, PT; @P0 BRA `(.L); .END:"

TEST(a_spinning_thread_lets_others_run) {
    CHECK_SNIPPETS({HAND_OVER("0x4"), 9, 0, 2}, {HAND_OVER("0x80"), 9, 0, 33});
}

/* The lane that takes the lock waits at the BSYNC for those that wait for the lock. */
#define LOCK(pause)                                                                                \
    "STS [0x400], RZ; MOV R2, 0x1; BSSY B0, `(.M); .L:;" pause "ATOMS.EXCH R0, [0x400], R2;"       \
    "ISETP.NE.AND P0, PT, R0, RZ, PT; VIADD R3, R3, 0x1; @P0 BRA `(.L); BSYNC B0; .M:;"            \
    "STS [0x400], RZ; MOV R0, 0x7"

TEST(a_lock_without_a_yield_hangs_only_under_a_doubt) {
    CHECK_SNIPPETS({LOCK("YIELD;"), 7, 31, 32}, {LOCK("NANOSLEEP 0x10;"), 7, 31, 32});
    RunRequest request = {.max_steps = 100000};
    Outcome outcome = snippet_run(LOCK(""), 4, request);
    assert_int_equal(outcome.status, RUN_HANG);
    request.assumptions = outcome.assumptions;
    assert_int_equal(request.assumptions, 1U << SASS_ASSUMPTION_STUCK_CONVERGENCE);
    assert_int_equal(result_with(LOCK(""), 4, request), 7);
}

TEST(a_stack_that_is_too_deep_is_no_fault) {
    expect_end("MOV R1, c[0x0][0x28]; VIADD R1, R1, -0x80010; STL [R1], RZ", 1, RUN_UNSUPPORTED,
               "512 KiB of stack");
    expect_end("MOV R1, c[0x0][0x28]; STL [R1+-0x80010], RZ", 1, RUN_FAULT, "bad local address");
}

TEST(hangs_say_why) {
    expect_end(".L:; LOP3.LUT R2, R2, 0x1, RZ, 0x3c, !PT; BRA `(.L)", 1, RUN_HANG, "endless loop");
    expect_end(".L:; VIADD R2, R2, 0x1; BRA `(.L)", 32, RUN_HANG, "after 1000000 steps");
    expect_end("SHF.R.U32 R2, R1, 0x5, RZ; BAR.SYNC R2", 64, RUN_HANG, "deadlock");
}

TEST(faults_name_the_instruction) {
    expect_end("LDG.E R0, [R62.64+0x2]", 2, RUN_FAULT, "misaligned global address");
    expect_end("STG.E [R62.64+0x4], R1", 2, RUN_FAULT,
               "in thread 1: `STG.E [R62.64+0x4], R1` at k+0x20");
    expect_end("LDS R0, [0x400]; LDS R0, [0x8000]", 1, RUN_FAULT, "bad shared address 0x8000");
    expect_end("MOV R2, c[0x0][0x28]; STL [R2], R1", 1, RUN_FAULT, "bad local address");
    expect_end("BPT.TRAP 0x1", 1, RUN_FAULT, "trap");
    expect_end("BRX RZ 0x1000", 1, RUN_FAULT, "no instruction at offset 0x1030");
}

TEST(what_is_not_modelled_is_named_when_executed) {
    expect_end("TEX R0, R2", 1, RUN_UNSUPPORTED, "unknown SASS opcode: `TEX R0, R2`");
    expect_end("IADD3.ODD R0, RZ, RZ, RZ", 1, RUN_UNSUPPORTED, "modifier");
    expect_end("IADD3.FTZ R0, RZ, RZ, RZ", 1, RUN_UNSUPPORTED, "modifier");
    expect_end("PRMT R0, -R1, RZ, RZ", 1, RUN_UNSUPPORTED, "operand form");
    expect_end("MOV R0, R1, R1", 1, RUN_UNSUPPORTED, "operand form");
    expect_end("MOV R0, R1.H1", 1, RUN_UNSUPPORTED, "operand form");
    expect_end("S2R R0, SR_VIRTID", 1, RUN_UNSUPPORTED, "SR_VIRTID");
    expect_end("FSEL R0, RZ, +QNAN , PT", 1, RUN_UNSUPPORTED, "operand form");
    expect_end("MOV R0, c[0x0][0x100]", 1, RUN_UNSUPPORTED, "driver constant 0x100");
    expect_end("MOVM.16.MT88 R0, R1", 8, RUN_UNSUPPORTED, "part of a warp");
    CHECK_SNIPPETS({"MOV R0, 0x1; @!PT TEX R0, R2", 1});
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

TEST(each_doubt_is_reported_and_can_be_switched) {
    static const char *const meetings[SASS_ASSUMPTION_COUNT] = {
        [SASS_ASSUMPTION_MUFU_UP] = "MUFU.RCP R0, 3",
        [SASS_ASSUMPTION_MUFU_DOWN] = "MUFU.RCP64H R0, 3",
        [SASS_ASSUMPTION_NAN_PAYLOAD] = "FMUL R0, +INF , RZ",
        [SASS_ASSUMPTION_NAN_TO_INTEGER] = "MOV.64 R2, -0x1; F2I.F64 R0, R2",
        [SASS_ASSUMPTION_FLUSH_TIMING] = "MOV R2, 0xffffff; FMUL.FTZ R0, R2, 0.5",
        [SASS_ASSUMPTION_SUBNORMAL_TO_HALF] = "MOV R2, 0x1; F2F.F16.F32.RP R0, R2",
        [SASS_ASSUMPTION_DIVISION_RANGE] = "FCHK P0, 1, 3; SEL R0, 0x1, RZ, P0",
        [SASS_ASSUMPTION_SCALED_PRODUCT] = "MOV R2, 0x7f000000; FMUL.M2 R0, R2, 0.25",
        [SASS_ASSUMPTION_MATRIX_ROUNDING] = "MOV R4, 0x3c333c33; HMMA.1688.F16 R0, R4, R4, RZ",
        [SASS_ASSUMPTION_NARROW_RESULT] = "I2I.S8.S32.SAT R0, -0x1",
        [SASS_ASSUMPTION_NEGATED_MINIMUM] = "MOV R2, 0x80000000; VIADD.S32.ISAT R0, RZ, -R2",
        [SASS_ASSUMPTION_CLAMPED_FLAG] =
            "VIMNMX.RELU RZ, P0, P0, RZ, -0x1, PT; P2R R0, PR, RZ, 0x1",
        [SASS_ASSUMPTION_SECOND_TABLE] =
            "PLOP3.LUT PT, P0, PT, PT, PT, 0x0, 0x80; P2R R0, PR, RZ, 0x1",
        [SASS_ASSUMPTION_CHOSEN_LANE] = "R2UR UR8, R1; MOV R0, UR8",
        [SASS_ASSUMPTION_IDLE_LANE] = (ODD_LANES "@!P0 SHFL.BFLY PT, R0, R1, 0x1, 0x1f"),
        [SASS_ASSUMPTION_STUCK_CONVERGENCE] =
            (ODD_LANES "BSSY B0, `(.L); @P0 BRA `(.L); BSYNC B0; .L:; WARPSYNC.ALL"),
        [SASS_ASSUMPTION_YIELD] =
            (ODD_LANES "BSSY B0, `(.M); @!P0 BRA `(.S); MOV R2, 0x10; .L:; YIELD;"
                       "LDS R3, [0x400]; VIADD R2, R2, -0x1; ISETP.NE.AND P1, PT, R2, RZ, PT;"
                       "@P1 BRA `(.L); .S:; BSYNC B0; .M:;" ACTIVE),
    };
    for (uint32_t doubt = 0; doubt < SASS_ASSUMPTION_COUNT; doubt++) {
        assert_non_null(sass_assumption_names[doubt]);
        Outcome usual = snippet_run(meetings[doubt], 32, (RunRequest){0});
        uint32_t other = result_with(meetings[doubt], 32, (RunRequest){.assumptions = 1U << doubt});
        if (!(usual.assumptions >> doubt & 1) ||
            (usual.status == RUN_OK && snippet_result(&usual, 0) == other))
            fail_msg("no effect: %s", sass_assumption_names[doubt]);
    }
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

/* Most telling under the sanitizers. */
TEST(a_damaged_listing_ends_in_an_orderly_way) {
    static const char alphabet[] = "0123456789RUPBZT.,-~!|[]()+x `@:;\n";
    Bytes intact = snippet_listing(
        ODD_LANES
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
        Outcome outcome =
            snippet_run_listing(&arena, bytes_of_string(text), 32, (RunRequest){.max_steps = 5000});
        assert_true(outcome.status == RUN_OK || outcome.detail);
        ends[outcome.status]++;
        arena_free(&arena);
    }
    assert_true(ends[RUN_UNSUPPORTED] > 0 && ends[RUN_FAULT] > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_merge_only_where_they_wait),
        cmocka_unit_test(calls_and_indirect_branches_go_by_lane),
        cmocka_unit_test(diverged_groups_share_uniform_registers),
        cmocka_unit_test(barriers_hold_back_warps),
        cmocka_unit_test(a_spinning_thread_lets_others_run),
        cmocka_unit_test(a_lock_without_a_yield_hangs_only_under_a_doubt),
        cmocka_unit_test(a_stack_that_is_too_deep_is_no_fault),
        cmocka_unit_test(hangs_say_why),
        cmocka_unit_test(faults_name_the_instruction),
        cmocka_unit_test(what_is_not_modelled_is_named_when_executed),
        cmocka_unit_test(junk_follows_its_seed),
        cmocka_unit_test(each_doubt_is_reported_and_can_be_switched),
        cmocka_unit_test(atomics_are_logged_as_such),
        cmocka_unit_test(a_damaged_listing_ends_in_an_orderly_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
