/* budget.h: how much one round may compile. The more it costs to start the tools, the more
 * candidates are worth trying at once. */
#ifndef LANESMITH_REDUCER_BUDGET_H
#define LANESMITH_REDUCER_BUDGET_H
#include "reducer/interestingness.h"

enum { COST_OF_A_KERNEL = 20 };

/* In instructions, with an allowance for each kernel. */
typedef struct RoundBudget {
    uint64_t capacity;
    uint64_t startup_cost; /* what costs no more than starting the tools */
    uint32_t most_candidates;
    bool is_frugal; /* an edit that failed is tried again only once the kernel does less work */
} RoundBudget;

/* `sharers` counts the reductions of wrong code that run together, and `rounds` those that this
 * one has had. */
RoundBudget budget_for(const Interestingness *criteria, uint32_t sharers, uint32_t rounds);

#endif
