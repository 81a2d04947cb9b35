#include "campaign/triage/triage_queue.h"

#include <assert.h>
#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/store/status.h"
#include "core/base/clock.h"
#include "core/base/file.h"

enum {
    FULL_JOB = 48,      /* findings whose reductions can share batches */
    SMALLEST_SPLIT = 8, /* a backlog is not split into smaller jobs for the sake of idle workers */
    FIRST_WAIT_SECONDS = 30,
    LONGEST_WAIT_SECONDS = 600,
    LEAST_GRANT_SECONDS = 3,
    MOST_GRANT_SECONDS = 20,
    LONGEST_JOB_SECONDS = 240, /* below the default for --stall-after */
    GUESSED_SECONDS_PER_FINDING = 2,
    /* A worker may die by chance, but a job that ends with nothing resolved would do so again. */
    MOST_LOST_JOBS = 8,
    MOST_IDLE_JOBS = 2,
};

static const StringList *target_names(const TriageQueue *queue) {
    return &queue->options->manifest.targets;
}

/* Targets that differ only in their compiler have one name. */
static uint32_t find_target(const TriageQueue *queue, const char *name, uint32_t first) {
    for (uint32_t i = first; i < target_names(queue)->count; i++)
        if (string_equal(target_names(queue)->items[i], name))
            return i;
    return NO_INDEX;
}

static uint32_t find_queued(const TriageQueue *queue, const char *id) {
    for (uint32_t i = 0; i < queue->findings.count; i++)
        if (string_equal(queue->findings.items[i].id, id))
            return i;
    return NO_INDEX;
}

static void enqueue(TriageQueue *queue, const char *id, uint32_t target, uint32_t failed_jobs) {
    QueuedFinding finding = {.target = target, failed_jobs, clock_now()};
    if (target == NO_INDEX || strlen(id) >= sizeof finding.id)
        return;
    memcpy(finding.id, id, strlen(id) + 1);
    LIST_PUSH(queue->arena, &queue->findings, finding);
}

bool triage_has_share(const CampaignOptions *options) {
    return options->triage_percent && options->triage_percent < 100;
}

TriageQueue triage_queue_create(Arena *arena, const CampaignOptions *options, Shard *shard) {
    TriageQueue queue = {arena, options, shard,
                         ARENA_ARRAY(arena, TargetTriage, options->manifest.targets.count),
                         .created_at = clock_now()};
    LIST_EACH(finding, &shard->stats.findings) {
        if (finding->is_pending && !options->skips_triage)
            enqueue(&queue, finding->id, find_target(&queue, finding->target, 0), 0);
    }
    return queue;
}

void triage_queue_add_findings(TriageQueue *queue, uint32_t target, const Stats *stats) {
    LIST_EACH(finding, &stats->findings) {
        if (finding->is_pending && !queue->options->skips_triage &&
            find_queued(queue, finding->id) == NO_INDEX)
            enqueue(queue, finding->id, target, 0);
    }
}

/* Another shard's may belong to a batch that it has in flight. */
static void adopt(TriageQueue *queue, Arena *arena, const char *id) {
    const CampaignOptions *options = queue->options;
    StoredFinding stored;
    Error ignored;
    if (!finding_read(arena, finding_folder(arena, options->folder, id), &stored, &ignored) ||
        !stored.is_pending ||
        !string_equal(stored.shard ? stored.shard : "0", path_name(queue->shard->folder)))
        return;
    FindingSummary summary = finding_summary(arena, id, &stored);
    stats_add_finding(&queue->shard->stats, &summary);
    if (!options->skips_triage)
        enqueue(queue, id, find_target(queue, stored.target, 0), 0);
}

bool triage_queue_adopt_uncounted(TriageQueue *queue, Error *err) {
    CampaignStatus status;
    bool ok = campaign_read_status(queue->options->folder, &status, err);
    LIST_EACH(id, &status.uncounted) {
        adopt(queue, &status.stats.arena, *id);
    }
    stats_free(&status.stats);
    return ok;
}

static bool is_waiting(const QueuedFinding *finding, uint32_t target) {
    return !finding->is_taken && finding->target == target;
}

/* A target's findings that no job has. */
typedef struct Backlog {
    uint32_t target, count;
    const QueuedFinding *oldest;
} Backlog;

/* A target's first job learns the known bugs. Until it ends, another would only repeat that. */
static Backlog backlog_of(const TriageQueue *queue, uint32_t target) {
    const TargetTriage *triage = &queue->targets[target];
    Backlog backlog = {target};
    if (triage->jobs_running && !triage->jobs_ended)
        return backlog;
    LIST_EACH(finding, &queue->findings) {
        if (is_waiting(finding, target) && !backlog.count++)
            backlog.oldest = finding;
    }
    return backlog;
}

/* Large jobs are cheaper, but the first causes come soon, since later kernels avoid them. */
static bool is_due(const TriageQueue *queue, const Backlog *backlog) {
    double age = backlog->oldest->queued_at - queue->created_at;
    double wait = MIN_OF(MAX_OF(2 * age, FIRST_WAIT_SECONDS), LONGEST_WAIT_SECONDS);
    return queue->options->triage_percent ||
           backlog->count >= MIN_OF(2 * queue->targets[backlog->target].resolved, FULL_JOB) ||
           clock_now() - backlog->oldest->queued_at > wait;
}

/* Of the target whose finding has waited longest. */
static Backlog choose_backlog(const TriageQueue *queue, bool must_be_due) {
    Backlog chosen = {0};
    for (uint32_t i = 0; i < target_names(queue)->count; i++) {
        Backlog backlog = backlog_of(queue, i);
        if (backlog.count && (!must_be_due || is_due(queue, &backlog)) &&
            (!chosen.count || backlog.oldest < chosen.oldest))
            chosen = backlog;
    }
    return chosen;
}

/* The findings of a failed job come again in smaller jobs, which isolates one that kills workers.
 */
static uint32_t job_size(const TriageQueue *queue, const Backlog *backlog, uint32_t idle_workers) {
    uint32_t most = TRIAGE_JOB_MOST_FINDINGS >> 2 * backlog->oldest->failed_jobs;
    if (!queue->targets[backlog->target].jobs_ended && queue->options->workers > 1)
        most = MIN_OF(most, FULL_JOB);
    uint32_t even = (backlog->count + idle_workers - 1) / idle_workers;
    return MIN_OF(MAX_OF(even, SMALLEST_SPLIT), MAX_OF(most, 1));
}

static bool take(TriageQueue *queue, Backlog backlog, uint32_t idle_workers, double cpu_seconds,
                 double deadline, Job *job) {
    if (!backlog.count || deadline - clock_now() < LEAST_GRANT_SECONDS)
        return false;
    *job = (Job){
        JOB_KIND_TRIAGE, backlog.target, NO_INDEX,
        .triage = {cpu_seconds, deadline - LEAST_GRANT_SECONDS, clock_now() + LONGEST_JOB_SECONDS}};
    uint32_t size = job_size(queue, &backlog, idle_workers);
    LIST_EACH(finding, &queue->findings) {
        if (job->triage.count == size || !is_waiting(finding, backlog.target) ||
            finding->failed_jobs != backlog.oldest->failed_jobs)
            continue;
        finding->is_taken = true;
        memcpy(job->triage.ids[job->triage.count++], finding->id, sizeof finding->id);
    }
    queue->targets[backlog.target].jobs_running++;
    queue->cpu_granted += cpu_seconds;
    return true;
}

/* The CPU time for one more job; 0 if the share does not allow one. */
static double grant(const TriageQueue *queue) {
    if (!triage_has_share(queue->options))
        return MOST_GRANT_SECONDS;
    uint32_t percent = queue->options->triage_percent;
    const CpuSeconds *cpu = &queue->shard->stats.cpu;
    double spare =
        (cpu->total - cpu->triage) * percent / (100 - percent) - cpu->triage - queue->cpu_granted;
    /* Each job must first read the causes, so a long campaign has longer jobs. */
    double least = MIN_OF(LEAST_GRANT_SECONDS + cpu->total / 50, MOST_GRANT_SECONDS);
    return spare < least ? 0 : MIN_OF(spare, MOST_GRANT_SECONDS);
}

bool triage_queue_take_due(TriageQueue *queue, double deadline, Job *job) {
    double cpu_seconds = grant(queue);
    return cpu_seconds > 0 &&
           take(queue, choose_backlog(queue, true), 1, cpu_seconds, deadline, job);
}

bool triage_queue_take_rest(TriageQueue *queue, double deadline, uint32_t idle_workers, Job *job) {
    assert(idle_workers > 0);
    return take(queue, choose_backlog(queue, false), idle_workers, MOST_GRANT_SECONDS, deadline,
                job);
}

static bool has_resolved(const Stats *stats, const char *id) {
    for (uint32_t i = 0; stats && i < stats->resolved.count; i++)
        if (string_equal(stats->resolved.items[i].id, id))
            return true;
    return false;
}

/* One that this target cannot resolve may be from the next that has its name. */
static void put_back(TriageQueue *queue, const QueuedFinding *finding, const Stats *stats) {
    bool has_failed = !stats || !stats->resolved.count;
    uint32_t failed_jobs = finding->failed_jobs + has_failed, target = finding->target;
    if (has_failed && failed_jobs >= (stats ? MOST_IDLE_JOBS : MOST_LOST_JOBS))
        enqueue(queue, finding->id,
                find_target(queue, target_names(queue)->items[target], target + 1), 0);
    else
        enqueue(queue, finding->id, target, failed_jobs);
}

void triage_queue_complete(TriageQueue *queue, const Job *job, const Stats *stats, double seconds) {
    TargetTriage *target = &queue->targets[job->target];
    assert(job->kind == JOB_KIND_TRIAGE && target->jobs_running > 0);
    if (!stats) {
        queue->shard->stats.cpu.total += MIN_OF(job->triage.cpu_seconds, seconds);
        queue->shard->stats.cpu.triage += MIN_OF(job->triage.cpu_seconds, seconds);
    }
    queue->cpu_granted -= job->triage.cpu_seconds;
    target->jobs_running--;
    target->jobs_ended++;
    target->seconds += seconds;
    target->resolved += stats ? stats->resolved.count : 0;
    for (uint32_t i = 0; i < job->triage.count; i++) {
        uint32_t at = find_queued(queue, job->triage.ids[i]);
        assert(at != NO_INDEX);
        QueuedFinding finding = queue->findings.items[at];
        LIST_REMOVE(&queue->findings, at);
        if (!has_resolved(stats, finding.id))
            put_back(queue, &finding, stats);
    }
}

double triage_queue_seconds_needed(const TriageQueue *queue) {
    double seconds = 0;
    LIST_EACH(finding, &queue->findings) {
        const TargetTriage *target = &queue->targets[finding->target];
        seconds += (target->seconds + GUESSED_SECONDS_PER_FINDING) / (double)(target->resolved + 1);
    }
    uint32_t jobs = queue->findings.count / SMALLEST_SPLIT + 1;
    return seconds / MIN_OF(jobs, queue->options->workers);
}
