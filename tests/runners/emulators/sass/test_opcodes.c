/* Edge values for the opcode table. Results were worked out from the PTX instruction that
 * ptxas compiles to each form, or from the rule in docs/sass.md. */
#include "tests/runners/emulators/sass/snippet.h"

/* Leaves P0 in bit 0 of the result and P1 in bit 1. */
#define FLAGS "; P2R R0, PR, RZ, 0x3"
#define FLAG "; P2R R0, PR, RZ, 0x1"
#define HIGH "; MOV R0, R3"

TEST(adds_with_carries) {
    CHECK_SNIPPETS(
        {"IADD3 R0, 0x5, -0x7, 0x1", 0xffffffff}, {"IADD3 R2, P0, P1, -0x1, -0x1, 0x2" FLAGS, 3},
        {"IADD3 R2, P0, P1, -0x1, 0x1, RZ" FLAGS, 1}, {"IADD3 R2, P0, RZ, -RZ, RZ" FLAG, 1},
        {"IADD3.X R2, P0, RZ, ~RZ, RZ, !PT, !PT" FLAG, 0},
        {"IADD3.X R0, PT, PT, 0x1, 0x2, 0x3, PT, PT", 8},
        {"MOV.64 R4, 0x1; IADD.64 R2, P0, 0x100000000, -R4" HIGH, 0},
        {"IADD.64.X R2, P0, -0x1, RZ, PT" FLAG, 1},
        {"UIADD3 UR4, UP0, -0x1, 0x2, URZ; UIADD3.X UR5, UR4, URZ, URZ, UP0, !UPT; MOV R0, UR5", 2},
        {"VIADD.16x2 R0, 0x1ffff, 0x1", 0x10000},
        {"MOV R2, 0x0102; VIADD.U8x4 R0, 0x0201, -R2", 0x01ff},
        {"VIADD.S32.ISAT R0, 0x7ffffffe, 0x5", 0x7fffffff});
}

TEST(multiplies) {
    CHECK_SNIPPETS({"MOV R2, 0x4; IMAD R0, -0x3, 0x5, -R2", 0xffffffed},
                   {"IMAD.X R0, RZ, RZ, ~RZ, PT", 0},
                   {"IMAD.WIDE R2, -0x1, 0x2, RZ" HIGH, 0xffffffff},
                   {"IMAD.WIDE.U32 R2, -0x1, 0x2, RZ" HIGH, 1},
                   {"MOV R4, -0x1; MOV R5, 0x7; IMAD.HI.U32 R0, 0x1, 0x1, R4", 8},
                   {"MOV.64 R4, -0x1; IMAD.WIDE.U32 R2, P0, 0x1, 0x1, R4" FLAG, 1},
                   {"IDP.4A.S8.U8 R0, 0xff000002, 0xff000003, 0x100", 7},
                   {"IDP.2A.HI.U16.S8 R0, 0x00020003, 0xff047777, RZ", 10});
}

TEST(negates_the_shifted_word_of_lea) {
    CHECK_SNIPPETS({"LEA R0, 0x3, 0x1, 0x4", 0x31},
                   {"MOV R2, 0x80000000; LEA.HI R0, -R2, 0x5, RZ, 0x1", 4},
                   {"LEA.HI.X R0, 0x80000000, 0x10, 0x1, 0x1, PT", 0x14},
                   {"LEA.HI.SX32 R0, -0x8, RZ, 0x1e", 0xfffffffe});
}

TEST(finds_extremes_and_distances) {
    CHECK_SNIPPETS(
        {"VIMNMX R0, -0x1, 0x1, PT", 0xffffffff}, {"VIMNMX.U32 R0, PT, PT, -0x1, 0x1, PT", 1},
        {"VIMNMX.S16x2.RELU R0, 0xffff0005, 0xfffe0003, !PT", 5},
        {"VIMNMX.U16x2 R2, P0, P1, 0x00090004, 0x00010004, PT" FLAGS, 1},
        {"VIMNMX.U16x2 R2, P0, P0, 0x00090004, 0x00010004, PT" FLAG, 1},
        {"VIMNMX.RELU RZ, P0, P0, RZ, -0x1, PT" FLAG, 1},
        {"VIMNMX.RELU RZ, P0, P0, -0x1, 0x5, PT" FLAG, 0},
        {"VIMNMX.S16x2.RELU R2, P0, P1, 0xfffe0000, 0xfffdffff, !PT" FLAGS, 1},
        {"VIMNMX3 R0, 0x2, -0x3, 0x7, !PT", 7}, {"VIADDMNMX R0, 0x7fffffff, 0x1, 0x5, !PT", 5},
        {"IMNMX.S64 PT, PT, R2, -0x1, 0x100000000, !PT, !PT" HIGH, 1},
        {"IABS R0, 0x80000000", 0x80000000}, {"VABSDIFF R0, 0x80000000, 0x7fffffff, 0x2", 1},
        {"VABSDIFF4.U8 R0, 0x01ff, 0x0301, 0x5", 0x02fe},
        {"VABSDIFF4.U8.ACC R0, 0x01ff, 0x0301, 0x5", 0x105});
}

TEST(shifts_and_picks_bits) {
    CHECK_SNIPPETS({"SHF.L.U32 R0, 0x1, 0x21, RZ", 0},
                   {"SHF.L.W.U32.HI R0, 0x80000000, 0x21, 0x1", 3},
                   {"SHF.L.U32.HI R0, 0x7, 0x40, 0x1", 7},
                   {"SHF.R.S32.HI R0, RZ, 0x50, 0x80000000", 0xffffffff},
                   {"SHF.R.U64 R0, RZ, 0x24, 0xf0", 0xf}, {"SHF.R.U64 R0, -0x1, 0x40, -0x1", 0},
                   {"LOP3.LUT R0, 0xf0, 0xcc, 0xaa, 0x96, !PT", 0x96},
                   {"LOP3.LUT P0, RZ, RZ, RZ, RZ, 0x80, PT" FLAG, 1},
                   {"LOP3.LUT.PAND P0, RZ, 0x1, RZ, RZ, 0xf0, !PT" FLAG, 0},
                   {"MOV R2, -0x1; PLOP3.LUT P0, PT, R2.SIGN, !PT, PT, 0x20, 0x0" FLAG, 1},
                   {"PLOP3.LUT P0, PT, PT, c[0x0] [0x28].SIGN, PT, 0x20, 0x0" FLAG, 1},
                   {"SGXT R0, 0x80, 0x8", 0xffffff80}, {"SGXT R0, -0x1, RZ", 0},
                   {"SGXT.W.U32 R0, -0x1, 0x24", 0xf}, {"BMSK R0, 0x1c, 0x40", 0xf0000000},
                   {"BMSK.W R0, 0x21, 0x22", 6}, {"FLO R0, -0x1", 0xffffffff},
                   {"FLO.U32.SH R0, 0x2", 30}, {"POPC R0, ~RZ", 32}, {"BREV R0, 0x3", 0xc0000000},
                   {"PRMT R0, 0x8001, 0x9914, 0x55", 0xffff8055},
                   {"PRMT.B4E R0, 0x33221100, 0x1, 0x77665544", 0x66770011});
}

TEST(compares) {
    CHECK_SNIPPETS({"ISETP.LT.AND P0, P1, -0x1, RZ, PT" FLAGS, 1},
                   {"ISETP.LT.U32.XOR P0, P1, -0x1, RZ, PT" FLAGS, 1},
                   {"ISETP.GT.AND.EX P0, PT, 0x5, 0x5, PT, PT" FLAG, 1},
                   {"ISETP.GE.AND.EX P0, PT, 0x4, 0x5, PT, PT" FLAG, 0},
                   {"ISETP.GT.S64.AND P0, PT, 0x80000000, -0x1, PT" FLAG, 1},
                   {"MOV R2, 0x7fc00000; FSETP.GEU.AND P0, P1, R2, 1, PT" FLAGS, 1},
                   {"MOV R2, 0x1; FSETP.EQ.FTZ.AND P0, PT, R2, -0.0 , PT" FLAG, 1},
                   {"MOV R2, 0x40003c00; HSETP2.LT.AND P0, P1, R2, 1.5, 1.5, PT" FLAGS, 1},
                   {"MOV R2, 0x40003c00; HSET2.BF.GT.AND R0, R2, 1.5, 1.5, PT", 0x3c000000},
                   {"DSETP.MIN.AND P0, P1, -RZ, RZ, PT" FLAGS, 1}, {"R2P PR, 0x2, 0x3" FLAGS, 2},
                   {"R2P PR, 0x1, 0x7f; P2R.B1 R0, PR, 0xffff, 0x3", 0xfdff});
}

TEST(computes_with_floats) {
    CHECK_SNIPPETS({"FADD.RP R0, 1, 1.175494350822287508e-38", 0x3f800001},
                   {"MOV R2, 0xbf800000; FMUL R0, -|R2|, 2", 0xc0000000},
                   {"FMUL.FTZ R0, 1.175494350822287508e-38, -0.5", 0x80000000},
                   {"FMUL.D4 R0, 2, 3", 0x3fc00000}, {"FFMA.SAT R0, +INF , RZ, 1", 0},
                   {"FADD R0, +INF , -INF ", 0x7fffffff}, {"DFMA R2, 2, 3, -0.5" HIGH, 0x40160000},
                   {"HFMA2.MMA R0, -RZ, RZ, -0.0 , 5.9604644775390625e-08", 0x80000001},
                   {"MOV R2, 0x40003f80; HFMA2.BF16_V2.RELU R0, R2.H1_H1, 1, -1, RZ", 0x40000000},
                   {"MOV R2, 0x80000000; HADD2.F32 R0, -RZ, R2.H1_H1", 0x80000000},
                   {"MOV R4, 0x40000000; FMUL2 R2, R4.F32, 1.5" HIGH, 0x40400000},
                   {"MOV R2, 0x4000; FHFMA.BF16 R0, R2, R2, 1", 0x40a00000},
                   {"MOV R2, 0xc0400000; FMNMX.XORSIGN R0, |R2|, 2, PT", 0xc0000000},
                   {"MOV R2, 0x7fc00000; FMNMX3 R0, R2, 1, 2, !PT", 0x40000000},
                   {"MOV R2, 0x7e000000; HMNMX2.NAN R0, R2, 1, -1, PT", 0x7fffbc00},
                   {"MOV R2, 0x44003c00; VHMNMX R0, R2, 2, 2, R2.H0_H0, !PT", 0x44004000},
                   {"MOV R4, 0x40000000; FADD2 R2, RZ.F32, R4.F32.NP" HIGH, 0xc0000000},
                   {"MOV R2, 0x40003c00; HADD2 R0, -R2.H0_NH1, RZ", 0xbc004000},
                   {"MUFU.RCP R0, 3", 0x3eaaaaab}, {"MUFU.RSQ64H R0, 4", 0x3fe00000},
                   {"MUFU.SIN R0, 0.25", 0x3f800000}, {"MUFU.EX2 R0, -130", 0});
}

TEST(converts) {
    CHECK_SNIPPETS({"I2F.U32.RP R0, 0x1000001", 0x4b800001},
                   {"MOV R2, 0xff00; I2F.F16.S8 R0, R2.B1", 0xbc00},
                   {"I2F.F64.S64 R2, -0x2" HIGH, 0xc2000000}, {"I2F.U64.RP R0, 0x200", 0x54000000},
                   {"F2I.U32.FLOOR.NTZ R0, -0.5", 0}, {"F2I.S8.NTZ R0, -300", 0xffffff80},
                   {"F2I.F64.CEIL R0, 2.5", 3}, {"FRND R0, 2.5", 0x40000000},
                   {"F2F.F16.F32.RZ R0, 100000", 0x7bff},
                   {"MOV R2, 0x12345678; I2IP.U8.S32.SAT R0, 0x1, 0x2, R2.H1", 0x12340102},
                   {"I2I.U8.S32.SAT R0, -0x5", 0},
                   {"MOV R2, 0xabc; I2IP.S4.S32.SAT R0, 0x9, -0x9, R2.24", 0xabc78},
                   {"F2IP.U8.F32.TRUNC.NTZ R0, 300, 1.5, 0x12345", 0x2345ff01},
                   {"F2FP.RELU.BF16.PACK_AB R0, 1, -1", 0x3f800000},
                   {"F2FP.SATFINITE.E4M3.F32.PACK_AB_MERGE_C R0, -INF , 1, 0x1234", 0x1234fe38},
                   {"MOV R2, 0xf1; F2FP.F16.E2M1.UNPACK_B R0, R2", 0xc6003800},
                   {"F2FP.E8.F32.PACK_AB_MERGE_C.RP R0, 3, 1, RZ", 0x817f},
                   {"MOV R2, 0x3f803000; F2FP.TF32.F32.PACK_B R0, R2", 0x3f804000});
}

TEST(loads_and_stores) {
    CHECK_SNIPPETS(
        {"MOV R2, 0x8081; STS.U16 [0x402], R2; LDS.S8 R0, [0x403]", 0xffffff80},
        {"STS [R1.X4+0x400], R1; LDS.128 R4, [0x400]; MOV R0, R7", 3, 0, 4},
        {"MOV R2, c[0x0][0x28]; STL [R2+-0x4], R1; STL [R2+-0x800], RZ; LDL R0, [R2+-0x4]", 2, 2,
         4},
        {"S2R R3, SR_SWINHI; MOV R2, 0x400; ST.E [R2.64], R2; LDS R0, [0x400]", 0x400},
        {"ULDC.64 UR4, c[0x0][0x20]; QSPC.E.L P0, RZ, [RZ.U32+UR4]" FLAG, 1},
        {"MOV R2, 0x44332211; STG.E [R62.64], R2; LDGSTS.E.ZFILL [0x400], [R62.64+0x1];"
         "LDS R0, [0x400]",
         0x332211},
        {"RPCMOV.32 Rpc.LO, R1; RPCMOV.32 Rpc.HI, RZ; RPCMOV.32 R0, Rpc.LO", 1, 1, 2},
        {"LDGSTS.E [0x400], [RZ], !PT; LDS R0, [0x400]", 0},
        {"STG.E [R62.64], R1; LDC.64 R2, c[0x0][0x210]; LDG.E.ENL2.256 R8, R4, [R2.64]; MOV R0, R9",
         5, 0, 8},
        {"STG.E [R62.64], R1; LDC.64 R2, c[0x0][0x210]; LDG.E.ENL2.256 R8, R4, [R2.64], 0xa9; MOV "
         "R0, R9",
         7, 0, 8},
        {"STG.E [R62.64], R1; LDC.64 R2, c[0x0][0x210]; LDG.E.ENL2.256 R8, R4, [R2.64], 0xa9; MOV "
         "R0, R5",
         3, 0, 8});
}

#define CELL "STS [0x400], RZ; MOV R2, 0x2;"

TEST(updates_atomically) {
    CHECK_SNIPPETS(
        {CELL "ATOMS.ADD R0, [0x400], R2", 6, 3, 4},
        {CELL "ATOMS.INC RZ, [0x400], R2; LDS R0, [0x400]", 1, 0, 4},
        {CELL "ATOMS.DEC RZ, [0x400], R2; LDS R0, [0x400]", 2},
        {CELL "ATOMS.POPC.INC.32 RZ, [URZ+0x400]; LDS R0, [0x400]", 5, 0, 5},
        {CELL "ATOMS.CAS R0, [0x400], RZ, R2", 2, 1, 2},
        {CELL "ATOMS.CAST.SPIN R0, [0x400], RZ, R2", 1, 0, 2},
        {CELL "ATOMS.CAST.SPIN P0, [0x400], RZ, R2" FLAG, 0, 1, 2},
        {"MOV R2, -0x1; REDG.E.MIN.S32.STRONG.GPU [R62.64], R2; LDG.E R0, [R62.64]", 0xffffffff},
        {"MOV R2, 0x1; ATOMG.E.ADD.F32.FTZ.RN PT, RZ, [R62.64], R2; LDG.E R0, [R62.64]", 0},
        {"S2R R3, SR_SWINHI; MOV R2, 0x400; ATOM.E.ADD.F32.FTZ.RN P0, R4, [R2.64], RZ" FLAG, 0});
}

TEST(exchanges_between_lanes) {
    CHECK_SNIPPETS({"SHFL.BFLY PT, R0, R1, 0x1, 0x1f", 4, 5, 32},
                   {"SHFL.UP PT, R0, R1, 0x2, 0x1800", 9, 9, 32},
                   {"SHFL.DOWN P0, R2, R1, 0x2, 0x181f" FLAG, 0, 6, 32},
                   {"SHFL.IDX PT, R0, R1, 0x9, 0x181f", 17, 20, 32},
                   {"ISETP.GT.AND P0, PT, R1, 0x1, PT; VOTE.ANY R0, PT, P0", 0x1c, 0, 5},
                   {"VOTE.EQ P0, !PT" FLAG, 1, 0, 5},
                   {"LOP3.LUT R2, R1, 0x1, RZ, 0xc0, !PT; MATCH.ANY R0, R2", 0xa, 1, 5},
                   {"R2UR P0, URZ, R1; VOTE.ANY R0, PT, P0", 0xe, 0, 4},
                   {"MATCH.ALL PT, R0, R1", 0, 0, 2},
                   {"REDUX.SUM UR4, R1; MOV R0, UR4", 496, 7, 32},
                   {"ELECT P0, UR4, PT; VOTE.ANY R0, PT, P0", 1, 0, 32},
                   {"S2R R0, SR_GEMASK", 0xfffffffc, 34, 40});
}

TEST(multiplies_matrices) {
    CHECK_SNIPPETS(
        /* A is all ones, and lane n gives B the value n, so column 0 sums lanes 0 to 3. */
        {"MOV R4, 0x1010101; IMMA.8816.U8.U8 R2, R4.ROW, R1.COL, RZ; MOV R0, R2", 6, 0, 32},
        {"MOV R4, 0x1010101; IMMA.8816.U8.U8 R2, R4.ROW, R1.COL, RZ" HIGH, 54, 5, 32},
        /* Only the lower eight rows of A are set, and they go to D's second pair. */
        {"MOV R4, RZ; MOV R5, 0x3c003c00; HMMA.1688.F32 R8, R4, R5, RZ; MOV R0, R10", 0x41000000, 0,
         32},
        {"CS2R R4, SRZ; DADD R6, RZ, 1; DMMA.16x8x4 R8, R4, R6, RZ; MOV R0, R13", 0x40100000, 0,
         32},
        {"CS2R R4, SRZ; DADD R6, RZ, 1; DMMA.16x8x4 R8, -R4, R6, RZ; MOV R0, R13", 0xc0100000, 0,
         32},
        {"DADD R4, RZ, -1; DMMA.8x8x4 R8, |R4|, R4, RZ; MOV R0, R9", 0xc0100000, 0, 32},
        {"MOVM.16.MT88 R0, R1", 0x000c0008, 1, 32},
        {"STS [R1.X4+0x400], R1; LEA R2, R1, 0x400, 0x4; LDSM.16.M88 R0, [R2]", 13, 13, 32});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(adds_with_carries),
        cmocka_unit_test(multiplies),
        cmocka_unit_test(negates_the_shifted_word_of_lea),
        cmocka_unit_test(finds_extremes_and_distances),
        cmocka_unit_test(shifts_and_picks_bits),
        cmocka_unit_test(compares),
        cmocka_unit_test(computes_with_floats),
        cmocka_unit_test(converts),
        cmocka_unit_test(loads_and_stores),
        cmocka_unit_test(updates_atomically),
        cmocka_unit_test(exchanges_between_lanes),
        cmocka_unit_test(multiplies_matrices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
