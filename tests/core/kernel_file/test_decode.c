#include "core/kernel_file/decode.h"
#include "tests/support/test.h"

#define RAW(literal)                                                                               \
    { literal, sizeof(literal) - 1 }

TEST(every_way_of_saving_gives_the_same_text) {
    static const Bytes saved[] = {
        RAW("a b\nc\n"),
        RAW("a b\r\nc\r\n"),
        RAW("a b\rc\r"),
        RAW("\xef\xbb\xbf"
            "a b\nc\n"),
        RAW("a\xc2\xa0"
            "b\nc\xe2\x80\x8b\n"),
        RAW("a\xa0"
            "b\nc\n"),
        RAW("\xff\xfe"
            "a\0\xa0\0b\0\r\0\n\0c\0\n\0"),
        RAW("\xfe\xff\0a\0 \0b\0\n\0c\0\n"),
        RAW("a\0 \0b\0\n\0c\0\n\0"),
    };
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        assert_string_equal(source_decode(test_arena(), saved[i]).data, "a b\nc\n");
}

TEST(other_utf8_stays) {
    const char *text = "// voil\xc3\xa0\n";
    assert_string_equal(source_decode(test_arena(), bytes_of_string(text)).data, text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_gives_the_same_text),
        cmocka_unit_test(other_utf8_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
