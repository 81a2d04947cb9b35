#include "campaign/audit/docket.h"

#include <math.h>

#include "campaign/audit/hearing.h"
#include "campaign/store/triaged.h"
#include "campaign/triage/backlog.h"
#include "campaign/view/progress.h"
#include "core/base/clock.h"
#include "core/base/process.h"

#define SHARD_NAME "audit"

enum { MOST_REPLACEMENTS = 3 };

/* Work for a child process: a hearing, or else the job, which is one of triage. */
typedef struct Errand {
    Docket *docket;
    Job job;
    Claim *claim;
    Stats stats;
    const char *death; /* how the child ended, if it gave no reply */
    bool is_outdated;  /* it failed because a compiler was replaced */
} Errand;

static bool hear(Workbench *bench, Errand *errand, Error *err) {
    double start = job_cpu_seconds(), tools_start = process_tool_seconds();
    bench->job = errand->job;
    const JudgeList *judges = workbench_judges(bench, 0, errand->job.gpu, err);
    bool ok = judges && hearing_hold(bench, judges->items[0], bench->arena, errand->docket->mutants,
                                     errand->claim, &errand->stats, err);
    ok = workbench_finish(bench, ok, err);
    errand->stats.cpu.total = job_cpu_seconds() - start;
    errand->stats.cpu.tools = process_tool_seconds() - tools_start;
    return ok;
}

static int run_in_child(void *context) {
    Errand *errand = context;
    const Docket *docket = errand->docket;
    Arena arena = {0};
    Error err;
    Workbench bench =
        workbench_create(&arena, docket->options, &docket->roster, docket->shard.folder);
    bool ok = errand->claim ? hear(&bench, errand, &err)
                            : job_run(&bench, &errand->job, &errand->stats, &err);
    json_t *reply = json_pack("{s:o, s:b}", "problem", json_text(ok ? NULL : err.message),
                              "outdated", bench.is_outdated);
    if (errand->claim)
        json_object_update_new(reply, json_pack("{s:i, s:o}", "ruling", (int)errand->claim->ruling,
                                                "reason", json_text(errand->claim->reason)));
    stats_to_json(&errand->stats, reply);
    json_print_line(reply, stdout);
    workbench_close(&bench);
    arena_free(&arena);
    return 0;
}

static bool try_errand(Arena *arena, Errand *errand, Error *err) {
    const Docket *docket = errand->docket;
    errand->job.gpu = roster_pick(&docket->roster, docket->options->targets, NO_INDEX);
    ProcessSpec spec = {.argv = (const char *const[]){"a worker", NULL},
                        .function = run_in_child,
                        .context = errand};
    Arena scratch = {0};
    ProcessResult result;
    bool ok = process_run(&scratch, &spec, &result, err);
    json_t *reply = ok ? json_loads(result.output.data, 0, NULL) : NULL;
    const char *problem = json_member_text(&scratch, reply, "problem");
    errand->is_outdated = json_is_true(json_object_get(reply, "outdated"));
    if (problem) {
        ok = FAIL(err, "%s", problem);
    } else if (ok && !(reply && stats_add_json(&errand->stats, reply))) {
        errand->death = process_describe_end(arena, &result);
    } else if (ok && errand->claim) {
        errand->claim->ruling = (Ruling)json_member_count(reply, "ruling");
        errand->claim->reason = json_member_text(arena, reply, "reason");
    }
    json_decref(reply);
    arena_free(&scratch);
    return ok;
}

/* The claim's reason and the errand's death go in `arena`. */
static bool run_errand(Arena *arena, Errand *errand, Error *err) {
    for (uint32_t tries = 0; !try_errand(arena, errand, err); tries++) {
        if (!errand->is_outdated || tries == MOST_REPLACEMENTS)
            return false;
        progress_note(&(Progress){0}, "%s; trying again", err->message);
    }
    return true;
}

static bool commit(Docket *docket, const Stats *news, Error *err) {
    double now = clock_now();
    docket->shard.seconds += now - docket->clock_at_commit;
    docket->clock_at_commit = now;
    LIST_EACH(finding, &news->findings) {
        finding->found_after = docket->shard.seconds;
    }
    progress_note_new_compilers(&(Progress){0}, &docket->shard.stats, news);
    stats_add(&docket->shard.stats, news);
    return shard_commit(&docket->shard, err) &&
           triaged_clear_resolved(docket->options->folder, &docket->shard, err);
}

bool docket_save(Docket *docket, Error *err) {
    return commit(docket, &(Stats){0}, err);
}

bool docket_open(Arena *arena, const CampaignOptions *options, uint32_t mutants, Docket *docket,
                 Error *err) {
    *docket = (Docket){options, mutants, .clock_at_commit = clock_now()};
    return shard_open(&docket->shard, options->folder, SHARD_NAME, 1, err) &&
           roster_start(arena, options, &docket->roster, err) && docket_save(docket, err);
}

void docket_close(Docket *docket) {
    roster_stop(&docket->roster);
    shard_close(&docket->shard);
}

static bool hear_claim(Docket *docket, const Ledger *ledger, const Call *call, Claim *claim,
                       Error *err) {
    Errand errand = {docket, .claim = claim};
    bool is_repeated = ledger_has_earlier_copy(ledger, claim);
    if (is_repeated)
        claim->ruling = RULING_REPEATED;
    bool ok = is_repeated || run_errand(ledger->arena, &errand, err);
    if (errand.death) {
        claim->ruling = RULING_UNDECIDED;
        claim->reason = arena_printf(ledger->arena, "the judge ended with %s", errand.death);
    }
    ok = ok && ledger_save(ledger, call, err);
    if (ok)
        ranges_add(&docket->shard.arena, docket->shard.done,
                   (Range){claim->number, claim->number + 1});
    ok = ok && commit(docket, &errand.stats, err);
    stats_free(&errand.stats);
    return ok;
}

bool docket_hear(Docket *docket, const Ledger *ledger, Call *call, Error *err) {
    LIST_EACH(claim, &call->claims) {
        if (claim->number >= ranges_first_gap(docket->shard.done, UINT64_MAX).start &&
            !hear_claim(docket, ledger, call, claim, err))
            return false;
    }
    return true;
}

bool docket_triage(Docket *docket, Error *err) {
    Arena scratch = {0};
    Backlog backlog = backlog_create(&scratch, docket->options, &docket->shard);
    bool ok = true;
    for (Job job; ok && backlog_take(&backlog, HUGE_VAL, &job);) {
        Errand errand = {docket, job};
        ok = run_errand(&scratch, &errand, err);
        if (ok)
            backlog_complete(&backlog, &job, errand.death ? NULL : &errand.stats);
        ok = ok && commit(docket, &errand.stats, err);
        stats_free(&errand.stats);
    }
    arena_free(&scratch);
    return ok;
}
