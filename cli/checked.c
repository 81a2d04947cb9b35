#include "cli/checked.h"

#include <string.h>

static bool has_option(const Target *target, const char *option) {
    LIST_EACH(own, &target->options) {
        if (string_equal(*own, option))
            return true;
    }
    return false;
}

static bool has_options_of(const Target *target, const Target *other) {
    LIST_EACH(option, &other->options) {
        if (!has_option(target, *option))
            return false;
    }
    return true;
}

static const char *check_command_for(Arena *arena, const Input *input, const Target *target,
                                     const char *runner) {
    Text text = {0};
    text_append_command(&text, (const char *const[]){"lanesmith", "check", input->path, "-t",
                                                     target_name(arena, target),
                                                     runner ? "--runner" : NULL, runner, NULL});
    return text_finish(&text, arena).data;
}

/* Why a match does not show that the finding's fault has gone; NULL if it does. */
static const char *why_not_tried(Arena *arena, const JudgeSettings *settings, const Input *input,
                                 const Judge *judge) {
    const FindingOrigin *origin = input->origin;
    Target found = origin->target;
    found.location = judge_target(judge)->location;
    if (!has_options_of(judge_target(judge), &found))
        return arena_printf(arena,
                            "could not try the compiler options that it was found with, since a "
                            "file may not choose any; this tries them: %s",
                            check_command_for(arena, input, &found, NULL));
    if (origin->needed_gpu && !judge_uses_hardware(judge) && !settings->both_runners &&
        settings->options.runner == RUNNER_AUTO)
        return arena_printf(arena,
                            "could not try it on a GPU, where it was found, and the emulator may "
                            "not show its fault; with a GPU, this tries it: %s",
                            check_command_for(arena, input, &found, "gpu"));
    return NULL;
}

static void overrule(Judgement *judgement, Verdict verdict, const char *detail) {
    judgement->verdict = verdict;
    judgement->detail = detail;
    judgement->stage = NULL;
}

static void doubt_stand_in(Arena *arena, const Input *input, Result *result) {
    Judgement *judgement = &result->judgement;
    const Target *target = judge_target(result->judge);
    /* The test may well use what only its own chip has. */
    bool lacks_instruction =
        judgement->verdict == VERDICT_COMPILER_CRASH && strstr(judgement->detail, "annot select");
    if (!verdict_matches(judgement->verdict) && !lacks_instruction)
        return;
    overrule(judgement, lacks_instruction ? VERDICT_UNSUPPORTED : VERDICT_PARTIAL,
             arena_printf(arena,
                          "%s%snone of the RUN lines could be followed (%s), so %s only stands in; "
                          "-t %s:%s asks for it",
                          judgement->detail ? judgement->detail : "", judgement->detail ? "; " : "",
                          input->stand_in, target->arch.name, target->kind->name,
                          target->arch.name));
}

/* Ranked as the exit statuses are, with a fault that may have an excuse among the undecided. */
static int weight_of(const Result *result) {
    const Judgement *judgement = &result->judgement;
    if (verdict_blames_compiler(judgement->verdict))
        return judgement_is_confirmed_bug(judgement) ? 4 : 3;
    return !verdict_matches(judgement->verdict) ? 2 : judgement->verdict != VERDICT_AGREE;
}

/* Of the command line's targets, the most exact that the result's is a build of; NULL if none. */
static const Target *find_asker(const TargetList *asked, const Result *result) {
    Arena scratch = {0};
    const Target *built = judge_target(result->judge), *asker = NULL;
    LIST_EACH(given, asked) {
        Target completed = target_completed(*given, built);
        if (string_equal(target_name(&scratch, &completed), target_name(&scratch, built)) &&
            (!asker ||
             given->arch_given + given->level_given > asker->arch_given + asker->level_given))
            asker = given;
    }
    arena_free(&scratch);
    return asker;
}

static bool answer_alike(const TargetList *asked, bool by_runner, const Result *a,
                         const Result *b) {
    return find_asker(asked, a) == find_asker(asked, b) &&
           (!by_runner || judge_uses_hardware(a->judge) == judge_uses_hardware(b->judge));
}

static void sort_results(Checked *checked) {
    Result *end = checked->results.items + checked->results.count;
    LIST_EACH(place, &checked->results) {
        for (Result *later = place + 1; later < end; later++) {
            if (weight_of(later) <= weight_of(place) ||
                !answer_alike(&checked->input.asked, checked->by_runner, place, later))
                continue;
            Result moved = *place;
            *place = *later;
            *later = moved;
        }
    }
}

static bool is_extra(Arena *arena, const Input *input, const Result *result) {
    const char *name = target_name(arena, judge_target(result->judge));
    for (uint32_t i = input->first_extra; i < input->builds.count; i++)
        if (string_equal(target_name(arena, &input->builds.items[i]), name))
            return true;
    return false;
}

static void drop_idle_extras(Arena *arena, Checked *checked) {
    ResultList kept = {0};
    bool has_fault = false;
    LIST_EACH(result, &checked->results) {
        bool is_fault = judgement_is_confirmed_bug(&result->judgement);
        if (is_extra(arena, &checked->input, result)) {
            if (has_fault || !is_fault)
                continue;
            LIST_PUSH(arena, &checked->input.notes,
                      "the fault shows only with opt, which the RUN lines do not run");
        }
        has_fault |= is_fault;
        LIST_PUSH(arena, &kept, *result);
    }
    checked->results = kept;
}

bool checked_judge(Arena *arena, JudgePool *pool, const JudgeSettings *settings, const Input *input,
                   uint32_t repeat, Checked *checked, Error *err) {
    JudgeSettings builds = *settings;
    builds.targets = input->builds;
    *checked = (Checked){*input, .by_runner = settings->both_runners};
    if (!results_collect(arena, pool, &builds, &checked->input, repeat, &checked->results, err))
        return false;
    drop_idle_extras(arena, checked);
    LIST_EACH(result, &checked->results) {
        const char *doubt = input->origin && verdict_matches(result->judgement.verdict)
                                ? why_not_tried(arena, settings, input, result->judge)
                                : NULL;
        if (doubt) {
            overrule(&result->judgement, VERDICT_UNSUPPORTED, doubt);
            LIST_PUSH(arena, &checked->untried, result->judge);
        }
        if (input->stand_in)
            doubt_stand_in(arena, input, result);
    }
    sort_results(checked);
    return true;
}

void checked_sort(CheckedList *file) {
    for (uint32_t i = 1; i < file->count; i++) {
        for (Checked *at = &file->items[i]; at > file->items; at--) {
            if (at->input.asked.count || at->input.line != at[-1].input.line ||
                weight_of(at->results.items) <= weight_of(at[-1].results.items))
                break;
            Checked moved = *at;
            *at = at[-1];
            at[-1] = moved;
        }
    }
}

bool checked_was_not_tried(const Checked *checked, const Result *result) {
    LIST_EACH(judge, &checked->untried) {
        if (*judge == result->judge)
            return true;
    }
    return false;
}

bool checked_leads(const Checked *checked, const Result *result) {
    for (const Result *earlier = checked->results.items; earlier < result; earlier++)
        if (answer_alike(&checked->input.asked, checked->by_runner, earlier, result))
            return false;
    return true;
}

static bool has_verdict_like(const CheckedList *file, const JudgeSettings *settings,
                             const Result *result, Verdict verdict) {
    LIST_EACH(checked, file) {
        LIST_EACH(other, &checked->results) {
            if (other->judgement.verdict == verdict &&
                answer_alike(&settings->targets, settings->both_runners, result, other))
                return true;
        }
    }
    return false;
}

bool checked_meets(const CheckedList *file, const JudgeSettings *settings, Verdict expected) {
    LIST_EACH(checked, file) {
        LIST_EACH(result, &checked->results) {
            if (expected == VERDICT_AGREE ? result->judgement.verdict != expected
                                          : !has_verdict_like(file, settings, result, expected))
                return false;
        }
    }
    return true;
}
