#include "core/base/tool.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
#include "core/base/install_hint.h"
#include "core/base/process.h"

typedef struct UsualPlace {
    const char *variable; /* names the root; NULL if `pattern` is absolute */
    const char *pattern;
} UsualPlace;

static const UsualPlace usual_places[] = {
    {"CUDA_HOME", ""},         {"CUDA_PATH", ""},
    {NULL, "/usr/local/cuda"}, {NULL, "/usr/local/cuda-*"},
    {NULL, "/opt/cuda"},       {NULL, "/usr/lib/llvm-*"},
    {"ROCM_PATH", "/llvm"},    {NULL, "/opt/rocm/llvm"},
    {"LANESMITH_TOOLS", "/*"}, {"HOME", "/.local/share/lanesmith/*"},
};

/* $LANESMITH_PREFIXES takes the place of all but $LANESMITH_TOOLS. */
static StringList prefix_patterns(Arena *arena) {
    StringList patterns = {0};
    const char *chosen = getenv("LANESMITH_PREFIXES");
    for (char *rest = chosen ? arena_string(arena, chosen) : NULL; rest;)
        LIST_PUSH(arena, &patterns, strsep(&rest, ":"));
    for (size_t i = 0; i < COUNT_OF(usual_places); i++) {
        const char *variable = usual_places[i].variable;
        const char *root = variable ? getenv(variable) : "";
        if (root && (!chosen || (variable && string_equal(variable, "LANESMITH_TOOLS"))))
            LIST_PUSH(arena, &patterns, arena_printf(arena, "%s%s", root, usual_places[i].pattern));
    }
    return patterns;
}

static void add_once(Arena *arena, StringList *found, StringList *resolved, const char *path) {
    char real[PATH_MAX];
    if (!realpath(path, real))
        return;
    LIST_EACH(seen, resolved) {
        if (string_equal(*seen, real))
            return;
    }
    LIST_PUSH(arena, resolved, arena_string(arena, real));
    LIST_PUSH(arena, found, arena_string(arena, path));
}

static int newest_first(const void *a, const void *b) {
    return strverscmp(*(const char *const *)b, *(const char *const *)a);
}

StringList tool_prefixes(Arena *arena) {
    StringList found = {0}, resolved = {0};
    StringList patterns = prefix_patterns(arena);
    LIST_EACH(pattern, &patterns) {
        glob_t matches;
        if (!**pattern || glob(*pattern, 0, NULL, &matches) != 0)
            continue;
        qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, newest_first);
        for (size_t m = 0; m < matches.gl_pathc; m++)
            add_once(arena, &found, &resolved, matches.gl_pathv[m]);
        globfree(&matches);
    }
    return found;
}

StringList tool_candidates(Arena *arena, const char *name) {
    StringList found = {0}, resolved = {0}, prefixes = tool_prefixes(arena);
    const char *on_path = process_find(arena, name);
    if (on_path)
        add_once(arena, &found, &resolved, on_path);
    LIST_EACH(prefix, &prefixes) {
        const char *path = arena_printf(arena, "%s/bin/%s", *prefix, name);
        if (file_is_program(path))
            add_once(arena, &found, &resolved, path);
    }
    return found;
}

const char *tool_find(Arena *arena, const char *name, const char *folder, Error *err) {
    const char *beside = folder ? path_join(arena, folder, name) : NULL;
    if (beside && file_is_program(beside))
        return beside;
    StringList candidates = tool_candidates(arena, name);
    if (candidates.count)
        return candidates.items[0];
    error_set(err, "%s was not found: %s", name, install_hint(arena, name));
    return NULL;
}
