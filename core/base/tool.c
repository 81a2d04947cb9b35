#include "core/base/tool.h"

#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/file.h"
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

/* Without a Debian package, it is NVIDIA's. */
static const struct {
    const char *tool, *package;
} providers[] = {
    {"ptxas", NULL},      {"nvcc", NULL},        {"nvdisasm", NULL},
    {"opt", "llvm-22"},   {"llc", "llvm-22"},    {"llvm-objdump", "llvm-22"},
    {"ld.lld", "lld-22"}, {"clang", "clang-22"},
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

static const char *nvidia_hint(Arena *arena) {
    Error ignored;
    const char *scripts = tool_data_folder(arena, "scripts", &ignored);
    if (!scripts)
        return "install the CUDA toolkit";
    Text hint = {0};
    text_append(&hint, "install the CUDA toolkit, or run: ");
    text_append_shell_word(&hint, path_join(arena, scripts, "setup"));
    text_append(&hint, " nvidia");
    return text_finish(&hint, arena).data;
}

const char *tool_install_hint(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(providers); i++)
        if (string_equal(providers[i].tool, name))
            return providers[i].package ? arena_printf(arena, "as root, run: apt-get install %s",
                                                       providers[i].package)
                                        : nvidia_hint(arena);
    return "install it and put it on PATH";
}

const char *tool_find(Arena *arena, const char *name, const char *folder, Error *err) {
    const char *beside = folder ? path_join(arena, folder, name) : NULL;
    if (beside && file_is_program(beside))
        return beside;
    StringList candidates = tool_candidates(arena, name);
    if (candidates.count)
        return candidates.items[0];
    error_set(err, "%s was not found: %s", name, tool_install_hint(arena, name));
    return NULL;
}

const char *tool_self(Arena *arena, Error *err) {
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path))
        return arena_string(arena, path);
    error_set_errno(err, "cannot find this program's own file");
    return NULL;
}

const char *tool_data_folder(Arena *arena, const char *name, Error *err) {
    /* From PREFIX/bin, from build/, and from a flavour's folder in build/. */
    static const char *const roots[] = {"../share/lanesmith", "..", "../.."};
    const char *self = tool_self(arena, err);
    if (!self)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        char real[PATH_MAX];
        const char *root = path_join(arena, path_folder(arena, self), roots[i]);
        /* A program that was copied to ~/bin must not take ~/scripts for its own. */
        bool is_ours = folder_exists(path_join(arena, root, "corpus/ptx")) &&
                       folder_exists(path_join(arena, root, "crashes/ptxas"));
        if (is_ours && realpath(path_join(arena, root, name), real))
            return arena_string(arena, real);
    }
    error_set(err, "cannot find lanesmith's %s/ folder near %s", name, self);
    return NULL;
}
