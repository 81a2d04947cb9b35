#include "campaign/run/filing.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "campaign/run/confirm.h"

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

bool file_finding(const Workbench *bench, Arena *arena, Finding *finding, Error *err) {
    const OpenJudges *open = workbench_in_use(bench);
    finding->compiler = open->compiler;
    return watch_check_files(&open->watch, err) &&
           finding_save(arena, bench->options->folder, bench->shard_folder, finding, err);
}

bool file_suspect(const Workbench *bench, Arena *arena, Suspect *suspect, Stats *stats,
                  Error *err) {
    const CampaignOptions *options = bench->options;
    Judgement *judgement = &suspect->judgement;
    Kernel alone = {.module = suspect->kernel->module};
    LIST_PUSH(arena, &alone.launches, suspect->kernel->launches.items[judgement->launch]);
    judgement->launch = 0;
    Finding finding = {.seed = suspect->seed,
                       .kernel = &alone,
                       .judge = suspect->judge,
                       .judgement = judgement,
                       .is_pending = !options->skips_triage};
    if (verdict_blames_compiler(judgement->verdict) && !finding.is_pending &&
        !confirm_alone(bench, suspect->judge, arena, &alone, judgement, &finding.confirmation, err))
        return false;
    if (!verdict_blames_compiler(judgement->verdict)) {
        count_undecided(arena, target_portable_name(arena, judge_target(suspect->judge)), judgement,
                        suspect->seed, stats);
        return true;
    }
    if (finding.is_pending && verdict_blames_code(judgement->verdict) &&
        judge_uses_hardware(suspect->judge) && !judgement->caveat) {
        judgement->evidence = EVIDENCE_UNCONFIRMED;
        judgement->caveat = NOT_RERUN;
        judgement->detail = arena_printf(arena, "%s; " NOT_RERUN, judgement->detail);
    }
    finding.id = workbench_finding_id(
        bench, arena, suspect->judge, judgement->verdict,
        arena_printf(arena, "%s %" PRIu64, judge_runner_name(suspect->judge), suspect->seed));
    StoredFinding stored;
    if (!file_finding(bench, arena, &finding, err) ||
        !finding_read(arena, finding_folder(arena, options->folder, finding.id), &stored, err))
        return false;
    FindingSummary summary = finding_summary(arena, finding.id, &stored);
    stats_add_finding(stats, &summary);
    return true;
}
