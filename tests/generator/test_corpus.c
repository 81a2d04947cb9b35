#include "core/base/file.h"
#include "core/kernel_file/load.h"
#include "oracle/reference/reference.h"
#include "tests/generator/rows.h"
#include "tests/support/test.h"

#define CORPUS "corpus/ptx"

typedef LIST(KernelFile) KernelFiles;

static KernelFiles load_corpus(void) {
    Arena *arena = test_arena();
    StringList names = {0};
    KernelFiles files = {0};
    Error err;
    REQUIRE_OK(folder_list(arena, CORPUS, &names, &err), err);
    LIST_EACH(name, &names) {
        KernelFile file;
        REQUIRE_OK(kernel_file_load(arena, path_join(arena, CORPUS, *name), &file, &err), err);
        LIST_PUSH(arena, &files, file);
    }
    REQUIRE(files.count > 0);
    return files;
}

TEST(each_kernel_has_one_right_answer) {
    KernelFiles files = load_corpus();
    LIST_EACH(file, &files) {
        Error err;
        Outcome outcome;
        REQUIRE(file->kernel.launches.count == 1);
        REQUIRE_OK(reference_run(test_arena(), file->kernel.module, file->kernel.launches.items,
                                 &(ReferenceOptions){0}, &outcome, &err),
                   err);
        if (outcome.status != RUN_OK || outcome.detail)
            fail_msg("%s: %s", file->path, outcome.detail);
    }
}

TEST(the_kernels_use_every_exact_row) {
    KernelFiles files = load_corpus();
    RowSet seen = {0};
    Arch arch;
    Error err;
    LIST_EACH(file, &files)
        row_set_add_module(&seen, file->kernel.module);
    REQUIRE_OK(arch_parse(ARCH_NVIDIA, "sm_100a", &arch, &err), err);
    assert_exact_rows_covered(&seen, &arch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_has_one_right_answer),
        cmocka_unit_test(the_kernels_use_every_exact_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
