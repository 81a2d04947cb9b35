#include "core/kernel_file/parts.h"
#include "core/program/launch_flags.h"
#include "tests/support/test.h"

#define PTX ".entry k() {}\n"
#define IR "define void @k() {}\n"
#define CUDA "__global__ void k() {}\n"

static SourcePartList split(const char *path, const char *text) {
    SourcePartList parts;
    Error err;
    REQUIRE_OK(source_split(test_arena(), path, bytes_of_string(text), &parts, &err), err);
    return parts;
}

TEST(each_block_with_a_kernel_is_a_part_that_keeps_its_line_numbers) {
    SourcePartList parts = split("-", "```sh\nptxas k\n```\n1. ~~~llvm\n   " IR "   ~~~\n"
                                      "> ```\n> " PTX "> ```\n\n    " CUDA);
    assert_int_equal(parts.count, 3);
    assert_string_equal(parts.items[0].text.data, "\n\n\n\n   " IR);
    assert_string_equal(parts.items[1].text.data, "\n\n\n\n\n\n\n" PTX);
    assert_int_equal(parts.items[2].kind, SOURCE_CPP);
    assert_int_equal(parts.items[2].line, 11);
}

TEST(logs_and_machine_code_are_no_kernels) {
    const char *issue = "A `__global__` fails.\n```\nk.cu:3: 3 | " CUDA "  ~~~~^~~\n```\n"
                        "```\n.target sm_90\nMOV R1, R2;\n```\n```diff\n " IR "```\n";
    assert_false(source_holds_kernel("issue.md", bytes_of_string(issue)));
}

TEST(a_kernel_with_line_numbers_or_colours_is_not_overlooked) {
    assert_int_equal(split("-", "```\n 1 | " PTX "```\n```\n\x1b[1;31m" IR "```\n").count, 2);
}

TEST(a_fence_in_a_comment_or_string_leaves_the_source_whole) {
    static const char *const sources[][2] = {
        {"-", "/* Use:\n```\n__global__ void other() {}\n```\n*/\n" CUDA},
        {"-", CUDA "const char *help = R\"x(\n```\n" IR "```\n)x\";\n"},
        {"k.cu", "#if 0\n```\n" IR "```\n#endif\n" CUDA},
        {"-", "/*\n~~~~~~~~\n*/\n" PTX},
        {"k.md", PTX},
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        SourcePartList parts = split(sources[i][0], sources[i][1]);
        assert_int_equal(parts.count, 1);
        assert_string_equal(parts.items->text.data, sources[i][1]);
    }
}

TEST(launches_that_follow_their_kernels_stay_with_them) {
    SourcePartList parts = split("k.md", "```\n" PTX "```\n<!-- lanesmith: --block 1 -->\n"
                                         "```\n" IR "```\n```\n; lanesmith: --block 2\n```\n");
    assert_string_equal(parts.items[0].text.data, "\n" PTX "\n// lanesmith: --block 1 ");
    assert_string_equal(parts.items[1].text.data, "\n\n\n\n\n" IR "\n\n; lanesmith: --block 2");
}

static bool join(const char *text, LaunchFlags *flags, Error *err) {
    return launch_flags_from_comment(test_arena(), "k", bytes_of_string(text), flags, err);
}

TEST(launch_lines_are_joined_unless_they_contradict) {
    LaunchFlags flags;
    Error err;
    REQUIRE_OK(join("; lanesmith: --arg u32=1 \\\n; lanesmith: --arg u32=1 --block 4\n"
                    "; lanesmith: --arg u32=1 --block 4\n; lanesmith: --block 4 --arg u32=2\n",
                    &flags, &err),
               err);
    assert_int_equal(flags.launch.block.x, 4);
    assert_int_equal(flags.launch.args.count, 3);
    assert_false(join("; lanesmith: --block 4\n; lanesmith: --block 8\n", &flags, &err));
    assert_true(string_starts_with(err.message, "k:2:14: this gives another --block"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_block_with_a_kernel_is_a_part_that_keeps_its_line_numbers),
        cmocka_unit_test(logs_and_machine_code_are_no_kernels),
        cmocka_unit_test(a_kernel_with_line_numbers_or_colours_is_not_overlooked),
        cmocka_unit_test(a_fence_in_a_comment_or_string_leaves_the_source_whole),
        cmocka_unit_test(launches_that_follow_their_kernels_stay_with_them),
        cmocka_unit_test(launch_lines_are_joined_unless_they_contradict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
