/* file.h: whole files and folders. Errors name the action, the path and the cause. */
#ifndef LANESMITH_BASE_FILE_H
#define LANESMITH_BASE_FILE_H
#include "core/base/error.h"
#include "core/base/list.h"
#include "core/base/text.h"

/* Refuses a file of more than `limit` bytes. Works on pipes too. */
bool file_read(Arena *arena, const char *path, size_t limit, Bytes *contents, Error *err);
/* For scratch files: a failure can leave a part behind. */
bool file_write(const char *path, Bytes contents, Error *err);
/* Writes beside `path`, syncs and renames: readers see the old file or the new. */
bool file_replace(const char *path, Bytes contents, Error *err);
/* A draft is a file or folder that gets its real name only once it is complete. Its name ends in
 * this, "HOST.PID.tmp", and so is unique even on a shared filesystem. */
const char *file_draft_suffix(Arena *arena);
/* This process's place in `folder` for one draft, of a file or a folder. */
const char *file_draft_in(Arena *arena, const char *folder);
/* Gives a finished draft the name `path`. If another got there first, that one stays. */
bool file_publish(const char *draft, const char *path, Error *err);
/* One write at the end of the file, so that the short lines of several processes stay whole. */
bool file_append(const char *path, Bytes contents, Error *err);
/* Waits for a POSIX lock on one byte of the file, which is created if need be. It holds against
 * other processes, also over NFS, until this one ends or closes any descriptor of the file. */
bool file_lock(const char *path, uint32_t byte, int *lock, Error *err);
void file_unlock(int lock);
bool file_exists(const char *path);
/* Whether both exist, and are one file under any names. */
bool file_is_same(const char *path, const char *other);
bool file_is_link(const char *path);
bool file_is_program(const char *path);

bool folder_exists(const char *path);
/* Creates missing parents too; an existing folder is fine. */
bool folder_create(const char *path, Error *err);
/* Creates a private folder under $TMPDIR. */
const char *folder_create_temporary(Arena *arena, Error *err);
/* Removes a file, or a folder with all in it. Follows no links. */
bool folder_remove(const char *path, Error *err);
/* Renames a finished draft to `path`. If another got there first, that one stays and the draft
 * goes. */
bool folder_publish(const char *draft, const char *path, Error *err);
/* Copies the files that `to` lacks, but for names that start with a dot. A new `to` appears whole,
 * from a draft in `draft_folder`. */
bool folder_copy_missing(const char *from, const char *to, const char *draft_folder, Error *err);
/* Removes the drafts that killed writers left in a folder that nobody else writes. */
void folder_remove_drafts(const char *path);
/* For a folder that others may be writing: removes, at any depth, the drafts whose writers ran on
 * this host and have ended. */
void folder_remove_orphaned_drafts(const char *path);
/* Refuses a folder that holds, at any depth, anything but plain files and folders: a link leads
 * elsewhere, and a pipe or a device can block or never end. `path` itself may be a link.
 * It costs one listing of each folder, and opens no file. */
bool folder_check_plain(const char *path, Error *err);
/* Appends the names in a folder, sorted, without those that start with a dot. */
bool folder_list(Arena *arena, const char *path, StringList *names, Error *err);

/* Whether it is a name that folder_list could give: not empty, no slash, no dot in front. */
bool path_is_plain_name(const char *name);
RETURNS_NONNULL const char *path_join(Arena *arena, const char *folder, const char *name);
RETURNS_NONNULL const char *path_name(const char *path);
RETURNS_NONNULL const char *path_folder(Arena *arena, const char *path);
/* With `extension` in place of its own, if it has one. */
const char *path_with_extension(Arena *arena, const char *path, const char *extension);
/* Replaces a leading ~ by $HOME, for a path in the middle of a word, where a shell does not. */
RETURNS_NONNULL const char *path_expand_home(Arena *arena, const char *path);

#endif
