/* triaged.h: the pending findings that triage has dealt with. Each one's folder is removed, and a
 * line in a log stays, which names its cause. By that line `merge` knows not to bring the finding
 * back from another copy. */
#ifndef LANESMITH_CAMPAIGN_STORE_TRIAGED_H
#define LANESMITH_CAMPAIGN_STORE_TRIAGED_H
#include "campaign/store/shard.h"

/* Once the shard's state is committed: logs the findings that it resolves, and removes them. */
bool triaged_clear_resolved(const char *campaign_folder, Shard *shard, Error *err);
/* Removes a pending finding's folder atomically, by first moving it into `draft_folder`.
 * One that holds other files than the campaign's moves to KEPT_FOLDER instead. */
bool triaged_remove(const char *campaign_folder, const char *id, const char *draft_folder,
                    Error *err);

/* Zeroed, it is empty. */
typedef struct TriagedLog {
    Arena arena;
    StringList lines;
    Map index; /* by id, and by id and kernel */
} TriagedLog;

/* Adds the log in a shard's or a campaign's folder, if it has one. */
bool triaged_read(TriagedLog *log, const char *folder, Error *err);
bool triaged_write(const TriagedLog *log, const char *campaign_folder, Error *err);
/* Whether the campaign's finding is pending, and the log has it with the same kernel. */
bool triaged_has(const TriagedLog *log, const char *campaign_folder, const char *id);
/* Whether the log has a finding of that id. `cause` is then as in Resolution. */
bool triaged_find(const TriagedLog *log, const char *id, const char **cause);

#endif
