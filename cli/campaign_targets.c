#include "cli/campaign_targets.h"

#include <stdio.h>

#include "campaign/store/campaign_compiler.h"
#include "campaign/store/manifest.h"

TargetList campaign_default_targets(Arena *arena, bool as_cxx) {
    TargetList targets = {0};
    for (size_t i = 0; i < target_kind_count; i++)
        if (!as_cxx || target_kinds[i].has_frontend)
            LIST_PUSH(arena, &targets, target_default(&target_kinds[i], NULL));
    Target nvcc = target_default(target_kinds, NULL);
    nvcc.as_cxx = true;
    if (!as_cxx)
        LIST_PUSH(arena, &targets, nvcc);
    return targets;
}

static bool has_target(Arena *arena, const Manifest *manifest, const Target *target) {
    LIST_EACH(name, &manifest->targets) {
        if (string_equal(*name, target_portable_name(arena, target)))
            return true;
    }
    return false;
}

/* A campaign keeps the defaults that it began with, though more may be usable by now. If it has
 * others too, all stay, and the manifest refuses them with its own settings. */
static void keep_stored(Arena *arena, const char *folder, TargetList *targets) {
    Manifest stored;
    TargetList kept = {0};
    if (!folder || !manifest_read(arena, folder, &stored, &(Error){""}))
        return;
    LIST_EACH(target, targets) {
        if (has_target(arena, &stored, target))
            LIST_PUSH(arena, &kept, *target);
    }
    if (kept.count && kept.count == stored.targets.count)
        *targets = kept;
}

bool campaign_targets_choose(Arena *arena, const JudgeSettings *settings, bool as_cxx,
                             const char *folder, TargetList *targets, Error *err) {
    bool given = settings->targets.count > 0;
    TargetList wanted = given ? settings->targets : campaign_default_targets(arena, as_cxx);
    LIST_EACH(target, &wanted) {
        if (as_cxx && !target_use_cxx(target, err))
            return false;
        target_prefer_gpu(target);
    }
    if (!given)
        keep_stored(arena, folder, &wanted);
    LIST_EACH(target, &wanted) {
        const char *note = campaign_choose_compiler(arena, folder, target);
        Error problem;
        if (announce_target(arena, settings, target, note, &problem))
            LIST_PUSH(arena, targets, *target);
        else if (given)
            return FAIL(err, "%s", problem.message);
        else
            fprintf(stderr, "%s%s is left out: %s\n", target->kind->name,
                    target->as_cxx ? " with C++" : "", problem.message);
    }
    return targets->count || FAIL(err, "no target is usable here; see lanesmith doctor");
}
