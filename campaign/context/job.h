/* job.h: a job is one unit of a worker's work, for one target.
 * It holds no pointer, since it is sent to the worker as bytes. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_JOB_H
#define LANESMITH_CAMPAIGN_CONTEXT_JOB_H
#include "campaign/store/ranges.h"

typedef enum JobKind {
    JOB_KIND_FUZZ,     /* make some kernels, judge them, and record the divergences */
    JOB_KIND_TRIAGE,   /* find the causes of pending findings */
    JOB_KIND_PROPOSAL, /* judge one kernel that an audit's agent proposed, or a user brought */
} JobKind;

enum { TRIAGE_JOB_MOST_FINDINGS = 64, FINDING_ID_SIZE = 64 };

typedef struct Job {
    JobKind kind;
    uint32_t target; /* an index into the manifest's */
    uint32_t gpu;    /* a slot of the GpuPool, or NO_INDEX */
    Range positions; /* JOB_KIND_FUZZ: its kernels, in the target's stream */
    struct {
        double cpu_seconds;  /* it starts no further reduction once it has used these */
        double deadline;     /* nor once clock_now passes this */
        double reduce_until; /* a reduction that has not ended by then keeps what it has */
        uint32_t count;
        char ids[TRIAGE_JOB_MOST_FINDINGS][FINDING_ID_SIZE]; /* pending; no other job has them */
    } triage;
} Job;

typedef enum JobEnd {
    JOB_DONE,
    JOB_FAILED,   /* with an Error, such as a full disk */
    JOB_OUTDATED, /* a compiler was replaced while it ran */
    JOB_LOST,     /* its process ended without a reply */
} JobEnd;

#endif
