/* corpus.h: a guided campaign's kernels on disk, a folder for each shard and target.
 * An entry is a kernel file whose last line is a comment with its features. So the counters come
 * back without compiling, and a file that a kill cut short counts for nothing. */
#ifndef LANESMITH_CAMPAIGN_STEER_CORPUS_H
#define LANESMITH_CAMPAIGN_STEER_CORPUS_H
#include "campaign/run/job.h"
#include "campaign/steer/code_features.h"

enum {
    /* Each seed has one of these besides, so that it stays a parent whatever it compiles to. */
    SEED_FEATURES = 1 << 16,
    CORPUS_FEATURES = CODE_FEATURES + SEED_FEATURES,
    CORPUS_ENTRY_BYTES = 1 << 20,
};

/* With the kernel's first launch. */
Bytes corpus_entry(Arena *arena, const Target *target, const Kernel *kernel,
                   const IndexList *features);
/* Sets the entry's among CORPUS_FEATURES counters. Any bytes will do. */
void corpus_entry_mark(Bytes entry, uint8_t *counters);
/* False if it is no kernel for that target. */
bool corpus_entry_parse(Arena *arena, const Target *target, Bytes entry, Kernel *kernel);

/* The shard's own folder for the job's target, which is created; then a few other shards'. */
bool corpus_folders(const Workbench *bench, Arena *arena, StringList *folders, Error *err);
/* Leaves the shard's seeds to be judged, but for those that it has had before. */
bool corpus_add_seeds(const CampaignOptions *options, Error *err);
/* Moves up to `most` of those into the corpus. Only one worker gets each. */
bool corpus_claim_seeds(const Workbench *bench, Arena *arena, uint64_t most, StringList *entries,
                        Error *err);

typedef struct CorpusSize {
    uint32_t kernels, features;
} CorpusSize;

/* Of one shard. What cannot be read is left out. */
CorpusSize corpus_measure(const char *campaign_folder, Stream stream);

#endif
