#include "core/base/self.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/file.h"

const char *self_path(Arena *arena, Error *err) {
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path))
        return arena_string(arena, path);
    error_set_errno(err, "cannot find this program's own file");
    return NULL;
}

const char *self_data_folder(Arena *arena, const char *name, Error *err) {
    /* From PREFIX/bin, from build/, and from a flavour's folder in build/. */
    static const char *const roots[] = {"../share/lanesmith", "..", "../.."};
    /* The link still names the folder once a build or an upgrade has replaced the program. */
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0) {
        error_set_errno(err, "cannot find this program's own file");
        return NULL;
    }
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
