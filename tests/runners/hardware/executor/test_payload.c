#include <string.h>

#include "core/base/random.h"
#include "core/program/launch_flags.h"
#include "runners/hardware/executor/payload.h"
#include "tests/runners/hardware/executor/sessions.h"

enum { MUTATIONS = 2000 };

static const char *line_of(const Launch *launch) {
    Text line = {0};
    launch_print(launch, &line);
    return text_finish(&line, test_arena()).data;
}

TEST(a_request_arrives_whole) {
    RunRequest request = request_for(
        "kernel", "--grid 2,3,4 --block 5,6,7 --shared 8 --arg u16[3]=1,2,3 --arg null "
                  "--arg i8=-1 --arg bf16=1.5 --arg struct:f64=2/ptr=0+4 --arg f32[2]=1,2");
    AccessLog log = {0};
    LIST_PUSH(test_arena(), &log,
              (LoggedAccess){{.ordering = ORDER_RELAXED, .size = 2}, .offset = 4});
    LIST_PUSH(test_arena(), &log,
              (LoggedAccess){{.ordering = ORDER_ACQUIRE, .size = 1}, .offset = 2});
    LIST_PUSH(test_arena(), &log,
              (LoggedAccess){{.ordering = ORDER_PLAIN, .size = 4}, .buffer = 5});
    LIST_PUSH(test_arena(), &log,
              (LoggedAccess){{ACCESS_FENCE, ORDER_SEQ_CST}, .buffer = NO_BUFFER});
    request.watch = &log;
    Error err;
    DeviceRequest decoded;
    REQUIRE_OK(payload_to_request(test_arena(), payload_of_request(test_arena(), &request),
                                  &decoded, &err),
               err);
    assert_string_equal(decoded.kernel, "kernel");
    assert_string_equal(line_of(&decoded.launch), line_of(request.launch));
    assert_int_equal(decoded.watched[0].start, 2);
    assert_int_equal(decoded.watched[0].end, 6);
    assert_int_equal(decoded.watched[5].end, 0);
}

/* A kernel can scribble over its executor, and so over the reply. */
TEST(a_damaged_outcome_is_refused_or_still_fits_its_launch) {
    RunRequest request = request_for("kernel", "--block 2 --arg u8[4] --arg u32=1");
    Outcome sent = {.buffers = (Buffer[]){{(uint8_t[]){1, 2, 3, 4}, 4}, {0}}, .buffer_count = 2};
    LIST_PUSH(test_arena(), &sent.log, (LoggedAccess){{.size = 1}, .thread = 1, .offset = 3});
    Bytes whole = payload_of_outcome(test_arena(), &sent);
    Error err;
    Outcome outcome;
    REQUIRE_OK(payload_to_outcome(test_arena(), whole, &request, &outcome, &err), err);
    assert_string_equal(words_of(outcome, 0), "4030201");
    for (size_t size = 0; size < whole.size; size++)
        assert_false(
            payload_to_outcome(test_arena(), (Bytes){whole.data, size}, &request, &outcome, &err));
    Random random = random_seeded(1);
    for (int i = 0; i < MUTATIONS; i++) {
        char *damaged = arena_copy(test_arena(), whole.data, whole.size);
        random_fill(&random, damaged + random_below(&random, (uint32_t)whole.size), 1);
        if (!payload_to_outcome(test_arena(), (Bytes){damaged, whole.size}, &request, &outcome,
                                &err))
            continue;
        assert_int_equal(outcome.status, RUN_OK);
        LIST_EACH(logged, &outcome.log) {
            assert_true(logged->buffer == 0 && logged->offset < 4 && logged->thread < 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_arrives_whole),
        cmocka_unit_test(a_damaged_outcome_is_refused_or_still_fits_its_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
