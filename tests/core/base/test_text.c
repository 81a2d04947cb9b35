#include "core/base/json.h"
#include "core/base/process.h"
#include "core/base/terminal.h"
#include "tests/support/test.h"

TEST(quoted_words_reach_a_shell_unchanged) {
    static const char *const words[] = {"plain",  "",  "two words", "it's",  "$(false)",
                                        "u32[4]", "~", "a\nb",      "`x`;\\"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Text script = {0};
        text_append_command(&script, (const char *const[]){"printf", "<%s>", words[i], NULL});
        ProcessSpec spec = {.argv = (const char *const[]){"sh", "-c", text_string(&script), NULL}};
        ProcessResult result;
        Error err;
        REQUIRE_OK(process_run(test_arena(), &spec, &result, &err), err);
        assert_string_equal(result.output.data, arena_printf(test_arena(), "<%s>", words[i]));
        text_free(&script);
    }
}

TEST(numbers_are_read_whole_or_not_at_all) {
    static const char *const bad[] = {"",   "0x", "-1",  "+1",
                                      " 1", "1 ", "1e3", "18446744073709551616"};
    uint64_t value;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(string_to_u64(bad[i], &value));
    assert_true(string_to_u64("010", &value));
    assert_int_equal(value, 10);
    assert_true(string_to_u64("0xffffffffffffffff", &value));
    assert_int_equal(value, UINT64_MAX);
}

TEST(an_error_points_at_its_place) {
    const char *text = "one\n\ttwo \033three\nfour";
    Error err;
    error_set_at(&err, "k.ptx", text, text + 10, "bad %s", "word");
    assert_string_equal(err.message, "k.ptx:2:7: bad word\n   two  three\n        ^");
}

TEST(json_keeps_text_that_is_not_utf8) {
    json_t *value = json_text("caf\xe9.ptx");
    assert_string_equal(json_string_value(value), "caf?.ptx");
    json_decref(value);
}

static int print_byte_by_byte(void *text) {
    Error err;
    if (!terminal_escape_streams(&err))
        return 1;
    for (const char *c = text; *c; c++)
        fputc(*c, stderr);
    return 0;
}

TEST(a_character_is_judged_whole_even_if_it_is_printed_in_parts) {
    char text[] = "\xe2\x82\xac\t\xe2\x80\x8f \xc0\x9b \xe0\x80\x9b \xe2\x1b\x7f\n";
    ProcessSpec spec = {(const char *const[]){"print", NULL}, .function = print_byte_by_byte,
                        .context = text};
    ProcessResult result;
    Error err;
    REQUIRE_OK(process_run(test_arena(), &spec, &result, &err), err);
    assert_string_equal(result.errors.data,
                        "\xe2\x82\xac\t\\u200f \\xc0\\x9b \\xe0\\x80\\x9b \\xe2\\x1b\\u007f\n");
}

TEST(what_is_not_a_whole_utf8_character_is_escaped) {
    static const char *const cases[][2] = {
        {"\xf0\x9f\x98\x80\xc2\x9b", "\xf0\x9f\x98\x80\\u009b"},
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"},
        {"\xf8\x88\x80\x80\x80", "\\xf8\\x88\\x80\\x80\\x80"},
        {"\xf0x", "\\xf0x"},
        {"x\xe2\x82", "x\\xe2\\x82"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = {0};
        text_append_visible(&text, bytes_of_string(cases[i][0]));
        assert_string_equal(text_finish(&text, test_arena()).data, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quoted_words_reach_a_shell_unchanged),
        cmocka_unit_test(numbers_are_read_whole_or_not_at_all),
        cmocka_unit_test(an_error_points_at_its_place),
        cmocka_unit_test(json_keeps_text_that_is_not_utf8),
        cmocka_unit_test(a_character_is_judged_whole_even_if_it_is_printed_in_parts),
        cmocka_unit_test(what_is_not_a_whole_utf8_character_is_escaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
