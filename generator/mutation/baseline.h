/* baseline.h: whether a mutant can be judged without a false alarm.
 * A baseline records what the parent does in the reference. The reference finds a mutant's UB and
 * unspecified bits for itself. But it can miss a rare order of atomics, and cannot say which lanes
 * a compiler brings together, so a mutant's threads must cooperate exactly as in the baseline. */
#ifndef LANESMITH_GENERATOR_MUTATION_BASELINE_H
#define LANESMITH_GENERATOR_MUTATION_BASELINE_H
#include "core/program/kernel.h"

typedef LIST(bool) VariableSet;

/* The sets have one entry for each function; a mutant keeps the variables' numbers, and adds more.
 */
typedef struct Baseline {
    bool cooperates;
    bool has_unspecified;   /* some of its output is unspecified, which the judge then masks */
    VariableSet *control;   /* operands of what synchronises, and of the branches and calls */
    VariableSet *racy;      /* their values may depend on the order of threads */
    uint64_t *control_hash; /* for each launch, a hash of the values that `control` takes */
    uint64_t max_steps;
} Baseline;

static inline bool variable_set_has(const VariableSet *set, uint32_t variable) {
    return variable < set->count && set->items[variable];
}

/* False if some launch has no single right answer. */
bool baseline_analyse(Arena *arena, Kernel *parent, Baseline *baseline);
bool baseline_accepts(const Baseline *baseline, const Kernel *mutant);

#endif
