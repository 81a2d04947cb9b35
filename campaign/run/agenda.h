/* agenda.h: which kernels a shard does next, and how many to a job. */
#ifndef LANESMITH_CAMPAIGN_RUN_AGENDA_H
#define LANESMITH_CAMPAIGN_RUN_AGENDA_H
#include "campaign/run/job.h"
#include "campaign/store/shard.h"

typedef struct TargetAgenda {
    RangeSet taken;  /* done, or with a worker */
    uint64_t length; /* of its stream */
    uint64_t taken_count;
    uint32_t next_size; /* grows as jobs succeed, and shrinks when one kills its worker */
    double seconds_per_kernel;
} TargetAgenda;

typedef struct Agenda {
    Arena *arena;
    TargetAgenda *targets;
    uint32_t target_count;
    uint32_t largest_job;
} Agenda;

Agenda agenda_create(Arena *arena, const CampaignOptions *options, const Shard *shard);
/* A job for the target that is furthest behind, small enough to end in time; false if none is left.
 */
bool agenda_take(Agenda *agenda, double seconds_left, Job *job);
void agenda_complete(Agenda *agenda, const Job *job, double seconds);
/* The job's kernels will be taken again, in smaller jobs. */
void agenda_put_back(Agenda *agenda, const Job *job);

#endif
