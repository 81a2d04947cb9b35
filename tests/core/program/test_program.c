#include "core/program/program.h"
#include "tests/support/test.h"

TEST(equal_types_are_one_pointer) {
    const Type *fields[] = {type_bits(200), type_vector(type_float(FLOAT_F16), 2)};
    const Type *same[] = {type_bits(200), type_vector(type_float(FLOAT_F16), 2)};
    assert_ptr_equal(type_struct(fields, 2, false), type_struct(same, 2, false));
    assert_ptr_not_equal(type_struct(fields, 2, false), type_struct(fields, 2, true));
    assert_ptr_not_equal(type_bits(32), type_unsigned(32));
    assert_ptr_equal(type_struct(fields, 2, false)->fields[1], same[1]);
    assert_int_equal(fields[1]->bits, 32);
}

static Module *module_with(Arena *arena, const char *const *names) {
    static const Opcode opcode = {"op"};
    Module *module = module_create(arena, NULL, &(Arch){0});
    for (; *names; names++) {
        uint32_t index = module_add_function(module, arena_string(arena, *names));
        Function *function = &module->functions.items[index];
        function->is_kernel = **names == 'k';
        function_add_block(module, function, arena_string(arena, "entry"));
        Operand address = operand_address(arena, operand_constant(type_bits(8), 0x1ff), 4);
        LIST_PUSH(arena, &function->blocks.items[0].instrs,
                  instr_create(arena, &opcode, &address, 1, 0));
    }
    return module;
}

TEST(a_copy_outlives_its_original) {
    Arena arena = {0};
    Module *copy =
        module_copy(test_arena(), module_with(&arena, (const char *const[]){"k1", "helper", NULL}));
    arena_free(&arena);
    const Block *block = copy->functions.items[1].blocks.items;
    assert_string_equal(copy->functions.items[1].name, "helper");
    assert_string_equal(block->name, "entry");
    assert_int_equal(block->instrs.items[0].operands[0].items[0].bits, 0xff);
    assert_int_equal(module_instr_count(copy), 2);
}

TEST(finds_the_kernel_or_lists_the_choices) {
    Error err;
    assert_int_equal(
        module_find_kernel(module_with(test_arena(), (const char *const[]){"helper", "k1", NULL}),
                           NULL, &err),
        1);
    const Module *two =
        module_with(test_arena(), (const char *const[]){"k1", "helper", "k2", NULL});
    assert_int_equal(module_find_kernel(two, "k2", &err), 2);
    assert_int_equal(module_find_kernel(two, NULL, &err), NO_INDEX);
    assert_string_equal(err.message, "choose a kernel with --kernel: k1, k2");
    assert_int_equal(module_find_kernel(two, "helper", &err), NO_INDEX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_types_are_one_pointer),
        cmocka_unit_test(a_copy_outlives_its_original),
        cmocka_unit_test(finds_the_kernel_or_lists_the_choices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
