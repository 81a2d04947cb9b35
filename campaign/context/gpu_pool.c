#include "campaign/context/gpu_pool.h"

#include <assert.h>

enum { FAILURES_OF_A_LOST_GPU = 3 };

static bool fits(const Gpu *gpu, const Target *target) {
    return target->kind->hardware && gpu->arch.family == target->arch.family &&
           gpu_runs(gpu, &target->arch);
}

static bool is_allowed(const CampaignOptions *options, const Gpu *gpu) {
    LIST_EACH(index, &options->gpus) {
        if (*index == gpu->index)
            return true;
    }
    return !options->gpus.count;
}

static bool has_gpu(const GpuPool *pool, const Gpu *gpu) {
    LIST_EACH(slot, &pool->slots) {
        if (slot->gpu == gpu)
            return true;
    }
    return false;
}

static bool add_gpus_for(Arena *arena, const CampaignOptions *options, const Target *target,
                         GpuPool *pool, Error *err) {
    const GpuList *found = gpus_find(target->arch.family);
    LIST_EACH(gpu, &found->gpus) {
        if (!fits(gpu, target) || !is_allowed(options, gpu) || has_gpu(pool, gpu))
            continue;
        SharedExecutor *executor = shared_executor_start(target->arch.family, gpu->index, err);
        if (!executor) {
            error_prefix(err, "GPU %u cannot be used (--gpus can leave it out): ", gpu->index);
            return false;
        }
        LIST_PUSH(arena, &pool->slots, (GpuSlot){gpu, executor});
    }
    return true;
}

static bool has_index(const GpuPool *pool, uint32_t index) {
    LIST_EACH(slot, &pool->slots) {
        if (slot->gpu->index == index)
            return true;
    }
    return false;
}

bool gpu_pool_start(Arena *arena, const CampaignOptions *options, GpuPool *pool, Error *err) {
    *pool = (GpuPool){0};
    for (uint32_t i = 0;
         options->judge.runner != RUNNER_EMULATOR && i < options->manifest.targets.count; i++)
        if (options->targets[i].kind->emulator &&
            !add_gpus_for(arena, options, &options->targets[i], pool, err))
            return false;
    LIST_EACH(index, &options->gpus) {
        if (!has_index(pool, *index))
            return FAIL(
                err,
                "--gpus names GPU %u, which is not visible or runs no target; see lanesmith doctor",
                *index);
    }
    return true;
}

void gpu_pool_stop(GpuPool *pool) {
    LIST_EACH(slot, &pool->slots) {
        shared_executor_stop(slot->executor);
    }
    *pool = (GpuPool){0};
}

bool gpu_pool_serves(const GpuPool *pool, const Target *target) {
    LIST_EACH(slot, &pool->slots) {
        if (fits(slot->gpu, target))
            return true;
    }
    return false;
}

const char *gpu_slot_describe(Arena *arena, const GpuSlot *slot) {
    return arena_printf(arena, "GPU %u (%s, driver %s)", slot->gpu->index, slot->gpu->name,
                        slot->gpu->driver);
}

bool gpu_slot_is_lost(const GpuSlot *slot) {
    return slot->failures_in_a_row >= FAILURES_OF_A_LOST_GPU;
}

uint32_t gpu_pool_pick(const GpuPool *pool, const Target *target, uint32_t except) {
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < pool->slots.count; i++) {
        const GpuSlot *slot = &pool->slots.items[i];
        if (i != except && fits(slot->gpu, target) && !gpu_slot_is_lost(slot) &&
            (best == NO_INDEX || slot->jobs < pool->slots.items[best].jobs))
            best = i;
    }
    return best;
}

uint32_t gpu_pool_acquire(GpuPool *pool, const Target *target) {
    uint32_t slot = gpu_pool_pick(pool, target, NO_INDEX);
    if (slot != NO_INDEX)
        pool->slots.items[slot].jobs++;
    return slot;
}

bool gpu_pool_release(GpuPool *pool, uint32_t slot, bool job_failed) {
    assert(slot < pool->slots.count && pool->slots.items[slot].jobs > 0);
    GpuSlot *used = &pool->slots.items[slot];
    used->jobs--;
    if (gpu_slot_is_lost(used))
        return false;
    used->failures_in_a_row = job_failed ? used->failures_in_a_row + 1 : 0;
    return gpu_slot_is_lost(used);
}
