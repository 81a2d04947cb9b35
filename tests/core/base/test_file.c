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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(replacing_leaves_only_the_new_file),
        cmocka_unit_test(failures_name_the_action_the_path_and_the_cause),
        cmocka_unit_test(removal_follows_no_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
