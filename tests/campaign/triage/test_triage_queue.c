#include <math.h>
#include <string.h>

#include "campaign/triage/triage_queue.h"
#include "core/base/clock.h"
#include "tests/support/test.h"

/* The last two stand for one target with two compilers. */
static const char *targets[] = {"first", "second", "second"};

static TriageQueue queue_of(uint32_t percent, uint32_t workers) {
    CampaignOptions *options = ARENA_NEW(test_arena(), CampaignOptions);
    options->manifest.targets = (StringList){targets, COUNT_OF(targets)};
    options->triage_percent = percent;
    options->workers = workers;
    return triage_queue_create(test_arena(), options, ARENA_NEW(test_arena(), Shard));
}

static void add(TriageQueue *queue, uint32_t target, uint32_t count) {
    static uint32_t next;
    Stats stats = {0};
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(
            test_arena(), &stats.findings,
            (FindingSummary){arena_printf(test_arena(), "id-%u", next++), .is_pending = true});
    triage_queue_add_findings(queue, target, &stats);
}

static Job take(TriageQueue *queue, uint32_t idle_workers) {
    Job job;
    REQUIRE(triage_queue_take_rest(queue, HUGE_VAL, idle_workers, &job));
    assert_int_equal(job.kind, JOB_KIND_TRIAGE);
    return job;
}

/* The job ends, with its first `count` findings resolved. */
static void resolve(TriageQueue *queue, const Job *job, uint32_t count, double seconds) {
    Stats stats = {0};
    for (uint32_t i = 0; i < count; i++)
        stats_resolve(&stats, job->triage.ids[i], "cause");
    triage_queue_complete(queue, job, &stats, seconds);
    stats_free(&stats);
}

/* Target 0 has had a first job, of 16 findings. */
static TriageQueue warm_queue(uint32_t percent, uint32_t workers) {
    TriageQueue queue = queue_of(percent, workers);
    add(&queue, 0, 16);
    Job job = take(&queue, 1);
    resolve(&queue, &job, 16, 6.5);
    return queue;
}

static bool has_due(TriageQueue *queue) {
    Job job;
    return triage_queue_take_due(queue, HUGE_VAL, &job);
}

static bool has_rest(TriageQueue *queue, double deadline) {
    Job job;
    return triage_queue_take_rest(queue, deadline, 1, &job);
}

TEST(idle_workers_share_a_backlog_and_no_two_get_one_finding) {
    TriageQueue queue = warm_queue(0, 4);
    add(&queue, 0, 100);
    Map seen = {0};
    for (uint32_t idle = 4; idle; idle--) {
        Job job = take(&queue, idle);
        assert_int_equal(job.triage.count, 25);
        for (uint32_t i = 0; i < job.triage.count; i++)
            map_put(test_arena(), &seen, arena_string(test_arena(), job.triage.ids[i]),
                    strlen(job.triage.ids[i]), 0);
    }
    assert_int_equal(seen.count, 100);
    assert_false(has_rest(&queue, HUGE_VAL));
}

TEST(the_first_job_of_a_target_runs_alone) {
    TriageQueue queue = queue_of(0, 4);
    add(&queue, 0, 116);
    add(&queue, 1, 1);
    Job first = take(&queue, 1);
    assert_int_equal(first.triage.count, 48);
    assert_int_equal(take(&queue, 1).target, 1);
    assert_false(has_rest(&queue, HUGE_VAL));
    resolve(&queue, &first, 48, 1);
    assert_int_equal(take(&queue, 1).triage.count, 64);
    assert_int_equal(take(&queue, 1).triage.count, 4);
}

TEST(the_first_finding_is_due_at_once_and_later_ones_wait_for_a_full_job) {
    TriageQueue fresh = queue_of(0, 1), warm = warm_queue(0, 1), eager = warm_queue(100, 1);
    add(&fresh, 0, 1);
    assert_true(has_due(&fresh));
    add(&eager, 0, 1);
    assert_true(has_due(&eager));
    add(&warm, 0, 31);
    assert_false(has_due(&warm));
    add(&warm, 0, 1);
    assert_true(has_due(&warm));

    add(&warm, 0, 1);
    assert_false(has_due(&warm));
    warm.findings.items[32].queued_at -= 60;
    assert_true(has_due(&warm));
}

TEST(what_a_job_leaves_goes_to_the_back) {
    TriageQueue queue = warm_queue(0, 1);
    add(&queue, 0, 65);
    Job job = take(&queue, 1);
    resolve(&queue, &job, 63, 1);
    Job next = take(&queue, 1);
    assert_int_equal(next.triage.count, 2);
    assert_string_equal(next.triage.ids[1], job.triage.ids[63]);
}

TEST(a_job_needs_time_before_the_deadline) {
    TriageQueue queue = queue_of(0, 1);
    assert_false(has_rest(&queue, HUGE_VAL));
    add(&queue, 0, 1);
    assert_false(has_rest(&queue, clock_now() + 1));
    assert_true(has_rest(&queue, clock_now() + 1000));
}

TEST(triage_keeps_to_a_share_that_is_given) {
    TriageQueue queue = queue_of(20, 2);
    add(&queue, 0, 1);
    add(&queue, 1, 1);
    CpuSeconds *cpu = &queue.shard->stats.cpu;
    assert_false(has_due(&queue));
    cpu->total = 40;
    Job job;
    REQUIRE(triage_queue_take_due(&queue, HUGE_VAL, &job));
    assert_true(job.triage.cpu_seconds == 10);
    assert_false(has_due(&queue));

    triage_queue_complete(&queue, &job, NULL, 10);
    assert_true(cpu->total == 50 && cpu->triage == 10);
    assert_false(has_due(&queue));
    assert_true(has_rest(&queue, HUGE_VAL));
}

TEST(a_finding_that_kills_workers_holds_up_no_other) {
    TriageQueue queue = warm_queue(0, 1);
    add(&queue, 0, 64);
    QueuedFinding fatal = queue.findings.items[37];
    uint32_t deaths = 0;
    for (Job job; deaths < 100 && triage_queue_take_rest(&queue, HUGE_VAL, 1, &job);) {
        bool dies = false;
        for (uint32_t i = 0; i < job.triage.count; i++)
            dies |= string_equal(job.triage.ids[i], fatal.id);
        deaths += dies;
        if (dies)
            triage_queue_complete(&queue, &job, NULL, 1);
        else
            resolve(&queue, &job, job.triage.count, 1);
    }
    assert_int_equal(deaths, 8);
    assert_int_equal(queue.targets[0].resolved, 16 + 63);
}

TEST(a_finding_that_no_job_resolves_is_tried_on_each_compiler_and_then_left) {
    TriageQueue queue = queue_of(0, 1);
    add(&queue, 1, 1);
    static const uint32_t tried[] = {1, 1, 2, 2};
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        Job job = take(&queue, 1);
        assert_int_equal(job.target, tried[i]);
        resolve(&queue, &job, 0, 1);
    }
    assert_false(has_rest(&queue, HUGE_VAL));
}

TEST(the_time_for_a_backlog_follows_the_measured_cost_and_the_workers_that_it_can_use) {
    TriageQueue queue = warm_queue(0, 4); /* half a second for each */
    assert_true(triage_queue_seconds_needed(&queue) == 0);
    add(&queue, 0, 6);
    assert_true(triage_queue_seconds_needed(&queue) == 3);
    add(&queue, 0, 74);
    assert_true(triage_queue_seconds_needed(&queue) == 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(idle_workers_share_a_backlog_and_no_two_get_one_finding),
        cmocka_unit_test(the_first_job_of_a_target_runs_alone),
        cmocka_unit_test(the_first_finding_is_due_at_once_and_later_ones_wait_for_a_full_job),
        cmocka_unit_test(what_a_job_leaves_goes_to_the_back),
        cmocka_unit_test(a_job_needs_time_before_the_deadline),
        cmocka_unit_test(triage_keeps_to_a_share_that_is_given),
        cmocka_unit_test(a_finding_that_kills_workers_holds_up_no_other),
        cmocka_unit_test(a_finding_that_no_job_resolves_is_tried_on_each_compiler_and_then_left),
        cmocka_unit_test(
            the_time_for_a_backlog_follows_the_measured_cost_and_the_workers_that_it_can_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
