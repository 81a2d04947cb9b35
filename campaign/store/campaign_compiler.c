#include "campaign/store/campaign_compiler.h"

#include "campaign/store/builds.h"
#include "campaign/store/shard.h"
#include "runners/compilers/installed.h"
#include "runners/compilers/pipeline.h"

/* In the order in which its own shards met them. A folder that cannot be read has none here; the
 * campaign says what is wrong with it as it opens it. */
static StringList versions_run(Arena *arena, const char *folder, const char *target) {
    StringList versions = {0};
    StoredShardList shards = {0};
    Manifest manifest;
    Error ignored;
    bool is_read = folder && manifest_read(arena, folder, &manifest, &ignored) &&
                   shards_read(arena, folder, &manifest, &shards, &(StringList){0}, &ignored);
    LIST_EACH(stored, &shards) {
        LIST_EACH(series, &stored->shard.stats.series) {
            if (is_read && !stored->is_merged && string_equal(series->target, target))
                LIST_PUSH(arena, &versions, arena_string(arena, series->compiler));
        }
    }
    shards_close(&shards);
    return versions;
}

const char *campaign_earlier_compiler(Arena *arena, const char *folder, const Target *target) {
    StringList earlier = versions_run(arena, folder, target_portable_name(arena, target));
    LIST_EACH(version, &earlier) {
        const Compiler *same =
            compiler_with_version(compilers_installed(target_compiler_kind(target)), *version);
        if (same)
            return same->path;
    }
    return NULL;
}

const char *campaign_choose_compiler(Arena *arena, const char *folder, Target *target) {
    if (target->location)
        return NULL;
    const char *name = target_portable_name(arena, target);
    const CompilerList *installed = compilers_installed(target_compiler_kind(target));
    StringList earlier = versions_run(arena, folder, name);
    /* A shard that has not committed a job yet, or has lost its state, is known only there. */
    LIST_EACH(compiler, installed) {
        if (folder && builds_has(arena, folder, name, compiler->version))
            LIST_PUSH(arena, &earlier, compiler->version);
    }
    LIST_EACH(version, &earlier) {
        const Compiler *same = compiler_with_version(installed, *version);
        if (!same)
            continue;
        target->installed = same->path;
        return same == installed->items
                   ? NULL
                   : arena_printf(arena, "it goes on with %s, although %s is installed",
                                  same->version, installed->items->version);
    }
    const Compiler *newest = compiler_newest_for(installed, target);
    if (!newest)
        return NULL;
    target->installed = newest->path;
    if (earlier.count)
        return arena_printf(arena, "it began with %s, which is not installed", earlier.items[0]);
    if (newest != installed->items)
        return arena_printf(arena, "%s is installed, but cannot compile for this target",
                            installed->items->version);
    return installed->count > 1
               ? arena_printf(arena, "the newest of %u installed versions", installed->count)
               : NULL;
}
