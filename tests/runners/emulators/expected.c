#include "tests/runners/emulators/expected.h"

#include "core/base/file.h"
#include "core/base/random.h"
#include "core/ir/ir.h"
#include "core/kernel_file/load.h"
#include "generator/generator.h"
#include "tests/support/test.h"

struct KernelBatch {
    const char *target_text;
    Target target;
    Judge *judge;
    StringList names;
    LIST(Kernel) kernels;
};

KernelBatch *kernel_batch_open(const char *target) {
    KernelBatch *batch = ARENA_NEW(test_arena(), KernelBatch);
    Error err;
    batch->target_text = target;
    REQUIRE_OK(target_parse(test_arena(), target, &batch->target, &err), err);
    batch->judge = judge_open(&batch->target, &(JudgeOptions){RUNNER_EMULATOR}, &err);
    REQUIRE_OK(batch->judge, err);
    return batch;
}

static void add_kernel(KernelBatch *batch, const char *name, Kernel kernel) {
    LIST_PUSH(test_arena(), &batch->names, name);
    LIST_PUSH(test_arena(), &batch->kernels, kernel);
}

void kernel_batch_add_generated(KernelBatch *batch, const Language *language, unsigned count) {
    Arena *arena = test_arena();
    Arch arch = batch->target.arch;
    for (unsigned i = 0; i < count; i++) {
        GeneratorOptions options = {language, arch, random_mix(arch.number, i),
                                    .compiler_major =
                                        judge_print_options(batch->judge).compiler_major};
        add_kernel(batch, arena_printf(arena, "%s-%u", language == &ir_language ? "ir" : "ptx", i),
                   generate_kernel(arena, &options, NULL));
    }
}

void kernel_batch_add_folder(KernelBatch *batch, const char *folder, const char *prefix) {
    Arena *arena = test_arena();
    StringList names = {0};
    uint32_t before = batch->kernels.count;
    Error err;
    REQUIRE_OK(folder_list(arena, folder, &names, &err), err);
    LIST_EACH(name, &names) {
        if (!string_starts_with(*name, prefix))
            continue;
        KernelFile file;
        REQUIRE_OK(kernel_file_load(arena, path_join(arena, folder, *name), &file, &err), err);
        add_kernel(batch, *name, file.kernel);
    }
    REQUIRE(batch->kernels.count > before);
}

static bool is_row_for(const ExpectedFailure *row, const char *target, const char *kernel) {
    return string_equal(row->target, target) && string_equal(row->kernel, kernel);
}

/* Prints the difference, if there is one. */
static bool is_as_expected(const char *target, const char *kernel, const Judgement *judgement,
                           const ExpectedFailure *failures) {
    const ExpectedFailure *row = failures;
    while (row->target && !is_row_for(row, target, kernel))
        row++;
    Verdict expected = row->target ? row->verdict : VERDICT_AGREE;
    if (judgement->verdict == expected)
        return true;
    print_error("%s on %s: %s, not %s\n", kernel, target, verdict_name(judgement->verdict),
                verdict_name(expected));
    if (judgement->detail)
        print_error("    %s\n", judgement->detail);
    if (row->target)
        print_error("    the expected failure was: %s\n", row->reason);
    return false;
}

static unsigned count_stale_rows(const KernelBatch *batch, const ExpectedFailure *failures) {
    unsigned stale = 0;
    for (const ExpectedFailure *row = failures; row->target; row++) {
        REQUIRE(row->verdict != VERDICT_AGREE && row->reason);
        bool is_stale = string_equal(row->target, batch->target_text);
        LIST_EACH(name, &batch->names)
            is_stale &= !string_equal(row->kernel, *name);
        if (is_stale)
            print_error("%s on %s: there is no such kernel\n", row->kernel, row->target);
        stale += is_stale;
    }
    return stale;
}

void kernel_batch_expect(KernelBatch *batch, const ExpectedFailure *failures) {
    uint32_t count = batch->kernels.count;
    REQUIRE(count > 0);
    Judgement *judgements = ARENA_ARRAY(test_arena(), Judgement, count);
    Error err;
    REQUIRE_OK(
        judge_kernels(batch->judge, test_arena(), batch->kernels.items, count, 0, judgements, &err),
        err);
    judge_close(batch->judge);

    unsigned surprises = count_stale_rows(batch, failures);
    for (uint32_t i = 0; i < count; i++)
        surprises +=
            !is_as_expected(batch->target_text, batch->names.items[i], &judgements[i], failures);
    assert_int_equal(surprises, 0);
}
