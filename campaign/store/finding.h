/* finding.h: a finding is what a campaign stores of a divergence, in the folder findings/ID.
 * That holds kernel.EXT as it was generated, reduced.EXT once it has been triaged, and
 * finding.json, which describes the smaller. The folder appears whole, by a rename; the first to
 * file an id wins. */
#ifndef LANESMITH_CAMPAIGN_STORE_FINDING_H
#define LANESMITH_CAMPAIGN_STORE_FINDING_H
#include "campaign/store/stats.h"
#include "oracle/judge/judge.h"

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
    const char *compiler; /* the name of its build: see builds.h */
    const Judgement *judgement;
    Confirmation confirmation;
    bool is_pending;
    /* Set together, for a cause: `kernel` was then reduced from this file. */
    Bytes generated;
    const char *cause, *culprit, *known, *disputed;
    const char *title, *instruction, *resembles; /* as in FindingSummary */
    Reach reach;
    VersionResults versions;
} Finding;

/* Beside findings/: the pending findings that triage could not repeat. */
#define DISMISSED_FOLDER "dismissed"
/* And the triaged ones that held files of the user's, such as a report. */
#define KEPT_FOLDER "kept"
#define FINDING_FILE "finding.json"
/* What triage notes in a pending finding's folder. */
#define DEDUP_FILE "sifted"
#define ATTEMPT_PREFIX "attempt-"
/* In a cause's folder: the forms in which it has been met, and further kernels that hit it. */
#define FORMS_FOLDER "forms"
#define SAMPLES_FOLDER "samples"

/* The folder that holds all of a campaign's findings. */
const char *findings_folder(Arena *arena, const char *campaign_folder);
const char *finding_folder(Arena *arena, const char *campaign_folder, const char *id);
/* A file of the finding's, relative to the campaign's folder. */
const char *finding_relative_path(Arena *arena, const char *id, const char *name);
/* Call this before a finding's folder is made or removed. It fails if findings/ has become a
 * symbolic link since the campaign was opened and checked. */
bool finding_check_place(Arena *arena, const char *folder, Error *err);

/* A hash, so the same compiler, target and `identity` always give the same id. */
const char *finding_id(Arena *arena, const Judge *judge, Verdict verdict, const char *identity);

/* The kernel as a finding stores it, with one launch line. That is its source or its original text
 * if it has one, since printing it again can hide a bug. */
Bytes finding_kernel_text(Arena *arena, const Judge *judge, const Kernel *kernel, uint32_t launch);
/* It is written in `shard_folder`, and then moved into place. */
bool finding_save(Arena *arena, const char *campaign_folder, const char *shard_folder,
                  const Finding *finding, Error *err);

typedef struct StoredFinding {
    const char *id; /* as it was filed; `merge` may have added a number to its folder's name */
    const char *kernel_path;
    /* With its compiler options. It comes from a file: check it before running it. */
    const char *target;
    const char *compiler, *compiler_path; /* to show, never to run */
    const char *runner, *detail, *caveat, *cause, *culprit, *known, *disputed;
    const char *title, *instruction, *resembles, *suspect_gpu;
    const char *shard; /* the name of the one that filed it, or NULL if that is not on record */
    VersionResults versions;
    Reach reach;
    Verdict verdict;
    Evidence evidence;
    bool is_pending;
    uint64_t seed, instructions, found_at;
} StoredFinding;

/* The CUDA or HIP that a finding's kernel was printed as; NULL if it has none. */
const char *finding_source_path(Arena *arena, const char *kernel_path);
bool is_finding_folder(Arena *arena, const char *path);
/* Refuses a folder that holds a link or a special file, so its files are safe to open. */
bool finding_read(Arena *arena, const char *folder, StoredFinding *finding, Error *err);
/* Its entry for a Stats, with one hit. */
FindingSummary finding_summary(Arena *arena, const char *id, const StoredFinding *stored);

#endif
