#include "campaign/triage/triage_queue.h"

#include <assert.h>

#include "campaign/store/finding.h"
#include "campaign/store/status.h"
#include "core/base/clock.h"
#include "core/base/file.h"

enum {
    /* Below a third, since a job finishes the reduction that it has begun. */
    DEFAULT_SHARE_PERCENT = 28,
    LEAST_GRANT_SECONDS = 3,
    MOST_GRANT_SECONDS = 20,
    MOST_IDLE_JOBS = 8,
};

TriageQueue triage_queue_create(Arena *arena, const CampaignOptions *options, Shard *shard) {
    return (TriageQueue){options, shard,
                         ARENA_ARRAY(arena, TargetTriage, options->manifest.targets.count)};
}

static double seconds_to_spare(const TriageQueue *queue) {
    uint32_t percent =
        queue->options->triage_percent ? queue->options->triage_percent : DEFAULT_SHARE_PERCENT;
    if (percent >= 100 || queue->is_draining)
        return MOST_GRANT_SECONDS;
    const CpuSeconds *cpu = &queue->shard->stats.cpu;
    double spare = (cpu->total - cpu->triage) * percent / (100 - percent) - cpu->triage;
    for (uint32_t i = 0; i < queue->options->manifest.targets.count; i++)
        spare -= queue->targets[i].seconds_granted;
    return MIN_OF(spare, MOST_GRANT_SECONDS);
}

static bool has_pending(const TriageQueue *queue, uint32_t target) {
    LIST_EACH(finding, &queue->shard->stats.findings) {
        if (finding->is_pending &&
            string_equal(finding->target, queue->options->manifest.targets.items[target]))
            return true;
    }
    return false;
}

bool triage_queue_take(TriageQueue *queue, double deadline, Job *job) {
    double spare = seconds_to_spare(queue);
    /* Each job must first read the causes and the findings, so a long campaign has longer jobs. */
    double least =
        MIN_OF(LEAST_GRANT_SECONDS + queue->shard->stats.cpu.total / 50, MOST_GRANT_SECONDS);
    if (queue->options->skips_triage || spare < least ||
        deadline - clock_now() < LEAST_GRANT_SECONDS)
        return false;
    TargetTriage *chosen = NULL;
    for (uint32_t i = 0; i < queue->options->manifest.targets.count; i++) {
        TargetTriage *target = &queue->targets[i];
        if (target->seconds_granted > 0 || target->idle_jobs >= MOST_IDLE_JOBS ||
            (chosen && chosen->jobs <= target->jobs) || !has_pending(queue, i))
            continue;
        chosen = target;
        *job = (Job){JOB_KIND_TRIAGE, i, NO_INDEX,
                     .triage = {target->jobs, spare, deadline - LEAST_GRANT_SECONDS}};
    }
    if (!chosen)
        return false;
    chosen->jobs++;
    chosen->seconds_granted = spare;
    return true;
}

void triage_queue_complete(TriageQueue *queue, const Job *job, const Stats *stats) {
    TargetTriage *target = &queue->targets[job->target];
    assert(job->kind == JOB_KIND_TRIAGE && target->seconds_granted > 0);
    if (!stats) {
        queue->shard->stats.cpu.total += target->seconds_granted;
        queue->shard->stats.cpu.triage += target->seconds_granted;
    }
    target->idle_jobs = stats && stats->resolved.count ? 0 : target->idle_jobs + 1;
    target->seconds_granted = 0;
}

void triage_queue_add_findings(TriageQueue *queue, uint32_t target, const Stats *stats) {
    if (stats_pending(stats))
        queue->targets[target].idle_jobs = 0;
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
    for (uint32_t i = 0; i < options->manifest.targets.count; i++)
        queue->targets[i].idle_jobs = 0;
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
