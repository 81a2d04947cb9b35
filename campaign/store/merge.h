/* merge.h: bring campaigns' shards and findings into one folder.
 * A shard's state replaces only one that it includes; copies that have each run on are both kept,
 * and overlap.h counts their kernels once. So neither order nor repetition changes the result. */
#ifndef LANESMITH_CAMPAIGN_STORE_MERGE_H
#define LANESMITH_CAMPAIGN_STORE_MERGE_H
#include "core/base/error.h"
#include "core/base/list.h"

/* A new `into` gets the manifest of the first source, and can be resumed like it. Sources are only
 * read. One with a damaged state still gives its findings, and `damaged` gets the error. */
bool campaign_merge(Arena *arena, const StringList *sources, const char *into, StringList *damaged,
                    Error *err);

#endif
