/* crew.h: a campaign's worker processes. A worker takes one job at a time and answers
 * with its stats. One that fails or dies is gone, and the next job starts a new one. */
#ifndef LANESMITH_CAMPAIGN_RUN_CREW_H
#define LANESMITH_CAMPAIGN_RUN_CREW_H
#include <sys/types.h>

#include "campaign/run/job.h"

typedef struct CrewMember {
    pid_t pid; /* 0 until it is needed */
    int socket;
    bool busy;
    Job job;
    double started_at;
    bool reported_stall;
    Text answer;
} CrewMember;

typedef struct Crew {
    const CampaignOptions *options;
    const char *shard_folder;
    const Roster *roster;
    CrewMember *members;
    uint32_t size;
} Crew;

typedef enum JobEnd {
    JOB_DONE,
    JOB_FAILED,   /* the worker met trouble of the machine's */
    JOB_OUTDATED, /* a compiler was replaced under it */
    JOB_LOST,     /* the worker died */
} JobEnd;

typedef struct JobReport {
    Job job;
    JobEnd end;
    bool crashed; /* with JOB_LOST: by its own doing, not killed from outside */
    double seconds;
    Stats stats; /* with JOB_DONE; the caller frees it */
    Error problem;
} JobReport;

Crew crew_create(Arena *arena, const CampaignOptions *options, const Roster *roster,
                 const char *shard_folder);
uint32_t crew_busy_count(const Crew *crew);
/* Some member must be idle. */
bool crew_assign(Crew *crew, const Job *job, Error *err);
/* Waits up to `seconds` for a job to end; false if none has. */
bool crew_wait(Crew *crew, double seconds, JobReport *report);
/* crew_wait then reports its job as lost. */
void crew_kill(const CrewMember *member);
/* Ends every worker within a second or so. Their unfinished jobs are dropped. */
void crew_dismiss(Crew *crew);

#endif
