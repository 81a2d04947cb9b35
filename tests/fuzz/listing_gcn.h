/* listing_gcn.h: apart from fuzz_listing.c, since the GCN emulator and programs share type names.
 */
#ifndef LANESMITH_TESTS_FUZZ_LISTING_GCN_H
#define LANESMITH_TESTS_FUZZ_LISTING_GCN_H
#include "core/base/arena.h"

void decode_gcn(Arena *arena, const char *text);

#endif
