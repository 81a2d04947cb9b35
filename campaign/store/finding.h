/* finding.h: a finding's folder: the kernel's text with its launch line, and
 * finding.json. It appears whole, by a rename, and the first to file an id wins. */
#ifndef LANESMITH_CAMPAIGN_STORE_FINDING_H
#define LANESMITH_CAMPAIGN_STORE_FINDING_H
#include "campaign/store/tally.h"
#include "oracle/judge/repeat.h"

/* How a kernel fared when it was judged alone. */
typedef struct Confirmation {
    Reruns reruns, second_reruns;
    const char *gpu, *second_gpu; /* with their drivers; NULL where none was used */
} Confirmation;

typedef struct Finding {
    const char *id;
    uint64_t seed;
    const Kernel *kernel;
    const Judge *judge;
    const Judgement *judgement;
    Confirmation confirmation;
} Finding;

/* Drafts go in `shard_folder`. `summary` describes the folder as it then is, with one hit. */
bool finding_save(Arena *arena, const char *campaign_folder, const char *shard_folder,
                  const Finding *finding, FindingSummary *summary, Error *err);

typedef struct StoredFinding {
    const char *kernel_path;
    /* With its compiler options. It comes from a file: check it before running it. */
    const char *target;
    const char *compiler, *compiler_path; /* to show, never to run */
    const char *detail;
    const char *suspect_gpu;
    Verdict verdict;
    Evidence evidence;
    uint64_t instructions, found_at;
} StoredFinding;

bool is_finding_folder(Arena *arena, const char *path);
bool finding_read(Arena *arena, const char *folder, StoredFinding *finding, Error *err);

#endif
