/* summary.h: the totals of an audit, over all its runs. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_SUMMARY_H
#define LANESMITH_CAMPAIGN_AUDIT_SUMMARY_H
#include "campaign/audit/call_log.h"
#include "campaign/store/stats.h"

typedef struct AuditFinding {
    const char *id, *known;
    const Call *call; /* that first proposed it; NULL if a fuzzer was earlier */
} AuditFinding;

typedef struct AuditSummary {
    uint32_t chunks, chunks_read; /* of this run's sources */
    uint32_t calls, calls_by_end[CALL_END_COUNT];
    uint64_t proposed;
    /* After triage: only the first hit of a cause counts as diverged, and the others as duplicates.
     */
    uint64_t by_status[PROPOSAL_STATUS_COUNT];
    LIST(AuditFinding) findings;
} AuditSummary;

/* `stats` is that of the audit's shard. */
AuditSummary audit_summarise(Arena *arena, const char *campaign_folder, const ChunkList *chunks,
                             const CallLog *log, const Stats *stats);
void audit_summary_print(const AuditSummary *summary, FILE *stream);
/* The caller releases it. */
json_t *audit_summary_json(const AuditSummary *summary);

#endif
