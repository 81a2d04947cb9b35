/* listing_gcn.h: the part of fuzz_listing.c that decodes GCN assembly. */
#ifndef LANESMITH_TESTS_FUZZ_LISTING_GCN_H
#define LANESMITH_TESTS_FUZZ_LISTING_GCN_H
#include "core/base/arena.h"

void decode_gcn(Arena *arena, const char *text);

#endif
