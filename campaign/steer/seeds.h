/* seeds.h: load the kernels that a guided campaign's corpus starts from.
 * A kernel is a seed for a target if it is written for that language and family, uses only
 * instructions that the chip has, and runs to its end in the reference. */
#ifndef LANESMITH_CAMPAIGN_STEER_SEEDS_H
#define LANESMITH_CAMPAIGN_STEER_SEEDS_H
#include "campaign/steer/corpus.h"
#include "oracle/judge/pool.h"

typedef struct SeedLoader {
    const Target *targets;
    uint32_t target_count;
    KernelList *seeds;           /* one list for each target, which is appended to */
    const JudgeSettings *judges; /* as in input_load_first */
    /* Called for each file in a user's folder that is no seed. */
    void (*warn)(const char *message);
} SeedLoader;

/* A file, or the files of a folder. It is an error if that gives no target a seed. */
bool seeds_add_path(Arena *arena, const char *path, const SeedLoader *loader, Error *err);
/* Those of lanesmith's own corpus/ that fit, if it is installed. */
void seeds_add_builtin(Arena *arena, const SeedLoader *loader);

#endif
