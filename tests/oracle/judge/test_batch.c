#include <stdlib.h>

#include "core/kernel_file/load.h"
#include "oracle/judge/judge.h"
#include "tests/runners/hardware/executor/sessions.h"
#include "tests/support/test.h"

/* Multiplies its input by `factor`, in `threads` threads of which four have an input. */
static Kernel multiplying(uint32_t factor, uint32_t threads) {
    KernelFile file;
    Error err;
    REQUIRE_OK(kernel_file_load(test_arena(), "tests/cli/data/triple.ptx", &file, &err), err);
    LIST_EACH(instr, &file.kernel.module->functions.items[0].blocks.items[0].instrs) {
        if (string_starts_with(instr->opcode->name, "mul"))
            instr->operands[2].bits = factor;
    }
    file.kernel.launches.items[0].block.x = threads;
    file.kernel.original = (Bytes){0};
    return file.kernel;
}

TEST(one_bad_kernel_does_not_cost_the_others) {
    const Kernel kernels[] = {multiplying(11, 4), multiplying(66, 4), multiplying(13, 5),
                              multiplying(77, 4), multiplying(15, 4)};
    static const Verdict verdicts[] = {VERDICT_AGREE, VERDICT_COMPILER_CRASH, VERDICT_UNDEFINED,
                                       VERDICT_MISCOMPILE, VERDICT_AGREE};
    setenv("FAULT", "crash", 1);
    setenv("FAULT_ON", ", 66;", 1);
    setenv("FAULT_EDIT", "s/, 77;/, 78;/", 1);
    Target target;
    Error err;
    REQUIRE_OK(target_parse(test_arena(), "ptxas@tests/support/bin/faulty-ptxas", &target, &err),
               err);
    Judge *judge = judge_open(&target, &(JudgeOptions){.runner = RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    Judgement judgements[COUNT_OF(kernels)];
    REQUIRE_OK(judge_kernels(judge, test_arena(), kernels, COUNT_OF(kernels), JUDGE_REPLAY,
                             judgements, &err),
               err);
    judge_close(judge);
    for (size_t i = 0; i < COUNT_OF(kernels); i++)
        assert_string_equal(verdict_name(judgements[i].verdict), verdict_name(verdicts[i]));
    assert_string_equal(judgements[3].detail,
                        "argument 1[0] is 0x0000004e and should be 0x0000004d; 4 elements differ");
    assert_int_equal(judgements[3].evidence, EVIDENCE_EMULATED);
    assert_memory_equal(judgements[4].actual.buffers[1].bytes,
                        ((uint32_t[]){15, 30, 45, 0x80000000}), 16);
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_bad_kernel_does_not_cost_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
