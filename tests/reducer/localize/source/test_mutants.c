#include <string.h>

#include "core/base/random.h"
#include "reducer/localize/source/mutants.h"
#include "tests/support/test.h"

/* Every mutant of the line as a whole text, each between two bars. */
static const char *all_mutants(const char *path, const char *source, uint32_t line) {
    Arena *arena = test_arena();
    Lexemes lexemes = lexemes_read(arena, path, bytes_of_string(source));
    MutantList mutants = mutants_of_line(arena, &lexemes, line);
    Text all = {0};
    LIST_EACH(mutant, &mutants) {
        text_printf(&all, "|%s|\n",
                    mutants_apply(arena, lexemes.text, &(MutantList){mutant, 1, 1}).data);
    }
    return text_finish(&all, arena).data;
}

TEST(each_rule_serves_several_languages) {
    static const struct {
        const char *path, *source, *mutant;
    } cases[] = {
        {"a.cpp", "x = a < b;", "|x = a <= b;|"},
        {"a.cpp", "if (a && f(b)) g();", "|if (f(b)) g();|"},
        {"a.cpp", "if (a) g();", "|if (!(a)) g();|"},
        {"a.py", "if a and b:\n  g()", "|if not (a and b):\n  g()|"},
        {"a.lua", "if (a) or b then", "|if 0 == 1 then|"},
        {"a.lua", "x = a == b or c ~= d", "|x = a ~= b or c ~= d|"},
        {"a.c", "m = 0xffULL;", "|m = 0xfeULL;|"},
        {"a.td", "def : Pat<(sub $a, g($b, 1))>;", "|def : Pat<(sub $a, g(1, $b))>;|"},
        {"a.dasc", "| mov RA, [RB+8]", "|| mov [RB+8], RA|"},
        {"a.dasc", "| je >1\n| jne >2", "|| jne >1\n| jne >2|"},
        {"a.c", "f(a,\n  b);\ng();", "|\ng();|"},
        {"a.c", "f(x, 1); g(y, 2);", "|f(y, 1); g(y, 2);|"},
        {"unknown", "return true", "|return false|"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(all_mutants(cases[i].path, cases[i].source, 1), cases[i].mutant);
    assert_contains(all_mutants("a.c", "if (a)\n  f();\ng();", 2), "|if (a)\n  ;\ng();|");
}

TEST(comments_strings_and_brackets_are_left_alone) {
    static const char *const cases[][2] = {
        {"a.c", "(\n// 1 + 2"},
        {"a.c", "(/*\n1 + 2 */"},
        {"a.c", "(\n\"1 \\\" + 2\""},
        {"a.py", "(\n# 1 + 2"},
        {"a.py", "(\"\"\"\n1 + 2\"\"\""},
        {"a.lua", "(--[[\n1 + 2]]"},
        {"a.lua", "(\n-- 1 + 2"},
        {"a.ll", "(\n; 1 + 2"},
        {"a.cpp", "(\nvector<int> *items"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(all_mutants(cases[i][0], cases[i][1], 2), "");
    assert_contains(all_mutants("a.rs", "f::<'a>(1)", 1), "|f::<'a>(2)|");
}

TEST(descriptions_are_one_printable_line) {
    Bytes text = bytes_of_string("f(\"\033[2J\",\n  b);");
    assert_string_equal(mutant_describe(test_arena(), text, &(Mutant){0, (uint32_t)text.size, ""}),
                        "f(\"?[2J\", b);  =>  (deleted)");
}

static void check_line(Arena *arena, const Lexemes *lexemes, uint32_t line) {
    MutantList mutants = mutants_of_line(arena, lexemes, line);
    LIST_EACH(mutant, &mutants) {
        REQUIRE(mutant->start < mutant->end && mutant->end <= lexemes->text.size);
        Bytes changed = mutants_apply(arena, lexemes->text, &(MutantList){mutant, 1, 1});
        assert_string_not_equal(changed.data, lexemes->text.data);
        assert_null(strchr(mutant_describe(arena, lexemes->text, mutant), '\n'));
    }
}

TEST(any_text_gives_mutants_within_it) {
    static const char *const paths[] = {"a.c", "a.py", "a.lua"};
    static const char *const pieces[] = {"(",  ")",  "[",  "]",    "{",  "}",    ",",    ";",  ":",
                                         "\n", "\n", " ",  "if ",  "a ", "ab ",  "0x",   "7 ", "&&",
                                         "=",  "\"", "\\", "then", "/*", "--[[", "\xff", " < "};
    Random random = random_seeded(1);
    for (unsigned round = 0; round < 3000; round++) {
        Arena arena = {0};
        Text text = {0};
        for (uint32_t count = random_below(&random, 24); count; count--)
            text_append(&text, RANDOM_PICK(&random, pieces));
        Lexemes lexemes =
            lexemes_read(&arena, RANDOM_PICK(&random, paths), text_finish(&text, &arena));
        for (uint32_t line = 1; line <= lexemes.line_count; line++)
            check_line(&arena, &lexemes, line);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_serves_several_languages),
        cmocka_unit_test(comments_strings_and_brackets_are_left_alone),
        cmocka_unit_test(descriptions_are_one_printable_line),
        cmocka_unit_test(any_text_gives_mutants_within_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
