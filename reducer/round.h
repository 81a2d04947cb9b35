/* round.h: a round is the candidates that are compiled together.
 * It first combines the edits that were interesting in the last round but did not win. It then
 * tries other edits: in a small kernel one at a time, and in a large one in groups that halve as
 * they fail. */
#ifndef LANESMITH_REDUCER_ROUND_H
#define LANESMITH_REDUCER_ROUND_H
#include "reducer/candidate.h"
#include "reducer/history.h"

enum { COST_OF_A_KERNEL = 20 };

/* In instructions, with an allowance for each kernel. */
typedef struct RoundBudget {
    uint64_t capacity;
    uint64_t startup_cost; /* what costs no more than starting the tools */
    uint32_t most_candidates;
} RoundBudget;

typedef struct Candidate {
    EditList edits;
    bool is_combination;
    Size size;
    uint64_t fingerprint;
    uint32_t kernel; /* in Round.kernels, where equal candidates share one; NO_INDEX if it failed
                        before */
} Candidate;

typedef struct Round {
    Arena *arena;
    LIST(Candidate) candidates;
    LIST(Kernel) kernels;
    uint64_t cost;
} Round;

/* A round without candidates ends the reduction. */
Round round_plan(Arena *arena, const CandidateBuilder *builder, EditHistory *history,
                 const RoundBudget *budget);
/* The smallest candidate that is interesting, or NULL. */
const Candidate *round_winner(const Round *round, const bool *interesting);
/* Enters the results in the history, and returns the winner. */
const Candidate *round_record(const Round *round, const bool *interesting, EditHistory *history);

#endif
