/* rollback.h: undo a step whose instructions the StepFilter does not let through.
 * A checkpoint is the generator's state before a step. Committing it keeps the step or rolls it
 * back, and leaves the rest of the kernel as it is. Between the two calls, a step may only append
 * to the current block and use the pool. */
#ifndef LANESMITH_GENERATOR_ROLLBACK_H
#define LANESMITH_GENERATOR_ROLLBACK_H
#include "generator/context.h"

typedef struct Checkpoint {
    uint32_t block, instrs, emitted;
    FeatureSet used;
    Pool *pool; /* as it was; NULL if the filter lets everything through */
} Checkpoint;

Checkpoint checkpoint_take(Generator *gen);
/* False if it rolled back to the checkpoint. `feature` is the step's, or FEATURE_COUNT. */
bool checkpoint_commit(Generator *gen, const Checkpoint *checkpoint, Feature feature);
/* Runs the step once or, if the filter restricts the feature, until something is kept. */
void step_repeat_until_kept(Generator *gen, Feature feature,
                            void (*step)(Generator *gen, Feature feature));

#endif
