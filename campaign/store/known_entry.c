#include "campaign/store/known_entry.h"

#include <string.h>

#include "core/base/file.h"
#include "core/base/self.h"
#include "core/ir/cxx/cxx.h"
#include "core/kernel_file/load.h"
#include "oracle/judge/verdict.h"

/* The `//` and `;` comments that open the text, without those marks. */
static StringList opening_comments(Arena *arena, const char *text) {
    StringList comments = {0};
    for (const char *line = text; *line == '/' || *line == ';'; line += strspn(line, "\r\n")) {
        line += strspn(line, "/; ");
        size_t size = strcspn(line, "\r\n");
        LIST_PUSH(arena, &comments, arena_substring(arena, line, size));
        line += size;
    }
    return comments;
}

static const char *labelled(const StringList *comments, const char *label) {
    LIST_EACH(comment, comments) {
        if (string_starts_with(*comment, label))
            return *comment + strlen(label);
    }
    return NULL;
}

/* The first comment that is no launch line and has no label. */
static const char *find_description(const StringList *comments) {
    LIST_EACH(comment, comments) {
        const char *after_word = *comment + strspn(*comment, "abcdefghijklmnopqrstuvwxyz-");
        if (**comment && *after_word != ':')
            return *comment;
    }
    return NULL;
}

static bool has_source(Arena *arena, const char *path) {
    return file_exists(path_with_extension(arena, path, cxx_extension(ARCH_NVIDIA))) ||
           file_exists(path_with_extension(arena, path, cxx_extension(ARCH_AMD)));
}

bool known_entry_read(Arena *arena, const char *path, KnownEntry *entry, Error *err) {
    Bytes text;
    if (!file_read(arena, path, SOURCE_MAX_BYTES, &text, err))
        return false;
    StringList comments = opening_comments(arena, text.data);
    const char *verdict = labelled(&comments, "verdict: ");
    const char *affects = labelled(&comments, "affects: ");
    const char *last_space = affects ? strrchr(affects, ' ') : NULL;
    *entry = (KnownEntry){
        .description = find_description(&comments),
        .disputed = labelled(&comments, "disputed: "),
        .newest_affected = last_space ? last_space + 1 : affects,
        .fixed_in = labelled(&comments, "fixed-in: "),
        .is_crash = verdict && string_equal(verdict, verdict_name(VERDICT_COMPILER_CRASH)),
        .has_source = has_source(arena, path),
    };
    return true;
}

KnownEntry known_entry_named(Arena *arena, const char *name) {
    KnownEntry entry = {0};
    Error ignored;
    const char *crashes = self_data_folder(arena, "crashes", &ignored);
    /* The name comes from a file, and must not lead out of crashes/. */
    if (crashes && name[0] != '/' && !strstr(name, ".."))
        known_entry_read(arena, path_join(arena, crashes, name), &entry, &ignored);
    return entry;
}

const char *known_entry_of_form(Arena *arena, const char *path) {
    const char *extension = strrchr(path_name(path), '.');
    const char *stem = path_with_extension(arena, path, "");
    const char *number = strrchr(path_name(stem), '.');
    if (!extension || !number || !string_to_u64(number + 1, &(uint64_t){0}))
        return path;
    const char *entry = path_with_extension(arena, stem, extension);
    return file_exists(entry) ? entry : path;
}
