/* round.h: a round is the candidates that are compiled together.
 * It first combines the edits that were interesting in the last round but did not win. That is its
 * base, which seldom loses the bug, so the other edits are tried on top of it: in a small kernel
 * one at a time, and in a large one in groups that halve as they fail. */
#ifndef LANESMITH_REDUCER_ROUND_H
#define LANESMITH_REDUCER_ROUND_H
#include "reducer/budget.h"
#include "reducer/candidate.h"
#include "reducer/history.h"

typedef struct Candidate {
    EditList edits;
    bool is_combination;
    bool is_on_base; /* it has the base's edits too */
    Size size;
    uint64_t fingerprint, code_fingerprint;
    uint32_t kernel; /* in Round.kernels, where equal candidates share one; NO_INDEX if it failed
                        before */
} Candidate;

typedef struct Round {
    Arena *arena;
    LIST(Candidate) candidates;
    LIST(Kernel) kernels;
    uint64_t cost;
    Size size;     /* of the kernel that it edits */
    uint32_t base; /* in `candidates`; NO_INDEX if there is none */
} Round;

/* A round without candidates ends the reduction. */
Round round_plan(Arena *arena, const CandidateBuilder *builder, EditHistory *history,
                 const RoundBudget *budget);
/* The smallest candidate that is interesting, or NULL. */
const Candidate *round_winner(const Round *round, const TestResult *results);
/* Enters the results in the history, and returns the winner. */
const Candidate *round_record(const Round *round, const TestResult *results, EditHistory *history);

#endif
