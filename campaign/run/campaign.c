#include "campaign/run/campaign.h"

#include <inttypes.h>
#include <math.h>

#include "campaign/run/agenda.h"
#include "campaign/run/crew.h"
#include "campaign/steer/corpus.h"
#include "campaign/store/triaged.h"
#include "campaign/triage/backlog.h"
#include "campaign/view/progress.h"
#include "core/base/clock.h"
#include "core/base/stop.h"

enum {
    /* Jobs that fail in a row, for each worker, before the trouble counts as lasting. */
    PATIENCE_WITH_FAILURES = 3,
    PATIENCE_WITH_DEATHS = 12,
    /* How long after the time is up a job may still finish. */
    OVERTIME_SECONDS = 5,
    DEFAULT_STALL_SECONDS = 300,
    STALLS_BEFORE_KILL = 3,
};
static const double tick_seconds = 0.2;

typedef struct Supervisor {
    const CampaignOptions *options;
    Shard *shard;
    Agenda agenda;
    Backlog backlog;
    Roster *roster;
    Crew crew;
    Progress progress;
    double deadline;
    double clock_at_commit, cpu_at_commit;
    uint32_t failures_in_a_row;
    Error last_problem, last_replacement;
} Supervisor;

static bool commit(Supervisor *supervisor, Error *err) {
    Shard *shard = supervisor->shard;
    double now = clock_now(), cpu = clock_cpu();
    shard->seconds += now - supervisor->clock_at_commit;
    shard->stats.cpu.total += cpu - supervisor->cpu_at_commit;
    supervisor->clock_at_commit = now;
    supervisor->cpu_at_commit = cpu;
    return shard_commit(shard, err) &&
           triaged_clear_resolved(supervisor->options->folder, shard, err);
}

static bool accept_job(Supervisor *supervisor, JobReport *report, Error *err) {
    Shard *shard = supervisor->shard;
    supervisor->failures_in_a_row = 0;
    if (report->job.triage_seconds > 0) {
        backlog_complete(&supervisor->backlog, &report->job, &report->stats);
    } else {
        agenda_complete(&supervisor->agenda, &report->job, report->seconds);
        ranges_add(&shard->arena, &shard->done[report->job.target], report->job.positions);
        backlog_add(&supervisor->backlog, report->job.target, &report->stats);
    }
    if (report->end == JOB_DONE)
        progress_note_new_compilers(&supervisor->progress, &shard->stats, &report->stats);
    LIST_EACH(finding, &report->stats.findings) {
        finding->found_after = shard->seconds + clock_now() - supervisor->clock_at_commit;
    }
    stats_add(&shard->stats, &report->stats);
    return commit(supervisor, err);
}

static bool retry_job(Supervisor *supervisor, const JobReport *report, Error *err) {
    uint32_t patience = report->end == JOB_FAILED ? PATIENCE_WITH_FAILURES : PATIENCE_WITH_DEATHS;
    if (++supervisor->failures_in_a_row >= patience * supervisor->crew.size)
        return FAIL(err, "%s", report->problem.message);
    /* Every worker meets a replaced compiler, and once is enough to hear of it. */
    if (!string_equal(report->problem.message, supervisor->last_replacement.message))
        progress_note(&supervisor->progress, "%s; trying again", report->problem.message);
    if (report->end == JOB_OUTDATED)
        supervisor->last_replacement = report->problem;
    if (report->job.triage_seconds > 0)
        backlog_complete(&supervisor->backlog, &report->job, NULL);
    else
        agenda_put_back(&supervisor->agenda, &report->job);
    return true;
}

/* A kernel that kills a worker all by itself shows a bug of ours, and must not end the night. */
static bool set_aside(Supervisor *supervisor, JobReport *report, Error *err) {
    const CampaignOptions *options = supervisor->options;
    const char *target = options->manifest.targets.items[report->job.target];
    uint64_t seed =
        manifest_kernel_seed(&options->manifest, (Stream){options->shard, report->job.target},
                             report->job.positions.start);
    progress_note(&supervisor->progress,
                  "%s on the kernel of seed %" PRIu64 " for %s; please report this to lanesmith",
                  report->problem.message, seed, target);
    Series series = {target, "unknown", "none", .kernels = 1, .verdicts[VERDICT_UNSUPPORTED] = 1};
    stats_add_series(&report->stats, &series);
    stats_add_undecided(&report->stats, &(Undecided){target, report->problem.message,
                                                     VERDICT_UNSUPPORTED, 1, seed});
    uint32_t failures = supervisor->failures_in_a_row;
    bool ok = accept_job(supervisor, report, err);
    supervisor->failures_in_a_row = failures + 1;
    return ok && (failures < PATIENCE_WITH_DEATHS * supervisor->crew.size ||
                  FAIL(err, "%s", report->problem.message));
}

/* Whether the report shows a GPU to be lost, which then takes the blame for the failures so far. */
static bool account_for_gpu(Supervisor *supervisor, const JobReport *report) {
    if (report->job.gpu == NO_INDEX)
        return false;
    RosterGpu *slot = &supervisor->roster->slots.items[report->job.gpu];
    slot->jobs--;
    if (roster_gpu_is_lost(slot))
        return true;
    slot->failures_in_a_row =
        report->end == JOB_FAILED && !stop_requested() ? slot->failures_in_a_row + 1 : 0;
    if (!roster_gpu_is_lost(slot))
        return false;
    progress_note(&supervisor->progress, "giving up on GPU %u", slot->gpu->index);
    return true;
}

static bool handle_report(Supervisor *supervisor, JobReport *report, Error *err) {
    if (account_for_gpu(supervisor, report))
        supervisor->failures_in_a_row = 0;
    if (report->end == JOB_FAILED)
        supervisor->last_problem = report->problem;
    if (report->end == JOB_DONE)
        return accept_job(supervisor, report, err);
    if (stop_requested())
        return true;
    if (report->end == JOB_LOST && report->crashed && range_length(report->job.positions) == 1)
        return set_aside(supervisor, report, err);
    return retry_job(supervisor, report, err);
}

static bool choose_gpu(Supervisor *supervisor, Job *job, Error *err) {
    const Target *target = &supervisor->options->targets[job->target];
    if (!roster_serves(supervisor->roster, target))
        return true;
    job->gpu = roster_pick(supervisor->roster, target, NO_INDEX);
    if (job->gpu == NO_INDEX)
        return FAIL(err, "no GPU is left for %s: %s", target->arch.name,
                    supervisor->last_problem.message);
    supervisor->roster->slots.items[job->gpu].jobs++;
    return true;
}

static void watch_for_stalls(Supervisor *supervisor) {
    const CampaignOptions *options = supervisor->options;
    double limit = options->stall_seconds > 0 ? options->stall_seconds : DEFAULT_STALL_SECONDS;
    for (CrewMember *member = supervisor->crew.members;
         member < supervisor->crew.members + supervisor->crew.size; member++) {
        double age = clock_now() - member->started_at;
        if (member->busy && age > limit && !member->reported_stall) {
            member->reported_stall = true;
            progress_note(&supervisor->progress,
                          "stalled: worker %d has finished nothing of %s for %.0f s, and is "
                          "replaced at %.0f s",
                          member->pid, options->manifest.targets.items[member->job.target], age,
                          limit * STALLS_BEFORE_KILL);
        }
        if (member->busy && age > limit * STALLS_BEFORE_KILL)
            crew_kill(member);
    }
}

static bool keep_crew_busy(Supervisor *supervisor, Error *err) {
    Job job;
    double seconds_left = supervisor->deadline - clock_now();
    while (seconds_left > 0 && crew_busy_count(&supervisor->crew) < supervisor->crew.size &&
           (backlog_take(&supervisor->backlog, supervisor->deadline, &job) ||
            (!supervisor->backlog.is_draining &&
             agenda_take(&supervisor->agenda, seconds_left, &job))))
        if (!choose_gpu(supervisor, &job, err) || !crew_assign(&supervisor->crew, &job, err))
            return false;
    return true;
}

static bool supervise(Supervisor *supervisor, Error *err) {
    while (!stop_requested() && clock_now() < supervisor->deadline + OVERTIME_SECONDS) {
        if (!keep_crew_busy(supervisor, err))
            return false;
        if (!crew_busy_count(&supervisor->crew))
            break;
        JobReport report;
        if (crew_wait(&supervisor->crew, tick_seconds, &report)) {
            bool ok = handle_report(supervisor, &report, err);
            stats_free(&report.stats);
            if (!ok)
                return false;
        }
        watch_for_stalls(supervisor);
        progress_show(&supervisor->progress, &supervisor->shard->stats);
    }
    return true;
}

/* While a batch is in flight, or is yet to be done again, its findings are its own to count. */
static bool triage_uncounted(Supervisor *supervisor, Error *err) {
    return stop_requested() || crew_busy_count(&supervisor->crew) ||
           (backlog_adopt_uncounted(&supervisor->backlog, err) && commit(supervisor, err) &&
            supervise(supervisor, err));
}

static bool finish_triage(Supervisor *supervisor, Error *err) {
    supervisor->backlog.is_draining = true;
    supervisor->deadline = HUGE_VAL;
    supervisor->progress.seconds = 0;
    return supervise(supervisor, err);
}

static double seconds_to_run(const CampaignOptions *options, const Shard *shard) {
    double of_total =
        options->total_seconds > 0 ? options->total_seconds - shard->seconds : HUGE_VAL;
    return options->seconds > 0 ? MIN_OF(options->seconds, of_total) : of_total;
}

bool campaign_run(const CampaignOptions *options, Error *err) {
    Arena arena = {0};
    Shard shard;
    Roster roster = {0};
    bool ok = shard_open(&shard, options->folder, arena_printf(&arena, "%u", options->shard),
                         options->manifest.targets.count, err) &&
              corpus_add_seeds(options, err) && roster_start(&arena, options, &roster, err);
    if (ok) {
        double seconds = seconds_to_run(options, &shard);
        Supervisor supervisor = {
            .options = options,
            .shard = &shard,
            .agenda = agenda_create(&arena, options, &shard),
            .backlog = backlog_create(&arena, options, &shard),
            .roster = &roster,
            .crew = crew_create(&arena, options, &roster, shard.folder),
            .progress = progress_start(&shard.stats, isinf(seconds) ? 0 : seconds),
            .deadline = clock_now() + seconds,
            .clock_at_commit = clock_now(),
        };
        ok = commit(&supervisor, err) && supervise(&supervisor, err) &&
             (!options->finishes_triage || finish_triage(&supervisor, err)) &&
             triage_uncounted(&supervisor, err);
        crew_dismiss(&supervisor.crew);
        /* The time since the last batch counts towards --total-time too. */
        ok = ok && commit(&supervisor, err);
        progress_end(&supervisor.progress);
    }
    roster_stop(&roster);
    shard_close(&shard);
    arena_free(&arena);
    return ok;
}
