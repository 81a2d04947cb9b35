#include <limits.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/test.h"

TEST(replacing_leaves_only_the_new_file) {
    Error err;
    const char *folder = path_join(test_arena(), test_folder(), "a/b"),
               *path = path_join(test_arena(), folder, "file");
    REQUIRE_OK(folder_create(folder, &err), err);
    REQUIRE_OK(file_replace(path, bytes_of_string("old"), &err), err);
    REQUIRE_OK(file_replace(path, bytes_of_string("new"), &err), err);
    assert_string_equal(test_read_file(path).data, "new");
    assert_int_equal(unlink(path), 0);
    assert_int_equal(rmdir(folder), 0);
}

TEST(failures_name_the_action_the_path_and_the_cause) {
    Error err;
    Bytes contents;
    assert_false(file_write("/dev/full", bytes_of_string("x"), &err));
    assert_string_equal(err.message, "cannot write /dev/full: No space left on device");
    assert_false(file_read(test_arena(), "/dev/zero", 1000, &contents, &err));
    assert_string_equal(err.message, "/dev/zero is larger than the limit of 1000 bytes");
}

TEST(removal_follows_no_link) {
    Error err;
    const char *doomed = test_folder(), *kept = path_join(test_arena(), test_folder(), "kept");
    REQUIRE_OK(file_write(kept, bytes_of_string("x"), &err), err);
    assert_int_equal(
        symlink(path_folder(test_arena(), kept), path_join(test_arena(), doomed, "link")), 0);
    REQUIRE_OK(folder_remove(doomed, &err), err);
    assert_false(file_exists(doomed));
    assert_true(file_exists(kept));
}

TEST(only_the_drafts_of_ended_writers_on_this_host_are_removed) {
    Error err;
    Arena *arena = test_arena();
    const char *top = test_folder();
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    const char *ended = arena_printf(arena, "%s.%d.tmp", host, INT_MAX);
    const struct {
        const char *name;
        bool stays;
    } files[] = {
        {arena_printf(arena, ".file.%s", ended), false},
        {arena_printf(arena, "a/b/.file.%s", ended), false},
        {arena_printf(arena, "a/.draft.%s/file", ended), false},
        {arena_printf(arena, ".file.%s", file_draft_suffix(arena)), true},
        {arena_printf(arena, ".file.other-%s", ended), true},
        {arena_printf(arena, "file.%s", ended), true},
        {".tmp", true},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *path = path_join(arena, top, files[i].name);
        REQUIRE_OK(folder_create(path_folder(arena, path), &err), err);
        REQUIRE_OK(file_write(path, bytes_of_string("x"), &err), err);
    }
    folder_remove_orphaned_drafts(top);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_int_equal(file_exists(path_join(arena, top, files[i].name)), files[i].stays);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replacing_leaves_only_the_new_file),
        cmocka_unit_test(failures_name_the_action_the_path_and_the_cause),
        cmocka_unit_test(removal_follows_no_link),
        cmocka_unit_test(only_the_drafts_of_ended_writers_on_this_host_are_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
