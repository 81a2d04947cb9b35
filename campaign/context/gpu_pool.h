/* gpu_pool.h: the GPUs that a campaign uses. Every worker compiles, and each GPU has one executor
 * that runs kernels for all of them. A GPU whose jobs keep failing is lost: it gets no more.
 * Only the supervisor acquires and releases; a worker reads the copy that it was forked with. */
#ifndef LANESMITH_CAMPAIGN_CONTEXT_GPU_POOL_H
#define LANESMITH_CAMPAIGN_CONTEXT_GPU_POOL_H
#include "campaign/context/options.h"
#include "runners/hardware/executor/shared.h"
#include "runners/hardware/gpus.h"

typedef struct GpuSlot {
    const Gpu *gpu;
    SharedExecutor *executor;
    uint32_t jobs; /* now running */
    uint32_t failures_in_a_row;
} GpuSlot;

typedef struct GpuPool {
    LIST(GpuSlot) slots;
} GpuPool;

/* Starts every GPU that is allowed and fits a target. Stop the pool even on failure. */
bool gpu_pool_start(Arena *arena, const CampaignOptions *options, GpuPool *pool, Error *err);
void gpu_pool_stop(GpuPool *pool);

/* Whether any GPU was started for the target, though it may be lost since. */
bool gpu_pool_serves(const GpuPool *pool, const Target *target);
/* The slot of the least busy GPU for the target, other than `except`; NO_INDEX if none is left. */
uint32_t gpu_pool_pick(const GpuPool *pool, const Target *target, uint32_t except);
/* Picks a slot, and counts one more job on it until it is released. */
uint32_t gpu_pool_acquire(GpuPool *pool, const Target *target);
/* True if this failure is the one that makes the GPU lost. */
bool gpu_pool_release(GpuPool *pool, uint32_t slot, bool job_failed);

bool gpu_slot_is_lost(const GpuSlot *slot);
/* The GPU's number, name and driver. */
const char *gpu_slot_describe(Arena *arena, const GpuSlot *slot);

#endif
