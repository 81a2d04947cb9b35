/* campaign_targets.h: which targets `fuzz` runs. */
#ifndef LANESMITH_CLI_CAMPAIGN_TARGETS_H
#define LANESMITH_CLI_CAMPAIGN_TARGETS_H
#include "cli/targets.h"

/* Those that a campaign wants when it is given none, usable or not. */
TargetList campaign_default_targets(Arena *arena, bool as_cxx);
/* The user's, or else the defaults that this machine can serve. Says on standard error what serves
 * each. `as_cxx` is --language c++. `folder` is the campaign's, and may be NULL or new. */
bool campaign_targets_choose(Arena *arena, const JudgeSettings *settings, bool as_cxx,
                             const char *folder, TargetList *targets, Error *err);

#endif
