#include "campaign/triage/triage.h"

#include <assert.h>
#include <stdlib.h>

#include "campaign/triage/dedup.h"
#include "campaign/triage/reduction_group.h"
#include "core/base/clock.h"

enum {
    LARGEST_GROUP = 48,
    /* Any edit may cure so small a kernel, so a probe says little; and it is cheap to reduce. */
    MOST_INSTRUCTIONS_UNPROBED = 48,
};

typedef struct Triage {
    Causes causes;
    PendingList pending;
    Stats *stats;
    double cpu_limit, deadline;
    BackEndCauses back_end;
} Triage;

static bool has_time(const Triage *triage) {
    return worker_cpu_seconds() < triage->cpu_limit && clock_now() < triage->deadline;
}

/* A known cause that has no finding yet gets it from its first hit, which is reduced for that. */
static bool file_repeats(Triage *triage, Error *err) {
    const Causes *causes = &triage->causes;
    LIST(PendingFinding *) probed = {0};
    LIST_EACH(pending, &triage->pending) {
        if (!pending->is_closed && (pending->stored.instructions > MOST_INSTRUCTIONS_UNPROBED ||
                                    pending->stored.verdict == VERDICT_COMPILER_HANG))
            LIST_PUSH(causes->arena, &probed, pending);
    }
    if (!dedup_pending(causes, probed.items, probed.count, err))
        return false;
    LIST_EACH(pending, &probed) {
        if ((*pending)->cause && (*pending)->cause->is_saved &&
            !pending_file(causes, *pending, triage->stats, err))
            return false;
    }
    return true;
}

/* Those of one group cannot be recognised as each other's repeats, so groups start small. */
static uint32_t group_size(const Causes *causes) {
    uint32_t saved = 0;
    LIST_EACH(cause, &causes->list) {
        saved += (*cause)->is_saved || (*cause)->known;
    }
    return MIN_OF(MAX_OF(2 * saved, 1), LARGEST_GROUP);
}

static bool seems_to_repeat(PendingFinding *const *group, uint32_t count,
                            const PendingFinding *pending) {
    for (uint32_t i = 0; i < count; i++)
        if (pending->cause ? pending->cause == group[i]->cause
                           : !verdict_blames_code(pending->stored.verdict) &&
                                 pending->stored.verdict == group[i]->stored.verdict)
            return true;
    return false;
}

/* One that may have killed a worker goes alone, so that it costs no other an attempt. */
static uint32_t choose_group(const Triage *triage, PendingFinding **group) {
    uint32_t count = 0, most = group_size(&triage->causes);
    LIST_EACH(pending, &triage->pending) {
        if (pending->is_closed || count == most || seems_to_repeat(group, count, pending))
            continue;
        if (pending_was_attempted(triage->causes.arena, pending)) {
            if (count)
                continue;
            most = 1;
        }
        group[count++] = pending;
    }
    return count;
}

static int by_size(const void *left, const void *right) {
    const StoredFinding *a = &((const PendingFinding *)left)->stored;
    const StoredFinding *b = &((const PendingFinding *)right)->stored;
    if (a->instructions != b->instructions)
        return a->instructions < b->instructions ? -1 : 1;
    return (a->seed > b->seed) - (a->seed < b->seed);
}

/* The smallest are the cheapest to reduce. One group is always done, or a list that is slow to
 * probe would never shrink. */
static bool resolve_pending(Triage *triage, Error *err) {
    qsort(triage->pending.items, triage->pending.count, sizeof(PendingFinding), by_size);
    bool ok = file_repeats(triage, err);
    PendingFinding *group[LARGEST_GROUP];
    for (uint32_t count = choose_group(triage, group); ok && count;
         count = has_time(triage) ? choose_group(triage, group) : 0)
        ok =
            reduce_and_file(&triage->causes, &triage->back_end, group, count, triage->stats, err) &&
            (clock_now() > triage->deadline || file_repeats(triage, err));
    LIST_EACH(pending, &triage->pending) {
        ok = ok && (pending->is_closed || pending_save_progress(&triage->causes, pending, err));
    }
    return ok;
}

bool triage_run(const WorkerContext *ctx, const JudgeList *judges, Stats *stats, Error *err) {
    assert(ctx->job.kind == JOB_KIND_TRIAGE);
    double cpu_limit = worker_cpu_seconds() + ctx->job.triage.cpu_seconds;
    bool ok = true;
    for (uint32_t i = 0; ok && i < judges->count; i++) {
        Arena arena = {0};
        Triage triage = {{&arena, ctx, judges->items[i]},
                         .stats = stats,
                         .cpu_limit = cpu_limit,
                         .deadline = ctx->job.triage.deadline};
        triage.pending = pending_read_job(&triage.causes);
        ok = !triage.pending.count ||
             (causes_load(&arena, ctx, judges->items[i], &triage.causes, err) &&
              resolve_pending(&triage, err));
        back_end_close(&triage.back_end);
        arena_free(&arena);
    }
    return ok;
}
