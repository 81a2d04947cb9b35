/* rollback.h: take back a step whose instructions are not wanted.
 * The rest of the kernel stays as it is, so keeping an instruction out costs nothing else. Between
 * the two calls, a step may only append to the current block and use the pool. */
#ifndef LANESMITH_GENERATOR_ROLLBACK_H
#define LANESMITH_GENERATOR_ROLLBACK_H
#include "generator/context.h"

typedef struct SieveMark {
    uint32_t instrs, emitted;
    FeatureSet used;
    Pool *pool; /* as it was; NULL if the sieve lets everything through */
} SieveMark;

SieveMark sieve_mark(Generator *gen);
/* False if it took back all since the mark. `feature` is the step's, or FEATURE_COUNT. */
bool sieve_keep(Generator *gen, const SieveMark *mark, Feature feature);
/* Runs the step until it yields something, if most of the feature's steps are taken back. */
void sieve_insist(Generator *gen, Feature feature, void (*step)(Generator *gen, Feature feature));
/* As focus.h defines an instruction's name. */
bool opcode_has_name(const Opcode *opcode, const char *name);

#endif
