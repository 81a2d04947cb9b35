#include "reducer/localize/explain/explain.h"

#include "oracle/judge/source.h"
#include "reducer/localize/explain/edits.h"
#include "reducer/localize/explain/title.h"
#include "reducer/localize/explain/traits.h"

enum { MOST_PRINTED_OTHERS = 3 };

static bool is_listed(const Explanation *explanation, const OtherMistake *found) {
    LIST_EACH(other, &explanation->others) {
        if (other->mistake == found->mistake && other->instr == found->instr &&
            string_equal(other->title, found->title))
            return true;
    }
    return explanation->mistake == found->mistake && explanation->instr == found->instr &&
           string_equal(explanation->title, found->title);
}

static void adopt_matches(Arena *arena, const MatchList *matches, const Suspects *suspects,
                          Explanation *explanation) {
    LIST_EACH(match, matches) {
        const char *detail = match->claim.detail;
        OtherMistake found = {match->claim.mistake, detail ? arena_string(arena, detail) : NULL,
                              match->suspect->given_id, title_of_match(arena, suspects, match),
                              match->suspect->instr->line};
        if (match->may_be_chance) {
            LIST_PUSH(arena, &explanation->guesses, found);
        } else if (match == matches->items) {
            explanation->mistake = found.mistake;
            explanation->detail = found.detail;
            explanation->instr = found.instr;
            explanation->line = found.line;
            explanation->is_ambiguous = matches_are_ambiguous(matches, suspects);
            explanation->title = explanation->is_ambiguous
                                     ? title_of_observation(arena, suspects, match)
                                     : found.title;
        } else if (match->fit == matches->items[0].fit && !is_listed(explanation, &found)) {
            LIST_PUSH(arena, &explanation->others, found);
        }
    }
}

static bool explain_values(Judge *judge, Arena *arena, Arena *scratch, const Kernel *kernel,
                           const Judgement *judgement, const Suspects *suspects,
                           Explanation *explanation, Error *err) {
    Samples samples;
    if (!samples_take(judge, scratch, kernel, judgement, suspects, &samples, err) ||
        !traits_find(scratch, &samples, &explanation->traits, err))
        return false;
    explanation->launches = samples.list.count;
    explanation->wrong_launches = samples.wrong_count;
    /* No edit of the kernel gives junk. */
    if (!samples.wrong_count || explanation->traits & TRAIT_JUNK)
        return true;
    Search search = {scratch, &samples};
    edits_try_all(&search);
    adopt_matches(arena, &search.matches, suspects, explanation);
    return true;
}

bool explain_bug(Judge *judge, Arena *arena, const Kernel *kernel, const Judgement *judgement,
                 Explanation *explanation, Error *err) {
    *explanation = (Explanation){0};
    /* A front end's output does what its code does, so no edit of it shows the mistake. */
    bool has_model =
        !judgement->lacks_reference && !(kernel->source && judgement_blames_frontend(judgement));
    bool has_source = kernel->source;
    SourceBuild compiled;
    if (has_source && has_model) {
        if (!judge_compile_source(judge, arena, kernel, &compiled, err))
            return false;
        has_model = !compiled.problem;
        kernel = has_model ? &compiled.kernel : kernel;
    }
    Arena scratch = {0};
    const Launch *launch = &kernel->launches.items[judgement->launch];
    Suspects suspects = suspects_find(&scratch, kernel->module, launch, &judge_target(judge)->arch);
    bool ok =
        judgement->verdict != VERDICT_MISCOMPILE || !has_model ||
        explain_values(judge, arena, &scratch, kernel, judgement, &suspects, explanation, err);
    /* The lines are those of the front end's output, which the user has not seen. */
    if (has_source) {
        explanation->line = 0;
        LIST_EACH(other, &explanation->others) {
            other->line = 0;
        }
    }
    if (!explanation->title)
        explanation->title =
            title_of_symptom(arena, &suspects, launch, judgement, explanation->traits);
    arena_free(&scratch);
    return ok;
}

/* The best of the other edits for each other instruction. So a reader knows where the doubt is. */
static StringList other_titles(Arena *arena, const Explanation *explanation) {
    StringList titles = {0};
    LIST_EACH(other, &explanation->others) {
        const OtherMistake *same = explanation->others.items;
        while (same->line != other->line)
            same++;
        if (same == other && other->line != explanation->line && titles.count < MOST_PRINTED_OTHERS)
            LIST_PUSH(arena, &titles, other->title);
    }
    return titles;
}

const char *explanation_describe(Arena *arena, const Explanation *explanation) {
    Text text = {0};
    text_printf(&text, "%s\n", explanation->title);
    if (explanation->line)
        text_printf(&text, "line:    %u\n", explanation->line);
    if (explanation->launches > 1)
        text_printf(&text, "inputs:  %u of the %u that were tried give a wrong result\n",
                    explanation->wrong_launches, explanation->launches);
    StringList others = other_titles(arena, explanation);
    LIST_EACH(other, &others) {
        text_printf(&text, "or:      %s\n", *other);
    }
    return text_finish(&text, arena).data;
}

json_t *explanation_json(const Explanation *explanation) {
    json_t *traits = json_array(), *others = json_array();
    for (unsigned trait = 1; trait < TRAITS_END; trait <<= 1)
        if (explanation->traits & trait)
            json_array_append_new(traits, json_string(trait_name((Trait)trait)));
    Arena scratch = {0};
    StringList titles = other_titles(&scratch, explanation);
    LIST_EACH(title, &titles) {
        json_array_append_new(others, json_text(*title));
    }
    arena_free(&scratch);
    return json_pack("{s:o, s:s, s:b, s:o, s:o, s:o, s:o, s:I, s:I}", "title",
                     json_text(explanation->title), "mistake", mistake_name(explanation->mistake),
                     "ambiguous", explanation->is_ambiguous, "detail",
                     json_text(explanation->detail), "line",
                     explanation->line ? json_integer(explanation->line) : json_null(), "traits",
                     traits, "others", others, "launches", (json_int_t)explanation->launches,
                     "wrong_launches", (json_int_t)explanation->wrong_launches);
}
