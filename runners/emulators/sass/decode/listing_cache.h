/* listing_cache.h: the listings of recent code sections, found by their bytes.
 * Starting nvdisasm costs more than compiling a kernel, and a kernel that is compiled again on
 * its own usually has the code that it had in its batch. A zeroed cache is empty. */
#ifndef LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_LISTING_CACHE_H
#define LANESMITH_RUNNERS_EMULATORS_SASS_DECODE_LISTING_CACHE_H
#include "runners/emulators/sass/decode/listing.h"
#include "runners/machine/elf.h"

typedef struct SassCacheGeneration {
    Arena arena;
    Map by_code;
    LIST(Bytes) texts;
    size_t bytes;
} SassCacheGeneration;

/* When the newer generation is full, the older is dropped. */
typedef struct SassListingCache {
    SassCacheGeneration newer, older;
} SassListingCache;

/* Keeps copies. */
void sass_cache_add(SassListingCache *cache, const ElfFile *elf, const SassListing *listing);
/* A listing of all of `elf`, or false. Its labels keep the names that they first had. */
bool sass_cache_find(const SassListingCache *cache, Arena *arena, const ElfFile *elf, Bytes *text);
void sass_cache_free(SassListingCache *cache);

#endif
