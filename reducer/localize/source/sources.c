#include "reducer/localize/source/sources.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "reducer/localize/source/lexemes.h"

enum { LARGEST_SOURCE = 256 << 20 };

typedef struct Loader {
    Arena *arena;
    const char *tree;
    SourceList *sources;
    Map seen;
} Loader;

const char *path_within(const char *folder, const char *path) {
    size_t length = string_equal(folder, "/") ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

static bool load_file(Loader *loader, const char *path, Error *err) {
    SourceFile file = {arena_string(loader->arena, path_within(loader->tree, path)),
                       .line_count = 1};
    uint32_t unused;
    if (map_find(&loader->seen, file.path, strlen(file.path), &unused))
        return true;
    map_put(loader->arena, &loader->seen, file.path, strlen(file.path), 0);
    if (!file_read(loader->arena, path, LARGEST_SOURCE, &file.text, err))
        return false;
    for (size_t i = 0; i < file.text.size; i++)
        file.line_count += file.text.data[i] == '\n';
    if (!memchr(file.text.data, '\0', file.text.size))
        LIST_PUSH(loader->arena, loader->sources, file);
    return true;
}

static bool load_folder(Loader *loader, const char *folder, Error *err) {
    StringList names = {0};
    if (!folder_list(loader->arena, folder, &names, err))
        return false;
    LIST_EACH(name, &names) {
        const char *path = path_join(loader->arena, folder, *name);
        if (file_is_link(path))
            continue;
        if (folder_exists(path) ? !load_folder(loader, path, err)
                                : lexemes_know_file(path) && !load_file(loader, path, err))
            return false;
    }
    return true;
}

bool sources_load(Arena *arena, const char *tree, const StringList *paths, SourceList *sources,
                  Error *err) {
    Loader loader = {arena, tree, sources};
    LIST_EACH(given, paths) {
        char path[PATH_MAX];
        if (!realpath(*given, path))
            return FAIL_ERRNO(err, "cannot read %s", *given);
        if (!path_within(tree, path))
            return FAIL(err,
                        "%s is outside %s; run this in a folder that holds both the "
                        "source and the build",
                        *given, tree);
        if (!(folder_exists(path) ? load_folder : load_file)(&loader, path, err))
            return false;
    }
    return sources->count || FAIL(err, "no source files were found; name those of an unusual "
                                       "kind one by one");
}

/* So that the pass si-fold-operands meets SIFoldOperands.cpp. */
static const char *squeeze(Arena *arena, const char *text) {
    char *squeezed = arena_string(arena, text), *end = squeezed;
    for (; *text; text++)
        if (isalnum((unsigned char)*text))
            *end++ = (char)tolower((unsigned char)*text);
    *end = '\0';
    return squeezed;
}

uint32_t sources_suggest(SourceList *sources, const char *pass) {
    Arena scratch = {0};
    const char *quoted = arena_printf(&scratch, "\"%s\"", pass);
    const char *name = squeeze(&scratch, pass);
    if (string_ends_with(name, "pass"))
        name = arena_substring(&scratch, name, strlen(name) - strlen("pass"));
    uint32_t count = 0;
    LIST_EACH(file, sources) {
        file->is_suggested = (*name && strstr(squeeze(&scratch, file->path), name)) ||
                             strstr(file->text.data, quoted);
        count += file->is_suggested;
    }
    arena_free(&scratch);
    return count;
}
