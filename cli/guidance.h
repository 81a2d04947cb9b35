/* guidance.h: the options of `fuzz --guided`, and what it prints of its corpus. */
#ifndef LANESMITH_CLI_GUIDANCE_H
#define LANESMITH_CLI_GUIDANCE_H
#include "campaign/run/campaign.h"
#include "cli/targets.h"

typedef struct GuidanceSettings {
    bool guided;
    StringList corpus;
    OptionalNumber fresh_percent;
} GuidanceSettings;

extern const Option guidance_options[];

/* Sets the guidance of a campaign that has its targets and its focus. */
bool guidance_prepare(Arena *arena, const GuidanceSettings *settings, const JudgeSettings *judges,
                      CampaignOptions *campaign, Error *err);
/* A line on standard error for each target, if the campaign is guided. */
void guidance_report(const CampaignOptions *campaign);

#endif
