#include <string.h>

#include "campaign/audit/answer.h"
#include "campaign/audit/chunks.h"
#include "core/base/random.h"
#include "tests/support/test.h"

enum { FUNCTIONS = 400, CHUNK_BYTES = 1000 };

static ChunkList cut(const char *text, size_t most_bytes) {
    ChunkList chunks = {0};
    chunks_cut(test_arena(), "f.c", bytes_of_string(text), most_bytes, &chunks);
    Text joined = {0};
    LIST_EACH(chunk, &chunks) {
        assert_in_range(strlen(chunk->text), 1, most_bytes);
        text_append(&joined, chunk->text);
    }
    assert_string_equal(text_finish(&joined, test_arena()).data, text);
    return chunks;
}

static const char *many_functions(void) {
    Text text = {0};
    for (int i = 0; i < FUNCTIONS; i++)
        text_printf(&text, "int f%d(void) {\n    int x = %d;\n\n    return x;\n}\n\n", i, i * i);
    return text_finish(&text, test_arena()).data;
}

TEST(cuts_between_definitions) {
    ChunkList chunks = cut(many_functions(), CHUNK_BYTES);
    LIST_EACH(chunk, &chunks) {
        assert_true(string_starts_with(chunk->text, "int f"));
    }
    assert_true(string_starts_with(chunks.items[0].place, "f.c:1-"));
    assert_true(string_ends_with(chunks.items[chunks.count - 1].place, "-2400"));
    assert_int_equal(cut("one line that is too long", 10).count, 3);
}

TEST(an_edit_changes_few_chunks) {
    ChunkList before = cut(many_functions(), CHUNK_BYTES);
    ChunkList after =
        cut(arena_printf(test_arena(), "/*%500s*/\n\n%s", "", many_functions()), CHUNK_BYTES);
    uint32_t kept = 0;
    LIST_EACH(chunk, &after) {
        LIST_EACH(old, &before) {
            kept += old->key == chunk->key;
        }
    }
    assert_in_range(after.count - kept, 1, after.count / 5);
}

static const char *kernels_of(const char *answer) {
    StringList kernels = answer_kernels(test_arena(), bytes_of_string(answer));
    Text joined = {0};
    LIST_EACH(kernel, &kernels) {
        text_printf(&joined, "[%s]", *kernel);
    }
    return text_finish(&joined, test_arena()).data;
}

TEST(finds_kernels_as_models_write_them) {
    static const char *const cases[][2] = {
        {"No bug; I would define it so.", ""},
        {"```c\nint x;\n```\n", ""},
        {"```PTX\na\n```\nand\n  ~~~llvm title\nb\n  ~~~\n", "[a\n][b\n]"},
        {"```\n.visible .entry k() {}\n```", "[.visible .entry k() {}\n]"},
        {"````ll\n```\n````\n", "[```\n]"},
        {"```llvm\r\ndefine\r\n```\r\n", "[define\r\n]"},
        {"```llvm\ncut of", "[cut of]"},
        {"So:\ndefine void @k() {\n}\ndeclare void @f()\nBye",
         "[define void @k() {\n}\ndeclare void @f()\n]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(kernels_of(cases[i][0]), cases[i][1]);
}

TEST(takes_a_bounded_part_of_any_answer) {
    static const char *const words[] = {"```",     "~~~", "llvm", "\n", "\n",
                                        "define ", "}",   "\xff", ""};
    for (uint64_t seed = 0; seed < 500; seed++) {
        Text answer = {0};
        for (uint64_t i = 0; i <= seed; i++) {
            const char *word = words[random_mix(seed, i) % COUNT_OF(words)];
            text_append_bytes(&answer, word, MAX_OF(strlen(word), 1));
        }
        StringList kernels = answer_kernels(test_arena(), text_finish(&answer, test_arena()));
        assert_in_range(kernels.count, 0, ANSWER_MOST_KERNELS);
    }
    const char *huge = arena_printf(test_arena(), "```llvm\n%*s", 2 * ANSWER_KERNEL_BYTES, "");
    assert_int_equal(strlen(kernels_of(huge)), ANSWER_KERNEL_BYTES + strlen("[]"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_between_definitions),
        cmocka_unit_test(an_edit_changes_few_chunks),
        cmocka_unit_test(finds_kernels_as_models_write_them),
        cmocka_unit_test(takes_a_bounded_part_of_any_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
