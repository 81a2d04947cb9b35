#include "campaign/steer/corpus.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "campaign/context/batch.h"
#include "core/base/file.h"
#include "core/kernel_file/load.h"

#define COVERAGE_LABEL " features:"

enum { COUNTER_DIGITS = 5, OTHER_SHARDS = 2 };

Bytes corpus_entry(Arena *arena, const Target *target, const Kernel *kernel,
                   const IndexList *coverage) {
    Text text = {0};
    PrintOptions options = {&target->arch};
    kernel_print(kernel, 0, target_comment_name(arena, target), &options, &text);
    text_printf(&text, "%s" COVERAGE_LABEL, kernel->module->language->comment);
    LIST_EACH(counter, coverage) {
        text_printf(&text, " %0*x", COUNTER_DIGITS, *counter);
    }
    text_append_char(&text, '\n');
    return text_finish(&text, arena);
}

void corpus_entry_mark(Bytes entry, uint8_t *counters) {
    if (entry.size < 2 || entry.data[entry.size - 1] != '\n')
        return;
    const char *end = entry.data + entry.size - 1;
    const char *line = memrchr(entry.data, '\n', entry.size - 1);
    const char *at =
        line ? memmem(line, (size_t)(end - line), COVERAGE_LABEL, strlen(COVERAGE_LABEL)) : NULL;
    for (at = at ? at + strlen(COVERAGE_LABEL) : end; end - at > COUNTER_DIGITS;
         at += 1 + COUNTER_DIGITS) {
        char digits[COUNTER_DIGITS + 1] = {0};
        memcpy(digits, at + 1, COUNTER_DIGITS);
        unsigned long counter = strtoul(digits, NULL, 16);
        if (counter < CORPUS_COUNTERS)
            counters[counter] = 1;
    }
}

bool corpus_entry_parse(Arena *arena, const Target *target, Bytes entry, Kernel *kernel) {
    KernelFile file;
    Error ignored;
    if (entry.size < strlen(COVERAGE_LABEL) ||
        !kernel_file_parse(arena, "corpus", entry, &file, &ignored) ||
        !file.kernel.launches.count || file.kernel.module->language != target_language(target) ||
        file.kernel.module->arch.family != target->arch.family)
        return false;
    *kernel = (Kernel){file.kernel.module, file.kernel.launches};
    kernel->module->arch = target->arch;
    return true;
}

/* `kind` is "corpus", or "seeds" for those that wait. */
static const char *folder_of(Arena *arena, const char *campaign_folder, Stream stream,
                             const char *kind) {
    return arena_printf(arena, "%s/shards/%u/%s/%u", campaign_folder, stream.shard, kind,
                        stream.target);
}

static const char *own_folder(const CampaignOptions *options, Arena *arena, uint32_t target,
                              const char *kind) {
    return folder_of(arena, options->folder, (Stream){options->shard, target}, kind);
}

/* On a large cluster, reading every shard's would cost more than the job. */
bool corpus_folders(const WorkerContext *ctx, Arena *arena, StringList *folders, Error *err) {
    const CampaignOptions *options = ctx->options;
    uint32_t shards = options->manifest.shard_count;
    LIST_PUSH(arena, folders, own_folder(ctx->options, arena, ctx->job.target, "corpus"));
    for (uint32_t i = 0; i < MIN_OF(shards - 1, OTHER_SHARDS); i++) {
        uint64_t distance = 1 + (batch_seed(ctx, 0) % shards + i) % (shards - 1);
        Stream other = {(uint32_t)((options->shard + distance) % shards), ctx->job.target};
        const char *folder = folder_of(arena, options->folder, other, "corpus");
        if (folder_exists(folder))
            LIST_PUSH(arena, folders, folder);
    }
    return folder_create(folders->items[0], err);
}

static bool add_seeds(const CampaignOptions *options, uint32_t target, Error *err) {
    Arena arena = {0};
    const char *waiting = own_folder(options, &arena, target, "seeds");
    const char *corpus = own_folder(options, &arena, target, "corpus");
    bool ok = folder_create(waiting, err) && folder_create(corpus, err);
    LIST_EACH(seed, &options->guidance.seeds[target]) {
        Bytes bare = corpus_entry(&arena, &options->targets[target], seed, &(IndexList){0});
        uint64_t hash = XXH3_64bits(bare.data, bare.size);
        uint32_t counter = COVERAGE_COUNTERS + (uint32_t)(hash % SEED_COUNTERS);
        const char *name = arena_printf(&arena, "seed-%016" PRIx64, hash);
        ok = ok && (file_exists(path_join(&arena, corpus, name)) ||
                    file_replace(path_join(&arena, waiting, name),
                                 corpus_entry(&arena, &options->targets[target], seed,
                                              &(IndexList){&counter, 1}),
                                 err));
    }
    arena_free(&arena);
    return ok;
}

bool corpus_add_seeds(const CampaignOptions *options, Error *err) {
    for (uint32_t i = 0; options->guidance.is_on && i < options->manifest.targets.count; i++)
        if (!add_seeds(options, i, err))
            return false;
    return true;
}

bool corpus_claim_seeds(const WorkerContext *ctx, Arena *arena, uint64_t most, StringList *entries,
                        Error *err) {
    const char *waiting = own_folder(ctx->options, arena, ctx->job.target, "seeds");
    const char *corpus = own_folder(ctx->options, arena, ctx->job.target, "corpus");
    StringList names = {0};
    if (!folder_list(arena, waiting, &names, err))
        return false;
    LIST_EACH(name, &names) {
        const char *path = path_join(arena, corpus, *name);
        Bytes entry;
        if (entries->count == most || rename(path_join(arena, waiting, *name), path) != 0)
            continue;
        if (!file_read(arena, path, SOURCE_MAX_BYTES, &entry, err))
            return false;
        LIST_PUSH(arena, entries, entry.data);
    }
    return true;
}

CorpusSize corpus_measure(const char *campaign_folder, Stream stream) {
    Arena arena = {0};
    Error ignored;
    CorpusSize size = {0};
    StringList names = {0};
    uint8_t *counters = ARENA_ARRAY(&arena, uint8_t, CORPUS_COUNTERS);
    const char *folder = folder_of(&arena, campaign_folder, stream, "corpus");
    folder_list(&arena, folder, &names, &ignored);
    LIST_EACH(name, &names) {
        Arena scratch = {0};
        Bytes entry = {0};
        size.kernels += file_read(&scratch, path_join(&scratch, folder, *name), CORPUS_ENTRY_BYTES,
                                  &entry, &ignored);
        corpus_entry_mark(entry, counters);
        arena_free(&scratch);
    }
    for (uint32_t counter = 0; counter < COVERAGE_COUNTERS; counter++)
        size.counters += counters[counter];
    arena_free(&arena);
    return size;
}
