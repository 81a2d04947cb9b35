/* The reference's interface: launches, options and messages. */
#include "tests/oracle/reference/ptx/run_support.h"

static Outcome run(const char *text, const char *flags, const ReferenceOptions *options) {
    Launch launch = test_launch(flags);
    return test_run_ptx(test_read_ptx(text), &launch, options);
}

TEST(a_launch_must_fit_the_parameters) {
    static const char *const cases[][3] = {
        {".entry k(.param .u64 a) {}", "--block 1", "k has 1 parameter, but the launch gives 0"},
        {".entry k(.param .u32 a) {}", "--arg u32[1]", "has 4 bytes, but its argument has 8"},
        {".entry k() {} .entry l() {}", "--block 1", "choose a kernel"},
        {".func f() {}", "--block 1", "only an .entry"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Launch launch = test_launch(cases[i][1]);
        Outcome outcome;
        Error err;
        assert_false(ptx_reference_run(test_arena(), test_read_ptx(cases[i][0]), &launch, NULL,
                                       &outcome, &err));
        assert_contains(err.message, cases[i][2]);
    }
}

TEST(a_block_must_keep_the_kernels_promises) {
    assert_int_equal(run(".entry k() .maxntid 8, 4 {}", "--block 32", NULL).status, RUN_OK);
    assert_contains(run(".entry k() .maxntid 8, 4 {}", "--block 33", NULL).detail, ".maxntid 32");
    assert_int_equal(run(".entry k() .reqntid 8, 4 {}", "--block 8,4", NULL).status, RUN_OK);
    assert_contains(run(".entry k() .reqntid 8, 4 {}", "--block 32", NULL).detail, ".reqntid 8, 4");
}

TEST(a_run_touches_only_what_its_kernel_reaches) {
    static const char text[] = ".extern .global .u32 elsewhere;\n"
                               ".entry good() {}\n"
                               ".entry bad() { st.global.u32 [elsewhere], 1; }";
    assert_int_equal(run(text, "--kernel good", NULL).status, RUN_OK);
    assert_contains(run(text, "--kernel bad", NULL).detail, "elsewhere is defined in another file");
}

TEST(each_block_has_its_own_shared_memory_and_position) {
    const char *text = test_ptx_kernel(
        ".shared .u32 cell;",
        "mov.u32 %r0, %ctaid.y; mad.wide.u32 %out, %r0, 8, %out;\n"
        "ld.shared.u32 %r1, [cell]; st.shared.u32 [cell], 1; st.global.v2.u32 [%out], {%r0, %r1};");
    Outcome outcome = run(text, "--grid 1,2 --block 1 --arg u32[4]", NULL);
    uint64_t known;
    assert_int_equal(test_buffer_bits(outcome.buffers, 8, 8, &known), 1);
    assert_int_equal(known, UINT32_MAX);
    assert_contains(outcome.detail, "line 2: an uninitialised value reaches offset 4");
}

TEST(accesses_are_logged_with_their_ordering_and_scope) {
    static const Access expected[] = {
        {ACCESS_UPDATE, ORDER_RELAXED, SCOPE_DEVICE, 4},
        {ACCESS_COMPARE_SWAP, ORDER_ACQ_REL, SCOPE_BLOCK, 8},
        {ACCESS_FENCE, ORDER_SEQ_CST, SCOPE_SYSTEM},
        {ACCESS_FENCE, ORDER_ACQ_REL, SCOPE_DEVICE},
        {ACCESS_LOAD, ORDER_RELAXED, SCOPE_SYSTEM, 2},
    };
    const char *text =
        test_ptx_kernel("", "red.add.u32 [%out], 1; atom.acq_rel.cta.cas.b64 %d0, [%out], 0, 1;"
                            "membar.sys; fence.gpu; ld.volatile.u16 %h0, [%out];");
    AccessLog log =
        run(text, "--block 1 --arg u32[2]", &(ReferenceOptions){.log_accesses = true}).log;
    REQUIRE(log.count == COUNT_OF(expected));
    for (uint32_t i = 0; i < log.count; i++)
        assert_memory_equal(&log.items[i].access, &expected[i], offsetof(Access, where));
}

TEST(races_can_be_tolerated) {
    const char *text = test_ptx_kernel("", "st.global.u32 [%out], 1;");
    assert_contains(run(text, "--block 2 --arg u32[1]", NULL).detail, "races");
    assert_int_equal(
        run(text, "--block 2 --arg u32[1]", &(ReferenceOptions){.tolerate_races = true}).status,
        RUN_OK);
}

TEST(junk_gives_an_unwritten_register_one_seeded_value) {
    const char *text =
        test_ptx_kernel("", "sub.u32 %r0, %r1, %r1; st.global.v2.u32 [%out], {%r0, %r1};");
    const char *launch = "--block 1 --arg u32[2]=7";
    Buffer first = run(text, launch, &(ReferenceOptions){.junk = 1}).buffers[0];
    Buffer second = run(text, launch, &(ReferenceOptions){.junk = 2}).buffers[0];
    assert_null(first.known);
    assert_memory_equal(first.bytes, "\0\0\0", 4);
    assert_memory_not_equal(first.bytes, second.bytes, 8);
}

TEST(abs_of_the_least_number_wraps_only_on_request) {
    const char *text = test_ptx_kernel("", "abs.s32 %r0, 0x80000000; st.global.u32 [%out], %r0;");
    assert_int_equal(run(text, "--block 1 --arg u32[1]", NULL).buffers[0].known[3], 0);
    Outcome wrapped = run(text, "--block 1 --arg u32[1]", &(ReferenceOptions){.wraps_abs = true});
    assert_int_equal(wrapped.buffers[0].bytes[3], 0x80);
}

TEST(warps_and_blocks_may_differ_at_a_uniform_branch) {
    const char *text =
        test_ptx_kernel("", "mov.u32 %r0, %tid.x; shr.u32 %r0, %r0, 5; mov.u32 %r1, %ctaid.x;"
                            "setp.eq.u32 %p0, %r0, %r1; @%p0 bra.uni end; end:");
    assert_int_equal(run(text, "--grid 2 --block 64 --arg u32[1]", NULL).status, RUN_OK);
}

TEST(a_compilers_loop_on_the_word_around_a_byte_ends) {
    const char *text =
        test_ptx_kernel(".shared .u32 word;",
                        "st.shared.u8 [word], 5; ld.shared.u32 %r0, [word];"
                        "again: add.u32 %r1, %r0, 1; atom.shared.cas.b32 %r2, [word], %r0, %r1;"
                        "setp.ne.u32 %p0, %r2, %r0; mov.u32 %r0, %r2; @%p0 bra again;"
                        "ld.shared.u8 %r0, [word]; st.global.u32 [%out], %r0;");
    Outcome outcome =
        run(text, "--block 1 --arg u32[1]", &(ReferenceOptions){.tolerate_races = true});
    assert_null(outcome.detail);
    assert_int_equal(outcome.buffers[0].bytes[0], 6);
    assert_contains(run(text, "--block 1 --arg u32[1]", NULL).detail, "uninitialised");
}

static void describe(void *context, const Observation *observation) {
    text_printf(context, "%s ", observation->instr->opcode->name);
    if (observation->exact)
        text_printf(context, "%x:%x, ", (unsigned)(observation->bits >> 64),
                    (unsigned)observation->bits);
}

TEST(every_result_is_observed) {
    const char *text =
        test_ptx_kernel(".func (.reg .b32 r) f() { not.b32 r, -6; }",
                        ".reg .b128 q; mov.b128 q, {1, 2}; mov.b128 {_, %d0}, q;"
                        "setp.eq.u32 %p0|%p1, 1, 2; @%p0 mov.u32 %r0, 9; call (%r0), f;");
    Text seen = {0};
    run(text, "--block 1 --arg u32[1]", &(ReferenceOptions){.observe = describe, .context = &seen});
    assert_string_equal(
        text_finish(&seen, test_arena()).data,
        "ld cvta mov 0:0, mov 2:1, mov 0:2, setp 0:0, setp 0:1, not 0:5, call 0:5, ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_must_fit_the_parameters),
        cmocka_unit_test(a_block_must_keep_the_kernels_promises),
        cmocka_unit_test(a_run_touches_only_what_its_kernel_reaches),
        cmocka_unit_test(each_block_has_its_own_shared_memory_and_position),
        cmocka_unit_test(accesses_are_logged_with_their_ordering_and_scope),
        cmocka_unit_test(warps_and_blocks_may_differ_at_a_uniform_branch),
        cmocka_unit_test(races_can_be_tolerated),
        cmocka_unit_test(junk_gives_an_unwritten_register_one_seeded_value),
        cmocka_unit_test(abs_of_the_least_number_wraps_only_on_request),
        cmocka_unit_test(a_compilers_loop_on_the_word_around_a_byte_ends),
        cmocka_unit_test(every_result_is_observed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
