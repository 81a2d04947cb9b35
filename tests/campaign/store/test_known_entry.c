#include "campaign/store/known_entry.h"
#include "core/base/file.h"
#include "tests/support/test.h"

static const char *dispute_in(const char *text) {
    Error err;
    KnownEntry entry;
    const char *path = path_join(test_arena(), test_folder(), "entry");
    REQUIRE_OK(file_write(path, bytes_of_string(text), &err) &&
                   known_entry_read(test_arena(), path, &entry, &err),
               err);
    return entry.disputed;
}

TEST(a_dispute_is_read_from_the_opening_comments_only) {
    assert_string_equal(dispute_in("// verdict: miscompile\n// disputed: PTX 1.2: why\nret;\n"),
                        "PTX 1.2: why");
    assert_string_equal(dispute_in("; A cause.\r\n; disputed: LangRef\r\n"), "LangRef");
    assert_null(dispute_in("; It is not disputed: nobody could.\n"));
    assert_null(dispute_in("; verdict: crash\nret void\n; disputed: too late\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dispute_is_read_from_the_opening_comments_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
