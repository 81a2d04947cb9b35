#include "core/exec/device_memory.h"

#include "tests/support/test.h"

static DeviceMemory *create(bool log_accesses) {
    Launch launch = test_launch("--arg u32=1 --arg u8[300]=7 --arg u8[3]=1,2,3");
    return device_memory_create(test_arena(), &launch, log_accesses);
}

static uint8_t *reach(DeviceMemory *memory, uint64_t address, AccessKind kind, uint32_t size) {
    return device_memory_access(memory, address, &(Access){.kind = kind, .size = size}, 5);
}

TEST(a_lost_carry_faults) {
    DeviceMemory *memory = create(false);
    uint64_t start = device_memory_addresses(memory)[1], last = start + 299;
    assert_int_equal(start % 256, 0);
    assert_non_null(reach(memory, last, ACCESS_LOAD, 1));
    assert_null(reach(memory, (start & ~low_mask(32)) | (last & low_mask(32)), ACCESS_LOAD, 1));
}

TEST(only_widened_accesses_pass_the_end) {
    DeviceMemory *memory = create(false);
    uint64_t start = device_memory_addresses(memory)[2];
    assert_non_null(reach(memory, start, ACCESS_LOAD, 4));
    assert_non_null(reach(memory, start, ACCESS_COMPARE_SWAP, 4));
    assert_null(reach(memory, start, ACCESS_STORE, 4));
    assert_null(reach(memory, start + 3, ACCESS_LOAD, 1));
    assert_null(reach(memory, start - 1, ACCESS_LOAD, 2));
    assert_null(reach(memory, 0, ACCESS_LOAD, 1));
}

TEST(mappings_may_be_read_only) {
    DeviceMemory *memory = create(false);
    uint64_t table = device_memory_map(memory, "abc", 4, false);
    uint64_t zeros = device_memory_map(memory, NULL, 4, true);
    assert_memory_equal(reach(memory, table, ACCESS_LOAD, 4), "abc", 4);
    assert_null(reach(memory, table, ACCESS_UPDATE, 4));
    assert_memory_equal(reach(memory, zeros, ACCESS_STORE, 4), "\0\0\0", 4);
}

TEST(the_outcome_has_the_buffers_and_their_log) {
    DeviceMemory *memory = create(true);
    reach(memory, device_memory_map(memory, NULL, 4, true), ACCESS_STORE, 4);
    *reach(memory, device_memory_addresses(memory)[2] + 1, ACCESS_STORE, 1) = 9;
    Outcome outcome = {0};
    device_memory_finish(memory, &outcome);
    assert_int_equal(outcome.buffers[0].size, 0);
    assert_memory_equal(outcome.buffers[2].bytes, "\1\11\3", 3);
    REQUIRE(outcome.log.count == 1);
    assert_int_equal(outcome.log.items[0].buffer, 2);
    assert_int_equal(outcome.log.items[0].offset, 1);
    assert_int_equal(outcome.log.items[0].thread, 5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lost_carry_faults),
        cmocka_unit_test(only_widened_accesses_pass_the_end),
        cmocka_unit_test(mappings_may_be_read_only),
        cmocka_unit_test(the_outcome_has_the_buffers_and_their_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
