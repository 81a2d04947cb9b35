#include "core/kernel_file/decode.h"
#include "core/kernel_file/load.h"
#include "tests/support/test.h"

#define RAW(literal)                                                                               \
    { literal, sizeof(literal) - 1 }

static const char *decoded(Bytes raw) {
    Bytes text;
    Error err;
    REQUIRE_OK(source_decode(test_arena(), "k", raw, &text, &err), err);
    return text.data;
}

TEST(every_way_of_saving_gives_the_same_text) {
    static const Bytes saved[] = {
        RAW("a b\nc\n"),
        RAW("a b\r\nc\r\n"),
        RAW("a b\rc\r"),
        RAW("\xef\xbb\xbf"
            "a b\nc\n"),
        RAW("a\xc2\xa0"
            "b\nc\xe2\x80\x8b\n"),
        RAW("\xff\xfe"
            "a\0\xa0\0b\0\r\0\n\0c\0\n\0"),
        RAW("\xfe\xff\0a\0 \0b\0\n\0c\0\n"),
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        assert_string_equal(decoded(saved[i]), "a b\nc\n");
}

TEST(a_surrogate_pair_becomes_one_character) {
    assert_string_equal(decoded((Bytes)RAW("\xfe\xff\xd8\x3d\xde\x00\x20\xac")),
                        "\xf0\x9f\x98\x80\xe2\x82\xac");
}

TEST(other_utf8_and_any_bytes_in_comments_stay) {
    static const char *const texts[] = {"voil\xc3\xa0\n", "ret; // caf\xe9\xa0, \xa0\n",
                                        "/* one\n \xa0 */\n", "ret void ; \xa0\xff\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(decoded(bytes_of_string(texts[i])), texts[i]);
}

TEST(a_file_in_another_encoding_is_refused_with_the_cause) {
    static const struct {
        Bytes raw;
        const char *message;
    } cases[] = {
        {RAW("a\0 \0b\0"), "k:1:2: a NUL byte"},
        {RAW("\0a\0 \0b"), "UTF-16 without a byte-order mark, save it as UTF-8"},
        {RAW("\xff\xfex\0y"), "is not UTF-16 at offset 4; save it as UTF-8"},
        {RAW("\xfe\xff\xd8\x3d\0x"), "is not UTF-16 at offset 2"},
        {RAW("// \xa0\n\xa0.version 8.0\n"), "k:2:1: byte 0xa0 is not UTF-8"},
        {RAW("//\xa0lanesmith: --block 4\n"), "k:1:3: byte 0xa0"},
        {RAW("Text\n\xa0```\n.entry k\n```\n"), "k:2:1: byte 0xa0"},
        {RAW("Text\n```\ndefine void @k() {\n\xa0ret void\n}\n```\n"), "k:4:1: byte 0xa0"},
        {RAW("; RUN: llc\xa0-O0\n"), "k:1:11: byte 0xa0"},
        {RAW(".version 8.0\n.entry k() { ret;\xa0}\n"), "Latin-1's non-breaking space, replace it"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        KernelFile file;
        Error err;
        assert_false(kernel_file_parse(test_arena(), "k", cases[i].raw, &file, &err));
        assert_contains(err.message, cases[i].message);
    }
}

TEST(latin1_is_accepted_where_it_is_no_code) {
    static const char *const texts[] = {
        "R\xe9sultat\xa0: faux\n```\n.version 8.0\n.target sm_90\n.entry k() { ret; }\n```\n",
        ".version 8.0\n.target sm_90\n.file 1 \"a\xa0;\xa0\"\n.entry k() { ret; }\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        KernelFile file;
        Error err;
        REQUIRE_OK(kernel_file_parse(test_arena(), "k", bytes_of_string(texts[i]), &file, &err),
                   err);
        assert_int_equal(module_instr_count(file.kernel.module), 1);
    }
}

TEST(a_kernel_in_a_refused_encoding_is_still_noticed) {
    assert_true(source_holds_kernel("k.txt", (Bytes)RAW(".\0e\0n\0t\0r\0y\0")));
    assert_true(source_holds_kernel("k.txt", (Bytes)RAW("\xa0.entry k")));
    assert_false(source_holds_kernel("k.o", (Bytes)RAW("ELF\0\n.entry k")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_text),
        cmocka_unit_test(a_surrogate_pair_becomes_one_character),
        cmocka_unit_test(other_utf8_and_any_bytes_in_comments_stay),
        cmocka_unit_test(a_file_in_another_encoding_is_refused_with_the_cause),
        cmocka_unit_test(latin1_is_accepted_where_it_is_no_code),
        cmocka_unit_test(a_kernel_in_a_refused_encoding_is_still_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
