/* ranking.h: from mutants' trials to the lines that are most likely at fault.
 * docs/source-localization.md has the two formulas. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_RANKING_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_RANKING_H
#include "reducer/localize/source/mutants.h"
#include "reducer/localize/source/sources.h"
#include "reducer/localize/source/trial.h"

typedef struct Attempt {
    const SourceFile *file;
    uint32_t line;
    Mutant mutant;
    Trial trial;
} Attempt;

typedef LIST(Attempt) AttemptList;

typedef enum Formula { FORMULA_MUSE, FORMULA_METALLAXIS, FORMULA_COUNT } Formula;

extern const char *const formula_names[FORMULA_COUNT];

typedef struct Suspect {
    Attempt best; /* the line's mutant that repairs the most, and then breaks the least */
    double scores[FORMULA_COUNT];
    uint32_t mutants; /* that were built */
} Suspect;

typedef LIST(Suspect) SuspectList;

/* The lines where a mutant changed a failing test, best first. The other formula breaks ties. */
SuspectList suspects_rank(Arena *arena, const AttemptList *attempts, TestCounts tests,
                          Formula formula);

#endif
