#include "campaign/run/job_queue.h"

#include <assert.h>

/* Large jobs spread the cost of start-up. The first are small, so that results show soon. */
enum { FIRST_JOB = 64, LARGEST_JOB = 256, SMALLEST_TIMED_JOB = 16 };

JobQueue job_queue_create(Arena *arena, const CampaignOptions *options, const Shard *shard) {
    JobQueue queue = {arena, ARENA_ARRAY(arena, TargetJobs, shard->target_count),
                      shard->target_count, options->batch ? options->batch : LARGEST_JOB};
    for (uint32_t i = 0; i < queue.target_count; i++) {
        TargetJobs *target = &queue.targets[i];
        target->length = manifest_stream_length(&options->manifest, (Stream){options->shard, i},
                                                options->kernels ? options->kernels : INT64_MAX);
        target->next_size = MIN_OF(FIRST_JOB, queue.largest_job);
        LIST_EACH(range, &shard->done[i]) {
            ranges_add(arena, &target->taken, *range);
            target->taken_count += range_length(*range);
        }
    }
    return queue;
}

bool job_queue_has_kernels(const JobQueue *queue) {
    for (uint32_t i = 0; i < queue->target_count; i++)
        if (range_length(ranges_first_gap(&queue->targets[i].taken, queue->targets[i].length)))
            return true;
    return false;
}

static uint64_t job_size(const TargetJobs *target, double seconds_left) {
    double fitting = target->seconds_per_kernel > 0 ? seconds_left / target->seconds_per_kernel
                                                    : target->next_size;
    return fitting < target->next_size
               ? MIN_OF(target->next_size, MAX_OF((uint64_t)fitting, SMALLEST_TIMED_JOB))
               : target->next_size;
}

bool job_queue_take(JobQueue *queue, double seconds_left, Job *job) {
    TargetJobs *chosen = NULL;
    for (uint32_t i = 0; i < queue->target_count; i++) {
        TargetJobs *target = &queue->targets[i];
        Range gap = ranges_first_gap(&target->taken, target->length);
        if (range_length(gap) && (!chosen || target->taken_count < chosen->taken_count)) {
            chosen = target;
            *job = (Job){JOB_KIND_FUZZ, i, NO_INDEX, .positions = gap};
        }
    }
    if (!chosen)
        return false;
    uint64_t size = MIN_OF(range_length(job->positions), job_size(chosen, seconds_left));
    job->positions.end = job->positions.start + size;
    ranges_add(queue->arena, &chosen->taken, job->positions);
    chosen->taken_count += size;
    return true;
}

static TargetJobs *target_of(JobQueue *queue, const Job *job) {
    assert(job->kind == JOB_KIND_FUZZ && job->target < queue->target_count);
    assert(range_length(job->positions) > 0);
    return &queue->targets[job->target];
}

void job_queue_complete(JobQueue *queue, const Job *job, double seconds) {
    TargetJobs *target = target_of(queue, job);
    target->seconds_per_kernel = seconds / (double)range_length(job->positions);
    target->next_size = MIN_OF(target->next_size * 4, queue->largest_job);
}

void job_queue_put_back(JobQueue *queue, const Job *job) {
    TargetJobs *target = target_of(queue, job);
    uint64_t size = range_length(job->positions);
    ranges_remove(queue->arena, &target->taken, job->positions);
    target->taken_count -= size;
    target->next_size = (uint32_t)MAX_OF(size / 4, 1);
}
