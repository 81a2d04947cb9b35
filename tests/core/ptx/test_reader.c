#include <string.h>

#include "tests/core/ptx/ptx_support.h"

#define UNUSUAL "tests/data/ptx/unusual.ptx"

static const char *repeated(const char *piece, size_t count) {
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_append(&text, piece);
    return text_finish(&text, test_arena()).data;
}

static void assert_refused(const char *text, const char *message) {
    Error err;
    if (test_try_ptx(text, &err))
        fail_msg("this was accepted: %.200s", text);
    assert_contains(err.message, message);
}

static const char *in_kernel(const char *body) {
    return arena_printf(test_arena(),
                        ".func (.reg .b32 r) f(.reg .b32 a);\n"
                        ".entry k() { .reg .b32 %%r<4>; .reg .b64 %%d; .reg .pred %%p;\n%s\n}",
                        body);
}

TEST(a_bad_statement_gets_its_place_and_cause) {
    static const char *const cases[][2] = {
        {"add.u32 %r0, %r1, %r4;", "test.ptx:3:19: '%r4' is not declared"},
        {"add.u32 %r0, %r1, %r01;", "'%r01' is not declared"},
        {"add.u32 %r0, %r1;", "3:1: add.u32 does not take these operands; it takes 3"},
        {"add.u32 %r0|%r1, %r1;", "does not take these operands"},
        {"add.u32 %r0, %d, 1;", "3:14: expected a register of 32 bits"},
        {"add.u32 1, %r0, 1;", "expected a register"},
        {"add.u32 %r0, -%r0, 1;", "cannot be negated"},
        {"add.u32 %r0, %r0.b0, 1;", "wrong selector"},
        {"add.u32 %r0, [%d], 1;", "expected a register or a constant"},
        {"add.u32 %r0, %r0, 1", "4:1: expected ';', not '}'"},
        {"vadd2.u32.u32.u32 %r0, %r0.h4, %r0, %r0;", "wrong selector"},
        {"selp.u32 %r0, 1, 2, %r0;", "expected a predicate"},
        {"lop3.b32 %r0, 1, 2, 3, 256;", "expected a constant from 0 to 255"},
        {"ld.v2.u32 {%r0, %r1, %r2}, [%d];", "expected 2 items"},
        {"ld.u32 %r0, %d;", "expected an address"},
        {"st.u32 [%p], 1;", "an address is"},
        {"mov.u64 %d, 18446744073709551616;", "not a number"},
        {"mov.u32 %r0, 09;", "not a number"},
        {"mov.f32 %r0, 0f3F80;", "not a number"},
        {"mov.u32 %r0, 1 / 0;", "divides by zero"},
        {"@%r0 ret;", "not a declared predicate"},
        {"{ inner: } bra inner;", "there is no label 'inner'"},
        {"a: a:", "'a' is declared twice"},
        {"brx.idx %r0, %d;", "not a list of branch targets"},
        {"call (%r0), f, (1, 2);", "the function has 1 parameter"},
        {"call (%d), f, (1);", "differs in size"},
        {"call k;", "expected a .func"},
        {".local .pred x;", ".local cannot hold this type"},
        {".shared .u32 x = 1;", "cannot have an initialiser"},
        {"/* open", "this comment has no end"},
        {"ret; \xc2\xa0", "byte 0xc2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(in_kernel(cases[i][0]), cases[i][1]);
    assert_refused(in_kernel("not.b32 %r0, nothing;"), "not.b32 %r0, nothing;\n");
    assert_refused(in_kernel("not.b32 %r0, nothing;"), "             ^");
}

TEST(a_bad_declaration_gets_its_cause) {
    static const char *const cases[][2] = {
        {".version eight", "expected a version"},
        {".target gfx942", "not an NVIDIA architecture"},
        {".address_size 32", "only 64-bit"},
        {"#include <x>", "preprocessor"},
        {".global .u32 x[2] = {1, 2, 3};", "no room"},
        {".global .u32 x[65536][65536];", "2^32 elements"},
        {".global .align 3 .u32 x;", "power of two"},
        {".global .u8 x[2][1000000000] = {{1}, {2}};", "exceed"},
        {".shared .u32 s; .global .u64 x = s;", "no constant address"},
        {".reg .b32 x;", "belongs inside a function"},
        {".func f() {} .func f() {}", "defined twice"},
        {".func f(); .func f(.reg .b32 a) {}", "differs from its declaration on line 1"},
        {".entry k() {", "the file ends"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);
    Error err;
    assert_null(ptx_language.read(test_arena(), &(Source){"a.ptx", bytes_of_string("")}, &err));
    assert_contains(err.message, "no architecture");
}

TEST(nesting_is_bounded) {
    enum { DEEP = 100000 };
    assert_refused(in_kernel(repeated("{", DEEP)), "nest more than");
    assert_refused(arena_printf(test_arena(), ".global .u32 x = %s1;", repeated("(", DEEP)),
                   "nests more than");
    assert_refused(arena_printf(test_arena(), ".global .u32 x = %s1;", repeated("-", DEEP)),
                   "nests more than");
}

TEST(an_unknown_instruction_shows_its_names) {
    const Module *module = test_read_ptx(in_kernel("@%p frob.x %r1|%p,\n [%d+4, {%r2}], %tid.x;"));
    const Function *kernel = &module->functions.items[1];
    const Instr *instr = kernel->blocks.items[0].instrs.items;
    assert_int_equal(ptx_language.effects(instr), EFFECT_UNKNOWN);
    assert_int_equal(instr->line, 3);
    assert_int_equal(instr->operand_count, 4);
    assert_string_equal(kernel->variables.items[instr->operands[3].index].name, "%r2");
    Text text = {0};
    ptx_language.print_instr(module, kernel, instr, &text);
    assert_string_equal(text_finish(&text, test_arena()).data,
                        "@%p frob.x %r1|%p, [%d+4, {%r2}], %tid.x;");
}

TEST(only_the_last_instruction_of_a_block_branches) {
    const Module *module =
        test_read_ptx(in_kernel("a: b: @%p bra b; not.b32 %r0, 1; @%p ret; bra a;"));
    const Function *kernel = &module->functions.items[1];
    assert_int_equal(kernel->blocks.count, 3);
    assert_int_equal(kernel->blocks.items[1].instrs.count, 2);
    assert_int_equal(kernel->blocks.items[2].instrs.items[0].operands[0].index, 0);
}

TEST(a_range_of_registers_costs_only_those_in_use) {
    const Module *module = test_read_ptx(test_read_file(UNUSUAL).data);
    assert_in_range(module->functions.items[module_find_function(module, "kernel")].variables.count,
                    10, 20);
}

/* Whatever is accepted must print, and read back the same. */
TEST(damaged_text_is_refused_or_read_consistently) {
    Bytes whole = test_read_file(UNUSUAL);
    Random random = random_seeded(1);
    unsigned accepted = 0;
    for (unsigned i = 0; i < 1500; i++) {
        char *text = arena_string(test_arena(), whole.data);
        uint32_t to = random_below(&random, (uint32_t)whole.size),
                 from = random_below(&random, (uint32_t)whole.size);
        uint32_t length = random_between(&random, 1, 8);
        memmove(text + to, text + from, MIN_OF(length, whole.size - MAX_OF(to, from)));
        Error err;
        const Module *module = test_try_ptx(text, &err);
        if (!module) {
            assert_contains(err.message, "test.ptx:");
            continue;
        }
        const char *printed = test_print_ptx(module);
        assert_string_equal(test_print_ptx(test_read_ptx(printed)), printed);
        accepted++;
    }
    assert_in_range(accepted, 100, 1400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_statement_gets_its_place_and_cause),
        cmocka_unit_test(a_bad_declaration_gets_its_cause),
        cmocka_unit_test(nesting_is_bounded),
        cmocka_unit_test(an_unknown_instruction_shows_its_names),
        cmocka_unit_test(only_the_last_instruction_of_a_block_branches),
        cmocka_unit_test(a_range_of_registers_costs_only_those_in_use),
        cmocka_unit_test(damaged_text_is_refused_or_read_consistently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
