#include "reducer/localize/source/workspace.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/base/process.h"

const char *const isolation_names[ISOLATION_COUNT] = {"auto", "overlay", "bind", "copy"};

static bool map_identity(Arena *arena, const char *map, unsigned id, Error *err) {
    return file_write(map, bytes_of_string(arena_printf(arena, "%u %u 1", id, id)), err);
}

/* Without privileges, it takes a user namespace in which the user stays who they are. */
static bool make_mounts_private(Arena *arena, Error *err) {
    uid_t user = geteuid();
    gid_t group = getegid();
    if (unshare(CLONE_NEWNS) != 0) {
        if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0)
            return FAIL_ERRNO(err, "cannot create a mount namespace");
        if (!file_write("/proc/self/setgroups", bytes_of_string("deny"), err) ||
            !map_identity(arena, "/proc/self/uid_map", user, err) ||
            !map_identity(arena, "/proc/self/gid_map", group, err))
            return false;
    }
    return mount("none", "/", "none", MS_REC | MS_SLAVE, NULL) == 0 ||
           FAIL_ERRNO(err, "cannot make mounts private");
}

/* The options name each folder from within it, since paths may hold commas and colons. */
static bool mount_overlay(Arena *arena, const char *tree, const char *layers, Error *err) {
    if (!folder_create(path_join(arena, layers, "upper"), err) ||
        !folder_create(path_join(arena, layers, "work"), err))
        return false;
    int lower = open(tree, O_PATH | O_CLOEXEC);
    const char *options = arena_printf(
        arena, "lowerdir=/proc/self/fd/%d,upperdir=upper,workdir=work,userxattr,volatile", lower);
    bool ok =
        (lower >= 0 && chdir(layers) == 0 && mount("overlay", tree, "overlay", 0, options) == 0) ||
        FAIL_ERRNO(err, "cannot mount an overlay on %s", tree);
    if (lower >= 0)
        close(lower);
    return ok;
}

static bool mount_stand_in(Arena *arena, const Workspace *workspace, const char *name, Error *err) {
    const char *folder = path_join(arena, workspace->scratch, name);
    if (!folder_create(folder, err) || !make_mounts_private(arena, err))
        return false;
    if (workspace->isolation == ISOLATION_OVERLAY)
        return mount_overlay(arena, workspace->tree, folder, err);
    return mount(folder, workspace->tree, "none", MS_BIND, NULL) == 0 ||
           FAIL_ERRNO(err, "cannot mount a copy on %s", workspace->tree);
}

static int rehearse(void *workspace) {
    Arena arena = {0};
    Error err;
    bool ok = mount_stand_in(&arena, workspace, "rehearsal", &err);
    fputs(ok ? "" : err.message, stderr);
    arena_free(&arena);
    return !ok;
}

static bool run_step(Arena *arena, const ProcessSpec *spec, Error *err) {
    ProcessResult result;
    return process_run(arena, spec, &result, err) &&
           (process_succeeded(&result) || FAIL(err, "%s", result.errors.data));
}

/* In a child, since a namespace that turns out to be useless cannot be left. */
static bool is_permitted(Arena *arena, Workspace *workspace, Error *err) {
    ProcessSpec spec = {(const char *const[]){"mount", NULL}, .function = rehearse,
                        .context = workspace};
    return workspace->isolation == ISOLATION_COPY || run_step(arena, &spec, err);
}

static bool choose_isolation(Arena *arena, Workspace *workspace, Isolation wanted, Error *err) {
    workspace->isolation = wanted == ISOLATION_AUTO ? ISOLATION_OVERLAY : wanted;
    while (!is_permitted(arena, workspace, err)) {
        if (wanted != ISOLATION_AUTO)
            return false;
        workspace->isolation++;
    }
    return true;
}

bool workspace_open(Arena *arena, const char *tree, const char *folder, Isolation wanted,
                    Workspace *workspace, Error *err) {
    /* `folder` may be the user's, with temporary files that are not for us to remove. */
    const char *trees = path_join(arena, folder, ".lanesmith-trees");
    /* A killed run's build may still be writing to its own folder, so none is used twice. */
    folder_remove_drafts(trees);
    const char *scratch = arena_printf(arena, "%s/.tree.%s", trees, file_draft_suffix(arena));
    const char *copy = path_join(arena, scratch, "tree");
    *workspace = (Workspace){.tree = tree, .root = copy, .scratch = scratch};
    ProcessSpec copying = {(const char *const[]){"cp", "-a", "--reflink=auto", tree, copy, NULL}};
    if (!folder_create(scratch, err) || !choose_isolation(arena, workspace, wanted, err) ||
        (workspace->isolation != ISOLATION_OVERLAY && !run_step(arena, &copying, err)))
        return false;
    if (workspace->isolation != ISOLATION_COPY) {
        if (!mount_stand_in(arena, workspace, "tree", err))
            return false;
        workspace->root = tree;
        workspace->is_mounted = true;
    }
    return (chdir(workspace->root) == 0 && setenv("PWD", workspace->root, true) == 0) ||
           FAIL_ERRNO(err, "cannot enter %s", workspace->root);
}

void workspace_close(Workspace *workspace) {
    Error ignored;
    if (workspace->is_mounted)
        umount2(workspace->tree, MNT_DETACH);
    Arena arena = {0};
    if (workspace->scratch && chdir(workspace->tree) == 0 &&
        folder_remove(workspace->scratch, &ignored))
        rmdir(path_folder(&arena, workspace->scratch));
    arena_free(&arena);
    *workspace = (Workspace){0};
}

/* The time is set by hand, since the filesystem's clock may not have moved since the last build. */
bool workspace_write(const Workspace *workspace, const char *path, Bytes contents, Error *err) {
    Arena scratch = {0};
    const char *full = path_join(&scratch, workspace->root, path);
    struct stat info;
    if (stat(full, &info) == 0 && !(info.st_mode & S_IWUSR))
        chmod(full, info.st_mode | S_IWUSR);
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}};
    bool ok = file_write(full, contents, err);
    clock_gettime(CLOCK_REALTIME, &times[1]);
    ok = ok && (utimensat(AT_FDCWD, full, times, 0) == 0 ||
                FAIL_ERRNO(err, "cannot set the time of %s", full));
    arena_free(&scratch);
    return ok;
}
