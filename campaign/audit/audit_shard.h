/* audit_shard.h: the audit's shard of a campaign. Its kernels are the proposals, by their numbers.
 * Each is judged, and triaged, in a child process, so that no kernel of a model's can end the
 * audit. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_AUDIT_SHARD_H
#define LANESMITH_CAMPAIGN_AUDIT_AUDIT_SHARD_H
#include "campaign/audit/call_log.h"
#include "campaign/context/gpu_pool.h"
#include "campaign/store/shard_writer.h"

typedef struct AuditShard {
    const CampaignOptions *options; /* with one target */
    uint32_t mutants;
    Shard shard;
    ShardWriter writer;
    GpuPool gpus;
} AuditShard;

/* Locks the shard. Close it even on failure, and do not move it while it is open. */
bool audit_shard_open(Arena *arena, const CampaignOptions *options, uint32_t mutants,
                      AuditShard *audit, Error *err);
/* Commits the running time; everything else is committed as it happens. */
bool audit_shard_save(AuditShard *audit, Error *err);
void audit_shard_close(AuditShard *audit);

/* Checks those of the call's proposals that the shard has not counted yet. */
bool audit_shard_check_call(AuditShard *audit, const CallLog *log, Call *call, Error *err);
/* Reduces the pending findings and files them under their causes. */
bool audit_shard_triage(AuditShard *audit, Error *err);

#endif
