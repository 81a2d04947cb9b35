/* options.h: what the user asked of a campaign. It does not change while the campaign runs. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_OPTIONS_H
#define LANESMITH_CAMPAIGN_CONTEXT_OPTIONS_H
#include "campaign/store/manifest.h"
#include "oracle/judge/judge.h"

/* A kernel of a bug that the user knows. Those with one name have one cause. */
typedef struct KnownKernel {
    const char *name, *path;
} KnownKernel;
typedef LIST(KnownKernel) KnownList;

typedef LIST(Kernel) KernelList;

typedef struct Guidance {
    bool is_on;
    uint32_t fresh_percent; /* of kernels, which are generated rather than mutated */
    KernelList *seeds;      /* for each target */
} Guidance;

typedef struct CampaignOptions {
    const char *folder;
    Manifest manifest;
    const Target *targets; /* one for each of the manifest's */
    JudgeOptions judge;
    bool both_runners;
    bool skips_triage, ignores_known, repeats_causes;
    bool finishes_triage;    /* at the end, however long that takes */
    KnownList known;         /* besides crashes/ */
    uint32_t triage_percent; /* of the CPU time, at most; 0 for as much as it needs */
    IndexList gpus;          /* those that may be used; empty for all */
    uint32_t repeat;         /* how often to rerun a divergence; 0 for the default */
    Guidance guidance;
    uint32_t shard;
    uint32_t workers;
    uint32_t batch;       /* the most kernels in a job; 0 for the default */
    uint64_t kernels;     /* over all shards and resumes; 0 for no limit */
    double seconds;       /* for this run; 0 for no limit */
    double total_seconds; /* for this shard over all resumes; 0 for no limit */
    double stall_seconds; /* a job this old is reported, and later killed; 0 for the default */
} CampaignOptions;

#endif
