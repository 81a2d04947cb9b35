#include "campaign/store/hit_files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <xxhash.h>

#include "core/base/file.h"

enum { LONGEST_NAME = 1 << 16 };

bool hit_files_add(const char *finding_folder, const char *name, Error *err) {
    Arena scratch = {0};
    const char *folder = path_join(&scratch, finding_folder, HIT_FILES_FOLDER);
    const char *path =
        arena_printf(&scratch, "%s/%016" PRIx64, folder, (uint64_t)XXH3_64bits(name, strlen(name)));
    bool ok = file_exists(path) ||
              (folder_create(folder, err) &&
               file_replace(path, bytes_of_string(arena_printf(&scratch, "%s\n", name)), err));
    arena_free(&scratch);
    return ok;
}

bool hit_files_copy(const char *from_folder, const char *to_folder, Error *err) {
    Arena scratch = {0};
    StringList names = hit_files_read(&scratch, from_folder);
    bool ok = true;
    LIST_EACH(name, &names) {
        ok = ok && hit_files_add(to_folder, *name, err);
    }
    arena_free(&scratch);
    return ok;
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

StringList hit_files_read(Arena *arena, const char *finding_folder) {
    const char *folder = path_join(arena, finding_folder, HIT_FILES_FOLDER);
    StringList files = {0}, names = {0};
    Error ignored;
    if (!folder_list(arena, folder, &files, &ignored))
        return names;
    LIST_EACH(file, &files) {
        Bytes line;
        if (file_read(arena, path_join(arena, folder, *file), LONGEST_NAME, &line, &ignored) &&
            line.size)
            LIST_PUSH(arena, &names, arena_substring(arena, line.data, line.size - 1));
    }
    if (names.count)
        qsort((void *)names.items, names.count, sizeof *names.items, by_name);
    return names;
}
