/* vet.h: whether a mutant can be judged without a false alarm.
 * The reference finds UB and unspecified bits for itself. It can miss a rare order of atomics, and
 * cannot say which lanes a compiler brings together, so a mutant must cooperate as its parent does.
 */
#ifndef LANESMITH_GENERATOR_MUTATION_VET_H
#define LANESMITH_GENERATOR_MUTATION_VET_H
#include "core/program/kernel.h"

typedef LIST(bool) VariableSet;

/* What the parent does. Variables are by function; a mutant keeps their numbers, and adds more. */
typedef struct Baseline {
    bool cooperates;
    bool is_vague;         /* some of its output is unspecified, which the judge then masks */
    VariableSet *steering; /* operands of what synchronises, and of the branches and calls */
    VariableSet *racy;     /* their values may depend on the order of threads */
    uint64_t *conduct;     /* for each launch, a hash of all the values that steer */
    uint64_t max_steps;
} Baseline;

static inline bool variable_set_has(const VariableSet *set, uint32_t variable) {
    return variable < set->count && set->items[variable];
}

/* False if some launch has no single right answer. */
bool baseline_study(Arena *arena, Kernel *parent, Baseline *baseline);
bool baseline_admits(const Baseline *baseline, const Kernel *mutant);

#endif
