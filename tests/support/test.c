#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/file.h"
#include "core/program/launch_flags.h"

static Arena arena;
static StringList folders;
static pid_t folder_owner;

void test_fail_at(const char *file, int line, const char *message) {
    print_error("%s\n", message);
    _fail(file, line);
    abort();
}

void assert_contains_at(const char *file, int line, const char *text, const char *part) {
    if (!text || !strstr(text, part))
        test_fail_at(file, line,
                     arena_printf(&arena, "\"%s\" is not in \"%s\"", part, text ? text : "(null)"));
}

Arena *test_arena(void) {
    return &arena;
}

static void remove_folders(void) {
    Error err;
    for (uint32_t i = 0; getpid() == folder_owner && i < folders.count; i++)
        folder_remove(folders.items[i], &err);
}

const char *test_folder(void) {
    Error err;
    const char *folder = folder_create_temporary(&arena, &err);
    REQUIRE_OK(folder, err);
    if (!folders.count) {
        folder_owner = getpid();
        atexit(remove_folders);
    }
    LIST_PUSH(&arena, &folders, folder);
    return folder;
}

Bytes test_read_file(const char *path) {
    Error err;
    Bytes contents;
    REQUIRE_OK(file_read(&arena, path, SIZE_MAX, &contents, &err), err);
    return contents;
}

Launch test_launch(const char *line) {
    Error err;
    Launch launch;
    REQUIRE_OK(launch_parse(&arena, line, &launch, &err), err);
    return launch;
}
