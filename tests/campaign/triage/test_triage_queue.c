#include <math.h>

#include "campaign/triage/triage_queue.h"
#include "core/base/clock.h"
#include "tests/support/test.h"

static const char *targets[] = {"first", "second"};

/* A shard with a pending finding for each of the first `pending` targets. */
static TriageQueue queue_of(uint32_t percent, uint32_t pending) {
    CampaignOptions *options = ARENA_NEW(test_arena(), CampaignOptions);
    options->manifest.targets = (StringList){targets, COUNT_OF(targets)};
    options->triage_percent = percent;
    Shard *shard = ARENA_NEW(test_arena(), Shard);
    for (uint32_t i = 0; i < pending; i++)
        LIST_PUSH(test_arena(), &shard->stats.findings,
                  (FindingSummary){.target = targets[i], .is_pending = true});
    return triage_queue_create(test_arena(), options, shard);
}

static Job take(TriageQueue *queue, uint32_t target) {
    Job job;
    REQUIRE(triage_queue_take(queue, HUGE_VAL, &job));
    assert_int_equal(job.kind, JOB_KIND_TRIAGE);
    assert_int_equal(job.target, target);
    return job;
}

static bool has_job(TriageQueue *queue, double deadline) {
    Job job;
    return triage_queue_take(queue, deadline, &job);
}

TEST(a_target_has_one_job_at_a_time_and_targets_take_turns) {
    TriageQueue queue = queue_of(100, 2);
    Job first = take(&queue, 0);
    triage_queue_complete(&queue, &first, &(Stats){0});
    assert_int_equal(take(&queue, 1).triage.number, 0);
    assert_int_equal(take(&queue, 0).triage.number, 1);
    assert_false(has_job(&queue, HUGE_VAL));
}

TEST(a_job_needs_a_pending_finding_and_time_before_the_deadline) {
    TriageQueue none = queue_of(100, 0), one = queue_of(100, 1);
    assert_false(has_job(&none, HUGE_VAL));
    assert_false(has_job(&one, clock_now() + 1));
    assert_true(has_job(&one, clock_now() + 1000));
}

TEST(triage_keeps_to_its_share_unless_it_is_draining) {
    TriageQueue queue = queue_of(20, 2);
    CpuSeconds *cpu = &queue.shard->stats.cpu;
    assert_false(has_job(&queue, HUGE_VAL));
    cpu->total = 40;
    Job job = take(&queue, 0);
    assert_true(job.triage.cpu_seconds == 10);
    assert_false(has_job(&queue, HUGE_VAL));

    triage_queue_complete(&queue, &job, NULL);
    assert_true(cpu->total == 50 && cpu->triage == 10);
    assert_false(has_job(&queue, HUGE_VAL));
    queue.is_draining = true;
    take(&queue, 1);
}

TEST(jobs_that_resolve_nothing_stop_until_there_is_a_new_finding) {
    TriageQueue queue = queue_of(100, 1);
    uint32_t jobs = 0;
    for (Job job; jobs < 100 && triage_queue_take(&queue, HUGE_VAL, &job); jobs++)
        triage_queue_complete(&queue, &job, &(Stats){0});
    assert_int_equal(jobs, 8);
    triage_queue_add_findings(&queue, 0, &(Stats){0});
    assert_false(has_job(&queue, HUGE_VAL));
    triage_queue_add_findings(&queue, 0, &queue.shard->stats);
    take(&queue, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_has_one_job_at_a_time_and_targets_take_turns),
        cmocka_unit_test(a_job_needs_a_pending_finding_and_time_before_the_deadline),
        cmocka_unit_test(triage_keeps_to_its_share_unless_it_is_draining),
        cmocka_unit_test(jobs_that_resolve_nothing_stop_until_there_is_a_new_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
