#include "campaign/run/filing.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/run/confirm.h"
#include "campaign/store/finding.h"

enum { REASON_LENGTH = 160 };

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

static const char *finding_id(Arena *arena, const Suspect *suspect) {
    const Target *target = judge_target(suspect->judge);
    const char *identity = arena_printf(
        arena, "%s %s %s %" PRIu64, target_portable_name(arena, target),
        judge_compiler_version(suspect->judge), judge_runner_name(suspect->judge), suspect->seed);
    return arena_printf(arena, "%s-%s-%012" PRIx64, target->kind->name,
                        verdict_name(suspect->judgement.verdict),
                        XXH3_64bits(identity, strlen(identity)) >> 16);
}

bool file_suspect(const Workbench *bench, Arena *arena, Suspect *suspect, Tally *tally,
                  Error *err) {
    const Judgement *judgement = &suspect->judgement;
    Kernel alone = {.module = suspect->kernel->module};
    LIST_PUSH(arena, &alone.launches, suspect->kernel->launches.items[judgement->launch]);
    Confirmation confirmation = {0};
    if (verdict_blames_compiler(judgement->verdict) &&
        !confirm_alone(bench, suspect->judge, arena, &alone, &suspect->judgement, &confirmation,
                       err))
        return false;
    if (!verdict_blames_compiler(judgement->verdict)) {
        const char *target = target_portable_name(arena, judge_target(suspect->judge));
        tally_add_undecided(tally, &(Undecided){target, without_numbers(arena, judgement->detail),
                                                judgement->verdict, 1, suspect->seed});
        return true;
    }
    Finding finding = {
        finding_id(arena, suspect), suspect->seed, &alone, suspect->judge, judgement, confirmation};
    FindingSummary summary;
    if (!finding_save(arena, bench->options->folder, bench->shard_folder, &finding, &summary, err))
        return false;
    tally_add_finding(tally, &summary);
    return true;
}
