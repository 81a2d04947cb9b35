#include "core/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_COPIED_BYTES = 1 << 28 };

static bool read_all(int fd, const char *path, size_t limit, Text *text, Error *err) {
    char chunk[1 << 16];
    for (;;) {
        ssize_t size = read(fd, chunk, sizeof chunk);
        if (size == 0)
            return true;
        if (size < 0)
            return FAIL_ERRNO(err, "cannot read %s", path);
        if (text->size + (size_t)size > limit)
            return FAIL(err, "%s is larger than the limit of %zu bytes", path, limit);
        text_append_bytes(text, chunk, (size_t)size);
    }
}

bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return FAIL_ERRNO(err, "cannot read %s", path);
    Text text = {0};
    bool ok = read_all(fd, path, limit, &text, err);
    close(fd);
    if (ok)
        *contents = text_finish(&text, arena);
    text_free(&text);
    return ok;
}

static bool write_all(int fd, Bytes contents) {
    for (size_t done = 0; done < contents.size;) {
        ssize_t size = write(fd, contents.data + done, contents.size - done);
        if (size < 0 && errno != EINTR)
            return false;
        done += size < 0 ? 0 : (size_t)size;
    }
    return true;
}

/* Leaves the cause of a failure in errno. */
static bool write_file(const char *path, int flags, Bytes contents, bool durable) {
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
    if (fd < 0)
        return false;
    if (write_all(fd, contents) && (!durable || fdatasync(fd) == 0))
        return close(fd) == 0;
    int cause = errno;
    close(fd);
    errno = cause;
    return false;
}

bool file_write(const char *path, Bytes contents, Error *err) {
    return write_file(path, O_TRUNC, contents, false) || FAIL_ERRNO(err, "cannot write %s", path);
}

bool file_append(const char *path, Bytes contents, Error *err) {
    return write_file(path, O_APPEND | O_NOFOLLOW, contents, false) ||
           FAIL_ERRNO(err, "cannot write %s", path);
}

static const char *draft_suffix_of(Arena *arena, pid_t writer) {
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return arena_printf(arena, "%s.%d.tmp", host, writer);
}

const char *file_draft_suffix(Arena *arena) {
    return draft_suffix_of(arena, getpid());
}

const char *file_draft_in(Arena *arena, const char *folder) {
    return arena_printf(arena, "%s/.draft.%s", folder, file_draft_suffix(arena));
}

bool file_replace(const char *path, Bytes contents, Error *err) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return FAIL(err, "cannot write %s: it exists and is not a plain file", path);
    Arena arena = {0};
    const char *draft = arena_printf(&arena, "%s/.%s.%s", path_folder(&arena, path),
                                     path_name(path), file_draft_suffix(&arena));
    bool ok = write_file(draft, O_TRUNC | O_NOFOLLOW, contents, true) && rename(draft, path) == 0;
    if (!ok) {
        error_set_errno(err, "cannot write %s", path);
        unlink(draft);
    }
    arena_free(&arena);
    return ok;
}

/* A link, unlike a rename, lets only the first win; not every filesystem has them. */
bool file_publish(const char *draft, const char *path, Error *err) {
    bool ok = link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0 ||
              FAIL_ERRNO(err, "cannot write %s", path);
    unlink(draft);
    return ok;
}

bool file_lock(const char *path, uint32_t byte, int *lock, Error *err) {
    *lock = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    if (*lock >= 0 && fcntl(*lock, F_SETLKW, &range) == 0)
        return true;
    error_set_errno(err, "cannot lock %s", path);
    if (*lock >= 0)
        close(*lock);
    return false;
}

void file_unlock(int lock) {
    close(lock);
}

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_same(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool file_is_link(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode);
}

bool file_is_program(const char *path) {
    return access(path, X_OK) == 0 && !folder_exists(path);
}

bool folder_exists(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

bool folder_create(const char *path, Error *err) {
    if (folder_exists(path))
        return true;
    Arena arena = {0};
    const char *parent = path_folder(&arena, path);
    bool ok = file_exists(parent) || string_equal(parent, path) || folder_create(parent, err);
    arena_free(&arena);
    /* Another process may create it at the same moment. */
    if (ok && mkdir(path, 0777) != 0 && !(errno == EEXIST && folder_exists(path)))
        return FAIL_ERRNO(err, "cannot create the folder %s", path);
    return ok;
}

const char *folder_create_temporary(Arena *arena, Error *err) {
    const char *root = getenv("TMPDIR");
    root = root && *root ? root : "/tmp";
    const char *path = mkdtemp(arena_printf(arena, "%s/lanesmith-XXXXXX", root));
    if (!path)
        error_set_errno(err, "cannot create a folder in %s", root);
    return path;
}

static int remove_entry(const char *path, UNUSED const struct stat *info, UNUSED int kind,
                        UNUSED struct FTW *position) {
    return remove(path);
}

bool folder_remove(const char *path, Error *err) {
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        return FAIL_ERRNO(err, "cannot remove %s", path);
    return true;
}

bool folder_publish(const char *draft, const char *path, Error *err) {
    Arena arena = {0};
    Error ignored;
    bool ok = folder_create(path_folder(&arena, path), err) &&
              (rename(draft, path) == 0 || errno == ENOTEMPTY || errno == EEXIST ||
               FAIL_ERRNO(err, "cannot create %s", path));
    folder_remove(draft, &ignored);
    arena_free(&arena);
    return ok;
}

static bool copy_missing(Arena *arena, const char *from, const char *to, Error *err) {
    Bytes contents;
    if (!folder_exists(from))
        return file_exists(to) || (file_read(arena, from, MOST_COPIED_BYTES, &contents, err) &&
                                   file_replace(to, contents, err));
    StringList names = {0};
    if (!folder_create(to, err) || !folder_list(arena, from, &names, err))
        return false;
    LIST_EACH(name, &names) {
        if (!copy_missing(arena, path_join(arena, from, *name), path_join(arena, to, *name), err))
            return false;
    }
    return true;
}

bool folder_copy_missing(const char *from, const char *to, const char *draft_folder, Error *err) {
    Arena arena = {0};
    Error ignored;
    const char *draft = file_draft_in(&arena, draft_folder);
    bool ok = folder_exists(to)
                  ? copy_missing(&arena, from, to, err)
                  : copy_missing(&arena, from, draft, err) && folder_publish(draft, to, err);
    folder_remove(draft, &ignored);
    arena_free(&arena);
    return ok;
}

void folder_remove_drafts(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    Arena arena = {0};
    Error ignored;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] == '.' && string_ends_with(entry->d_name, ".tmp"))
            folder_remove(path_join(&arena, path, entry->d_name), &ignored);
    closedir(folder);
    arena_free(&arena);
}

static bool is_orphaned_draft(Arena *arena, const char *name) {
    if (name[0] != '.' || !string_ends_with(name, ".tmp"))
        return false;
    const char *number = memrchr(name, '.', strlen(name) - strlen(".tmp"));
    pid_t writer = number ? (pid_t)strtol(number + 1, NULL, 10) : 0;
    return writer > 0 &&
           string_ends_with(name, arena_printf(arena, ".%s", draft_suffix_of(arena, writer))) &&
           kill(writer, 0) != 0 && errno == ESRCH;
}

static int remove_if_orphaned(const char *path, UNUSED const struct stat *info, UNUSED int kind,
                              struct FTW *position) {
    Arena arena = {0};
    Error ignored;
    bool is_orphaned = is_orphaned_draft(&arena, path + position->base);
    if (is_orphaned)
        folder_remove(path, &ignored);
    arena_free(&arena);
    return is_orphaned ? FTW_SKIP_SUBTREE : FTW_CONTINUE;
}

void folder_remove_orphaned_drafts(const char *path) {
    Arena arena = {0};
    nftw(path_join(&arena, path, "."), remove_if_orphaned, 16, FTW_PHYS | FTW_ACTIONRETVAL);
    arena_free(&arena);
}

static bool check_plain_entry(Arena *arena, const char *folder, const struct dirent *entry,
                              Error *err) {
    if (entry->d_type == DT_REG || string_equal(entry->d_name, ".") ||
        string_equal(entry->d_name, ".."))
        return true;
    const char *path = path_join(arena, folder, entry->d_name);
    struct stat info = {.st_mode = DTTOIF((mode_t)entry->d_type)};
    if (entry->d_type == DT_UNKNOWN && lstat(path, &info) != 0)
        return errno == ENOENT || FAIL_ERRNO(err, "cannot read %s", path);
    if (S_ISDIR(info.st_mode))
        return folder_check_plain(path, err);
    return S_ISREG(info.st_mode) ||
           FAIL(err, "%s is %s, and only plain files and folders may be there", path,
                S_ISLNK(info.st_mode) ? "a symbolic link" : "a pipe, socket or device");
}

/* Another process may be removing what it has finished with. */
bool folder_check_plain(const char *path, Error *err) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno == ENOENT || FAIL_ERRNO(err, "cannot list %s", path);
    Arena arena = {0};
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(folder));)
        ok = check_plain_entry(&arena, path, entry, err);
    closedir(folder);
    arena_free(&arena);
    return ok;
}

bool folder_list(Arena *arena, const char *path, StringList *names, Error *err) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL_ERRNO(err, "cannot list %s", path);
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            LIST_PUSH(arena, names, arena_string(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool path_is_plain_name(const char *name) {
    return *name && *name != '.' && !strchr(name, '/');
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_expand_home(Arena *arena, const char *path) {
    const char *home = getenv("HOME");
    bool is_in_home = home && (string_equal(path, "~") || string_starts_with(path, "~/"));
    return is_in_home ? arena_printf(arena, "%s%s", home, path + 1) : path;
}

const char *path_with_extension(Arena *arena, const char *path, const char *extension) {
    const char *dot = strrchr(path_name(path), '.');
    return arena_printf(arena, "%.*s%s", (int)(dot ? (size_t)(dot - path) : strlen(path)), path,
                        extension);
}

const char *path_folder(Arena *arena, const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : arena_substring(arena, path, (size_t)(slash - path));
}
