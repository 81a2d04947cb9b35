/* shard_writer.h: the step that makes a job's results last. It is the only way in which a running
 * campaign or audit changes its shard's state. */
#ifndef LANESMITH_CAMPAIGN_STORE_SHARD_WRITER_H
#define LANESMITH_CAMPAIGN_STORE_SHARD_WRITER_H
#include "campaign/store/shard.h"

typedef struct ShardWriter {
    const char *campaign_folder;
    Shard *shard;
    double clock_at_commit;
} ShardWriter;

/* The shard must be open, and so locked. Its running time counts from now. */
ShardWriter shard_writer_start(const char *campaign_folder, Shard *shard);
/* Adds the running time and `news` to the shard, and commits it. Only then does it remove the
 * pending findings that triage has resolved. It sets `found_after` in the findings of `news`. */
bool shard_writer_commit(ShardWriter *writer, Stats *news, Error *err);

#endif
