#include "campaign/run/roster.h"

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

static bool is_enrolled(const Roster *roster, const Gpu *gpu) {
    LIST_EACH(slot, &roster->slots) {
        if (slot->gpu == gpu)
            return true;
    }
    return false;
}

static bool enrol(Arena *arena, const CampaignOptions *options, const Target *target,
                  Roster *roster, Error *err) {
    const GpuList *found = gpus_find(target->arch.family);
    LIST_EACH(gpu, &found->gpus) {
        if (!fits(gpu, target) || !is_allowed(options, gpu) || is_enrolled(roster, gpu))
            continue;
        SharedExecutor *worker = shared_executor_start(target->arch.family, gpu->index, err);
        if (!worker) {
            error_prefix(err, "GPU %u cannot be used (--gpus can leave it out): ", gpu->index);
            return false;
        }
        LIST_PUSH(arena, &roster->slots, (RosterGpu){gpu, worker});
    }
    return true;
}

static bool has_index(const Roster *roster, uint32_t index) {
    LIST_EACH(slot, &roster->slots) {
        if (slot->gpu->index == index)
            return true;
    }
    return false;
}

bool roster_start(Arena *arena, const CampaignOptions *options, Roster *roster, Error *err) {
    *roster = (Roster){0};
    for (uint32_t i = 0;
         options->judge.runner != RUNNER_EMULATOR && i < options->manifest.targets.count; i++)
        if (options->targets[i].kind->emulator &&
            !enrol(arena, options, &options->targets[i], roster, err))
            return false;
    LIST_EACH(index, &options->gpus) {
        if (!has_index(roster, *index))
            return FAIL(
                err,
                "--gpus names GPU %u, which is not visible or runs no target; see lanesmith doctor",
                *index);
    }
    return true;
}

void roster_stop(Roster *roster) {
    LIST_EACH(slot, &roster->slots) {
        shared_executor_stop(slot->worker);
    }
    *roster = (Roster){0};
}

bool roster_serves(const Roster *roster, const Target *target) {
    LIST_EACH(slot, &roster->slots) {
        if (fits(slot->gpu, target))
            return true;
    }
    return false;
}

const char *roster_describe(Arena *arena, const RosterGpu *slot) {
    return arena_printf(arena, "GPU %u (%s, driver %s)", slot->gpu->index, slot->gpu->name,
                        slot->gpu->driver);
}

bool roster_gpu_is_lost(const RosterGpu *slot) {
    return slot->failures_in_a_row >= FAILURES_OF_A_LOST_GPU;
}

uint32_t roster_pick(const Roster *roster, const Target *target, uint32_t except) {
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < roster->slots.count; i++) {
        const RosterGpu *slot = &roster->slots.items[i];
        if (i != except && fits(slot->gpu, target) && !roster_gpu_is_lost(slot) &&
            (best == NO_INDEX || slot->jobs < roster->slots.items[best].jobs))
            best = i;
    }
    return best;
}
