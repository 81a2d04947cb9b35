/* search.h: which mutant to try next, when there is time for only a few of them.
 * It is the one with the highest priority for its cost. Coverage gives a line its first priority.
 * Where there is none, whole regions are mutated at once, and those that matter are split. The
 * search runs nothing, and the same trials always lead it the same way, which is how a run resumes.
 */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_SEARCH_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_SEARCH_H
#include "reducer/localize/source/ranking.h"

typedef struct Search Search;

typedef struct Mutation {
    const SourceFile *file;
    MutantList edits;    /* one, or a region's */
    bool spares_passing; /* by their coverage, no passing test runs what is edited */
} Mutation;

/* `sources` must outlive the search. */
RETURNS_NONNULL Search *search_start(Arena *arena, const SourceList *sources, TestCounts tests);
/* False when every mutant has been tried. Otherwise search_record must follow. */
bool search_next(Search *search, Mutation *mutation);
void search_record(Search *search, const MutantTrial *trial);
/* The single mutants so far. */
const TestedMutantList *search_tested_mutants(const Search *search);

#endif
