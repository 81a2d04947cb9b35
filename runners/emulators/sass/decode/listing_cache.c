#include "runners/emulators/sass/decode/listing_cache.h"

#include <string.h>

/* More than one batch's worth; a generation may end with one image beyond it. */
enum { GENERATION_BYTES = 8 << 20 };

static const char *code_name(const ElfSection *section) {
    return string_starts_with(section->name, ".text.") ? section->name + strlen(".text.") : NULL;
}

/* With relocations, the text also depends on the rest of the file. */
static bool is_self_contained(const ElfSection *section) {
    return section->bytes && section->relocations.count == 0;
}

void sass_cache_add(SassListingCache *cache, const ElfFile *elf, const SassListing *listing) {
    SassCacheGeneration *newer = &cache->newer;
    if (newer->bytes >= GENERATION_BYTES) {
        arena_free(&cache->older.arena);
        cache->older = *newer;
        *newer = (SassCacheGeneration){0};
    }
    LIST_EACH(section, &elf->sections) {
        const char *name = code_name(section);
        uint32_t index;
        if (!name || !is_self_contained(section) ||
            !map_find(&listing->by_name, name, strlen(name), &index))
            continue;
        Bytes text = listing->sections.items[index].text;
        map_put(&newer->arena, &newer->by_code,
                arena_copy(&newer->arena, section->bytes, section->size), section->size,
                newer->texts.count);
        LIST_PUSH(&newer->arena, &newer->texts,
                  (Bytes){arena_copy(&newer->arena, text.data, text.size), text.size});
        newer->bytes += section->size + text.size;
    }
}

static const Bytes *find_in(const SassCacheGeneration *generation, const ElfSection *section) {
    uint32_t index;
    bool is_found =
        is_self_contained(section) &&
        map_find(&generation->by_code, (const char *)section->bytes, section->size, &index);
    return is_found ? &generation->texts.items[index] : NULL;
}

bool sass_cache_find(const SassListingCache *cache, Arena *arena, const ElfFile *elf, Bytes *text) {
    Text whole = {0};
    LIST_EACH(section, &elf->sections) {
        if (!code_name(section))
            continue;
        const Bytes *found = find_in(&cache->newer, section);
        found = found ? found : find_in(&cache->older, section);
        if (!found) {
            text_free(&whole);
            return false;
        }
        text_printf(&whole, "\t.section\t%s,\n", section->name);
        text_append_bytes(&whole, found->data, found->size);
    }
    *text = text_finish(&whole, arena);
    return true;
}

void sass_cache_free(SassListingCache *cache) {
    arena_free(&cache->newer.arena);
    arena_free(&cache->older.arena);
    *cache = (SassListingCache){0};
}
