/* wording.h: the words for a campaign's findings that the summary and the page share.
 * The findings must be ranked already. The texts are not escaped. */
#ifndef LANESMITH_CAMPAIGN_VIEW_WORDING_H
#define LANESMITH_CAMPAIGN_VIEW_WORDING_H
#include "campaign/view/rank.h"

/* As in "New" or "Open to dispute". */
const char *group_heading(FindingGroup group);
uint32_t group_size(const Stats *stats, FindingGroup group);
/* As in "2 new, 5 known, 1 disputed". It always counts the new findings, and never the pending. */
const char *groups_describe(Arena *arena, const Stats *stats);

/* Its title. Without one, what its cause depends on, or else its detail. */
const char *finding_heading(Arena *arena, const FindingSummary *finding);
/* Its detail without the caveat, which is shown apart. NULL if that only repeats the heading. */
const char *finding_detail(Arena *arena, const FindingSummary *finding);
/* The name of the entry that it repeats, and that entry's description; NULL if it is not known. */
const char *finding_known_as(Arena *arena, const FindingSummary *finding);
/* The same for what it only resembles. */
const char *finding_resembles(Arena *arena, const FindingSummary *finding);
/* In which versions it shows, by its own survey and by its entry; NULL if neither tells. */
const char *finding_versions(Arena *arena, const FindingSummary *finding);

#endif
