#include "reducer/localize/source/ranking.h"

#include <stdlib.h>
#include <string.h>

const char *const formula_names[FORMULA_COUNT] = {"muse", "metallaxis"};

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int by_place(const void *left, const void *right) {
    const TestedMutant *a = left, *b = right;
    int order = strcmp(a->file->path, b->file->path);
    order = order ? order : COMPARE(a->line, b->line);
    order = order ? order : COMPARE(a->mutant.start, b->mutant.start);
    return order ? order : strcmp(a->mutant.text, b->mutant.text);
}

static int by_score(const void *left, const void *right, void *formula) {
    const RankedLine *a = left, *b = right;
    for (unsigned i = 0; i < FORMULA_COUNT; i++) {
        unsigned which = (*(const Formula *)formula + i) % FORMULA_COUNT;
        if (a->scores[which] != b->scores[which])
            return COMPARE(b->scores[which], a->scores[which]);
    }
    return by_place(&a->best, &b->best);
}

static double share_repaired(const MutantTrial *trial, TestCounts tests) {
    return (double)trial->repaired / tests.failing;
}

static double share_broken(const MutantTrial *trial) {
    return trial->sampled ? (double)trial->broken / trial->sampled : 0;
}

/* MUSE weighs a broken test by how much rarer repairs are. */
static double weight_of_breakage(const TestedMutantList *mutants_tested, TestCounts tests) {
    double repaired = 0, broken = 0;
    LIST_EACH(attempt, mutants_tested) {
        repaired += share_repaired(&attempt->trial, tests);
        broken += share_broken(&attempt->trial);
    }
    return broken > 0 ? repaired / broken : 0;
}

/* Among equals, an edit is more like a fix than a deletion is. */
static bool is_better(const TestedMutant *a, const TestedMutant *b, TestCounts tests) {
    int order = COMPARE(a->trial.repaired, b->trial.repaired);
    order = order ? order : COMPARE(trial_ochiai(&a->trial, tests), trial_ochiai(&b->trial, tests));
    return order ? order > 0 : a->mutant.end - a->mutant.start < b->mutant.end - b->mutant.start;
}

static RankedLine score_line(const TestedMutant *mutants_tested, uint32_t count, TestCounts tests,
                             double weight) {
    RankedLine ranked_line = {*mutants_tested, .mutants = count};
    double *muse = &ranked_line.scores[FORMULA_MUSE],
           *metallaxis = &ranked_line.scores[FORMULA_METALLAXIS];
    for (const TestedMutant *attempt = mutants_tested; attempt < mutants_tested + count;
         attempt++) {
        const MutantTrial *trial = &attempt->trial;
        *muse += share_repaired(trial, tests) - weight * share_broken(trial);
        *metallaxis = MAX_OF(*metallaxis, trial_ochiai(trial, tests));
        if (is_better(attempt, &ranked_line.best, tests))
            ranked_line.best = *attempt;
    }
    *muse /= count;
    return ranked_line;
}

RankedLineList rank_lines(Arena *arena, const TestedMutantList *mutants_tested, TestCounts tests,
                          Formula formula) {
    TestedMutantList built = {0};
    LIST_EACH(attempt, mutants_tested) {
        if (attempt->trial.was_built)
            LIST_PUSH(arena, &built, *attempt);
    }
    RankedLineList ranked = {0};
    if (!built.count)
        return ranked;
    qsort(built.items, built.count, sizeof(TestedMutant), by_place);
    double weight = weight_of_breakage(&built, tests);
    for (uint32_t first = 0, end = 0; first < built.count; first = end) {
        const TestedMutant *line = &built.items[first];
        while (end < built.count && built.items[end].file == line->file &&
               built.items[end].line == line->line)
            end++;
        RankedLine ranked_line = score_line(line, end - first, tests, weight);
        if (ranked_line.best.trial.changed)
            LIST_PUSH(arena, &ranked, ranked_line);
    }
    if (ranked.count)
        qsort_r(ranked.items, ranked.count, sizeof(RankedLine), by_score, &formula);
    return ranked;
}
