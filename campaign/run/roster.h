/* roster.h: the GPUs that a campaign uses. All its workers compile, and each GPU
 * has one process that executes for them. A GPU that keeps failing is struck off. */
#ifndef LANESMITH_CAMPAIGN_RUN_ROSTER_H
#define LANESMITH_CAMPAIGN_RUN_ROSTER_H
#include "campaign/run/campaign.h"
#include "runners/hardware/executor/shared.h"
#include "runners/hardware/gpus.h"

typedef struct RosterGpu {
    const Gpu *gpu;
    SharedExecutor *worker;
    uint32_t jobs; /* now running */
    uint32_t failures_in_a_row;
} RosterGpu;

typedef struct Roster {
    LIST(RosterGpu) slots;
} Roster;

/* Starts every GPU that is allowed and fits a target. Stop it even on failure. */
bool roster_start(Arena *arena, const CampaignOptions *options, Roster *roster, Error *err);
void roster_stop(Roster *roster);

/* Whether any GPU was started for the target, though it may be lost since. */
bool roster_serves(const Roster *roster, const Target *target);
/* The least busy GPU for the target, other than `except`; NO_INDEX if none is left. */
uint32_t roster_pick(const Roster *roster, const Target *target, uint32_t except);
/* Its number, name and driver. */
const char *roster_describe(Arena *arena, const RosterGpu *slot);
bool roster_gpu_is_lost(const RosterGpu *slot);

#endif
