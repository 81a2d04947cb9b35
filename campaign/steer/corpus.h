/* corpus.h: a guided campaign's kernels on disk, in a folder for each shard and target.
 * An entry is a kernel file whose last line is a comment that lists its coverage counters. So they
 * can be read without compiling, and a file that a kill cut short sets none. */
#ifndef LANESMITH_CAMPAIGN_STEER_CORPUS_H
#define LANESMITH_CAMPAIGN_STEER_CORPUS_H
#include "campaign/context/worker_context.h"
#include "campaign/steer/coverage.h"

enum {
    /* Each seed also sets one of these, so that it stays a parent whatever it compiles to. */
    SEED_COUNTERS = 1 << 16,
    CORPUS_COUNTERS = COVERAGE_COUNTERS + SEED_COUNTERS,
    CORPUS_ENTRY_BYTES = 1 << 20,
};

/* With the kernel's first launch. */
Bytes corpus_entry(Arena *arena, const Target *target, const Kernel *kernel,
                   const IndexList *coverage);
/* Sets the entry's counters in an array of CORPUS_COUNTERS. Any bytes are accepted. */
void corpus_entry_mark(Bytes entry, uint8_t *counters);
/* False if it is no kernel for that target. */
bool corpus_entry_parse(Arena *arena, const Target *target, Bytes entry, Kernel *kernel);

/* The shard's own folder for the job's target, which is created; then a few other shards'. */
bool corpus_folders(const WorkerContext *ctx, Arena *arena, StringList *folders, Error *err);
/* Queues the user's seeds to be judged, except those that the shard's corpus already has. */
bool corpus_add_seeds(const CampaignOptions *options, Error *err);
/* Moves up to `most` queued seeds into the corpus. Only one worker gets each. */
bool corpus_claim_seeds(const WorkerContext *ctx, Arena *arena, uint64_t most, StringList *entries,
                        Error *err);

typedef struct CorpusSize {
    uint32_t kernels, counters;
} CorpusSize;

/* Of one shard. What cannot be read is left out. */
CorpusSize corpus_measure(const char *campaign_folder, Stream stream);

#endif
