#include "reducer/budget.h"

#include "core/ptx/ptx.h"

enum {
    STARTUPS_OF_A_ROUND = 3,
    LEAST_CAPACITY = 500,
    /* Most reductions end within these rounds. The others get ever larger ones, to end in time. */
    USUAL_ROUNDS = 8,
    GROWTH_PER_ROUND = 100,
};

/* Starting nvdisasm costs as much as compiling 3,000 instructions, a front end nearly so, and LLVM
 * as 500. What comes after a crash in a batch is compiled in vain. */
static RoundBudget largest_budget(const Interestingness *criteria) {
    const Judge *judge = criteria->options->judge;
    if (!judge || criteria->verdict == VERDICT_COMPILER_HANG)
        return (RoundBudget){UINT32_MAX, 0, judge ? 1 : 4};
    if (criteria->verdict == VERDICT_COMPILER_CRASH)
        return (RoundBudget){1500, 300, 200};
    if (criteria->verdict == VERDICT_HANG)
        return (RoundBudget){3000, 400, 24};
    if (judge_target(judge)->as_cxx)
        return (RoundBudget){6000, 2500, 200};
    if (target_language(judge_target(judge)) == &ptx_language)
        return (RoundBudget){6000, 3000, 200};
    return (RoundBudget){2500, 500, 200};
}

RoundBudget budget_for(const Interestingness *criteria, uint32_t sharers, uint32_t rounds) {
    RoundBudget budget = largest_budget(criteria);
    budget.is_frugal = criteria->options->most_rounds;
    if (!budget.startup_cost)
        return budget;
    if (verdict_blames_code(criteria->verdict))
        budget.startup_cost /= sharers;
    uint64_t least =
        LEAST_CAPACITY + GROWTH_PER_ROUND * (uint64_t)(rounds - MIN_OF(rounds, USUAL_ROUNDS));
    budget.capacity =
        MIN_OF(budget.capacity, MAX_OF(least, STARTUPS_OF_A_ROUND * budget.startup_cost));
    return budget;
}
