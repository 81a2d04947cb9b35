/* Each case has a kernel, and another that is compiled in its place: the mistake, written out. */
#include <string.h>

#include "core/ir/ir.h"
#include "core/program/edit.h"
#include "core/ptx/ptx.h"
#include "oracle/judge/rerun.h"
#include "oracle/reference/reference.h"
#include "reducer/localize/explain/explain.h"
#include "tests/support/test.h"

typedef struct Case {
    const char *source, *compiled; /* from the words %a and %b to the word %r */
    uint32_t a, b;
    MistakeKind mistake;
    const char *title;
    unsigned traits; /* among others */
} Case;

/* clang-format off */
static const Case ptx_cases[] = {
    {"add.sat.s32 %t, %a, %b; max.f32 %r, %t, 0f00000000;", "add.sat.s32 %r, %a, %b;", 0xbf800000, 0,
     MISTAKE_DROPPED, "max.f32 with 0.0 is dropped after add.sat.s32"},
    {"add.sat.s32 %r, %a, %b;", "add.s32 %r, %a, %b;", 0x7fffffff, 1,
     MISTAKE_MODIFIER_LOST, "add.sat.s32 loses its .sat"},
    {"shr.s32 %t, %a, 9; add.s32 %r, %t, %b;", "shr.u32 %t, %a, 9; add.s32 %r, %t, %b;", 1U << 31, 0,
     MISTAKE_SIGNEDNESS, "shr.s32 with 9 acts as shr.u32 before add.s32", TRAIT_HIGH_BITS},
    {"shl.b32 %r, %a, %b;", "and.b32 %t, %b, 31; shl.b32 %r, %a, %t;", 1, 32,
     MISTAKE_COUNT_WRAPS, "shl.b32 takes a count modulo 32"},
    {"neg.s32 %t, %a; max.s32 %r, %t, %b;", "max.s32 %r, %a, %b;", 1, 0,
     MISTAKE_NEGATION_LOST, "neg.s32 is dropped before max.s32"},
    {"sub.s32 %t, 0, %a; max.s32 %r, %t, %b;", "max.s32 %r, %a, %b;", 1, 0,
     MISTAKE_NEGATION_LOST, "sub.s32 0, x is dropped before max.s32"},
    {"abs.f32 %t, %a; setp.ge.f32 %p, %t, 0f00000000; selp.b32 %r, 1, 0, %p;", "mov.b32 %r, 1;",
     0x7fc00000, 0, MISTAKE_CONSTANT_RESULT,
     "abs.f32, setp.ge.f32 and selp.b32 act as if the setp with 0.0 always gives true",
     TRAIT_NAN_ONLY | TRAIT_CONSTANT},
    {"mov.b32 %r, %a; setp.ne.b32 %p, %b, 0; @%p add.s32 %r, %r, 77;", "add.s32 %r, %a, 77;", 5, 0,
     MISTAKE_GUARD_IGNORED, "setp.ne.b32 and a guarded add.s32 act as if the add with 77 ignores its guard"},
    {"add.cc.u32 %t, %a, %b; addc.u32 %r, %a, 0;", "mov.b32 %r, %a;", 0xffffffff, 1,
     MISTAKE_CARRY_FIXED, "add.cc.u32 and addc.u32 act as if the add never carries", TRAIT_OFF_BY_ONE},
    {"and.b32 %t, %a, 0; add.cc.u32 %t, %t, 77; addc.u32 %r, %b, 0;", "add.s32 %r, %b, 1;", 0, 0,
     MISTAKE_CARRY_FIXED, "add.cc.u32 with 77 always carries after and.b32"},
    {"cvt.rz.f32.u32 %r, %a;", "cvt.rn.f32.u32 %r, %a;", 0x1ffffff, 0,
     MISTAKE_OTHER_MODIFIER, "cvt.rz.f32.u32 acts as cvt.rn.f32.u32", TRAIT_ONE_ULP},
    {"sub.s32 %t, 1000, %a; add.sat.s32 %r, %t, 0x7ffffff0;", "sub.sat.s32 %r, 0x800003d8, %a;", 0, 0,
     MISTAKE_CONSTANTS_MERGED, "add.sat.s32 with 0x7ffffff0 absorbs the constant of the sum before it"},
    {"neg.s32 %t, %a; cvt.sat.u8.s32 %r, %t;", "sub.sat.s32 %t, 0, %a; cvt.sat.u8.s32 %r, %t;", 1U << 31, 0,
     MISTAKE_LEAST_NEGATED_WIDE, "cvt.sat.u8.s32 takes the least integer as positive after neg.s32"},
    {"mov.b32 %r, %a; setp.ne.b32 %p, %b, 0; @%p set.lt.f32.s32 %r, %a, %b;",
     "cvt.rn.f32.u32 %r, %a; setp.ne.b32 %p, %b, 0; set.lt.f32.s32 %t, %a, %b; selp.b32 %r, %t, %r, %p;", 5, 0,
     MISTAKE_BITS_CONVERTED, "a guarded set.lt.f32.s32 converts the old value to float when its guard is false"},
    {"prmt.b32 %r, %a, %b, 0x6240;", "and.b32 %t, %a, 0xff00ff; mov.b32 %r, %t;", 0, 1,
     MISTAKE_OPERAND_LOST, "prmt.b32 reads 0 in place of an operand"},
    {"vadd.u32.u32.u32 %r.h1, %a, %b, %a;", "add.s32 %t, %a, %b; prmt.b32 %r, %t, %a, 0x3254;", 0, 1,
     MISTAKE_OTHER_ELEMENT, "vadd.u32.u32.u32 merges a high part of its result instead of the lowest"},
    {"vadd.u32.u32.u32.sat %r.b0, %a, %b, %a;",
     "not.b32 %t, %a; min.u32 %t, %t, %b; add.s32 %t, %t, %a; prmt.b32 %r, %t, %a, 0x7650;", 0, 256,
     MISTAKE_OTHER_SATURATION, "vadd.u32.u32.u32.sat saturates to 32 bits, and not to the part that it merges"},
    {"vmin.u32.s32.s32.sat %r.b0, %a, %b, %a;",
     "min.s32 %t, %a, %b; min.u32 %t, %t, 255; prmt.b32 %r, %t, %a, 0x7650;", 0, 0xffffffff,
     MISTAKE_OTHER_SATURATION, "vmin.u32.s32.s32.sat saturates a negative result to the maximum"},
    {"vset.u32.u32.lt.max %r, %a, %b, %a;", "setp.lt.u32 %p, %a, %b; selp.b32 %t, 1, 0, %p; max.s32 %r, %t, %a;",
     1U << 31, 0, MISTAKE_SIGNEDNESS, "vset.u32.u32.lt.max takes its .max as signed"},
    {"max.u32 %t, %a, 127; setp.eq.u32 %p, %t, 127; selp.b32 %r, %b, 0, %p;",
     "setp.ge.u32 %p, %a, 127; selp.b32 %r, %b, 0, %p;", 0, 77, MISTAKE_OTHER_OPCODE,
     "max.u32, setp.eq.u32 and selp.b32 act as if the max with 127 is min.u32"},
    /* A larger modulus fits as well. */
    {"shl.b32 %r, %a, 0x10000;", "mov.b32 %r, %a;", 1, 0,
     MISTAKE_COUNT_WRAPS, "shl.b32 with 0x10000 ignores high bits of a count"},
    /* With only constants, a plain value may match by chance, but an intricate one cannot. */
    {"shl.b32 %r, 1, 64;", "mov.b32 %r, 1;", 0, 0,
     MISTAKE_UNKNOWN, "shl.b32 of constants gives 0x00000001 instead of 0x00000000"},
    {"shl.b32 %r, 0x12345678, 36;", "mov.b32 %r, 0x23456780;", 0, 0,
     MISTAKE_COUNT_WRAPS, "shl.b32 of constants takes a count modulo 32"},
    /* Dropping the xor would explain the given launch, but no other. */
    {"xor.b32 %r, %a, %b;", "mad.lo.s32 %r, %a, %b, %a;", 0, 0x12345678,
     MISTAKE_UNKNOWN, "xor.b32 gives 0x00000000 instead of 0x12345678"},
    {"neg.s32 %t, %a; add.sat.s32 %r, 0, %t;", "sub.sat.s32 %r, 0, %a;", 1U << 31, 0,
     MISTAKE_UNKNOWN, "neg.s32 and add.sat.s32 give 0x7fffffff instead of 0x80000000, only with the "
     "least integer", TRAIT_LEAST_ONLY},
};

#define FLOAT(code) "%x = bitcast i32 %a to float\n" code "\n%r = bitcast float %y to i32"
#define NEGATION "%r = xor i32 %a, -2147483648"
#define JOIN(code) "%c = icmp ult i32 %b, 9\nbr i1 %c, label %one, label %two\none:\nbr label %two\ntwo:\n" code

static const Case ir_cases[] = {
    {FLOAT("%y = fsub float 0.0, %x"), NEGATION, 0, 0, MISTAKE_ZERO_ADDEND_IGNORED,
     "fsub float 0.0, x acts as a negation, which changes the sign of a zero", TRAIT_ZERO_SIGN},
    {FLOAT("%n = fneg float %x\n%y = fsub float %n, -0.0"), NEGATION, 0, 0, MISTAKE_ZERO_ADDEND_IGNORED,
     "fsub float with -0.0 leaves the zero out, which changes the sign of a zero", TRAIT_ZERO_SIGN},
    {"%t = and i32 %a, %b\n%r = mul i32 %t, 3", "%t = add i32 %a, %b\n%r = mul i32 %t, 3", 1, 0,
     MISTAKE_OTHER_OPCODE, "and i32 acts as add before mul i32", TRAIT_MOST_INPUTS},
    {"%t = lshr i32 %a, 23\n%r = mul i32 %t, %b",
     "%t = lshr i32 %a, 23\n%u = and i32 %t, 255\n%r = mul i32 %u, %b", 1U << 31, 1,
     MISTAKE_TRUNCATED, "lshr i32 and mul i32 act as if the mul reads only the low 8 bits of an operand"},
    {"%t = trunc i32 %a to i24\n%w = zext i24 %t to i64\n%h = lshr i64 %w, 4\n%r = trunc i64 %h to i32",
     "%r = lshr i32 %a, 4", 1U << 31, 0, MISTAKE_MASK_LOST, "trunc i32 to i24 keeps all the low 32 bits"},
    {FLOAT("%y = fneg float %x"), FLOAT("%n = fneg float %x\n%c = fcmp uno float %x, 0.0\n%i = bitcast float %n to i32\n"
     "%q = or i32 %i, 4194304\n%f = bitcast i32 %q to float\n%y = select i1 %c, float %f, float %n"), 0x7f812345, 0,
     MISTAKE_NAN_QUIETED, "fneg float quiets a signalling NaN"},
    {"%t = and i32 %a, 65535\n%r = mul nuw i32 %t, 5", "%r = mul i32 %a, 5", 0xf0000000, 0,
     MISTAKE_MASK_LOST, "and i32 with 0xffff is dropped before mul i32"},
    {"%t = trunc i32 %a to i8\n%r = sext i8 %t to i32", "%r = and i32 %a, 255", 128, 0,
     MISTAKE_SIGNEDNESS, "sext i8 to i32 acts as zext after trunc i32 to i8"},
    {"%r = sub i32 %a, %b", "%r = sub i32 %b, %a", 1, 0,
     MISTAKE_OPERANDS_SWAPPED, "sub i32 has two operands swapped"},
    {JOIN("%r = phi i32 [%a, %entry], [7, %one]"), "%r = add i32 7, 0", 1, 9,
     MISTAKE_OTHER_INCOMING_VALUE, "phi i32 takes the 7 of another edge"},
    {"%h = uitofp i32 %a to bfloat\n%i = bitcast bfloat %h to i16\n%r = zext i16 %i to i32",
     "%f = uitofp i32 %a to float\n%h = fptrunc float %f to bfloat\n%i = bitcast bfloat %h to i16\n"
     "%r = zext i16 %i to i32", 0x01010001, 0,
     MISTAKE_ROUNDED_TWICE, "uitofp i32 to bfloat is rounded to float first", TRAIT_ONE_ULP},
};
/* clang-format on */

typedef struct Suite {
    const Language *language;
    const char *target, *header, *before, *after; /* a kernel's number follows `header` */
    const char *preamble;
    const Case *cases;
    size_t count;
} Suite;

static Module *read_kernels(const Suite *suite, const Target *target, bool is_compiled) {
    Text text = {0};
    text_append(&text, suite->preamble);
    for (size_t i = 0; i < suite->count; i++)
        text_printf(&text, "%s%zu%s%s%s", suite->header, i, suite->before,
                    is_compiled ? suite->cases[i].compiled : suite->cases[i].source, suite->after);
    Error err;
    Source source = {"cases", text_finish(&text, test_arena()), &target->arch};
    Module *module = suite->language->read(test_arena(), &source, &err);
    REQUIRE_OK(module, err);
    uint32_t last_id = 0;
    module_number_instrs(module, &last_id);
    return module;
}

static Kernel kernel_for(Module *module, const Case *row, size_t number) {
    Arena *arena = test_arena();
    Kernel kernel = {module};
    LIST_PUSH(arena, &kernel.launches,
              test_launch(arena_printf(arena, "--block 1 --arg u32=%u --arg u32=%u --arg u32[1]",
                                       row->a, row->b)));
    kernel.launches.items->kernel = arena_printf(arena, "k%zu", number);
    return kernel;
}

static Explanation explain_case(Judge *judge, const Kernel *kernel, Bytes image) {
    Arena *arena = test_arena();
    const Launch *launch = kernel->launches.items;
    CompiledCode code = {image, launch->kernel};
    Judgement judgement = {.code = code};
    LoadedCode loaded;
    Outcome expected;
    Explanation explanation;
    Error err;
    REQUIRE_OK(
        judge_load_code(judge, arena, kernel, &judgement, &loaded, &err) &&
            reference_run(arena, kernel->module, launch, &(ReferenceOptions){0}, &expected, &err) &&
            judge_rerun(&loaded, arena, launch, &expected, 0, &judgement, &err),
        err);
    assert_int_equal(judgement.verdict, VERDICT_MISCOMPILE);
    judgement.code = code;
    REQUIRE_OK(explain_bug(judge, arena, kernel, &judgement, &explanation, &err), err);
    return explanation;
}

static void assert_title_names_instr(Module *module, const Explanation *explanation) {
    Cursor at;
    REQUIRE(cursor_find(module, explanation->instr, &at));
    const char *title = explanation->title, *guarded = "a guarded ";
    title += string_starts_with(title, guarded) ? strlen(guarded) : 0;
    const char *opcode = cursor_instr(&at)->opcode->name;
    assert_true(explanation->is_ambiguous ? strstr(strstr(title, " as if "), opcode) != NULL
                                          : string_starts_with(title, opcode));
}

static void run_suite(const Suite *suite) {
    Target target;
    Error err;
    REQUIRE_OK(target_parse(test_arena(), suite->target, &target, &err), err);
    Judge *judge = judge_open(&target, &(JudgeOptions){RUNNER_EMULATOR}, &err);
    REQUIRE_OK(judge, err);
    Kernel compiled = kernel_for(read_kernels(suite, &target, true), suite->cases, 0);
    Pipeline pipeline;
    Build build;
    REQUIRE_OK(judge_build(judge, test_arena(), &compiled, &pipeline, &build, &err), err);
    REQUIRE(build.status == BUILD_OK);
    Module *module = read_kernels(suite, &target, false);
    for (size_t i = 0; i < suite->count; i++) {
        const Case *row = &suite->cases[i];
        Kernel kernel = kernel_for(module, row, i);
        Explanation explanation = explain_case(judge, &kernel, build.outputs[pipeline.count - 1]);
        assert_string_equal(explanation.title, row->title);
        assert_int_equal(explanation.is_ambiguous, strstr(row->title, " as if ") != NULL);
        assert_string_equal(mistake_name(explanation.mistake), mistake_name(row->mistake));
        assert_int_equal(explanation.traits & row->traits, row->traits);
        if (row->mistake)
            assert_title_names_instr(module, &explanation);
        else
            assert_int_equal(explanation.instr, 0);
    }
    judge_close(judge);
}

TEST(explains_ptx) {
    run_suite(&(Suite){&ptx_language, "ptxas:sm_90:O0", ".visible .entry k",
                       "(.param .b32 a, .param .b32 b, .param .b64 out) {\n"
                       ".reg .b32 %a, %b, %t, %r; .reg .b64 %out; .reg .pred %p;\n"
                       "ld.param.b32 %a, [a]; ld.param.b32 %b, [b]; ld.param.b64 %out, [out];\n",
                       "\nst.global.b32 [%out], %r;\n}\n",
                       ".version 8.0\n.target sm_90\n.address_size 64\n", ptx_cases,
                       COUNT_OF(ptx_cases)});
}

TEST(explains_ir) {
    run_suite(&(Suite){&ir_language, "amdgpu:gfx950:O0", "define amdgpu_kernel void @k",
                       "(i32 %a, i32 %b, ptr addrspace(1) %out) {\nentry:\n",
                       "\nstore i32 %r, ptr addrspace(1) %out\nret void\n}\n",
                       "target triple = \"amdgcn-amd-amdhsa\"\n", ir_cases, COUNT_OF(ir_cases)});
}

TEST(every_mistake_has_its_own_name) {
    for (MistakeKind a = 0; a < MISTAKE_KIND_COUNT; a++) {
        REQUIRE(mistake_name(a));
        for (MistakeKind b = 0; b < a; b++)
            assert_string_not_equal(mistake_name(a), mistake_name(b));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(explains_ptx),
        cmocka_unit_test(explains_ir),
        cmocka_unit_test(every_mistake_has_its_own_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
