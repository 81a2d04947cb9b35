#include "campaign/store/shard_writer.h"

#include <assert.h>

#include "campaign/store/triaged.h"
#include "core/base/clock.h"

ShardWriter shard_writer_start(const char *campaign_folder, Shard *shard) {
    assert(shard->lock >= 0);
    return (ShardWriter){campaign_folder, shard, clock_now()};
}

bool shard_writer_commit(ShardWriter *writer, Stats *news, Error *err) {
    Shard *shard = writer->shard;
    double now = clock_now();
    shard->seconds += now - writer->clock_at_commit;
    writer->clock_at_commit = now;
    LIST_EACH(finding, &news->findings) {
        finding->found_after = shard->seconds;
    }
    stats_add(&shard->stats, news);
    return shard_commit(shard, err) && triaged_clear_resolved(writer->campaign_folder, shard, err);
}
