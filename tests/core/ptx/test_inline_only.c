#include "core/ptx/inline_only.h"
#include "core/ptx/ptx.h"
#include "tests/support/test.h"

static const char *inline_only(const char *statement) {
    const char *text = arena_printf(test_arena(),
                                    ".version 8.8\n.target sm_100a\n.address_size 64\n"
                                    ".entry k() {\n.reg .pred p, q;\n.reg .b16 h;\n.reg .b32 r;\n"
                                    ".reg .b64 d;\n%s;\nend: ret;\n}\n",
                                    statement);
    Error err;
    const Module *module = ptx_read(test_arena(), &(Source){"k.ptx", bytes_of_string(text)}, &err);
    REQUIRE_OK(module, err);
    return ptx_inline_only(test_arena(), module->functions.items[0].blocks.items[0].instrs.items);
}

TEST(each_rule_names_its_form) {
    static const char *const cases[][2] = {
        {"cnot.b32", "r, r"},
        {"mul24.hi.u32", "r, r, r"},
        {"mad.hi.sat.s32", "r, r, r, r"},
        {"sub.sat.s32", "r, r, r"},
        {"mul.rz.sat.f32", "r, r, r"},
        {"madc.hi.u64", "d, d, d, d"},
        {"lop3.or.b32", "r|p, r, r, r, 1, q"},
        {"mov.v2.b32", "{r, _}, {r, r}"},
        {"setp.lt.and.s32", "p, r, r, q"},
        {"set.lt.bf16.f32", "h, r, r"},
        {"testp.normal.f32", "p, r"},
        {"max.abs.f32", "r, r, r, r"},
        {"cvt.sat.u16.u32", "h, r"},
        {"cvt.rni.sat.f32.f32", "r, r"},
        {"cvt.rn.f32.s8", "r, h"},
        {"cvt.rp.ftz.f16.f32", "h, r"},
        {"vadd4.u32.u32.u32", "r, r, r, r"},
        {"vabsdiff4.s32.s32.s32", "r, r, r, r"},
        {"red.global.max.noftz.v2.f16", "[d], {h, h}"},
        {"ld.shared.cg.u32", "r, [d]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *found =
            inline_only(arena_printf(test_arena(), "%s %s", cases[i][0], cases[i][1]));
        assert_string_equal(found ? found : "emitted", cases[i][0]);
    }
}

TEST(guards_and_marks_on_operands_count) {
    assert_string_equal(inline_only("@p add.s32 r, r, r"), "a guard on add.s32");
    assert_string_equal(inline_only("setp.lt.s32 p|q, r, r"), "a second result on setp.lt.s32");
    assert_string_equal(inline_only("vote.sync.any.pred p, !q, -1"),
                        "a negated operand on vote.sync.any.pred");
    assert_string_equal(inline_only("vabsdiff4.u32.u32.u32 r, r.b0123, r, r"),
                        "a selector on vabsdiff4.u32.u32.u32");
}

TEST(what_compilers_emit_passes_in_any_spelling) {
    static const char *const statements[] = {
        "@!p bra end",
        "@p ret",
        "add.u32 r, r, r",
        "setp.lo.u32 p, r, r",
        "setp.nan.f16x2 p|q, r, r",
        "mad.wide.u32 d, r, r, d",
        "madc.hi.cc.u32 r, r, r, r",
        "mul.sat.f16 h, h, h",
        "set.lt.u32.f16x2 r, r, r",
        "testp.infinite.f64 p, d",
        "max.xorsign.abs.f32 r, r, r",
        "cvt.ftz.sat.f32.f32 r, r",
        "cvt.rn.satfinite.e4m3x2.f32 h, r, r",
        "cvt.rzi.s8.f16 h, h",
        "cvt.s32.s8 r, r",
        "vabsdiff4.u32.u32.u32.add r, r, r, r",
        "vote.sync.ballot.b32 r, p, -1",
        "ld.global.cg.u32 r, [d]",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        const char *found = inline_only(statements[i]);
        assert_string_equal(found ? found : "emitted", "emitted");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_names_its_form),
        cmocka_unit_test(guards_and_marks_on_operands_count),
        cmocka_unit_test(what_compilers_emit_passes_in_any_spelling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
