/* search.h: tries edits of the kernel against the samples, and ranks those that explain them.
 * A trial is one edit: begin it, change its copy of the module, and finish it. Once the search
 * has spent its budget, no trial matches. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SEARCH_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SEARCH_H
#include "reducer/localize/explain/mistake.h"
#include "reducer/localize/explain/samples.h"

/* What an edit stands for. Its strings last as long as the search's arena. */
typedef struct Claim {
    MistakeKind mistake;
    const char *detail;
    const char *predicate;         /* follows the instruction's name: "loses its .sat" */
    const SuspectSource *constant; /* the one to mention, if not just any; or NULL */
    bool needs_no_neighbour;       /* the title names no other instruction */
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
    bool is_bounded;  /* under the edit, some wrong value lies within bounds */
    bool is_telling;  /* in a wrong sample, it gives the suspect a result that is not plain */
    bool overreaches; /* it changes the suspect's result in a sample that the code gets right */
} Match;

typedef LIST(Match) MatchList;

struct Search {
    Arena *arena;
    const Samples *samples;
    uint64_t spent;
    MatchList matches; /* best first */
};

/* A change to each element of a value. */
typedef struct Alteration Alteration;
struct Alteration {
    Uint128 (*apply)(Alteration *self, Uint128 bits);
    const Type *type;
    Uint128 argument;
    bool has_run;       /* in this launch */
    bool ignores_value; /* so it applies to a value that is not exact too */
};

typedef struct Trial {
    Arena arena;
    const Suspect *suspect;
    Cursor at; /* on the suspect, in a copy of the module; whatever replaces it takes its id */
    Alteration alteration;
    uint32_t altered_id; /* of the instruction whose results are altered; 0 for none */
} Trial;

bool search_is_spent(const Search *search);
void trial_begin(Trial *trial, const Search *search, const Suspect *suspect);
void trial_finish(Trial *trial, Search *search, Claim claim);

/* Whole trials. */
void search_try_instr(Search *search, const Suspect *suspect, const Instr *replacement,
                      Claim claim);
void search_try_result(Search *search, const Suspect *suspect, Alteration alteration, Claim claim);
void search_try_source(Search *search, const Suspect *suspect, const SuspectSource *source,
                       Alteration alteration, Claim claim);

#endif
