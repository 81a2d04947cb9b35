#include "campaign/run/campaign.h"

#include <inttypes.h>
#include <math.h>

#include "campaign/run/job_queue.h"
#include "campaign/run/worker_pool.h"
#include "campaign/steer/corpus.h"
#include "campaign/store/shard_writer.h"
#include "campaign/triage/triage_queue.h"
#include "campaign/view/progress.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/stop.h"

enum {
    /* Jobs that fail in a row, for each worker, before the campaign gives up. */
    MOST_FAILURES = 3,
    MOST_DEATHS = 12,
    /* How long after the time is up a job may still finish, and triage may go on. */
    OVERTIME_SECONDS = 5,
    TRIAGE_OVERTIME_SECONDS = 120,
    DEFAULT_STALL_SECONDS = 300,
    STALLS_BEFORE_KILL = 3,
};
static const double tick_seconds = 0.2;

typedef struct Supervisor {
    const CampaignOptions *options;
    Shard *shard;
    ShardWriter writer;
    JobQueue jobs;
    TriageQueue triage;
    GpuPool *gpus;
    WorkerPool workers;
    Progress progress;
    double deadline;
    double triage_deadline;   /* a triage job that is still running then is dropped */
    bool triage_keeps_up;     /* rather than to a share */
    bool has_dropped_fuzzing; /* a later run does those kernels again */
    double cpu_at_commit;
    uint32_t failures_in_a_row;
    Error last_problem, last_replacement;
} Supervisor;

/* The supervisor's own CPU time counts too. */
static bool commit(Supervisor *supervisor, Stats *news, Error *err) {
    double cpu = clock_cpu();
    supervisor->shard->stats.cpu.total += cpu - supervisor->cpu_at_commit;
    supervisor->cpu_at_commit = cpu;
    return shard_writer_commit(&supervisor->writer, news, err);
}

static bool accept_job(Supervisor *supervisor, JobReport *report, Error *err) {
    Shard *shard = supervisor->shard;
    supervisor->failures_in_a_row = 0;
    if (report->job.kind == JOB_KIND_TRIAGE) {
        triage_queue_complete(&supervisor->triage, &report->job, &report->stats, report->seconds);
    } else {
        job_queue_complete(&supervisor->jobs, &report->job, report->seconds);
        ranges_add(&shard->arena, &shard->done[report->job.target], report->job.positions);
        triage_queue_add_findings(&supervisor->triage, report->job.target, &report->stats);
    }
    if (report->end == JOB_DONE)
        progress_note_new_compilers(&supervisor->progress, &shard->stats, &report->stats);
    return commit(supervisor, &report->stats, err);
}

static bool retry_job(Supervisor *supervisor, const JobReport *report, Error *err) {
    uint32_t most = report->end == JOB_FAILED ? MOST_FAILURES : MOST_DEATHS;
    if (++supervisor->failures_in_a_row >= most * supervisor->workers.size)
        return FAIL(err, "%s", report->problem.message);
    /* Every worker meets a replaced compiler, and once is enough to hear of it. */
    if (!string_equal(report->problem.message, supervisor->last_replacement.message))
        progress_note(&supervisor->progress, "%s; trying again", report->problem.message);
    if (report->end == JOB_OUTDATED)
        supervisor->last_replacement = report->problem;
    if (report->job.kind == JOB_KIND_TRIAGE)
        triage_queue_complete(&supervisor->triage, &report->job, NULL, report->seconds);
    else
        job_queue_put_back(&supervisor->jobs, &report->job);
    return true;
}

/* A kernel that kills a worker all by itself shows a bug of ours, and must not end the campaign. */
static bool skip_crashing_kernel(Supervisor *supervisor, JobReport *report, Error *err) {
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
    return ok && (failures < MOST_DEATHS * supervisor->workers.size ||
                  FAIL(err, "%s", report->problem.message));
}

/* Whether the report shows a GPU to be lost, which then takes the blame for the failures so far. */
static bool release_gpu(Supervisor *supervisor, const JobReport *report) {
    if (report->job.gpu == NO_INDEX)
        return false;
    const GpuSlot *slot = &supervisor->gpus->slots.items[report->job.gpu];
    bool failed = report->end == JOB_FAILED && !stop_requested();
    if (gpu_pool_release(supervisor->gpus, report->job.gpu, failed))
        progress_note(&supervisor->progress, "giving up on GPU %u", slot->gpu->index);
    return gpu_slot_is_lost(slot);
}

static bool handle_report(Supervisor *supervisor, JobReport *report, Error *err) {
    if (release_gpu(supervisor, report))
        supervisor->failures_in_a_row = 0;
    if (report->end == JOB_FAILED)
        supervisor->last_problem = report->problem;
    if (report->end == JOB_DONE)
        return accept_job(supervisor, report, err);
    if (stop_requested())
        return true;
    if (report->end == JOB_LOST && report->crashed && report->job.kind == JOB_KIND_FUZZ &&
        range_length(report->job.positions) == 1)
        return skip_crashing_kernel(supervisor, report, err);
    return retry_job(supervisor, report, err);
}

static bool choose_gpu(Supervisor *supervisor, Job *job, Error *err) {
    const Target *target = &supervisor->options->targets[job->target];
    if (!gpu_pool_serves(supervisor->gpus, target))
        return true;
    job->gpu = gpu_pool_acquire(supervisor->gpus, target);
    return job->gpu != NO_INDEX || FAIL(err, "no GPU is left for %s: %s", target->arch.name,
                                        supervisor->last_problem.message);
}

static void watch_for_stalls(Supervisor *supervisor) {
    const CampaignOptions *options = supervisor->options;
    double limit = options->stall_seconds > 0 ? options->stall_seconds : DEFAULT_STALL_SECONDS;
    for (Worker *worker = supervisor->workers.items;
         worker < supervisor->workers.items + supervisor->workers.size; worker++) {
        double age = clock_now() - worker->started_at;
        if (worker->busy && age > limit && !worker->reported_stall) {
            worker->reported_stall = true;
            progress_note(&supervisor->progress,
                          "stalled: worker %d has finished nothing of %s for %.0f s, and is "
                          "replaced at %.0f s",
                          worker->pid, options->manifest.targets.items[worker->job.target], age,
                          limit * STALLS_BEFORE_KILL);
        }
        if (worker->busy && age > limit * STALLS_BEFORE_KILL)
            worker_kill(worker);
    }
}

/* How long a fuzzing job may take, so that triage still ends in time. What the job finds will need
 * as much of the time as triage has had so far. */
static double seconds_for_fuzzing(const Supervisor *supervisor) {
    double seconds = supervisor->deadline - clock_now();
    if (!supervisor->triage_keeps_up)
        return seconds;
    const CpuSeconds *cpu = &supervisor->shard->stats.cpu;
    return (seconds - triage_queue_seconds_needed(&supervisor->triage)) *
           (1 - cpu->triage / (cpu->total + 1));
}

static bool take_job(Supervisor *supervisor, uint32_t idle_workers, Job *job) {
    TriageQueue *triage = &supervisor->triage;
    double seconds = seconds_for_fuzzing(supervisor);
    if (seconds > 0 && job_queue_has_kernels(&supervisor->jobs))
        return triage_queue_take_due(triage, supervisor->triage_deadline, job) ||
               job_queue_take(&supervisor->jobs, seconds, job);
    return supervisor->triage_keeps_up
               ? triage_queue_take_rest(triage, supervisor->triage_deadline, idle_workers, job)
               : triage_queue_take_due(triage, supervisor->triage_deadline, job);
}

static bool assign_jobs(Supervisor *supervisor, Error *err) {
    WorkerPool *workers = &supervisor->workers;
    Job job;
    for (uint32_t idle = workers->size - worker_pool_busy_count(workers);
         idle && take_job(supervisor, idle, &job); idle--)
        if (!choose_gpu(supervisor, &job, err) || !worker_pool_assign(workers, &job, err))
            return false;
    return true;
}

static void drop_late_fuzzing(Supervisor *supervisor) {
    WorkerPool *workers = &supervisor->workers;
    if (clock_now() < supervisor->deadline + OVERTIME_SECONDS)
        return;
    for (Worker *worker = workers->items; worker < workers->items + workers->size; worker++) {
        if (!worker->busy || worker->job.kind != JOB_KIND_FUZZ)
            continue;
        if (worker->job.gpu != NO_INDEX)
            gpu_pool_release(supervisor->gpus, worker->job.gpu, false);
        worker_stop(worker);
        supervisor->has_dropped_fuzzing = true;
    }
}

static bool supervise(Supervisor *supervisor, Error *err) {
    while (!stop_requested() && clock_now() < supervisor->triage_deadline + OVERTIME_SECONDS) {
        drop_late_fuzzing(supervisor);
        if (!assign_jobs(supervisor, err))
            return false;
        if (!worker_pool_busy_count(&supervisor->workers))
            break;
        JobReport report;
        if (worker_pool_wait(&supervisor->workers, tick_seconds, &report)) {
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

/* Pending findings that no state lists. This waits until every job has ended, since a job that is
 * running, or will be run again, counts its own. */
static bool triage_uncounted(Supervisor *supervisor, Error *err) {
    return stop_requested() || supervisor->has_dropped_fuzzing ||
           worker_pool_busy_count(&supervisor->workers) ||
           (triage_queue_adopt_uncounted(&supervisor->triage, err) &&
            commit(supervisor, &(Stats){0}, err) && supervise(supervisor, err));
}

static bool finish_triage(Supervisor *supervisor, Error *err) {
    supervisor->triage_keeps_up = true;
    supervisor->triage_deadline = HUGE_VAL;
    supervisor->progress.seconds = 0;
    return supervise(supervisor, err);
}

static double seconds_to_run(const CampaignOptions *options, const Shard *shard) {
    double of_total =
        options->total_seconds > 0 ? options->total_seconds - shard->seconds : HUGE_VAL;
    return options->seconds > 0 ? MIN_OF(options->seconds, of_total) : of_total;
}

static bool run_shard(Arena *arena, const CampaignOptions *options, Shard *shard, JobQueue jobs,
                      Error *err) {
    GpuPool gpus = {0};
    bool ok = gpu_pool_start(arena, options, &gpus, err);
    if (ok) {
        double seconds = seconds_to_run(options, shard), deadline = clock_now() + seconds;
        bool keeps_up = !triage_has_share(options);
        Supervisor supervisor = {
            .options = options,
            .shard = shard,
            .jobs = jobs,
            .triage = triage_queue_create(arena, options, shard),
            .gpus = &gpus,
            .workers = worker_pool_create(arena, options, &gpus, shard->folder),
            .progress = progress_start(&shard->stats, isinf(seconds) ? 0 : seconds),
            .deadline = deadline,
            .triage_deadline = deadline + (keeps_up ? TRIAGE_OVERTIME_SECONDS : 0),
            .triage_keeps_up = keeps_up,
            .cpu_at_commit = clock_cpu(),
            .writer = shard_writer_start(options->folder, shard),
        };
        ok = commit(&supervisor, &(Stats){0}, err) && supervise(&supervisor, err) &&
             (!options->finishes_triage || finish_triage(&supervisor, err)) &&
             triage_uncounted(&supervisor, err);
        worker_pool_stop(&supervisor.workers);
        /* The time since the last batch counts towards --total-time too. */
        ok = ok && commit(&supervisor, &(Stats){0}, err);
        progress_end(&supervisor.progress);
    }
    gpu_pool_stop(&gpus);
    return ok;
}

bool campaign_run(const CampaignOptions *options, Error *err) {
    Arena arena = {0};
    Shard shard;
    bool ok = shard_open(&shard, options->folder, arena_printf(&arena, "%u", options->shard),
                         options->manifest.targets.count, err) &&
              corpus_add_seeds(options, err) &&
              run_shard(&arena, options, &shard, job_queue_create(&arena, options, &shard), err);
    shard_close(&shard);
    if (ok)
        folder_remove_orphaned_drafts(options->folder);
    arena_free(&arena);
    return ok;
}

bool campaign_triage(const CampaignOptions *options, Shard *shard, Error *err) {
    Arena arena = {0};
    bool ok = run_shard(&arena, options, shard, (JobQueue){0}, err);
    arena_free(&arena);
    return ok;
}
