/* Compares sizes and offsets with those that LLVM folds a getelementptr to. */
#include <stdlib.h>
#include <string.h>

#include "core/base/random.h"
#include "tests/core/ir/ir_support.h"

enum { TYPE_COUNT = 100 };

static const Type *random_type(Random *random, unsigned depth) {
    const Type *scalars[] = {type_bits(random_between(random, 1, 128)),
                             type_bits(8),
                             type_bits(128),
                             type_float(FLOAT_BF16),
                             type_float(FLOAT_F64),
                             type_pointer(SPACE_SHARED),
                             type_pointer(SPACE_GLOBAL)};
    const Type *scalar = RANDOM_PICK(random, scalars), *fields[3];
    uint32_t count = random_between(random, 1, COUNT_OF(fields));
    switch (random_below(random, depth ? 4 : 2)) {
    case 0: return scalar;
    case 1: return type_vector(scalar, count * count);
    case 2: return type_array(random_type(random, depth - 1), count);
    default:
        for (uint32_t i = 0; i < count; i++)
            fields[i] = random_type(random, depth - 1);
        return type_struct(fields, count, random_percent(random, 25));
    }
}

/* Each function returns the size of a {i8, T}, plus the offset of its second field. */
static void check_layouts(const char *arch_name) {
    Arch arch = test_ir_arch(arch_name);
    Module *module = module_create(test_arena(), &ir_language, &arch);
    Random random = random_seeded(1);
    uint64_t expected[TYPE_COUNT];
    for (uint32_t i = 0; i < TYPE_COUNT; i++) {
        const Type *type =
            type_struct((const Type *[]){type_bits(8), random_type(&random, 2)}, 2, false);
        IrBuilder builder =
            test_add_function(module, arena_printf(test_arena(), "f%u", i), type_bits(64));
        Operand at = ir_gep(&builder, 0, type, ir_zero(type_pointer(SPACE_GENERIC)),
                            (Operand[]){ir_integer(32, 1), ir_integer(32, 1)}, 2);
        Operand number = ir_cast(&builder, "ptrtoint", 0, at, type_bits(64));
        ir_return(&builder, &number);
        expected[i] = ir_allocation_size(arch.family, type) + ir_field_offset(arch.family, type, 1);
    }
    const char *at =
        test_run_llvm(22, "opt -S -passes=instsimplify", test_print_ir(module, 0)).data;
    for (uint32_t i = 0; i < TYPE_COUNT; i++) {
        at = strstr(at, "ret i64 ");
        REQUIRE(at);
        at += strlen("ret i64 ");
        assert_int_equal(strtoull(at, NULL, 10), expected[i]);
    }
}

TEST(layouts_are_llvms) {
    check_layouts("gfx950");
    check_layouts("sm_90");
    check_layouts("x86-64");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(layouts_are_llvms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
