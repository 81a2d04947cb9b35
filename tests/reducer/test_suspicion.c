/* A compiler's mistake is played by the reference, on a kernel with one constant changed. */
#include "reducer/probe.h"
#include "reducer/suspicion.h"
#include "tests/reducer/kernels.h"
#include "tests/support/test.h"

enum { CHAIN = 30, CULPRIT = 17, FIRST_ADDEND = 100 };

/* One output is the end of a chain of sums, and the other has the value that starts it. */
static Kernel chain_kernel(void) {
    Text text = {0};
    text_append(&text, "; lanesmith: --block 1 --arg u32=5 --arg u32[1] --arg u32[1]\n"
                       "target triple = \"x86_64-unknown-linux-gnu\"\n"
                       "define void @k(i32 %in, ptr %right, ptr %wrong) {\n"
                       "  %v0 = mul i32 %in, 3\n");
    for (uint32_t i = 1; i <= CHAIN; i++)
        text_printf(&text, "  %%v%u = add i32 %%v%u, %u\n", i, i - 1, FIRST_ADDEND + i);
    text_printf(&text,
                "  %%other = xor i32 %%v0, 1\n  store i32 %%other, ptr %%right\n"
                "  store i32 %%v%u, ptr %%wrong\n  ret void\n}\n",
                CHAIN);
    Kernel kernel = parsed_kernel(text_finish(&text, test_arena()).data);
    uint32_t last_id = 0;
    module_number_instrs(kernel.module, &last_id);
    return kernel;
}

static Judgement miscompile(const Kernel *kernel) {
    Kernel broken = kernel_copy(test_arena(), kernel);
    LIST_EACH(instr, &broken.module->functions.items->blocks.items->instrs) {
        if (string_equal(instr->opcode->name, "add") &&
            instr->operands[2].bits == FIRST_ADDEND + CULPRIT)
            instr->operands[2].bits = 0;
    }
    return (Judgement){VERDICT_MISCOMPILE, .expected = reference_outcome(kernel),
                       .actual = reference_outcome(&broken)};
}

static ReduceState analyse(const Kernel *kernel) {
    Judgement judgement = miscompile(kernel);
    return reduce_state_analyse(test_arena(), kernel, &judgement, 0);
}

TEST(a_right_output_clears_what_it_depends_on) {
    Kernel kernel = chain_kernel();
    ReduceState facts = analyse(&kernel);
    assert_int_equal(facts.suspicions[0][0], SUSPICION_LOW);
    assert_int_equal(facts.suspicions[0][CULPRIT], SUSPICION_HIGH);
    assert_int_equal(facts.suspicions[0][CHAIN + 1], SUSPICION_NONE);
    assert_int_equal(suspicion_count_high(&facts), CHAIN);
}

TEST(a_probe_leaves_a_few_suspects_with_the_culprit_among_them) {
    for (uint32_t attempt = 0; attempt < MOST_PROBES; attempt++) {
        Kernel kernel = chain_kernel(), probe;
        ReduceState facts = analyse(&kernel);
        REQUIRE(probe_build(&facts, attempt, test_arena(), &probe));
        Judgement judgement = miscompile(&probe);
        IndexList accused = {0};
        probe_read(test_arena(), &probe, &judgement, 0, &accused);
        probe_narrow_suspects(&accused, &facts);
        assert_int_equal(facts.suspicions[0][CULPRIT], SUSPICION_HIGH);
        assert_true(suspicion_count_high(&facts) <= (attempt ? CHAIN / 2 : 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_right_output_clears_what_it_depends_on),
        cmocka_unit_test(a_probe_leaves_a_few_suspects_with_the_culprit_among_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
