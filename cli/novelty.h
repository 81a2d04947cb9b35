/* novelty.h: `fuzz --known` and `--fail-on-new`: which causes a team has met before. */
#ifndef LANESMITH_CLI_NOVELTY_H
#define LANESMITH_CLI_NOVELTY_H
#include "campaign/run/campaign.h"
#include "cli/command.h"

/* Each folder is a campaign's, or holds kernel files and findings. */
bool known_list(Arena *arena, const StringList *folders, KnownList *known, Error *err);
/* Counts the new causes on standard error. What is unconfirmed, or fails on one card only, or
 * still awaits triage, leaves the answer undecided. */
ExitStatus status_by_novelty(const char *campaign_folder, Error *err);

#endif
