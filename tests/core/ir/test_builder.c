/* The builder, and the printer on what it builds. */
#include <string.h>

#include "tests/core/ir/ir_support.h"

static uint32_t add_helper(Module *module) {
    IrBuilder builder = test_add_function(module, "twice it", type_bits(8));
    Operand x = ir_add_param(&builder, type_bits(8), "v1");
    Operand sum = IR_APPLY(&builder, "add", IR_NSW | IR_NUW, x, x);
    ir_return(&builder, &sum);
    ir_function(&builder)->flags = IR_INTERNAL | IR_FASTCC | IR_NOINLINE;
    ir_function(&builder)->params.items[0].flags = IR_ZEROEXT;
    return builder.function;
}

static void add_memory_operations(IrBuilder *builder, Operand out, Operand index) {
    Arena *arena = builder->module->arena;
    const Type *i32 = type_bits(32), *words = type_array(i32, 2);
    Operand table =
        ir_add_global(builder->module, "table", SPACE_CONSTANT,
                      ir_elements(arena, words, (Uint128[]){7, UINT32_MAX}), 4, IR_CONSTANT);
    Operand at = ir_gep(builder, IR_INBOUNDS, words, table, (Operand[]){ir_zero(i32), index}, 2);
    Operand word = ir_load(builder, IR_NOUNDEF, i32, at, 4);
    ir_promise_range(builder, UINT32_MAX, 8);
    Operand pair = ir_compare_swap(builder, IR_WEAK, out, word, word, ORDER_ACQ_REL, ORDER_RELAXED,
                                   SCOPE_BLOCK);
    ir_fence(builder, ORDER_RELEASE, SCOPE_DEVICE);
    ir_store(builder, 0, ir_insert_value(builder, pair, ir_extract_value(builder, pair, 0), 0),
             ir_alloca(builder, pair.type, 4), 4);
    Operand nans = ir_splat(arena, type_vector(type_float(FLOAT_F32), 2), 0xff800001);
    ir_store(builder, 0, ir_shuffle(builder, nans, ir_poison(nans.type), (int32_t[]){1, -1}, 2),
             out, 8);
    ir_store(builder, IR_VOLATILE, ir_integer(128, (Uint128)1 << 127), out, 16);
    ir_store(builder, 0, word, out, 4);
    ir_make_atomic(builder, ORDER_SEQ_CST, SCOPE_SYSTEM);
}

static Module *build_module(const char *arch_name) {
    Arch arch = test_ir_arch(arch_name);
    Module *module = module_create(test_arena(), &ir_language, &arch);
    uint32_t helper = add_helper(module);
    IrBuilder builder = test_add_function(module, "kernel", type_void());
    Function *kernel = ir_function(&builder);
    kernel->is_kernel = true;
    kernel->max_threads = 64;
    kernel->max_registers = 32;
    Operand out = ir_add_param(&builder, type_pointer(SPACE_GLOBAL), "out");
    uint32_t loop = function_add_block(module, kernel, "twin");
    uint32_t last = function_add_block(module, kernel, "twin");
    uint32_t end = function_add_block(module, kernel, "end");
    ir_jump(&builder, loop);
    builder.block = loop;
    Operand edges[] = {ir_integer(8, 1), operand_block(0), {0}, operand_block(loop)};
    Operand count = ir_emit(&builder, ir_op("phi"), 0, type_bits(8), edges, COUNT_OF(edges));
    Operand *back_edge = &ir_last(&builder)->operands[3];
    Operand next = *back_edge = ir_call(&builder, helper, &count, 1);
    Operand more = IR_APPLY(&builder, "icmp ult", IR_SAMESIGN, next, ir_integer(8, 9));
    ir_branch(&builder, more, loop, last);
    builder.block = last;
    Operand ones = IR_APPLY(&builder, "llvm.ctpop", 0, next);
    add_memory_operations(&builder, out, ir_cast(&builder, "zext", IR_NNEG, ones, type_bits(32)));
    ir_switch(&builder, next, end, (Uint128[]){3}, &end, 1);
    builder.block = end;
    ir_return(&builder, NULL);
    return module;
}

TEST(prints_what_was_built) {
    static const char *const lines[] = {
        "@table = internal addrspace(4) constant [2 x i32] [i32 7, i32 -1], align 4\n",
        "define internal fastcc i8 @\"twice it\"(i8 zeroext %v0) noinline {\n",
        ("define amdgpu_kernel void @kernel(ptr addrspace(1) %out) "
         "\"amdgpu-flat-work-group-size\"=\"1,64\" \"amdgpu-num-vgpr\"=\"32\" {\n"),
        "= alloca { i32, i1 }, align 4, addrspace(5)\n  br label %b1\n",
        "%v1 = phi i8 [ 1, %b0 ], [ %v2, %b1 ]\n",
        "%v2 = call fastcc i8 @\"twice it\"(i8 zeroext %v1)\n",
        "icmp samesign ult i8 %v2, 9\n",
        ", align 4, !noundef !{}, !range !{i32 -1, i32 8}\n",
        " syncscope(\"workgroup\") acq_rel monotonic, align 4\n",
        "fence syncscope(\"agent\") release\n",
        "<float 0xFFF0000020000000, ",
        "store volatile i128 -170141183460469231731687303715884105728, ",
        "switch i8 %v2, label %end [ i8 3, label %end ]\n",
    };
    Bytes text = test_print_ir(build_module("gfx950"), 0);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_contains(text.data, lines[i]);
}

TEST(a_batch_is_valid_for_each_target_and_llvm) {
    static const char *const archs[] = {"gfx942", "sm_90", "x86-64"};
    static const uint32_t versions[] = {19, 22};
    for (size_t i = 0; i < COUNT_OF(archs) * COUNT_OF(versions); i++) {
        const Module *module = build_module(archs[i / COUNT_OF(versions)]);
        PrintOptions options = {.compiler_major = versions[i % COUNT_OF(versions)]};
        Text text = {0};
        ir_language.print_batch((const Module *[]){module, module}, 2, &options, &text);
        Bytes assembly =
            test_run_llvm(options.compiler_major,
                          arena_printf(test_arena(), "opt -S -mcpu=%s", module->arch.name),
                          text_finish(&text, test_arena()));
        assert_contains(assembly.data, "@k1_kernel(");
        assert_contains(assembly.data, "@k1_table");
        assert_true(module->arch.family != ARCH_NVIDIA || strstr(assembly.data, "maxntid"));
    }
}

TEST(effects_tell_the_reducer_what_an_instruction_does) {
    const Function *kernel = &build_module("sm_90")->functions.items[1];
    const Instr *loop = kernel->blocks.items[1].instrs.items;
    static const Effects expected[] = {EFFECT_PHI, EFFECT_CALLS, 0, EFFECT_BRANCHES};
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(ir_language.effects(&loop[i]), expected[i]);
    const Block *last = &kernel->blocks.items[2];
    assert_int_equal(ir_language.effects(&last->instrs.items[last->instrs.count - 2]),
                     EFFECT_WRITES_MEMORY | EFFECT_SYNCHRONISES);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_what_was_built),
        cmocka_unit_test(a_batch_is_valid_for_each_target_and_llvm),
        cmocka_unit_test(effects_tell_the_reducer_what_an_instruction_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
