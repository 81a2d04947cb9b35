/* triage_shard.h: the shard of a campaign in which `triage` counts a user's kernels.
 * A kernel's position is a hash of its text, launch, target, compiler and runner, so one that comes
 * again is not counted again. The shard has its own targets, whatever the campaign fuzzes. */
#ifndef LANESMITH_CAMPAIGN_RUN_TRIAGE_SHARD_H
#define LANESMITH_CAMPAIGN_RUN_TRIAGE_SHARD_H
#include "campaign/context/worker_context.h"
#include "campaign/run/user_kernels.h"
#include "campaign/store/shard_writer.h"
#include "campaign/store/triaged.h"

/* A judge of the caller's, with what it takes to record its divergences. */
typedef struct BorrowedJudge {
    const Judge *judge;
    CampaignOptions options; /* with its target alone */
    WorkerContext ctx;
} BorrowedJudge;

typedef struct TriageShard {
    Arena *arena;
    CampaignOptions options; /* with the targets that have been met */
    TargetList targets;
    LIST(BorrowedJudge *) judges;
    Shard shard;
    ShardWriter writer;
    RangeSet merged; /* the kernels that the same shard of a merged campaign counts */
    TriagedLog triaged;
    Stats news; /* not committed yet */
    CpuSeconds cpu_at_commit;
} TriageShard;

/* Starts a campaign in the options' folder unless there is one, and locks the shard. The options
 * need no manifest and no targets. Close it even on failure, and do not move it while it is open.
 */
bool triage_shard_open(Arena *arena, const CampaignOptions *options, TriageShard *shard,
                       Error *err);
void triage_shard_close(TriageShard *shard);

/* Counts the kernel, which is from the file `name`. If the compiler is at fault, `id` is set for
 * triage_shard_finding; else to NULL. */
bool triage_shard_add(TriageShard *shard, const char *name, const UserKernel *kernel,
                      const char **id, Error *err);
/* Commits, and has workers triage what is pending. The kernels' judges may be closed by now. */
bool triage_shard_finish(TriageShard *shard, Error *err);
/* The finding that has the kernel: its cause, or its own while that is pending. NULL if triage
 * dismissed it. */
const char *triage_shard_finding(const TriageShard *shard, const char *id);

#endif
