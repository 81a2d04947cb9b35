#include "campaign/audit/pieces.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <xxhash.h>

#include "reducer/localize/source/sources.h"

/* Worst first. In most languages a definition starts in the first column, after a blank line. */
typedef enum Seam { SEAM_NONE, SEAM_LINE, SEAM_PARAGRAPH, SEAM_DEFINITION } Seam;

static Seam seam_before(const char *text, size_t at) {
    if (text[at - 1] != '\n')
        return SEAM_NONE;
    size_t end = at - 1;
    while (end > 0 && strchr(" \t\r", text[end - 1]))
        end--;
    if (end > 0 && text[end - 1] != '\n')
        return SEAM_LINE;
    return isspace((unsigned char)text[at]) ? SEAM_PARAGRAPH : SEAM_DEFINITION;
}

/* Of the best seams, the one whose line has the least hash: windows that overlap tend to agree. */
static size_t choose_cut(const char *text, size_t most_bytes) {
    size_t cut = most_bytes;
    Seam best = SEAM_NONE;
    uint64_t least = 0;
    for (size_t at = most_bytes / 3 + 1; at <= most_bytes; at++) {
        Seam seam = seam_before(text, at);
        if (seam == SEAM_NONE || seam < best)
            continue;
        uint64_t hash = XXH3_64bits(text + at, strcspn(text + at, "\n"));
        if (seam > best || hash <= least) {
            cut = at;
            best = seam;
            least = hash;
        }
    }
    return cut;
}

void pieces_cut(Arena *arena, const char *path, Bytes text, size_t most_bytes, PieceList *pieces) {
    uint32_t line = 1;
    for (size_t at = 0, size; at < text.size; at += size) {
        const char *start = text.data + at;
        size = text.size - at > most_bytes ? choose_cut(start, most_bytes) : text.size - at;
        uint32_t first = line;
        for (size_t i = 0; i < size; i++)
            line += start[i] == '\n';
        uint32_t last = line - (start[size - 1] == '\n');
        if (strspn(start, " \t\r\n") < size)
            LIST_PUSH(arena, pieces,
                      (Piece){arena_printf(arena, "%s:%u-%u", path, first, last),
                              arena_substring(arena, start, size), XXH3_64bits(start, size)});
    }
}

bool pieces_load(Arena *arena, const StringList *paths, size_t most_bytes, PieceList *pieces,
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
        pieces_cut(arena, relative ? relative : absolute, file->text, most_bytes, pieces);
    }
    return true;
}
