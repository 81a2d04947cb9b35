/* match.h: a match is an edit under which the reference gives what the compiled code gave.
 * These functions say whether to believe one, and which of several to prefer. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_MATCH_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_MATCH_H
#include "reducer/localize/explain/mistake.h"
#include "reducer/localize/explain/samples.h"

/* What an edit stands for. Its strings last as long as the search's arena. */
typedef struct Claim {
    MistakeKind mistake;
    const char *detail;
    const char *predicate;         /* follows the instruction's name: "loses its .sat" */
    const SuspectSource *constant; /* the one to mention, if not just any; or NULL */
    bool needs_no_neighbour;       /* the title names no other instruction */
    bool is_effect;                /* it says what comes out, and not what is done wrongly */
} Claim;

/* Best first. */
typedef enum Fit {
    FIT_ALL,
    FIT_WITHOUT_NANS, /* all samples that have no NaN, for which the code has another fault */
    FIT_SOME_PATHS,   /* all samples but those on paths where the code is always right */
    FIT_NONE,
} Fit;

typedef struct Match {
    const Suspect *suspect;
    Claim claim;
    Fit fit;
    bool may_be_chance;
    bool is_vague;    /* it fits with another width or modulus too */
    bool is_bounded;  /* under the edit, some wrong value lies within bounds */
    bool is_telling;  /* in a wrong sample, it gives the suspect a result that is not plain */
    bool overreaches; /* it changes the suspect's result in a sample that the code gets right */
} Match;

typedef LIST(Match) MatchList;

/* Whether a value is too intricate to be hit by accident: no 0, 1, power of two or mask. */
bool bits_are_telling(uint64_t bits, unsigned width);
bool match_is_beyond_chance(const Match *match, const Samples *samples);
bool match_is_better(const Match *a, const Match *b);
/* Whether the best says how the code behaves, but not which instruction goes wrong, or why. */
bool matches_are_ambiguous(const MatchList *matches, const Suspects *suspects);

#endif
