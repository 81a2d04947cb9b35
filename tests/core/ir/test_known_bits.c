#include "core/ir/builder.h"
#include "core/ir/known_bits.h"
#include "tests/support/test.h"

enum { WIDTH = 4, VALUES = 1 << WIDTH };

static int64_t as_signed(uint32_t bits) {
    return sign_extend(bits, WIDTH);
}

static bool describes(KnownBits known, uint32_t bits) {
    return !(bits & known.zeros) && (bits || !known.nonzero) &&
           sign_extend(bits, WIDTH - known.spare_signs) == as_signed(bits);
}

/* The result in unbounded arithmetic, for operands read as unsigned or as signed. */
typedef struct Operation {
    const char *name;
    bool is_signed; /* which of the two readings gives the result */
    int64_t (*exact)(int64_t a, int64_t b);
} Operation;

#define EXACT(name, expression)                                                                    \
    static int64_t name(int64_t a, int64_t b) {                                                    \
        return expression;                                                                         \
    }
EXACT(sum, a + b)
EXACT(difference, a - b)
EXACT(product, a *b)
EXACT(both, a &b)
EXACT(either, a | b)
EXACT(one_of, a ^ b)
EXACT(doubled, a *(INT64_C(1) << b))
EXACT(halved, a >> b)
EXACT(quotient, a / b)
EXACT(leftover, a % b)
EXACT(least, MIN_OF(a, b))
EXACT(greatest, MAX_OF(a, b))

static const Operation operations[] = {
    {"add", false, sum},        {"sub", false, difference},    {"mul", false, product},
    {"and", false, both},       {"or", false, either},         {"xor", false, one_of},
    {"shl", false, doubled},    {"lshr", false, halved},       {"ashr", true, halved},
    {"udiv", false, quotient},  {"sdiv", true, quotient},      {"urem", false, leftover},
    {"srem", true, leftover},   {"llvm.umin", false, least},   {"llvm.umax", false, greatest},
    {"llvm.smin", true, least}, {"llvm.smax", true, greatest},
};

static bool is_defined(const IrOp *op, uint32_t a, uint32_t b) {
    if (op->family == IR_FAMILY_SHIFT)
        return b < WIDTH;
    return op->family != IR_FAMILY_DIVIDE || (b && (a != VALUES / 2 || b != VALUES - 1));
}

static void assert_sound(const Operation *operation, KnownBits known, IrFlags promises, uint32_t a,
                         uint32_t b) {
    int64_t if_unsigned = operation->exact(a, b);
    int64_t if_signed = operation->exact(as_signed(a), as_signed(b));
    uint32_t result = (uint32_t)(operation->is_signed ? if_signed : if_unsigned) % VALUES;
    bool is_shift = ir_op(operation->name)->family == IR_FAMILY_SHIFT;
    uint32_t undone = (is_shift ? result << b : result * b) % VALUES;
    IrFlags holding = (if_unsigned == result ? IR_NUW : 0) |
                      (if_signed == as_signed(result) ? IR_NSW : 0) | (a & b ? 0 : IR_DISJOINT) |
                      (undone == a ? IR_EXACT : 0);
    if (!describes(known, result) || promises & ~holding)
        fail_msg("%s %u, %u", operation->name, a, b);
}

/* A constant, or a variable with some known bits that `example` bears out. */
static Operand draw_source(Random *random, KnownBits *known) {
    Operand example = ir_integer(WIDTH, random_below(random, VALUES));
    *known = known_bits_of_constant(&example);
    assert_true(describes(*known, (uint32_t)example.bits));
    if (random_percent(random, 30))
        return example;
    known->zeros &= random_next(random);
    known->spare_signs = random_below(random, known->spare_signs + 1);
    known->nonzero &= random_percent(random, 50);
    return operand_variable(0, example.type);
}

static bool may_be(Operand source, KnownBits known, uint32_t bits) {
    return source.kind == OPERAND_CONSTANT ? source.bits == bits : describes(known, bits);
}

static Instr instr_of(const IrOp *op, const Type *result, Operand a, Operand b) {
    return instr_create(test_arena(), &op->opcode, (Operand[]){operand_variable(1, result), a, b},
                        b.kind == OPERAND_NONE ? 2 : 3, 1);
}

TEST(known_bits_and_promises_hold_for_every_operand) {
    Random random = random_seeded(1);
    IrFlags ever = 0;
    for (uint32_t trial = 0; trial < 10000; trial++) {
        const Operation *operation = &RANDOM_PICK(&random, operations);
        const IrOp *op = ir_op(operation->name);
        KnownBits in[2];
        Operand first = draw_source(&random, &in[0]);
        Operand second = draw_source(&random, &in[1]);
        Instr instr = instr_of(op, first.type, first, second);
        IrFlags promises;
        KnownBits known = known_bits_of_result(&instr, in, &promises);
        ever |= promises;
        for (uint32_t a = 0; a < VALUES; a++)
            for (uint32_t b = 0; b < VALUES; b++)
                if (may_be(first, in[0], a) && may_be(second, in[1], b) && is_defined(op, a, b))
                    assert_sound(operation, known, promises, a, b);
    }
    assert_int_equal(ever, IR_NUW | IR_NSW | IR_DISJOINT | IR_EXACT);
}

static IrFlags promises_of_product(FloatFormat format, uint32_t integer_bits) {
    const Type *type = type_float(format);
    Operand integer = operand_variable(0, type_bits(integer_bits)),
            real = operand_variable(0, type);
    Instr conversion = instr_of(ir_op("uitofp"), type, integer, (Operand){0});
    Instr square = instr_of(ir_op("fmul"), type, real, real);
    IrFlags promises;
    KnownBits factor = known_bits_of_result(&conversion, &(KnownBits){0}, &promises);
    known_bits_of_result(&square, (KnownBits[]){factor, factor}, &promises);
    return promises;
}

TEST(a_product_is_finite_only_while_its_format_has_room) {
    assert_int_equal(promises_of_product(FLOAT_F16, 7), IR_NNAN | IR_NINF);
    assert_int_equal(promises_of_product(FLOAT_F16, 9), 0);
    assert_int_equal(promises_of_product(FLOAT_F32, 32), IR_NNAN | IR_NINF);
    assert_int_equal(promises_of_product(FLOAT_F32, 64), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_bits_and_promises_hold_for_every_operand),
        cmocka_unit_test(a_product_is_finite_only_while_its_format_has_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
