#include "campaign/run/agenda.h"

/* Start-up is a small part of a job of LARGEST_JOB; the first are small so that results show soon.
 */
enum { FIRST_JOB = 64, LARGEST_JOB = 256, SMALLEST_TIMED_JOB = 16 };

Agenda agenda_create(Arena *arena, const CampaignOptions *options, const Shard *shard) {
    Agenda agenda = {arena, ARENA_ARRAY(arena, TargetAgenda, shard->target_count),
                     shard->target_count, options->batch ? options->batch : LARGEST_JOB};
    for (uint32_t i = 0; i < agenda.target_count; i++) {
        TargetAgenda *target = &agenda.targets[i];
        target->length = manifest_stream_length(&options->manifest, (Stream){options->shard, i},
                                                options->kernels ? options->kernels : INT64_MAX);
        target->next_size = MIN_OF(FIRST_JOB, agenda.largest_job);
        LIST_EACH(range, &shard->done[i]) {
            ranges_add(arena, &target->taken, *range);
            target->taken_count += range_length(*range);
        }
    }
    return agenda;
}

static uint64_t job_size(const TargetAgenda *target, double seconds_left) {
    double fitting = target->seconds_per_kernel > 0 ? seconds_left / target->seconds_per_kernel
                                                    : target->next_size;
    return fitting < target->next_size
               ? MIN_OF(target->next_size, MAX_OF((uint64_t)fitting, SMALLEST_TIMED_JOB))
               : target->next_size;
}

bool agenda_take(Agenda *agenda, double seconds_left, Job *job) {
    TargetAgenda *chosen = NULL;
    for (uint32_t i = 0; i < agenda->target_count; i++) {
        TargetAgenda *target = &agenda->targets[i];
        Range gap = ranges_first_gap(&target->taken, target->length);
        if (range_length(gap) && (!chosen || target->taken_count < chosen->taken_count)) {
            chosen = target;
            *job = (Job){i, gap, NO_INDEX};
        }
    }
    if (!chosen)
        return false;
    uint64_t size = MIN_OF(range_length(job->positions), job_size(chosen, seconds_left));
    job->positions.end = job->positions.start + size;
    ranges_add(agenda->arena, &chosen->taken, job->positions);
    chosen->taken_count += size;
    return true;
}

void agenda_complete(Agenda *agenda, const Job *job, double seconds) {
    TargetAgenda *target = &agenda->targets[job->target];
    target->seconds_per_kernel = seconds / (double)range_length(job->positions);
    target->next_size = MIN_OF(target->next_size * 4, agenda->largest_job);
}

void agenda_put_back(Agenda *agenda, const Job *job) {
    TargetAgenda *target = &agenda->targets[job->target];
    uint64_t size = range_length(job->positions);
    ranges_remove(agenda->arena, &target->taken, job->positions);
    target->taken_count -= size;
    target->next_size = (uint32_t)MAX_OF(size / 4, 1);
}
