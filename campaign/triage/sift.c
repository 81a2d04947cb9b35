#include "campaign/triage/sift.h"

/* Kernels for one batch. Each would, by agreeing, give a grain its cause. */
typedef struct Attempt {
    Cause **verdict;
    Cause *cause;
} Attempt;

typedef struct Sieve {
    Arena *arena;
    LIST(Attempt) attempts;
    LIST(Kernel) kernels;
} Sieve;

static void add_attempt(Sieve *sieve, Specimen *specimen, const PatternList *patterns,
                        Attempt attempt) {
    LIST_PUSH(sieve->arena, &sieve->attempts, attempt);
    LIST_PUSH(sieve->arena, &sieve->kernels, specimen_neutralise(specimen, patterns, sieve->arena));
}

/* The first attempt that agrees wins. */
static bool shake(Sieve *sieve, Judge *judge, Error *err) {
    Judgement *judgements = ARENA_ARRAY(sieve->arena, Judgement, sieve->kernels.count);
    bool ok = judge_kernels(judge, sieve->arena, sieve->kernels.items, sieve->kernels.count,
                            JUDGE_ORDERS, judgements, err);
    for (uint32_t i = sieve->attempts.count; ok && i-- > 0;)
        if (verdict_matches(judgements[i].verdict))
            *sieve->attempts.items[i].verdict = sieve->attempts.items[i].cause;
    arena_free(sieve->arena);
    *sieve = (Sieve){sieve->arena};
    return ok;
}

/* A pattern that is seldom seen, or that often hits, explains more by being there. */
static bool is_likelier(const Cause *a, const Cause *b) {
    return (a->hits + 1) * (b->sightings + 1) > (b->hits + 1) * (a->sightings + 1);
}

/* Whether it has more patterns than before. */
static bool find_present(const Causes *causes, Grain *grain) {
    uint32_t before = grain->patterns;
    grain->present.count = grain->patterns = 0;
    LIST_EACH(cause, &causes->list) {
        uint32_t found = 0, at = 0;
        LIST_EACH(pattern, &(*cause)->rare) {
            found += pattern_find(pattern, &grain->specimen.match_index).count > 0;
        }
        while (at < grain->present.count && !is_likelier(*cause, grain->present.items[at]))
            at++;
        if (found)
            LIST_INSERT(causes->arena, &grain->present, at, *cause);
        grain->patterns += found;
    }
    return grain->patterns > before;
}

PatternList grain_patterns(const Grain *grain, Arena *arena) {
    PatternList patterns = {0};
    LIST_EACH(cause, &grain->present) {
        LIST_EACH(pattern, &(*cause)->rare) {
            if (pattern_find(pattern, &grain->specimen.match_index).count)
                LIST_PUSH(arena, &patterns, *pattern);
        }
    }
    return patterns;
}

/* First the likeliest cause alone, then all together, and if that cures it, each of the others.
 * What only several together cure goes to the likeliest. */
bool sift(const Causes *causes, Grain *const *grains, uint32_t count, Error *err) {
    Arena scratch = {0};
    Sieve sieve = {&scratch};
    LIST(Grain *) open = {0};
    for (uint32_t i = 0; i < count; i++) {
        Grain *grain = grains[i];
        if (grain->cause || !find_present(causes, grain))
            continue;
        Cause *likeliest = grain->present.items[0];
        add_attempt(&sieve, &grain->specimen, &likeliest->rare,
                    (Attempt){&grain->cause, likeliest});
        if (grain->present.count > 1)
            LIST_PUSH(causes->arena, &open, grain);
    }
    if (!shake(&sieve, causes->judge, err))
        return false;
    for (uint32_t i = open.count; i-- > 0;) {
        Grain *grain = open.items[i];
        PatternList all = grain_patterns(grain, &scratch);
        if (grain->cause)
            LIST_REMOVE(&open, i);
        else
            add_attempt(&sieve, &grain->specimen, &all,
                        (Attempt){&grain->cause, grain->present.items[0]});
    }
    if (!shake(&sieve, causes->judge, err))
        return false;
    LIST_EACH(each, &open) {
        Grain *grain = *each;
        for (uint32_t i = 1; grain->cause && i < grain->present.count; i++)
            add_attempt(&sieve, &grain->specimen, &grain->present.items[i]->rare,
                        (Attempt){&grain->cause, grain->present.items[i]});
    }
    return shake(&sieve, causes->judge, err);
}

/* One common instruction with some constant says little even here. */
static bool is_telling(const Pattern *pattern) {
    return pattern->node_count != 1;
}

bool sift_reduced(const Causes *causes, Specimen *reduced, Cause **cause, Error *err) {
    Arena scratch = {0};
    Sieve sieve = {&scratch};
    *cause = NULL;
    LIST_EACH(each, &causes->list) {
        PatternList found = {0};
        LIST_EACH(pattern, &(*each)->patterns) {
            Pattern loose = pattern_loosen(pattern);
            if (is_telling(pattern) && pattern_find(&loose, &reduced->match_index).count)
                LIST_PUSH(&scratch, &found, loose);
        }
        if (found.count)
            add_attempt(&sieve, reduced, &found, (Attempt){cause, *each});
    }
    return shake(&sieve, causes->judge, err);
}
