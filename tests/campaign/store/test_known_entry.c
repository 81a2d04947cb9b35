#include "campaign/store/known_entry.h"
#include "core/base/file.h"
#include "tests/support/test.h"

static KnownEntry entry_of(const char *text) {
    Error err;
    KnownEntry entry;
    const char *path = path_join(test_arena(), test_folder(), "entry");
    REQUIRE_OK(file_write(path, bytes_of_string(text), &err) &&
                   known_entry_read(test_arena(), path, &entry, &err),
               err);
    return entry;
}

static const char *dispute_in(const char *text) {
    return entry_of(text).disputed;
}

TEST(the_description_is_the_comment_without_a_label) {
    KnownEntry entry = entry_of("; lanesmith: --block 1\r\n; v_perm is wrong: it loses a byte.\r\n"
                                "; affects: 19.1.7 22.1.8\r\n");
    assert_string_equal(entry.description, "v_perm is wrong: it loses a byte.");
    assert_string_equal(entry.newest_affected, "22.1.8");
    assert_null(entry_of("// lanesmith: --block 1\n// fixed-in: 13.5\n").description);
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
        cmocka_unit_test(the_description_is_the_comment_without_a_label),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
