#include "tests/core/exec/script.h"

enum { LINE = 12 };

static const Thread thread = {.id = 3, .index = 3};
static Machine *machine;

static Value buffer(uint32_t argument) {
    return memory_read(memory_ref(machine, memory_create_argument(machine, argument).object), 0, 8);
}

static void start(void) {
    static Launch launch;
    launch = test_launch("--block 4 --arg u32[4]=1 --arg u32[64] --arg struct:u8=5/ptr=1+16");
    machine = machine_create(test_arena(), &launch, &(MachineOptions){.max_steps = 100});
}

static void no_block(UNUSED void *context, UNUSED Arena *arena) {
}
static void no_thread(UNUSED void *context, UNUSED Arena *arena, UNUSED Thread *started) {
}
static uint32_t exit_at_once(UNUSED void *context, Thread *running, UNUSED uint32_t budget) {
    machine_exit_thread(machine, running);
    return 1;
}

static Outcome finish(void) {
    return machine_run(machine, &(Interpreter){NULL, no_block, no_thread, exit_at_once});
}

static Value moved(Value address, int64_t bytes) {
    address.bits += (uint64_t)bytes;
    return address;
}

static MemoryRequest store_at(Value address) {
    return (MemoryRequest){{ACCESS_STORE, .size = 4, .where = LINE}, address, .align = 4};
}

static MemoryRef checked(Value address, uint32_t size) {
    MemoryRequest request = store_at(address);
    request.access.size = size;
    MemoryRef ref;
    REQUIRE(memory_access(machine, &thread, &request, &ref));
    return ref;
}

static Value local(size_t size, uint32_t align, const Thread *owner) {
    return memory_create(machine, &(ObjectSpec){"slot", SPACE_LOCAL, size, align, owner});
}

/* Starts a new machine afterwards. */
static void expect_refusal(MemoryRequest request, RunStatus status, const char *detail) {
    MemoryRef ref;
    assert_false(memory_access(machine, &thread, &request, &ref));
    Outcome outcome = finish();
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.detail, detail);
    start();
}

TEST(an_address_stays_within_its_object) {
    start();
    expect_refusal(store_at(moved(buffer(1), 256)), RUN_UNDEFINED,
                   "line 12, thread 3: store of 4 bytes at offset 256 of argument 1, which has "
                   "256 bytes");
    expect_refusal(store_at(moved(buffer(1), -4)), RUN_UNDEFINED, "offset -4 of argument 1");
    Value stray = buffer(0);
    stray.bits = buffer(1).bits;
    expect_refusal(store_at(stray), RUN_UNDEFINED, "of argument 0, which has 16 bytes");
    assert_int_equal(checked(value_exact(buffer(1).bits + 8), 4).offset, 8);
}

TEST(space_alignment_and_rights_are_checked) {
    start();
    MemoryRequest request = store_at(buffer(0));
    request.space = SPACE_SHARED;
    expect_refusal(request, RUN_UNDEFINED, "in global memory, not shared");
    expect_refusal(store_at(moved(buffer(0), 2)), RUN_UNDEFINED, "not aligned to 4 bytes");
    expect_refusal(store_at(local(8, 2, &thread)), RUN_UNDEFINED, "variable has only 2");
    expect_refusal(store_at(local(8, 4, &(Thread){.id = 1})), RUN_UNDEFINED, "belongs to thread 1");
    expect_refusal(store_at(memory_create_argument(machine, 0)), RUN_UNDEFINED,
                   "parameter 0, which is read-only");
}

TEST(an_address_must_be_known) {
    start();
    expect_refusal(store_at(value_exact(0)), RUN_UNDEFINED, "null pointer");
    expect_refusal(store_at(value_exact(64)), RUN_UNDEFINED, "0x40, which is in no object");
    expect_refusal(store_at(value_unspecified(1, 7)), RUN_UNSPECIFIED, "address from line 7");
    expect_refusal(store_at((Value){.poison = 1}), RUN_UNDEFINED, "poison");
    expect_refusal(store_at((Value){.unwritten = 1}), RUN_UNDEFINED, "uninitialised address");
}

TEST(ended_objects_are_reused_but_stay_out_of_reach) {
    start();
    Value first = local(4096, 4, &thread), last = first;
    for (int call = 0; call < 100000; call++) {
        memory_write(checked(last, 4), 0, 4, value_exact(1));
        memory_release(machine, last.object);
        last = local(4096, 4, &thread);
    }
    assert_int_equal(last.bits, first.bits);
    assert_true(last.bits <= UINT32_MAX);
    assert_int_equal(memory_read(checked(last, 4), 0, 4).unwritten, 0x0f);
    expect_refusal(store_at(first), RUN_UNDEFINED, "lifetime has ended");
}

TEST(too_much_memory_is_unsupported) {
    start();
    Value huge = local((size_t)1 << 40, 4, &thread);
    memory_write(memory_ref(machine, huge.object), 0, 4, value_exact(1));
    assert_int_equal(finish().status, RUN_UNSUPPORTED);
}

TEST(a_pointer_in_a_struct_has_its_object) {
    start();
    MemoryRef ref = memory_ref(machine, memory_create_argument(machine, 2).object);
    assert_int_equal(memory_read(ref, 0, 8).bits, 5);
    assert_int_equal(memory_read(ref, 8, 8).object, buffer(1).object);
    assert_int_equal(checked(memory_read(ref, 8, 8), 4).offset, 16);
}

TEST(each_byte_keeps_its_state) {
    start();
    MemoryRef ref = checked(local(16, 8, &thread), 16);
    memory_write(ref, 0, 1, value_exact(0x11));
    memory_write(ref, 1, 1, (Value){.bits = 0x20, .known = ~UINT64_C(0x0f), .line = 4});
    memory_write(ref, 2, 1, (Value){.known = ~UINT64_C(0xff), .poison = 1, .line = 5});
    Value value = memory_read(ref, 0, 4);
    assert_int_equal(value.bits, 0x2011);
    assert_int_equal(value.known, 0xffffffff0000f0ff);
    assert_int_equal(value.poison, 4);
    assert_int_equal(value.unwritten, 8);
    assert_int_equal(value.line, 4);
    assert_int_equal(memory_read(ref, 3, 1).line, LINE);
    memory_write(ref, 0, 4, value_exact(9));
    assert_true(value_is_known(memory_read(ref, 0, 4)));
}

TEST(only_a_whole_element_is_some_nan) {
    start();
    MemoryRef ref = checked(buffer(1), 8);
    memory_write(ref, 0, 8, (Value){.nan = 0xff, .nan_format = FLOAT_F32});
    assert_int_equal(memory_read(ref, 4, 4).nan, 0x0f);
    assert_int_equal(memory_read(ref, 4, 4).nan_format, FLOAT_F32);
    assert_int_equal(memory_read(ref, 2, 4).nan, 0);
    assert_int_equal(memory_read(ref, 0, 2).nan, 0);
    memory_write(ref, 7, 1, value_exact(0));
    assert_int_equal(memory_read(ref, 0, 8).nan, 0x0f);
}

TEST(outputs_mask_what_is_not_known) {
    start();
    MemoryRef ref = checked(buffer(1), 16);
    memory_write(ref, 0, 1, (Value){.bits = 0x20, .known = ~UINT64_C(0x0f), .line = 4});
    memory_write(ref, 1, 1, value_exact(0x33));
    memory_write(ref, 2, 2, (Value){.known = ~UINT64_C(0xffff), .nan = 3, .nan_format = FLOAT_F16});
    memory_write(ref, 4, 8, buffer(0));
    Outcome outcome = finish();
    assert_null(outcome.buffers[0].known);
    assert_memory_equal(outcome.buffers[1].known, ((uint8_t[13]){0xf0, 0xff, [12] = 0xff}), 13);
    assert_memory_equal(outcome.buffers[1].bytes, ((uint8_t[13]){0x20, 0x33}), 13);
    assert_string_equal(outcome.detail,
                        "line 4: an unspecified value reaches offset 0 of argument 1");
    assert_false(outcome.output_poison);

    start();
    memory_write(checked(buffer(0), 4), 0, 1, (Value){.known = ~UINT64_C(0xff), .poison = 1});
    assert_true(finish().output_poison);
}

TEST(the_log_has_buffer_accesses_fences_and_atomics) {
    Outcome outcome =
        script_run("--arg u32[2]",
                   SCRIPT({STEP_STORE, .shared = true}, {STEP_ADD, .offset = 4, RELAXED},
                          {STEP_STORE, .value = 1}, {STEP_FENCE, .ordering = ORDER_SEQ_CST},
                          {STEP_ADD, .shared = true, RELAXED}),
                   (MachineOptions){.log_accesses = true});
    const LoggedAccess *log = outcome.log.items;
    REQUIRE(outcome.log.count == 4);
    assert_true(log[0].access.kind == ACCESS_UPDATE && log[0].offset == 4 && !log[0].changed);
    assert_true(log[1].access.where == 3 && log[1].buffer == 0 && log[1].changed);
    assert_true(log[2].access.kind == ACCESS_FENCE && log[3].buffer == NO_BUFFER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_stays_within_its_object),
        cmocka_unit_test(space_alignment_and_rights_are_checked),
        cmocka_unit_test(an_address_must_be_known),
        cmocka_unit_test(ended_objects_are_reused_but_stay_out_of_reach),
        cmocka_unit_test(too_much_memory_is_unsupported),
        cmocka_unit_test(a_pointer_in_a_struct_has_its_object),
        cmocka_unit_test(each_byte_keeps_its_state),
        cmocka_unit_test(only_a_whole_element_is_some_nan),
        cmocka_unit_test(outputs_mask_what_is_not_known),
        cmocka_unit_test(the_log_has_buffer_accesses_fences_and_atomics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
