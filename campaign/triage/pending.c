#include "campaign/triage/pending.h"

#include <assert.h>

#include "campaign/context/divergence.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"

static uint32_t read_progress(Arena *arena, const char *folder) {
    Bytes text;
    uint64_t count;
    Error ignored;
    bool is_read = file_read(arena, path_join(arena, folder, DEDUP_FILE), sizeof "4294967295",
                             &text, &ignored) &&
                   string_to_u64(text.data, &count);
    return is_read ? (uint32_t)count : 0;
}

static bool read_pending(const Causes *causes, const char *id, PendingFinding *pending) {
    Arena *arena = causes->arena;
    *pending = (PendingFinding){arena_string(arena, id),
                                finding_folder(arena, causes->ctx->options->folder, id)};
    StoredFinding *stored = &pending->stored;
    KernelFile file;
    Error ignored;
    if (!finding_read(arena, pending->folder, stored, &ignored) || !stored->runner ||
        !string_equal(stored->runner, judge_runner_name(causes->judge)) ||
        !string_equal(stored->compiler, context_judges(causes->ctx)->compiler) ||
        !kernel_file_load(arena, stored->kernel_path, &file, &ignored) ||
        !file.kernel.launches.count)
        return false;
    pending->text = file.kernel.original;
    pending->as_stored = file.kernel;
    pending->indexed = indexed_kernel_create(arena, causes->judge, &file.kernel);
    pending->pattern_count = read_progress(arena, pending->folder);
    return true;
}

PendingList pending_read_job(const Causes *causes) {
    const Job *job = &causes->ctx->job;
    PendingList list = {0};
    for (uint32_t i = 0; i < job->triage.count; i++) {
        PendingFinding pending;
        if (read_pending(causes, job->triage.ids[i], &pending))
            LIST_PUSH(causes->arena, &list, pending);
    }
    return list;
}

bool pending_save_progress(const Causes *causes, const PendingFinding *pending, Error *err) {
    const char *count = arena_printf(causes->arena, "%u", pending->pattern_count);
    return !pending->pattern_count ||
           file_replace(path_join(causes->arena, pending->folder, DEDUP_FILE),
                        bytes_of_string(count), err);
}

Hit pending_as_hit(const PendingFinding *pending) {
    return (Hit){pending->stored.seed, pending->text};
}

bool pending_file(const Causes *causes, PendingFinding *pending, Stats *stats, Error *err) {
    assert(pending->cause && !pending->is_closed);
    if (!cause_add_hit(causes, pending->cause, pending_as_hit(pending), stats, err))
        return false;
    stats_resolve(stats, pending->id, pending->cause->id);
    pending->is_closed = true;
    return true;
}

bool pending_dismiss(const Causes *causes, PendingFinding *pending, const Judgement *judgement,
                     Stats *stats, Error *err) {
    const WorkerContext *ctx = causes->ctx;
    const char *kept = arena_printf(causes->arena, "%s/" DISMISSED_FOLDER "/%s",
                                    ctx->options->folder, pending->id);
    count_undecided(causes->arena, pending->stored.target, judgement, pending->stored.seed, stats);
    stats_resolve(stats, pending->id, NULL);
    pending->is_closed = true;
    return compiler_watch_check(&context_judges(ctx)->watch, err) &&
           folder_copy_missing(pending->folder, kept, ctx->shard_folder, err);
}
