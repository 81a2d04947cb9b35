#include "campaign/audit/audit_shard.h"

#include <math.h>

#include "campaign/audit/check_proposal.h"
#include "campaign/context/child_job.h"
#include "campaign/run/job_run.h"
#include "campaign/triage/triage_queue.h"
#include "campaign/view/progress.h"
#include "core/base/clock.h"

#define SHARD_NAME "audit"

enum { MOST_REPLACEMENTS = 3 };

/* A job for a child process, and what came of it. */
typedef struct AuditJob {
    const AuditShard *audit;
    Job job;
    Proposal *proposal; /* with JOB_KIND_PROPOSAL */
    Stats stats;
    const char *death; /* how the child ended, if it gave no reply */
} AuditJob;

static bool run_proposal(const WorkerContext *ctx, const JudgeList *judges, void *argument,
                         Stats *stats, Error *err) {
    const AuditJob *own = argument;
    return check_proposal(ctx, judges->items[0], ctx->arena, own->audit->mutants, own->proposal,
                          stats, err);
}

static void run_in_child(WorkerContext *ctx, void *argument) {
    AuditJob *own = argument;
    Error err;
    bool is_proposal = own->job.kind == JOB_KIND_PROPOSAL;
    bool ok = is_proposal ? context_run_job(ctx, &own->job, run_proposal, own, &own->stats, &err)
                          : job_run(ctx, &own->job, &own->stats, &err);
    json_t *reply = job_reply_create(ctx, &own->stats, ok ? NULL : &err);
    if (is_proposal)
        json_object_update_new(reply, json_pack("{s:i, s:o}", "status", (int)own->proposal->status,
                                                "reason", json_text(own->proposal->reason)));
    child_job_exit(ctx, reply);
}

static JobEnd try_job(Arena *arena, AuditJob *own, Error *err) {
    const AuditShard *audit = own->audit;
    own->job.gpu = gpu_pool_pick(&audit->gpus, audit->options->targets, NO_INDEX);
    ChildJob child = {"a worker",          audit->options, &audit->gpus,
                      audit->shard.folder, run_in_child,   own};
    Arena scratch = {0};
    ChildResult result;
    JobEnd end = child_job_run(&scratch, child, &result, &own->stats, err);
    if (end == JOB_LOST)
        own->death = process_describe_end(arena, &result.process);
    if (end == JOB_DONE && own->job.kind == JOB_KIND_PROPOSAL) {
        own->proposal->status = (ProposalStatus)json_member_count(result.reply, "status");
        own->proposal->reason = json_member_text(arena, result.reply, "reason");
    }
    json_decref(result.reply);
    arena_free(&scratch);
    return end;
}

/* The child's death is no failure. Its description, and a proposal's reason, go in `arena`. */
static bool run_job(Arena *arena, AuditJob *own, Error *err) {
    JobEnd end = try_job(arena, own, err);
    for (uint32_t tries = 0; end == JOB_OUTDATED && tries < MOST_REPLACEMENTS; tries++) {
        progress_note(&(Progress){0}, "%s; trying again", err->message);
        end = try_job(arena, own, err);
    }
    return end == JOB_DONE || end == JOB_LOST;
}

static bool commit(AuditShard *audit, Stats *news, Error *err) {
    progress_note_new_compilers(&(Progress){0}, &audit->shard.stats, news);
    return shard_writer_commit(&audit->writer, news, err);
}

bool audit_shard_save(AuditShard *audit, Error *err) {
    return commit(audit, &(Stats){0}, err);
}

bool audit_shard_open(Arena *arena, const CampaignOptions *options, uint32_t mutants,
                      AuditShard *audit, Error *err) {
    *audit = (AuditShard){options, mutants};
    if (!shard_open(&audit->shard, options->folder, SHARD_NAME, 1, err))
        return false;
    audit->writer = shard_writer_start(options->folder, &audit->shard);
    return gpu_pool_start(arena, options, &audit->gpus, err) && audit_shard_save(audit, err);
}

void audit_shard_close(AuditShard *audit) {
    gpu_pool_stop(&audit->gpus);
    shard_close(&audit->shard);
}

static bool check_and_commit(AuditShard *audit, const CallLog *log, const Call *call,
                             Proposal *proposal, Error *err) {
    AuditJob own = {audit, {JOB_KIND_PROPOSAL}, proposal};
    bool is_repeated = call_log_has_earlier_copy(log, proposal);
    if (is_repeated)
        proposal->status = PROPOSAL_DUPLICATE;
    bool ok = is_repeated || run_job(log->arena, &own, err);
    if (own.death) {
        proposal->status = PROPOSAL_UNDECIDED;
        proposal->reason = arena_printf(log->arena, "the judge ended with %s", own.death);
    }
    ok = ok && call_log_save(log, call, err);
    if (ok)
        ranges_add(&audit->shard.arena, audit->shard.done,
                   (Range){proposal->number, proposal->number + 1});
    ok = ok && commit(audit, &own.stats, err);
    stats_free(&own.stats);
    return ok;
}

bool audit_shard_check_call(AuditShard *audit, const CallLog *log, Call *call, Error *err) {
    LIST_EACH(proposal, &call->proposals) {
        if (proposal->number >= ranges_first_gap(audit->shard.done, UINT64_MAX).start &&
            !check_and_commit(audit, log, call, proposal, err))
            return false;
    }
    return true;
}

bool audit_shard_triage(AuditShard *audit, Error *err) {
    Arena scratch = {0};
    TriageQueue queue = triage_queue_create(&scratch, audit->options, &audit->shard);
    bool ok = true;
    for (Job job; ok && triage_queue_take_rest(&queue, HUGE_VAL, 1, &job);) {
        AuditJob own = {audit, job};
        double start = clock_now();
        ok = run_job(&scratch, &own, err);
        if (ok)
            triage_queue_complete(&queue, &job, own.death ? NULL : &own.stats, clock_now() - start);
        ok = ok && commit(audit, &own.stats, err);
        stats_free(&own.stats);
    }
    arena_free(&scratch);
    return ok;
}
