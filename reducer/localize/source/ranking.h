/* ranking.h: from mutants' trials to the lines that are most likely at fault.
 * docs/experimental.md has the two formulas. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_RANKING_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_RANKING_H
#include "reducer/localize/source/mutants.h"
#include "reducer/localize/source/sources.h"
#include "reducer/localize/source/trial.h"

typedef struct TestedMutant {
    const SourceFile *file;
    uint32_t line;
    Mutant mutant;
    MutantTrial trial;
} TestedMutant;

typedef LIST(TestedMutant) TestedMutantList;

typedef enum Formula { FORMULA_MUSE, FORMULA_METALLAXIS, FORMULA_COUNT } Formula;

extern const char *const formula_names[FORMULA_COUNT];

typedef struct RankedLine {
    TestedMutant best; /* the line's mutant that repairs the most, and then breaks the least */
    double scores[FORMULA_COUNT];
    uint32_t mutants; /* that were built */
} RankedLine;

typedef LIST(RankedLine) RankedLineList;

/* The lines where a mutant changed a failing test, best first. The other formula breaks ties. */
RankedLineList rank_lines(Arena *arena, const TestedMutantList *mutants_tested, TestCounts tests,
                          Formula formula);

#endif
