/* Each case has a kernel, and another whose code is traced in its place: the mistake, written out.
 */
#include "core/ir/ir.h"
#include "core/ptx/ptx.h"
#include "oracle/reference/reference.h"
#include "reducer/localize/trace/wrong_value.h"
#include "tests/support/test.h"

typedef struct Case {
    const char *source, *compiled; /* from the words %a and %b to the word %r */
    const char *launch;            /* but for the output */
    const char *first;             /* its kind, opcode and modifiers */
    const char *description;       /* or NULL */
    const char *slice;             /* its opcodes, or NULL */
} Case;

#define ARGS(a, b) "--block 1 --arg u32=" #a " --arg u32=" #b
#define WARP(a, b) "--block 32 --arg u32=" #a " --arg u32=" #b
#define MIXED "mad.lo.s32 %u, %t, 33, %b; xor.b32 %r, %u, 0x5bd1e995;"
#define NEIGHBOUR                                                                                  \
    "mov.u32 %u, cells; mad.lo.u32 %v, %i, 4, %u; st.shared.u32 [%v], %t; bar.sync 0;"             \
    "xor.b32 %v, %i, 1; mad.lo.u32 %v, %v, 4, %u; ld.shared.u32 %r, [%v];"

/* clang-format off */
static const Case ptx_cases[] = {
    {"shr.s32 %r, %a, 9;", "shr.u32 %r, %a, 9;", ARGS(0x80000000, 0),
     "computed SHF .HI .R .U32", "gives 0x00400000 in place of 0xffc00000"},
    /* Consumers are passed over. */
    {"shr.s32 %t, %a, 9;" MIXED, "shr.u32 %t, %a, 9;" MIXED, ARGS(0x80000000, 0),
     "computed SHF .HI .R .U32", "gives 0x00400000 in place of 0xffc00000"},
    /* The wrong value is 0, as is much else. */
    {"max.f32 %t, %a, 0f80000000; min.f32 %r, %t, 0f3F800000;", "cvt.sat.f32.f32 %r, %a;",
     ARGS(0xbf800000, 0), "computed FADD .SAT", "gives 0x00000000 in place of 0x80000000"},
    {"setp.lt.s32 %p, %a, %b; selp.b32 %r, 3, 77, %p;",
     "setp.lt.u32 %p, %a, %b; selp.b32 %r, 3, 77, %p;", ARGS(0x80000000, 0),
     "computed ISETP .AND .GE .U32", "gives true in place of false"},
    {"shl.b32 %r, 0x1234, 64;", "mov.b32 %r, 0x1234;", ARGS(0, 0),
     "constant IMAD .MOV .U32", "gives the constant 0x00001234 in place of 0x00000000", "IMAD STG"},
    {"abs.s32 %r, %a;", "mov.b32 %r, %a;", ARGS(0xffffffff, 0),
     "passed-through STG", "takes the earlier value 0xffffffff in place of 0x00000001"},
    {"abs.s32 %t, %a; mul.lo.s32 %r, %t, %b;", "mul.lo.s32 %r, %a, %b;", ARGS(0xffffffff, 5),
     "computed IMAD", "takes the earlier value 0xffffffff in place of 0x00000001"},
    /* Through another lane, and through shared memory. */
    {"mad.lo.s32 %u, %i, 77777, %a; shr.s32 %t, %u, 9; shfl.sync.bfly.b32 %r, %t, 1, 31, -1;",
     "mad.lo.s32 %u, %i, 77777, %a; shr.u32 %t, %u, 9; shfl.sync.bfly.b32 %r, %t, 1, 31, -1;",
     WARP(0x80000000, 0), "computed SHF .HI .R .U32"},
    {"mad.lo.s32 %u, %i, 77777, %a; shr.s32 %t, %u, 9;" NEIGHBOUR,
     "mad.lo.s32 %u, %i, 77777, %a; shr.u32 %t, %u, 9;" NEIGHBOUR, WARP(0x80000000, 0),
     "computed SHF .HI .R .U32"},
    /* A store is missing. */
    {"mov.b32 %r, %b;", "setp.gt.u32 %p, %a, 5; @%p exit; mov.b32 %r, %b;", ARGS(9, 1),
     "control ISETP .AND .GT .U32", "sends this thread the wrong way"},
    /* Too long a run for one trace, so only one block is traced. */
    {"mul.lo.s32 %r, %a, 77;", "mul.lo.s32 %r, %a, 78;", "--grid 7000 " ARGS(1, 0), "computed IMAD"},
};

#define BYTES(extend)                                                                              \
    "%x = trunc i32 %a to i8\n%y = " extend " i8 %x to i32\n%z = mul i32 %y, %b\n"                 \
    "%r = xor i32 %z, 1234567"
#define IN_LANE(shift)                                                                             \
    "%x = mul i32 %i, %b\n%y = add i32 %x, %a\n%z = " shift " i32 %y, 9\n"
#define SQUARE "%y = add i32 %i, %b\n%z = mul i32 %y, %y\n"
#define NEXT_LANE "%r = call i32 @llvm.amdgcn.ds.swizzle(i32 %z, i32 1055)"

static const Case ir_cases[] = {
    {BYTES("sext"), BYTES("zext"), ARGS(0x180, 3),
     "computed s_and_b32", "gives 0x00000080 in place of 0xffffff80",
     "s_load_dwordx4 s_and_b32 s_mul_i32 s_xor_b32 v_mov_b32 global_store_dword"},
    {"%x = bitcast i32 %a to float\n%y = fsub float 0.0, %x\n%z = fmul float %y, 3.5\n"
     "%r = bitcast float %z to i32",
     "%x = bitcast i32 %a to float\n%y = call float @llvm.fabs.f32(float %x)\n"
     "%z = fmul float %y, -3.5\n%r = bitcast float %z to i32", ARGS(0, 0),
     "computed v_mul_f32 abs", "gives 0x80000000 in place of 0x00000000"},
    /* A lane's bit of a mask. */
    {IN_LANE("ashr") "%c = icmp slt i32 %z, %b\n%r = select i1 %c, i32 %y, i32 7",
     IN_LANE("ashr") "%c = icmp ult i32 %z, %b\n%r = select i1 %c, i32 %y, i32 7",
     WARP(0x80000000, 3), "computed v_cmp_gt_u32", "gives false in place of true"},
    {IN_LANE("ashr") NEXT_LANE, IN_LANE("lshr") NEXT_LANE, WARP(0x80000000, 77777),
     "computed v_lshrrev_b32"},
    {SQUARE "%r = add i32 %z, %a",
     SQUARE "%u = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %z)\n%r = add i32 %u, %a",
     WARP(0, 16), "uniform v_readfirstlane_b32",
     "gives all lanes 0x00000100, where this one has 0x00000121"},
};
/* clang-format on */

static const char ptx_frame[] =
    ".version 8.0\n.target sm_90\n.address_size 64\n"
    ".entry k(.param .b32 a, .param .b32 b, .param .b64 out) {\n"
    ".reg .b32 %%a, %%b, %%r, %%t, %%u, %%v, %%i; .reg .b64 %%o; .reg .pred %%p;\n"
    ".shared .align 4 .b32 cells[32];\n"
    "ld.param.b32 %%a, [a]; ld.param.b32 %%b, [b]; mov.u32 %%i, %%tid.x;\n%s\n"
    "mov.u32 %%u, %%ctaid.x; add.u32 %%i, %%i, %%u;\n"
    "ld.param.b64 %%o, [out]; mad.wide.u32 %%o, %%i, 4, %%o; st.global.b32 [%%o], %%r; ret;\n}\n";
static const char ir_frame[] =
    "target triple = \"amdgcn-amd-amdhsa\"\n"
    "define amdgpu_kernel void @k(i32 %%a, i32 %%b, ptr addrspace(1) %%out) {\n"
    "%%i = call i32 @llvm.amdgcn.workitem.id.x()\n%s\n"
    "%%o = getelementptr i32, ptr addrspace(1) %%out, i32 %%i\n"
    "store i32 %%r, ptr addrspace(1) %%o\nret void\n}\n";

static Kernel make_kernel(const Target *target, const Case *test, const char *body) {
    Arena *arena = test_arena();
    bool is_ptx = target->arch.family == ARCH_NVIDIA;
    Source source = {"case",
                     bytes_of_string(arena_printf(arena, is_ptx ? ptx_frame : ir_frame, body)),
                     &target->arch};
    Error err;
    Kernel kernel = {(is_ptx ? &ptx_language : &ir_language)->read(arena, &source, &err)};
    REQUIRE_OK(kernel.module, err);
    Launch launch = test_launch(test->launch);
    LIST_PUSH(arena, &kernel.launches,
              test_launch(arena_printf(arena, "%s --arg u32[%u]", test->launch,
                                       dim3_volume(launch.grid) * dim3_volume(launch.block))));
    return kernel;
}

static void check_result(const Case *test, const WrongValue *wrong) {
    Arena *arena = test_arena();
    Text first = {0}, slice = {0};
    text_append(&first, wrong_kind_name(wrong->kind));
    if (wrong->first != NO_INDEX) {
        text_printf(&first, " %s", wrong->slice.items[wrong->first].opcode);
        LIST_EACH(modifier, &wrong->slice.items[wrong->first].modifiers) {
            text_printf(&first, " %s", *modifier);
        }
    }
    REQUIRE(wrong->slice.count);
    LIST_EACH(each, &wrong->slice) {
        text_printf(&slice, " %s", each->opcode);
    }
    const char *opcodes = text_finish(&slice, arena).data + 1;
    assert_string_equal(text_finish(&first, arena).data, test->first);
    if (test->description)
        assert_string_equal(wrong_value_describe(arena, wrong), test->description);
    if (test->slice)
        assert_string_equal(opcodes, test->slice);
}

static void check_cases(const char *name, const Case *cases, uint32_t count) {
    Arena *arena = test_arena();
    Error err;
    Target target;
    REQUIRE_OK(target_parse(arena, name, &target, &err), err);
    Judge *judge = judge_open(&target, &(JudgeOptions){RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    Kernel *compiled = ARENA_ARRAY(arena, Kernel, count);
    Judgement *judgements = ARENA_ARRAY(arena, Judgement, count);
    for (uint32_t i = 0; i < count; i++)
        compiled[i] = make_kernel(&target, &cases[i], cases[i].compiled);
    REQUIRE_OK(judge_kernels(judge, arena, compiled, count, JUDGE_KEEP_CODE, judgements, &err),
               err);
    for (uint32_t i = 0; i < count; i++) {
        Kernel kernel = make_kernel(&target, &cases[i], cases[i].source);
        Judgement judgement = {VERDICT_MISCOMPILE, .code = judgements[i].code};
        WrongValue wrong;
        REQUIRE(judgement.code.image.size);
        REQUIRE_OK(reference_run(arena, kernel.module, kernel.launches.items,
                                 &(ReferenceOptions){0}, &judgement.expected, &err),
                   err);
        REQUIRE_OK(wrong_value_trace(judge, arena, &kernel, &judgement, &wrong, &err), err);
        check_result(&cases[i], &wrong);

        /* Code that the emulator finds right has no trace. */
        judgements[i].verdict = VERDICT_MISCOMPILE;
        REQUIRE_OK(wrong_value_trace(judge, arena, &compiled[i], &judgements[i], &wrong, &err),
                   err);
        assert_true(wrong.slice.count == 0 && wrong.first == NO_INDEX);
    }
    judge_close(judge);
}

TEST(sass) {
    check_cases("ptxas:sm_90:O3", ptx_cases, COUNT_OF(ptx_cases));
}

TEST(gcn) {
    check_cases("amdgpu:gfx950:O2", ir_cases, COUNT_OF(ir_cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sass), cmocka_unit_test(gcn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
