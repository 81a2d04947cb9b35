#include "campaign/triage/backlog.h"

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

Backlog backlog_create(Arena *arena, const CampaignOptions *options, Shard *shard) {
    return (Backlog){options, shard,
                     ARENA_ARRAY(arena, TargetBacklog, options->manifest.targets.count)};
}

static double seconds_to_spare(const Backlog *backlog) {
    uint32_t percent =
        backlog->options->triage_percent ? backlog->options->triage_percent : DEFAULT_SHARE_PERCENT;
    if (percent >= 100 || backlog->is_draining)
        return MOST_GRANT_SECONDS;
    const CpuSeconds *cpu = &backlog->shard->stats.cpu;
    double spare = (cpu->total - cpu->triage) * percent / (100 - percent) - cpu->triage;
    for (uint32_t i = 0; i < backlog->options->manifest.targets.count; i++)
        spare -= backlog->targets[i].seconds_granted;
    return MIN_OF(spare, MOST_GRANT_SECONDS);
}

static bool has_pending(const Backlog *backlog, uint32_t target) {
    LIST_EACH(finding, &backlog->shard->stats.findings) {
        if (finding->is_pending &&
            string_equal(finding->target, backlog->options->manifest.targets.items[target]))
            return true;
    }
    return false;
}

bool backlog_take(Backlog *backlog, double deadline, Job *job) {
    double spare = seconds_to_spare(backlog);
    /* Each job first reads the causes and the backlog, so a long campaign saves up for longer ones.
     */
    double least =
        MIN_OF(LEAST_GRANT_SECONDS + backlog->shard->stats.cpu.total / 50, MOST_GRANT_SECONDS);
    if (backlog->options->skips_triage || spare < least ||
        deadline - clock_now() < LEAST_GRANT_SECONDS)
        return false;
    TargetBacklog *chosen = NULL;
    for (uint32_t i = 0; i < backlog->options->manifest.targets.count; i++) {
        TargetBacklog *target = &backlog->targets[i];
        if (target->seconds_granted > 0 || target->idle_jobs >= MOST_IDLE_JOBS ||
            (chosen && chosen->jobs <= target->jobs) || !has_pending(backlog, i))
            continue;
        chosen = target;
        *job =
            (Job){i, {target->jobs, target->jobs}, NO_INDEX, spare, deadline - LEAST_GRANT_SECONDS};
    }
    if (!chosen)
        return false;
    chosen->jobs++;
    chosen->seconds_granted = spare;
    return true;
}

void backlog_complete(Backlog *backlog, const Job *job, const Stats *stats) {
    TargetBacklog *target = &backlog->targets[job->target];
    if (!stats) {
        backlog->shard->stats.cpu.total += target->seconds_granted;
        backlog->shard->stats.cpu.triage += target->seconds_granted;
    }
    target->idle_jobs = stats && stats->resolved.count ? 0 : target->idle_jobs + 1;
    target->seconds_granted = 0;
}

void backlog_add(Backlog *backlog, uint32_t target, const Stats *stats) {
    if (stats_pending(stats))
        backlog->targets[target].idle_jobs = 0;
}

/* Another shard's may belong to a batch that it has in flight. */
static void adopt(Backlog *backlog, Arena *arena, const char *id) {
    const CampaignOptions *options = backlog->options;
    StoredFinding stored;
    Error ignored;
    if (!finding_read(arena, finding_folder(arena, options->folder, id), &stored, &ignored) ||
        !stored.is_pending ||
        !string_equal(stored.shard ? stored.shard : "0", path_name(backlog->shard->folder)))
        return;
    FindingSummary summary = finding_summary(arena, id, &stored);
    stats_add_finding(&backlog->shard->stats, &summary);
    for (uint32_t i = 0; i < options->manifest.targets.count; i++)
        backlog->targets[i].idle_jobs = 0;
}

bool backlog_adopt_uncounted(Backlog *backlog, Error *err) {
    CampaignStatus status;
    bool ok = campaign_read_status(backlog->options->folder, &status, err);
    LIST_EACH(id, &status.uncounted) {
        adopt(backlog, &status.stats.arena, *id);
    }
    stats_free(&status.stats);
    return ok;
}
