/* search.h: tries edits of the kernel against the samples, and ranks those that explain them.
 * A trial is one edit: begin it, change its copy of the module, and finish it. Once the search
 * has spent its budget, no trial matches. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SEARCH_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SEARCH_H
#include "reducer/localize/explain/match.h"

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
    /* If the edit fits with one of these arguments too, the samples do not tell which it is. The
     * claim then has no detail, and the predicate `vague`. 0 for none. */
    unsigned near_arguments[2];
    const char *vague;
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
