/* A candidate that a compiler refuses costs its whole batch a bisection, so none may be ill-formed.
 */
#include <string.h>

#include "core/base/random.h"
#include "reducer/candidate.h"
#include "tests/reducer/kernels.h"
#include "tests/runners/hardware/executor/sessions.h"
#include "tests/support/test.h"

enum { SEEDS = 8, STEPS_OF_A_WALK = 12, TRIES = 30, MOST_EDITS = 4 };

typedef LIST(Kernel) KernelList;

static ReduceState analyse(Kernel *kernel) {
    uint32_t last_id = 0;
    module_number_instrs(kernel->module, &last_id);
    return reduce_state_analyse(test_arena(), kernel, &(Judgement){VERDICT_MISCOMPILE}, 0);
}

static bool build(const ReduceState *state, EditList edits, Kernel *candidate) {
    Interestingness criteria = {&(ReduceOptions){0}, .vetting = VETTING_FULL, .max_steps = 1000000};
    Size size;
    return candidate_build(&(CandidateBuilder){state, &criteria}, &edits, test_arena(), candidate,
                           &size) &&
           interestingness_admits(&criteria, candidate);
}

static EditList draw_edits(const ProposedEdits *all, Random *random) {
    EditList edits = {0};
    for (uint32_t count = random_between(random, 1, MOST_EDITS); count > 0; count--) {
        Edit edit = all->list.items[random_below(random, all->list.count)].edit;
        if (pass_of(&edit)->kind != PASS_ALONE || !edits.count)
            LIST_PUSH(test_arena(), &edits, edit);
        if (pass_of(edits.items)->kind == PASS_ALONE)
            break;
    }
    return edits;
}

/* Goes on from the largest candidate of each step, so that control flow lasts. */
static void walk(Kernel kernel, Random *random, KernelList *candidates) {
    for (uint32_t step = 0; step < STEPS_OF_A_WALK; step++) {
        ReduceState state = analyse(&kernel);
        ProposedEdits all = passes_propose(&state, test_arena());
        uint32_t first = candidates->count;
        for (uint32_t try = 0; try < TRIES && candidates->count < first + 2; try++) {
            Kernel candidate;
            if (build(&state, draw_edits(&all, random), &candidate))
                LIST_PUSH(test_arena(), candidates, candidate);
        }
        if (candidates->count == first)
            return;
        const Kernel *a = &candidates->items[first], *b = &candidates->items[candidates->count - 1];
        kernel = kernel_copy(test_arena(),
                             module_instr_count(a->module) > module_instr_count(b->module) ? a : b);
        kernel.launches.count = 1;
    }
}

static void assert_all_compile(const Target *target, const KernelList *candidates) {
    Error err;
    Judge *judge = judge_open(target, &(JudgeOptions){.runner = RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    Judgement *judgements = ARENA_ARRAY(test_arena(), Judgement, candidates->count);
    REQUIRE_OK(judge_kernels(judge, test_arena(), candidates->items, candidates->count,
                             JUDGE_BUILD_ONLY, judgements, &err),
               err);
    judge_close(judge);
    for (uint32_t i = 0; i < candidates->count; i++)
        if (judgements[i].verdict == VERDICT_REJECTED)
            fail_msg("%s\n%s", judgements[i].detail, kernel_text(&candidates->items[i]));
}

TEST(compilers_accept_whatever_random_edits_leave) {
    for (size_t kind = 0; kind < target_kind_count; kind++) {
        Target target = target_default(&target_kinds[kind], NULL);
        Random random = random_seeded(kind);
        KernelList candidates = {0};
        target.level = 0;
        for (uint64_t seed = kind; seed < SEEDS * target_kind_count; seed += target_kind_count)
            walk(random_kernel(seed, 40), &random, &candidates);
        assert_true(candidates.count > SEEDS * STEPS_OF_A_WALK / 2);
        assert_all_compile(&target, &candidates);
    }
}

static KernelList candidates_of(Kernel kernel, const Pass *pass, uint32_t variant) {
    ReduceState state = analyse(&kernel);
    ProposedEdits all = passes_propose(&state, test_arena());
    KernelList candidates = {0};
    LIST_EACH(proposal, &all.list) {
        Kernel candidate;
        if (pass_of(&proposal->edit) == pass && proposal->edit.variant == variant &&
            build(&state, (EditList){&proposal->edit, 1, 1}, &candidate))
            LIST_PUSH(test_arena(), &candidates, candidate);
    }
    return candidates;
}

static bool is_admitted(const char *body) {
    Interestingness criteria = {&(ReduceOptions){0}, .vetting = VETTING_FULL, .max_steps = 1000};
    Kernel kernel = ptx_kernel_around(body);
    return interestingness_admits(&criteria, &kernel);
}

TEST(no_candidate_reads_a_register_before_its_only_write) {
    assert_true(is_admitted("mov.u32 %r2, 1; xor.b32 %r3, %r2, 1; mov.u32 %r0, 0;"));
    assert_false(is_admitted("xor.b32 %r2, %r2, 1; mov.u32 %r0, 0;"));
    assert_false(is_admitted("xor.b32 %r3, %r2, 1; mov.u32 %r2, 1; mov.u32 %r0, 0;"));
    assert_false(is_admitted("xor.b32 %r3, %r2, 1; bra L; L: mov.u32 %r2, 1; mov.u32 %r0, 0;"));
    assert_true(is_admitted("setp.eq.u32 %p0, %r1, 0; @%p0 bra L; mov.u32 %r2, 1;"
                            "L: mov.u32 %r0, %r2;"));
}

TEST(inlining_keeps_what_a_kernel_computes) {
    uint32_t inlined = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Kernel kernel = random_kernel(seed, 100);
        KernelList candidates = candidates_of(kernel, &inline_pass, 0);
        LIST_EACH(candidate, &candidates) {
            assert_same_outputs(&kernel, candidate);
            inlined++;
        }
    }
    assert_true(inlined >= 4);
}

static Kernel promoted(Kernel kernel) {
    KernelList candidates = candidates_of(kernel, &promote_pass, 0);
    Kernel result = candidates.count ? candidates.items[0] : kernel;
    assert_int_equal(candidates.count, 1);
    assert_same_outputs(&kernel, &result);
    return result;
}

static uint32_t count_in_text(const Kernel *kernel, const char *word) {
    uint32_t count = 0;
    for (const char *at = kernel_text(kernel); (at = strstr(at, word)); at++)
        count++;
    return count;
}

TEST(promotion_keeps_what_ir_computes_and_an_array_with_a_computed_index) {
    Kernel kernel = promoted(parsed_kernel(
        "; lanesmith: --block 2 --arg u32[2]\n"
        "target triple = \"amdgcn-amd-amdhsa\"\n"
        "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
        "entry:\n"
        "  %pair = alloca {i32, [2 x i16]}, addrspace(5)\n"
        "  %copy = alloca {i32, [2 x i16]}, align 8, addrspace(5)\n"
        "  %ref = alloca ptr, addrspace(5)\n  %table = alloca [2 x i32], addrspace(5)\n"
        "  %flat = addrspacecast ptr addrspace(5) %pair to ptr\n"
        "  call void @llvm.lifetime.start.p5(ptr addrspace(5) %pair)\n"
        "  call void @llvm.memset.p0.i64(ptr %flat, i8 1, i64 8, i1 false)\n"
        "  store ptr %flat, ptr addrspace(5) %ref\n"
        "  store [2 x i32] [i32 5, i32 9], ptr addrspace(5) %table\n"
        "  %t = call i32 @llvm.amdgcn.workitem.id.x()\n"
        "  %row = getelementptr i32, ptr addrspace(5) %table, i32 %t\n  br label %loop\n"
        "loop:\n"
        "  %p = load ptr, ptr addrspace(5) %ref\n  %sum = load i32, ptr %p\n"
        "  %step = load i32, ptr addrspace(5) %row\n  %next = mul i32 %sum, %step\n"
        "  store i32 %next, ptr %p\n"
        "  %high = getelementptr {i32, [2 x i16]}, ptr %p, i32 0, i32 1, i32 1\n"
        "  %trips = load i16, ptr %high\n  %more = add i16 %trips, 1\n"
        "  store i16 %more, ptr %high\n"
        "  %again = icmp ult i16 %more, 260\n  br i1 %again, label %loop, label %done\n"
        "done:\n"
        "  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) %copy, ptr %flat, i64 8, i1 false)\n"
        "  %fields = load {i32, [2 x i16]}, ptr addrspace(5) %copy\n"
        "  %first = extractvalue {i32, [2 x i16]} %fields, 0\n"
        "  %tail = getelementptr i8, ptr addrspace(5) %copy, i32 4\n"
        "  %halves = load float, ptr addrspace(5) %tail\n  %bits = bitcast float %halves to i32\n"
        "  %mixed = xor i32 %first, %bits\n"
        "  %at = getelementptr i32, ptr addrspace(1) %out, i32 %t\n"
        "  store i32 %mixed, ptr addrspace(1) %at\n  ret void\n}\n"));
    assert_int_equal(count_in_text(&kernel, "alloca"), 1);
    assert_int_equal(count_in_text(&kernel, "alloca [2 x i32]"), 1);
    assert_int_equal(count_in_text(&kernel, "phi"), 2);
}

TEST(promotion_keeps_what_generated_ir_computes) {
    uint32_t count = 0;
    for (uint64_t seed = 0; seed < 80; seed++) {
        Kernel kernel = random_kernel(seed, 60);
        if (string_equal(kernel.module->language->name, "PTX"))
            continue;
        KernelList candidates = candidates_of(kernel, &promote_pass, 0);
        LIST_EACH(candidate, &candidates) {
            assert_same_outputs(&kernel, candidate);
            count++;
        }
    }
    assert_true(count >= 2);
}

TEST(promotion_empties_a_depot_whose_accesses_overlap) {
    Kernel kernel = promoted(ptx_kernel_around(
        "{ .local .align 8 .b8 depot[32]; .reg .b64 %SPL, %SP, %w, %ref;"
        "mov.u64 %SPL, depot; cvta.local.u64 %SP, %SPL;"
        "st.u32 [%SP], %r1; st.u32 [%SP+4], 200; ld.u64 %w, [%SP]; st.u64 [%SP+8], %w;"
        "add.u64 %ref, %SP, 8; st.u64 [%SP+16], %ref; st.u8 [%SP+24], %r1;"
        "TOP: ld.u64 %w, [%SP+16]; ld.v2.u32 {%r2, %r3}, [%w]; mul.lo.u32 %r2, %r2, %r1;"
        "setp.lt.u32 %p0, %r2, %r3; @%p0 st.local.u8 [depot+24], 0xf0; st.u32 [%w], %r2;"
        "@%p0 bra TOP; ld.s8 %r4, [%SP+24]; add.u32 %r0, %r2, %r4; }"));
    assert_int_equal(count_in_text(&kernel, "depot"), 0);
}

TEST(an_input_holds_what_each_thread_computed) {
    Kernel kernel = parsed_kernel("; lanesmith: --grid 2 --block 3 --arg u32[6]\n"
                                  "target triple = \"amdgcn-amd-amdhsa\"\n"
                                  "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n"
                                  "  %t = call i32 @llvm.amdgcn.workitem.id.x()\n"
                                  "  %b = call i32 @llvm.amdgcn.workgroup.id.x()\n"
                                  "  %first = mul i32 %b, 3\n  %i = add i32 %first, %t\n"
                                  "  %odd = trunc i32 %i to i3\n  %x = sext i3 %odd to i32\n"
                                  "  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i\n"
                                  "  store i32 %x, ptr addrspace(1) %at\n  ret void\n}\n");
    KernelList candidates = candidates_of(kernel, &to_input_pass, 0);
    assert_int_equal(candidates.count, 6);
    LIST_EACH(candidate, &candidates) {
        assert_same_outputs(&kernel, candidate);
    }
}

TEST(a_window_leaves_its_loop_behind_with_a_launch_for_each_trip) {
    Kernel kernel = ptx_kernel_around("mov.b32 %r0, 1; TOP: mul.lo.u32 %r0, %r0, %r1;"
                                      "setp.lt.u32 %p0, %r0, 300; @%p0 bra TOP;");
    uint32_t found = 0;
    KernelList candidates = candidates_of(kernel, &extract_pass, 0);
    LIST_EACH(candidate, &candidates) {
        const char *text = kernel_text(candidate);
        assert_null(strstr(text, "bra"));
        if (!strstr(text, "mul") || strstr(text, "setp"))
            continue;
        assert_int_equal(candidate->launches.count, 3);
        assert_contains(text, "--arg u32=1 --arg u32=7 --arg u32[1]");
        found++;
    }
    assert_int_equal(found, 1);
}

TEST(narrowing_keeps_one_lane_or_half_the_width) {
    Kernel kernel = parsed_kernel("; lanesmith: --block 1 --arg u64[2]=3,4\n"
                                  "target triple = \"x86_64-unknown-linux-gnu\"\n"
                                  "define void @k(ptr %p) {\n  %v = load <2 x i64>, ptr %p\n"
                                  "  %w = mul <2 x i64> %v, <i64 5, i64 6>\n"
                                  "  store <2 x i64> %w, ptr %p\n  ret void\n}\n");
    KernelList lanes = candidates_of(kernel, &narrow_pass, 0),
               halves = candidates_of(kernel, &narrow_pass, 1);
    REQUIRE(lanes.count == 2 && halves.count == 1);
    assert_contains(kernel_text(&lanes.items[1]), "--arg u64=4");
    assert_contains(kernel_text(&lanes.items[1]), "mul i64 %port0, 6");
    assert_contains(kernel_text(halves.items), "mul <2 x i32>");
}

static void assert_becomes(Kernel kernel, uint32_t variant, const char *plain) {
    KernelList candidates = candidates_of(kernel, &plain_pass, variant);
    REQUIRE(candidates.count == 1);
    assert_contains(kernel_text(candidates.items), plain);
}

TEST(a_fused_instruction_becomes_one_that_it_contains) {
    assert_becomes(ptx_kernel_around("mad24.hi.u32 %r0, %r1, 1, 5;"), 0, "mul.hi.u32 %r0, %r1, 1;");
    assert_becomes(ptx_kernel_around("mad24.hi.u32 %r0, %r1, 1, 5;"), 1, "add.u32 %r0, %r1, 5;");
    assert_becomes(ptx_kernel_around("mul24.lo.s32 %r0, %r1, 3;"), 0, "mul.lo.s32 %r0, %r1, 3;");
    assert_becomes(parsed_kernel("; lanesmith: --block 1 --arg f32[2]=3,4\n"
                                 "target triple = \"x86_64-unknown-linux-gnu\"\n"
                                 "define void @k(ptr %p) {\n  %v = load <2 x float>, ptr %p\n"
                                 "  %s = call nsz float @llvm.vector.reduce.fadd(float 1.0, "
                                 "<2 x float> %v)\n"
                                 "  store float %s, ptr %p\n  ret void\n}\n"),
                   0, "fadd nsz float 0x3FF0000000000000, %port1");
}

int main(int argc, char **argv) {
    serve_if_executor(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compilers_accept_whatever_random_edits_leave),
        cmocka_unit_test(no_candidate_reads_a_register_before_its_only_write),
        cmocka_unit_test(inlining_keeps_what_a_kernel_computes),
        cmocka_unit_test(promotion_keeps_what_ir_computes_and_an_array_with_a_computed_index),
        cmocka_unit_test(promotion_keeps_what_generated_ir_computes),
        cmocka_unit_test(promotion_empties_a_depot_whose_accesses_overlap),
        cmocka_unit_test(an_input_holds_what_each_thread_computed),
        cmocka_unit_test(a_window_leaves_its_loop_behind_with_a_launch_for_each_trip),
        cmocka_unit_test(narrowing_keeps_one_lane_or_half_the_width),
        cmocka_unit_test(a_fused_instruction_becomes_one_that_it_contains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
