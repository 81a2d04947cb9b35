#include "campaign/store/merge.h"

#include <string.h>

#include "campaign/store/finding.h"
#include "campaign/store/shard.h"
#include "core/base/file.h"

enum { MAX_FILE_BYTES = 1 << 28 };

typedef struct Merge {
    Arena arena;
    const char *from, *into;
    Plan from_plan, into_plan;
} Merge;

/* A campaign's own shards are "I", and another's "ID-I". */
static const char *merged_name(Merge *merge, const char *name) {
    const char *full =
        strchr(name, '-') ? name : arena_printf(&merge->arena, "%s-%s", merge->from_plan.id, name);
    const char *own = arena_printf(&merge->arena, "%s-", merge->into_plan.id);
    return string_starts_with(full, own) ? full + strlen(own) : full;
}

static bool copy_tree(Arena *arena, const char *from, const char *to, Error *err) {
    /* A link in a stranger's folder must not pull other files in. */
    if (file_is_link(from))
        return true;
    Bytes contents;
    if (!folder_exists(from))
        return file_read(arena, from, MAX_FILE_BYTES, &contents, err) &&
               file_replace(to, contents, err);
    StringList names = {0};
    if (!folder_create(to, err) || !folder_list(arena, from, &names, err))
        return false;
    LIST_EACH(name, &names) {
        if (!copy_tree(arena, path_join(arena, from, *name), path_join(arena, to, *name), err))
            return false;
    }
    return true;
}

static bool copy_finding(const Merge *merge, const char *id, const char *draft_folder, Error *err) {
    Arena scratch = {0};
    const char *from = arena_printf(&scratch, "%s/findings/%s", merge->from, id);
    const char *to = arena_printf(&scratch, "%s/findings/%s", merge->into, id);
    const char *draft =
        arena_printf(&scratch, "%s/.finding.%s", draft_folder, file_draft_suffix(&scratch));
    bool ok = is_finding_folder(&scratch, to) ||
              (copy_tree(&scratch, from, draft, err) && folder_publish(draft, to, err));
    arena_free(&scratch);
    return ok;
}

/* Findings go first, so that a state never names one that is missing. */
static bool adopt(Merge *merge, const Shard *source, const Shard *destination, Error *err) {
    LIST_EACH(finding, &source->tally.findings) {
        if (!copy_finding(merge, finding->id, destination->folder, err))
            return false;
    }
    Shard adopted = *source;
    adopted.folder = destination->folder;
    return shard_commit(&adopted, err);
}

/* A merged copy can be resumed, and so can its original. Neither's work may be lost then. */
static bool check_is_ahead(const Shard *source, const Shard *destination, Error *err) {
    return tally_includes(&source->tally, &destination->tally) ||
           FAIL(err,
                "%s and %s are copies of one shard that have each run on, so one would replace the "
                "other; keep them apart",
                source->folder, destination->folder);
}

static bool merge_shard(Merge *merge, const char *name, Error *err) {
    Shard source, seen = {.lock = -1}, destination = {.lock = -1};
    const char *new_name = merged_name(merge, name);
    /* Looking before locking leaves a running campaign alone when there is nothing new for it. */
    bool ok = shard_read(&source, merge->from, name, err) &&
              shard_read(&seen, merge->into, new_name, err);
    if (ok && source.seconds > seen.seconds)
        ok =
            shard_open(&destination, merge->into, new_name, source.target_count, err) &&
            (source.seconds <= destination.seconds || (check_is_ahead(&source, &destination, err) &&
                                                       adopt(merge, &source, &destination, err)));
    shard_close(&source);
    shard_close(&seen);
    shard_close(&destination);
    return ok;
}

bool campaign_merge(const char *from, const char *into, Error *err) {
    Merge merge = {.from = from, .into = into};
    StringList names = {0};
    bool ok = plan_read(&merge.arena, from, &merge.from_plan, err) &&
              plan_write_if_absent(&merge.arena, into, &merge.from_plan, err) &&
              plan_read(&merge.arena, into, &merge.into_plan, err) &&
              campaign_list_shards(&merge.arena, from, &names, err);
    for (uint32_t i = 0; ok && i < names.count; i++)
        ok = merge_shard(&merge, names.items[i], err);
    arena_free(&merge.arena);
    return ok;
}
