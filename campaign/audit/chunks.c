#include "campaign/audit/chunks.h"

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <xxhash.h>

#include "reducer/localize/source/sources.h"

/* Worst first. In most languages a definition starts in the first column, after a blank line. */
typedef enum Boundary {
    BOUNDARY_NONE,
    BOUNDARY_LINE,
    BOUNDARY_PARAGRAPH,
    BOUNDARY_DEFINITION
} Boundary;

static Boundary boundary_before(const char *text, size_t at) {
    if (text[at - 1] != '\n')
        return BOUNDARY_NONE;
    size_t end = at - 1;
    while (end > 0 && strchr(" \t\r", text[end - 1]))
        end--;
    if (end > 0 && text[end - 1] != '\n')
        return BOUNDARY_LINE;
    return isspace((unsigned char)text[at]) ? BOUNDARY_PARAGRAPH : BOUNDARY_DEFINITION;
}

/* Of the best boundaries, the one whose line has the least hash: windows that overlap tend to
 * agree. */
static size_t choose_cut(const char *text, size_t most_bytes) {
    size_t cut = most_bytes;
    Boundary best = BOUNDARY_NONE;
    uint64_t least = 0;
    for (size_t at = most_bytes / 3 + 1; at <= most_bytes; at++) {
        Boundary boundary = boundary_before(text, at);
        if (boundary == BOUNDARY_NONE || boundary < best)
            continue;
        uint64_t hash = XXH3_64bits(text + at, strcspn(text + at, "\n"));
        if (boundary > best || hash <= least) {
            cut = at;
            best = boundary;
            least = hash;
        }
    }
    return cut;
}

void chunks_cut(Arena *arena, const char *path, Bytes text, size_t most_bytes, ChunkList *chunks) {
    assert(most_bytes > 0);
    uint32_t line = 1;
    for (size_t at = 0, size; at < text.size; at += size) {
        const char *start = text.data + at;
        size = text.size - at > most_bytes ? choose_cut(start, most_bytes) : text.size - at;
        uint32_t first = line;
        for (size_t i = 0; i < size; i++)
            line += start[i] == '\n';
        uint32_t last = line - (start[size - 1] == '\n');
        if (strspn(start, " \t\r\n") < size)
            LIST_PUSH(arena, chunks,
                      (Chunk){arena_printf(arena, "%s:%u-%u", path, first, last),
                              arena_substring(arena, start, size), XXH3_64bits(start, size)});
    }
}

bool chunks_load(Arena *arena, const StringList *paths, size_t most_bytes, ChunkList *chunks,
                 Error *err) {
    char here[PATH_MAX];
    SourceList sources = {0};
    if (!getcwd(here, sizeof here))
        return FAIL_ERRNO(err, "cannot find the current folder");
    if (!sources_load(arena, "/", paths, &sources, err))
        return false;
    LIST_EACH(file, &sources) {
        const char *absolute = arena_printf(arena, "/%s", file->path);
        const char *relative = path_within(here, absolute);
        chunks_cut(arena, relative ? relative : absolute, file->text, most_bytes, chunks);
    }
    return true;
}
