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
    {"CUDA_HOME", "/bin"},         {"CUDA_PATH", "/bin"},
    {NULL, "/usr/local/cuda/bin"}, {NULL, "/usr/local/cuda-*/bin"},
    {NULL, "/opt/cuda/bin"},       {NULL, "/usr/lib/llvm-*/bin"},
    {"ROCM_PATH", "/llvm/bin"},    {NULL, "/opt/rocm/llvm/bin"},
    {"LANESMITH_TOOLS", "/*/bin"}, {"HOME", "/.local/share/lanesmith/*/bin"},
};

static void add_candidate(Arena *arena, StringList *found, StringList *resolved, const char *path) {
    char real[PATH_MAX];
    if (!path || !file_is_program(path) || !realpath(path, real))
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

StringList tool_candidates(Arena *arena, const char *name) {
    StringList found = {0}, resolved = {0};
    add_candidate(arena, &found, &resolved, process_find(arena, name));
    for (size_t i = 0; i < COUNT_OF(usual_places); i++) {
        const char *root = usual_places[i].variable ? getenv(usual_places[i].variable) : "";
        glob_t matches;
        if (!root || glob(arena_printf(arena, "%s%s/%s", root, usual_places[i].pattern, name), 0,
                          NULL, &matches) != 0)
            continue;
        qsort(matches.gl_pathv, matches.gl_pathc, sizeof *matches.gl_pathv, newest_first);
        for (size_t m = 0; m < matches.gl_pathc; m++)
            add_candidate(arena, &found, &resolved, matches.gl_pathv[m]);
        globfree(&matches);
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
