/* builds.h: the name under which a campaign counts one build of a target's compilers.
 * The first build that it meets of a version is named by that version. Any other that claims the
 * same version, such as a rebuild, is "VERSION+HASH". All shards agree, through builds/. */
#ifndef LANESMITH_CAMPAIGN_STORE_BUILDS_H
#define LANESMITH_CAMPAIGN_STORE_BUILDS_H
#include "core/base/error.h"
#include "core/base/text.h"

#define BUILDS_FOLDER "builds"

typedef struct CompilerBuild {
    const char *target, *version;
    uint64_t hash; /* of every stage's program and version */
} CompilerBuild;

/* Whether the campaign has met that version for the target. */
bool builds_has(Arena *arena, const char *campaign_folder, const char *target, const char *version);
/* NULL on failure. Drafts go in `shard_folder`. */
const char *builds_name(Arena *arena, const char *campaign_folder, const char *shard_folder,
                        const CompilerBuild *build, Error *err);

#endif
