#include "campaign/run/job_queue.h"
#include "tests/support/test.h"

enum { TARGETS = 2, PLENTY_OF_SECONDS = 1000000 };

/* `done` is what the shard has done of the first target. */
static JobQueue queue_of(uint32_t targets, uint64_t kernels, Range done) {
    RangeSet sets[TARGETS] = {0};
    ranges_add(test_arena(), &sets[0], done);
    CampaignOptions options = {.manifest = {.shard_count = 1, .targets.count = targets},
                               .kernels = kernels};
    return job_queue_create(test_arena(), &options,
                            &(Shard){.target_count = targets, .done = sets});
}

static Job take(JobQueue *queue, double seconds_left, uint32_t target, Range positions) {
    Job job;
    REQUIRE(job_queue_take(queue, seconds_left, &job));
    assert_int_equal(job.kind, JOB_KIND_FUZZ);
    assert_int_equal(job.target, target);
    assert_int_equal(job.positions.start, positions.start);
    assert_int_equal(job.positions.end, positions.end);
    return job;
}

TEST(the_target_that_is_behind_goes_first_and_nothing_is_done_twice) {
    JobQueue queue = queue_of(TARGETS, 200, (Range){10, 50});
    take(&queue, PLENTY_OF_SECONDS, 1, (Range){0, 64});
    take(&queue, PLENTY_OF_SECONDS, 0, (Range){0, 10});
    take(&queue, PLENTY_OF_SECONDS, 0, (Range){50, 100});
    take(&queue, PLENTY_OF_SECONDS, 1, (Range){64, 100});
    Job job;
    assert_false(job_queue_take(&queue, PLENTY_OF_SECONDS, &job));
}

TEST(jobs_grow_as_they_succeed_and_shrink_to_end_in_time) {
    JobQueue queue = queue_of(1, 0, (Range){0});
    Job job = take(&queue, PLENTY_OF_SECONDS, 0, (Range){0, 64});
    job_queue_complete(&queue, &job, 64);
    job = take(&queue, PLENTY_OF_SECONDS, 0, (Range){64, 320});
    job_queue_complete(&queue, &job, 256);
    take(&queue, PLENTY_OF_SECONDS, 0, (Range){320, 576});
    take(&queue, 24, 0, (Range){576, 600});
    take(&queue, 1, 0, (Range){600, 616});
}

TEST(a_job_that_is_put_back_again_and_again_comes_down_to_one_kernel) {
    static const uint64_t sizes[] = {64, 16, 4, 1, 1};
    JobQueue queue = queue_of(1, 0, (Range){0});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Job job = take(&queue, PLENTY_OF_SECONDS, 0, (Range){0, sizes[i]});
        job_queue_put_back(&queue, &job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_that_is_behind_goes_first_and_nothing_is_done_twice),
        cmocka_unit_test(jobs_grow_as_they_succeed_and_shrink_to_end_in_time),
        cmocka_unit_test(a_job_that_is_put_back_again_and_again_comes_down_to_one_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
