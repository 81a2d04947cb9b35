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

TEST(sass_follows_a_subroutine_and_an_early_exit) {
    assert_slice(assembly_read_sass, false,
                 "+/*0000*/  ISETP.GT.AND P0, PT, R7, 0x3, PT ;\n"
                 "+/*0010*/  @P0 EXIT ;\n"
                 "+/*0020*/  MOV R4, 0x2 ;\n"
                 "+/*0030*/  CALL.REL.NOINC `($k$f) ;\n"
                 "+/*0040*/  STG.E desc[UR4][R2.64], R5 ;\n"
                 " /*0050*/  EXIT ;\n"
                 "+$k$f:\n"
                 "+/*0060*/  FADD R5, R4, +QNAN ;\n"
                 " /*0070*/  MOV R6, 32@lo(variable) ;\n"
                 " /*0080*/  RET.REL.NODEC R8 `($k$f) ;\n");
}

TEST(sass_does_not_take_a_bit_reversal_for_a_branch) {
    assert_slice(assembly_read_sass, false,
                 "+/*0000*/  MOV R4, 0x1 ;\n"
                 "+/*0010*/  BREV R5, R4 ;\n"
                 "+/*0020*/  STG.E desc[UR4][R2.64], R5 ;\n");
}

TEST(sass_knows_the_widths_of_fragments) {
    assert_slice(assembly_read_sass, false,
                 "+/*0000*/  MOV R7, 0x1 ;\n"
                 "+/*0010*/  MOV R9, 0x1 ;\n"
                 " /*0020*/  MOV R10, 0x1 ;\n"
                 " /*0030*/  MOV R15, 0x1 ;\n"
                 "+/*0040*/  HMMA.16816.F32 R12, R4, R8, RZ ;\n"
                 "+/*0050*/  STG.E desc[UR4][R2.64], R15 ;\n");
}

TEST(what_is_not_modelled_may_store_anything_before_it) {
    assert_slice(assembly_read_sass, false,
                 "+/*0000*/  MOV R9, 0x1 ;\n"
                 "+/*0010*/  NOVEL R5, R4 ;\n"
                 " /*0020*/  MOV R6, 0x1 ;\n"
                 "+/*0030*/  STG.E desc[UR4][R2.64], R5 ;\n");
    assert_slice(assembly_read_gcn, false,
                 "+0000  s_mov_b32 s9, 1\n"
                 "+0004  v_novel_b32 v1, v2\n"
                 " 0008  s_mov_b32 s8, 1\n");
}

TEST(gcn_follows_indexed_registers_and_the_mode) {
    assert_slice(assembly_read_gcn, false,
                 "+0000  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1\n"
                 " 0008  v_mov_b32_e32 v3, 1\n"
                 "+000c  v_add_f32_e32 v6, v7, v7\n"
                 "+0010  s_set_gpr_idx_on s4, gpr_idx(SRC0)\n"
                 "+0014  v_mov_b32_e32 v1, v4\n"
                 " 0018  s_set_gpr_idx_off\n"
                 "+001c  global_store_dword v0, v1, s[2:3]\n");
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

#define PTX_HEADER " .version 8.8\n .target sm_90\n .address_size 64\n"
#define PTX_REGISTERS " {\n .reg .b32 %r<9>;\n .reg .b64 %rd<9>;\n .reg .pred %p<9>;\n"
#define PTX_KERNEL " .entry kernel(.param .b64 kernel_param_0)\n" PTX_REGISTERS

TEST(ptx_follows_the_carry_flag) {
    assert_slice(assembly_read_ptx, false,
                 PTX_HEADER PTX_KERNEL " ld.param.b64 %rd1, [kernel_param_0];\n"
                                       "+add.cc.u32 %r3, %r1, %r2;\n"
                                       " mul.lo.u32 %r5, %r3, 3;\n"
                                       "+addc.u32 %r4, 0, 0;\n"
                                       "+st.global.b32 [%rd1], %r4;\n"
                                       " ret;\n }\n");
}

TEST(ptx_follows_a_call_and_a_line_with_a_scope) {
    assert_slice(assembly_read_ptx, false,
                 PTX_HEADER " .func (.param .b32 result) f()\n" PTX_REGISTERS " mov.b32 %r3, 5;\n"
                            "+mov.b32 %r1, 7;\n"
                            "+st.param.b32 [result], %r1;\n"
                            " ret;\n }\n" PTX_KERNEL " .param .b32 retval;\n"
                            "+mov.b32 %r3, 9;\n"
                            "+call.uni (retval), f, ();\n"
                            "+ld.param.b32 %r1, [retval];\n"
                            "+{ .reg .b32 t; add.u32 t, %r1, %r3; mov.b32 %r2, t; }\n"
                            "+st.global.b32 [%rd1], %r2;\n"
                            " ret;\n }\n");
}

TEST(a_fragment_of_ptx_is_kept_whole) {
    assert_slice(assembly_read_ptx, false,
                 "+mul.lo.u32 %r5, %r3, 3;\n"
                 "+st.global.b32 [%rd1], %r4;\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sass_follows_guards_and_carries),
        cmocka_unit_test(sass_keeps_a_trap_and_an_endless_loop),
        cmocka_unit_test(sass_follows_a_subroutine_and_an_early_exit),
        cmocka_unit_test(sass_does_not_take_a_bit_reversal_for_a_branch),
        cmocka_unit_test(sass_knows_the_widths_of_fragments),
        cmocka_unit_test(what_is_not_modelled_may_store_anything_before_it),
        cmocka_unit_test(gcn_follows_indexed_registers_and_the_mode),
        cmocka_unit_test(gcn_follows_a_loop_and_its_condition),
        cmocka_unit_test(x86_follows_flags_partial_registers_and_the_stack),
        cmocka_unit_test(ptx_follows_the_carry_flag),
        cmocka_unit_test(ptx_follows_a_call_and_a_line_with_a_scope),
        cmocka_unit_test(a_fragment_of_ptx_is_kept_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
