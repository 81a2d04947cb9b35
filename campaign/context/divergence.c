#include "campaign/context/divergence.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "campaign/context/confirm.h"

enum { REASON_LENGTH = 160 };
#define NOT_RERUN "it was seen once, in a batch, and has not been run again alone"

/* Numbers that stand alone become #, so that lines, threads and addresses do not split a reason. */
static const char *without_numbers(Arena *arena, const char *detail) {
    Text text = {0};
    for (const char *c = detail ? detail : ""; *c && *c != '\n' && text.size < REASON_LENGTH;) {
        bool starts_word = c == detail || !(isalnum((unsigned char)c[-1]) || strchr("._", c[-1]));
        size_t digits =
            starts_word && isdigit((unsigned char)*c) ? strspn(c, "0123456789abcdefx") : 0;
        text_append_bytes(&text, digits ? "#" : c, 1);
        c += MAX_OF(digits, 1);
    }
    return text_finish(&text, arena).data;
}

void count_undecided(Arena *arena, const char *target, const Judgement *judgement, uint64_t seed,
                     Stats *stats) {
    stats_add_undecided(stats, &(Undecided){target, without_numbers(arena, judgement->detail),
                                            judgement->verdict, 1, seed});
}

bool record_finding(const WorkerContext *ctx, Arena *arena, Finding *finding, Error *err) {
    const OpenJudges *open = context_judges(ctx);
    finding->compiler = open->compiler;
    return compiler_watch_check_files(&open->watch, err) &&
           finding_save(arena, ctx->options->folder, ctx->shard_folder, finding, err);
}

bool record_hit(const WorkerContext *ctx, Arena *arena, Finding *finding, Stats *stats,
                Error *err) {
    StoredFinding stored;
    if (!record_finding(ctx, arena, finding, err) ||
        !finding_read(arena, finding_folder(arena, ctx->options->folder, finding->id), &stored,
                      err))
        return false;
    FindingSummary summary = finding_summary(arena, finding->id, &stored);
    stats_add_finding(stats, &summary);
    return true;
}

const char *divergence_finding_id(const WorkerContext *ctx, Arena *arena,
                                  const Divergence *divergence) {
    return context_finding_id(
        ctx, arena, divergence->judge, divergence->judgement.verdict,
        arena_printf(arena, "%s %" PRIu64, judge_runner_name(divergence->judge), divergence->seed));
}

bool record_divergence(const WorkerContext *ctx, Arena *arena, Divergence *divergence, Stats *stats,
                       Error *err) {
    const CampaignOptions *options = ctx->options;
    Judgement *judgement = &divergence->judgement;
    Kernel alone = {.module = divergence->kernel->module};
    if (divergence->was_judged_alone)
        alone.original = divergence->kernel->original;
    LIST_PUSH(arena, &alone.launches, divergence->kernel->launches.items[judgement->launch]);
    judgement->launch = 0;
    Finding finding = {.seed = divergence->seed,
                       .kernel = &alone,
                       .judge = divergence->judge,
                       .judgement = judgement,
                       .is_pending = !options->skips_triage};
    if (verdict_blames_compiler(judgement->verdict) && !finding.is_pending &&
        !confirm_alone(ctx, divergence->judge, arena, &alone, judgement, &finding.confirmation,
                       err))
        return false;
    if (!verdict_blames_compiler(judgement->verdict)) {
        count_undecided(arena, target_portable_name(arena, judge_target(divergence->judge)),
                        judgement, divergence->seed, stats);
        return true;
    }
    if (finding.is_pending && verdict_blames_code(judgement->verdict) &&
        judge_uses_hardware(divergence->judge) && !judgement->caveat) {
        judgement->evidence = EVIDENCE_UNCONFIRMED;
        judgement->caveat = NOT_RERUN;
        judgement->detail = arena_printf(arena, "%s; " NOT_RERUN, judgement->detail);
    }
    finding.id = divergence_finding_id(ctx, arena, divergence);
    return record_hit(ctx, arena, &finding, stats, err);
}
