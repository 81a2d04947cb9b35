/* avoid.h: make kernels that lack the patterns of known causes.
 * Only an exact match is changed, so code that differs from a pattern in one operation, width or
 * constant is still tested. It costs one search of the kernel, and a copy if there is a match. */
#ifndef LANESMITH_CAMPAIGN_STEER_AVOID_H
#define LANESMITH_CAMPAIGN_STEER_AVOID_H
#include "campaign/triage/neutralise.h"
#include "generator/generator.h"

typedef struct Avoidance {
    PatternList hidden;    /* these have links, which can be hidden: see neutralise.h */
    PatternList barred;    /* these have no links, so a kernel must do without them */
    StringList operations; /* of those barred, for the generator to leave out step by step */
} Avoidance;

void avoidance_add(Arena *arena, Avoidance *avoidance, const Pattern *pattern);
/* False, with the kernel as it was, if it has a barred pattern. */
bool avoidance_apply(const Avoidance *avoidance, Arena *arena, Kernel *kernel);
/* Draws again if a barred pattern is still there; `options->seed` ends as the seed that was used.
 */
Kernel generate_avoiding(const Avoidance *avoidance, Arena *arena, GeneratorOptions *options);

#endif
