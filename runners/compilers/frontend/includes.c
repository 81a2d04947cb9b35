#include "runners/compilers/frontend/includes.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/file.h"

enum { MOST_HEADER_BYTES = 1 << 26 };

const char *includes_take_search_list(Arena *arena, const char *messages, StringList *searched) {
    static const char ending[] = "\nEnd of search list.\n";
    const char *start = strstr(messages, "search starts here:\n");
    const char *end = start ? strstr(start, ending) : NULL;
    if (!end)
        return messages;
    for (char *rest = arena_substring(arena, start, (size_t)(end - start)); rest;) {
        const char *line = strsep(&rest, "\n");
        if (*line == ' ')
            LIST_PUSH(arena, searched, line + 1);
    }
    return end + strlen(ending);
}

/* The rule's target comes first. */
static StringList split_rule(Arena *arena, const char *rule) {
    StringList words = {0};
    Text word = {0};
    for (const char *at = rule; *at; at++) {
        bool is_escape =
            (*at == '\\' && at[1] && strchr(" #", at[1])) || string_starts_with(at, "$$");
        if (is_escape)
            text_append_char(&word, *++at);
        else if (!strchr(" \n", *at) && !string_starts_with(at, "\\\n"))
            text_append_char(&word, *at);
        else if (word.size)
            LIST_PUSH(arena, &words, text_finish(&word, arena).data);
    }
    text_free(&word);
    return words;
}

/* NULL if there is no such file. */
static const char *real_path(Arena *arena, const char *path) {
    char real[PATH_MAX];
    return realpath(path, real) ? arena_string(arena, real) : NULL;
}

static bool is_within(Arena *arena, const char *path, const StringList *folders) {
    LIST_EACH(folder, folders) {
        if (string_starts_with(path, path_join(arena, *folder, "")))
            return true;
    }
    return false;
}

static bool is_named(const StringList *options, const char *folder) {
    LIST_EACH(option, options) {
        if (strstr(*option, folder))
            return true;
    }
    return false;
}

typedef struct Folders {
    StringList own;       /* the source's and the user's, with links resolved */
    StringList installed; /* the compiler's and the system's, likewise */
    StringList listed;    /* those again, as the preprocessor spells them */
} Folders;

static Folders sort_folders(Arena *arena, const IncludeLog *log) {
    Folders folders = {0};
    const char *home = real_path(arena, log->folder);
    if (home)
        LIST_PUSH(arena, &folders.own, home);
    LIST_EACH(folder, &log->searched) {
        const char *real = real_path(arena, *folder);
        if (!real || (home && string_equal(real, home)))
            continue;
        bool is_own = is_named(&log->options, *folder);
        LIST_PUSH(arena, is_own ? &folders.own : &folders.installed, real);
        if (!is_own)
            LIST_PUSH(arena, &folders.listed, *folder);
    }
    return folders;
}

/* Package managers fill their folders with links, so those are trusted wherever they lead. */
static bool is_found_in(Arena *arena, const char *path, const StringList *folders) {
    LIST_EACH(folder, folders) {
        const char *start = path_join(arena, *folder, "");
        if (string_starts_with(path, start) && !strstr(path + strlen(start), "../"))
            return true;
    }
    return false;
}

static bool has_entry_starting(const char *path, const char *start) {
    DIR *folder = opendir(path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = string_starts_with(entry->d_name, start);
    if (folder)
        closedir(folder);
    return found;
}

/* A rule cannot spell every name with a backslash, and clang writes a slash for one. */
static bool may_mean_another_file(Arena *arena, const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        const char *start = arena_printf(arena, "%.*s\\", (int)(slash - path), path);
        if (has_entry_starting(path_folder(arena, start), path_name(start)))
            return true;
    }
    return strchr(path, '\\');
}

static uint64_t hash_file(const char *path, uint64_t hash) {
    Arena scratch = {0};
    Bytes contents;
    if (file_read(&scratch, path, MOST_HEADER_BYTES, &contents, &(Error){""}))
        hash = XXH3_64bits_withSeed(contents.data, contents.size, hash);
    arena_free(&scratch);
    return hash;
}

Includes includes_review(Arena *arena, const IncludeLog *log) {
    enum { TARGET_AND_SOURCE = 2 };
    Arena scratch = {0};
    Includes includes = {0};
    Folders folders = sort_folders(&scratch, log);
    StringList words = split_rule(&scratch, log->rule);
    for (uint32_t i = TARGET_AND_SOURCE; i < words.count; i++) {
        const char *path = words.items[i];
        if (is_found_in(&scratch, path, &folders.listed))
            continue;
        const char *real = real_path(&scratch, path);
        bool is_own = real && is_within(&scratch, real, &folders.own);
        bool is_allowed =
            real ? is_own || is_within(&scratch, real, &folders.installed) : log->lists_missing;
        if (!includes.outside && (!is_allowed || may_mean_another_file(&scratch, path)))
            includes.outside = arena_string(arena, real ? real : path);
        if (!is_own)
            continue;
        includes.hash = hash_file(real, includes.hash);
        LIST_PUSH(arena, &includes.own, arena_string(arena, real));
    }
    arena_free(&scratch);
    return includes;
}
