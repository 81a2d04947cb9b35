/* audit.h: show a language model a compiler's source, and judge the kernels that it proposes.
 * What diverges goes through triage into a campaign's folder. Run again, it carries on. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_AUDIT_H
#define LANESMITH_CAMPAIGN_AUDIT_AUDIT_H
#include "campaign/audit/summary.h"
#include "campaign/context/options.h"

typedef struct AuditOptions {
    CampaignOptions campaign; /* with one target, and its manifest established */
    ChunkList chunks;
    const char *agent;  /* the user's shell command */
    const char *advice; /* for each prompt, or NULL */
    double agent_seconds;
    uint64_t calls;   /* over all resumes, failed ones included */
    uint64_t retries; /* further calls about one chunk */
    uint32_t mutants; /* of each kernel that agrees */
} AuditOptions;

/* Shows its progress on standard error. A requested stop is no failure. */
bool audit_run(Arena *arena, const AuditOptions *options, AuditSummary *summary, Error *err);

#endif
