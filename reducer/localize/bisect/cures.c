#include "reducer/localize/bisect/cures.h"

#include <string.h>

#include "core/base/stop.h"
#include "oracle/judge/rebuild.h"
#include "reducer/localize/bisect/switches.h"
#include "reducer/localize/bug.h"

enum { MAX_SUBJECTS = 128 };

/* A kernel that runs wrongly. */
typedef struct Subject {
    Kernel kernel; /* with only the launch that shows it */
    const Judgement *judgement;
    Cures *cures;
} Subject;

typedef LIST(Subject) SubjectList;

/* Kernels that are compiled together, and whose fault is in one stage. */
typedef struct Search {
    Arena *arena, *scratch;
    const Subject *subjects;
    Rebuilder *rebuilder;
    Verdict *verdicts; /* of each subject's last build */
} Search;

/* A compiler that lacks an option fails with an Error, which leaves the build undecided. */
static bool build_with(const Search *search, const Switch *switches, uint32_t count,
                       const IndexList *chosen, Error *err) {
    StringList arguments = {0};
    for (uint32_t i = 0; i < count; i++)
        arguments_add_words(search->scratch, &arguments, switches[i].arguments);
    if (rebuilder_judge(search->rebuilder, &arguments, chosen, search->verdicts, err))
        return true;
    LIST_EACH(index, chosen) {
        search->verdicts[*index] = VERDICT_UNSUPPORTED;
    }
    return count && !stop_requested();
}

static Presence presence_in_last_build(const Search *search, uint32_t index) {
    return verdict_presence(search->subjects[index].judgement->verdict, search->verdicts[index]);
}

static uint32_t insert_sorted(Arena *arena, StringList *names, const char *name) {
    uint32_t at = 0;
    while (at < names->count && strcmp(names->items[at], name) < 0)
        at++;
    LIST_INSERT(arena, names, at, name);
    return at;
}

/* Switches that leave a bug in place together are taken to do so alone. Appends the other kernels
 * to `open`. */
static bool try_together(const Search *search, const Switch *switches, uint32_t count,
                         const IndexList *chosen, IndexList *open, Error *err) {
    if (!build_with(search, switches, count, chosen, err))
        return false;
    LIST_EACH(index, chosen) {
        Cures *cures = search->subjects[*index].cures;
        Presence presence = presence_in_last_build(search, *index);
        bool is_settled = presence == BUG_PRESENT || (presence == BUG_ABSENT && count == 1);
        for (uint32_t i = 0; is_settled && i < count; i++)
            insert_sorted(search->arena, &cures->tried, switches[i].name);
        if (is_settled && presence == BUG_ABSENT) {
            uint32_t at = insert_sorted(search->arena, &cures->curing, switches->name);
            LIST_INSERT(search->arena, &cures->arguments, at, switches->arguments);
        }
        if (presence != BUG_PRESENT)
            LIST_PUSH(search->scratch, open, *index);
    }
    return true;
}

/* For kernels that do not show their bug with all these switches together. */
static bool try_halves(const Search *search, const Switch *switches, uint32_t count,
                       const IndexList *chosen, Error *err) {
    if (count < 2 || !chosen->count)
        return true;
    uint32_t half = count / 2, rest = count - half;
    IndexList first = {0}, second = {0};
    if (!try_together(search, switches, half, chosen, &first, err))
        return false;
    /* If the first half changed nothing, then the second did. */
    if (!first.count && rest > 1)
        second = *chosen;
    else if (!try_together(search, switches + half, rest, chosen, &second, err))
        return false;
    return try_halves(search, switches, half, &first, err) &&
           try_halves(search, switches + half, rest, &second, err);
}

static bool try_group(const Search *search, const Switch *switches, uint32_t count,
                      const IndexList *chosen, Error *err) {
    IndexList open = {0};
    return !count || (try_together(search, switches, count, chosen, &open, err) &&
                      try_halves(search, switches, count, &open, err));
}

static bool try_switches(const Search *search, const SwitchList *switches, const IndexList *chosen,
                         Error *err) {
    SwitchList narrow = {0};
    LIST_EACH(each, switches) {
        if (!each->is_broad)
            LIST_PUSH(search->scratch, &narrow, *each);
        else if (!try_group(search, each, 1, chosen, err))
            return false;
    }
    return try_group(search, narrow.items, narrow.count, chosen, err);
}

typedef struct Suspect {
    Judge *judge;
    uint32_t stage;
    SwitchList switches;
} Suspect;

/* A batch is printed anew, which may hide a bug. Such a kernel is searched alone, as it came. */
static bool search_together(const Suspect *suspect, Arena *arena, const Subject *subjects,
                            uint32_t count, Error *err) {
    Arena scratch = {0};
    Kernel *kernels = ARENA_ARRAY(&scratch, Kernel, count);
    Judgement *bugs = ARENA_ARRAY(&scratch, Judgement, count);
    IndexList all = {0}, shown = {0};
    for (uint32_t i = 0; i < count; i++) {
        kernels[i] = subjects[i].kernel;
        bugs[i] = *subjects[i].judgement;
        LIST_PUSH(&scratch, &all, i);
    }
    Search search = {
        arena, &scratch, subjects,
        rebuilder_open(suspect->judge, &scratch, kernels, bugs, count, suspect->stage, err),
        ARENA_ARRAY(&scratch, Verdict, count)};
    bool ok = search.rebuilder && (count == 1 || build_with(&search, NULL, 0, &all, err));
    for (uint32_t i = 0; ok && i < count; i++) {
        if (count == 1 || presence_in_last_build(&search, i) == BUG_PRESENT)
            LIST_PUSH(&scratch, &shown, i);
        else
            ok = search_together(suspect, arena, &subjects[i], 1, err);
    }
    ok = ok && try_switches(&search, &suspect->switches, &shown, err);
    arena_free(&scratch);
    return ok;
}

static bool search_stage(const Suspect *suspect, Arena *arena, const SubjectList *subjects,
                         Error *err) {
    /* What a front end wrote keeps its own text and flags. */
    uint32_t most = subjects->count && subjects->items->kernel.source ? 1 : MAX_SUBJECTS;
    for (uint32_t start = 0; suspect->switches.count && start < subjects->count; start += most)
        if (!search_together(suspect, arena, subjects->items + start,
                             MIN_OF(subjects->count - start, most), err))
            return false;
    return true;
}

bool cures_find(Judge *judge, Arena *arena, const Kernel *kernels, const Judgement *judgements,
                uint32_t count, Cures *cures, Error *err) {
    if (!count)
        return true;
    memset(cures, 0, count * sizeof *cures);
    Arena scratch = {0};
    Pipeline pipeline;
    bool ok = judge_pipeline(judge, &scratch, kernels->module->language, &pipeline, err);
    for (uint32_t at = 0; ok && !judge_target(judge)->shipped && at < pipeline.count; at++) {
        const Stage *stage = &pipeline.stages[at];
        SubjectList subjects = {0};
        for (uint32_t i = 0; i < count; i++) {
            const Judgement *judgement = &judgements[i];
            Subject subject = {kernels[i], judgement, &cures[i]};
            subject.kernel.launches =
                (LaunchList){kernels[i].launches.items + judgement->launch, 1};
            if (verdict_blames_code(judgement->verdict) && judgement->stage &&
                string_equal(judgement->stage, stage->compiler.kind->name))
                LIST_PUSH(&scratch, &subjects, subject);
        }
        Suspect suspect = {judge, at, switches_for(&scratch, stage, judge_target(judge))};
        ok = search_stage(&suspect, arena, &subjects, err);
    }
    arena_free(&scratch);
    return ok;
}
