/* campaign_compiler.h: which installed compiler a campaign tests. */
#ifndef LANESMITH_CAMPAIGN_STORE_CAMPAIGN_COMPILER_H
#define LANESMITH_CAMPAIGN_STORE_CAMPAIGN_COMPILER_H
#include "runners/target.h"

/* The path of the first version that the campaign has tested on the target, of those that are
 * installed; or NULL. */
const char *campaign_earlier_compiler(Arena *arena, const char *folder, const Target *target);
/* Gives a target that has no @DIR the version that the campaign in `folder` began with, while that
 * is installed, and otherwise the newest. `folder` may be NULL, or hold no campaign yet.
 * Returns a note for the user where the choice needs one, else NULL. */
const char *campaign_choose_compiler(Arena *arena, const char *folder, Target *target);

#endif
