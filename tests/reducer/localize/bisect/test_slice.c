#include "reducer/localize/bisect/slice.h"
#include "tests/support/test.h"

/* A listing whose lines start with + where the slice must keep them, and else with a space. */
static void assert_slice(AssemblyReader *read, bool follows_addresses, const char *marked) {
    Arena *arena = test_arena();
    Text listing = {0}, wanted = {0}, found = {0};
    StringList texts = assembly_split(arena, marked);
    LIST_EACH(text, &texts) {
        text_printf(&listing, "%s\n", *text + (**text == '+'));
        if (**text == '+')
            text_printf(&wanted, "%s\n", *text + 1);
    }
    AssemblyLines lines = read(arena, text_finish(&listing, arena).data);
    Slice slice = slice_lines(arena, &lines, follows_addresses);
    LIST_EACH(line, &slice.lines) {
        text_printf(&found, "%s\n", *line);
    }
    assert_string_equal(text_finish(&found, arena).data, text_finish(&wanted, arena).data);
}

TEST(sass_follows_guards_and_carries) {
    assert_slice(assembly_read_sass, false,
                 " /*0000*/  MOV R5, 0x9 ;\n"
                 "+/*0010*/  MOV R5, 0x1 ;\n"
                 " /*0020*/  MOV R2, 0x100 ;\n"
                 "+/*0030*/  IADD3 R9, P1, R7, R8, RZ ;\n"
                 "+/*0040*/  ISETP.GT.AND P0, PT, R7, 0x3, PT ;\n"
                 "+/*0050*/  @P0 IADD3.X R5, RZ, RZ, RZ, P1, !PT ;\n"
                 "+/*0060*/  STG.E desc[UR4][R2.64], R5 ;\n"
                 " /*0070*/  EXIT ;\n"
                 " .L_x_0:\n"
                 " /*0080*/  BRA `(.L_x_0);\n");
}

TEST(sass_keeps_a_trap_and_an_endless_loop) {
    assert_slice(assembly_read_sass, true,
                 "+/*0000*/  MOV R2, 0x100 ;\n"
                 "+/*0010*/  STG.E desc[UR4][R2.64], RZ ;\n"
                 "+/*0020*/  @P0 BPT.TRAP 0x1 ;\n"
                 "+.L_x_0:\n"
                 "+/*0030*/  BRA `(.L_x_0);\n"
                 " .L_x_1:\n"
                 " /*0040*/  BRA `(.L_x_1);\n");
}

TEST(gcn_follows_a_loop_and_its_condition) {
    assert_slice(assembly_read_gcn, false,
                 " kernel:\n"
                 " 0000  v_mov_b32_e32 v0, 0\n"
                 "+0004  v_mov_b32_e32 v2, 1\n"
                 "+0008  v_mov_b32_e32 v1, v2\n"
                 "+000c  v_add_u32_e32 v2, 3, v2\n"
                 " 0010  v_mov_b32_e32 v3, v2\n"
                 "+0014  s_cmp_lg_u32 s4, 0\n"
                 "+0018  s_cbranch_scc1 65531 ; to 0008\n"
                 "+001c  global_store_dword v0, v1, s[2:3]\n"
                 " 0024  s_endpgm\n");
}

TEST(x86_follows_flags_partial_registers_and_the_stack) {
    assert_slice(assembly_read_x86, false,
                 " 0:  mov eax, 0x7\n"
                 "+5:  xor eax, eax\n"
                 "+7:  cmp edx, 0x1\n"
                 "+a:  sete al\n"
                 "+d:  mov dword ptr [rsp - 0x4], eax\n"
                 " 11:  lea rsi, [rdi + 0x4]\n"
                 "+15:  mov ecx, dword ptr [rsp - 0x4]\n"
                 "+19:  mov dword ptr [rsi], ecx\n"
                 " 1b:  ret\n");
}

TEST(ptx_follows_the_carry_flag) {
    assert_slice(assembly_read_ptx, false,
                 " ld.param.b64 %rd1, [kernel_param_0];\n"
                 "+add.cc.u32 %r3, %r1, %r2;\n"
                 " mul.lo.u32 %r5, %r3, 3;\n"
                 "+addc.u32 %r4, 0, 0;\n"
                 "+st.global.b32 [%rd1], %r4;\n"
                 " ret;\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sass_follows_guards_and_carries),
        cmocka_unit_test(sass_keeps_a_trap_and_an_endless_loop),
        cmocka_unit_test(gcn_follows_a_loop_and_its_condition),
        cmocka_unit_test(x86_follows_flags_partial_registers_and_the_stack),
        cmocka_unit_test(ptx_follows_the_carry_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
