/* mutants.h: small edits of one line of source, from one table of rules for all languages.
 * The rules go by the look of the lexemes, so some mutants do not build. */
#ifndef LANESMITH_REDUCER_LOCALIZE_SOURCE_MUTANTS_H
#define LANESMITH_REDUCER_LOCALIZE_SOURCE_MUTANTS_H
#include "reducer/localize/source/lexemes.h"

typedef struct Mutant {
    uint32_t start, end; /* the bytes that are replaced */
    const char *text;
    bool usually_builds; /* it nearly always builds */
} Mutant;

typedef LIST(Mutant) MutantList;

/* The first choice at each place comes before the second at any. */
MutantList mutants_of_line(Arena *arena, const Lexemes *lexemes, uint32_t line);
/* The first of them that usually builds; its text is NULL if none is. */
Mutant safe_mutant_of_line(Arena *arena, const Lexemes *lexemes, uint32_t line);
/* `mutants` are in the order of the text, and do not overlap. */
Bytes mutants_apply(Arena *arena, Bytes text, const MutantList *mutants);
/* One short printable line, as in "a < b  =>  a <= b". */
const char *mutant_describe(Arena *arena, Bytes text, const Mutant *mutant);

#endif
