#include "generator/ir/values.h"

#include "generator/ir/memory.h"

enum {
    LONGEST_BUILT = 4, /* of vectors that are built element by element */
    WHOLE_BITS = 4,
    STAND_IN_FOR_NAN = 0x5a5a,
};

Operand ir_specify_nans(Generator *gen, Operand value) {
    if (!ir_is_float(value.type) || ir_known_bits(gen, value).nan_specified)
        return value;
    Operand stand_in = ir_number(gen, value.type, STAND_IN_FOR_NAN);
    Operand is_nan = ir_make_with(gen, "fcmp uno", value, 0);
    value = IR_MAKE(gen, "select", is_nan, stand_in, value);
    ir_known_bits_edit(gen, value)->nan_specified = true;
    return value;
}

Operand ir_reinterpret(Generator *gen, Operand value, const Type *to) {
    return value.type == to ? value : ir_make_cast(gen, "bitcast", ir_specify_nans(gen, value), to);
}

static const Type *integers_like(const Type *type) {
    return ir_shaped(type_bits(ir_element_bits(type)), type);
}

Operand ir_convert(Generator *gen, Operand value, const Type *to, bool is_signed) {
    if (value.type == to)
        return value;
    uint32_t from_bits = ir_element_bits(value.type), to_bits = ir_element_bits(to);
    if (!ir_is_float(value.type) && !ir_is_float(to))
        return ir_make_cast(gen,
                            to_bits < from_bits ? "trunc"
                            : is_signed         ? "sext"
                                                : "zext",
                            value, to);
    /* No cast joins half and bfloat, and GPUs lack the runtime for integers above 64 bits. */
    const Type *between = NULL;
    if (MAX_OF(from_bits, to_bits) > 64)
        between = type_bits(64);
    else if (from_bits == to_bits && ir_is_float(value.type) == ir_is_float(to))
        between = type_float(FLOAT_F32);
    if (between)
        return ir_convert(gen, ir_convert(gen, value, ir_shaped(between, to), is_signed), to,
                          is_signed);
    if (!ir_is_float(to) && !ir_has_row(gen, ir_op("llvm.fptosi.sat")))
        return ir_convert(gen, ir_reinterpret(gen, value, integers_like(value.type)), to,
                          is_signed);
    if (!ir_is_float(to))
        return ir_make_cast(gen, is_signed ? "llvm.fptosi.sat" : "llvm.fptoui.sat", value, to);
    if (!ir_is_float(value.type))
        return ir_make_cast(gen, is_signed ? "sitofp" : "uitofp", value, to);
    return ir_make_cast(gen, to_bits < from_bits ? "fptrunc" : "fpext", value, to);
}

Operand ir_pick_lane(Generator *gen, Operand vector) {
    Operand lane = ir_integer(32, random_below(gen->random, vector.type->count));
    return IR_MAKE(gen, "extractelement", vector, lane);
}

typedef enum LaneOrder {
    LANES_RANDOM,
    LANES_SLIDING,
    LANES_REVERSED,
    LANES_INTERLEAVED,
    LANES_ALTERNATE,
    LANES_BLENDED,
    LANES_SAME,
    LANE_ORDER_COUNT
} LaneOrder;

Operand ir_pick_lanes(Generator *gen, Operand a, Operand b, uint32_t count) {
    uint32_t length = a.type->count, total = b.kind == OPERAND_POISON ? length : 2 * length;
    LaneOrder order = chance(gen, 35) ? LANES_RANDOM : random_below(gen->random, LANE_ORDER_COUNT);
    uint32_t start = chance(gen, 40) ? 0 : random_below(gen->random, total);
    int32_t mask[IR_MOST_LANES];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t random = random_below(gen->random, total);
        const uint32_t steps[LANE_ORDER_COUNT] = {
            [LANES_RANDOM] = random,          [LANES_SLIDING] = i,
            [LANES_REVERSED] = count - 1 - i, [LANES_INTERLEAVED] = i / 2 + i % 2 * length,
            [LANES_ALTERNATE] = 2 * i,        [LANES_BLENDED] = i + random % 2 * length,
        };
        mask[i] = (int32_t)((start + steps[order]) % total);
    }
    return ir_make_shuffle(gen, a, b, mask, count);
}

static Operand build_vector(Generator *gen, Operand first, const Type *type) {
    uint32_t count = type->count <= LONGEST_BUILT && chance(gen, 80) ? type->count : 1;
    bool is_splat = count < type->count && chance(gen, 50);
    Operand vector =
        is_splat || count == type->count ? ir_poison(type) : ir_draw_constant(gen, type);
    uint32_t start = is_splat ? 0 : random_below(gen->random, type->count);
    for (uint32_t i = 0; i < count; i++) {
        Operand element = i ? ir_take_operand(gen, type->element) : first;
        vector = IR_MAKE(gen, "insertelement", vector, element,
                         ir_integer(32, (start + i) % type->count));
    }
    static const int32_t zeros[IR_MOST_LANES];
    return is_splat ? ir_make_shuffle(gen, vector, ir_poison(type), zeros, type->count) : vector;
}

static bool has_same_shape(const Type *a, const Type *b) {
    return ir_shaped(type_scalar(a), b) == a;
}

Operand ir_coerce(Generator *gen, Operand value, const Type *to) {
    const Type *from = value.type;
    if (from == to)
        return value;
    if (from->bits == to->bits && chance(gen, 75))
        return ir_reinterpret(gen, value, to);
    if (ir_is_float(from) && !ir_is_float(to) && chance(gen, 75))
        return ir_coerce(gen, ir_reinterpret(gen, value, integers_like(from)), to);
    if (has_same_shape(from, to))
        return ir_convert(gen, value, to, chance(gen, 50));
    if (to->kind != TYPE_VECTOR)
        return ir_coerce(gen, ir_pick_lane(gen, value), to);
    if (from->kind == TYPE_VECTOR)
        return ir_coerce(gen, ir_pick_lanes(gen, value, ir_poison(from), to->count), to);
    if (to->bits <= 64 && chance(gen, 60))
        return ir_reinterpret(gen, ir_coerce(gen, value, type_bits(to->bits)), to);
    return build_vector(gen, ir_coerce(gen, value, to->element), to);
}

Operand ir_take_whole(Generator *gen, const Type *type) {
    Operand bytes = ir_take(gen, ir_shaped(type_bits(8), type));
    return ir_convert(gen, ir_make_with(gen, "ashr", bytes, 8 - WHOLE_BITS), type, true);
}

static bool is_similar(const Type *type, const void *context) {
    const Type *wanted = context;
    if (ir_element_bits(type) == 1)
        return false;
    if (wanted->kind == TYPE_VECTOR)
        return type->kind == TYPE_VECTOR || type->bits == wanted->bits;
    return ir_is_float(type) || !ir_is_float(wanted);
}

static Operand make_condition(Generator *gen, const Type *type) {
    static const char *const tests[] = {"icmp ult", "icmp slt", "icmp sge", "icmp ugt", "icmp eq"};
    const Type *compared = ir_shaped(type_bits(type->count > LONGEST_BUILT ? 8 : 16), type);
    Operand a = ir_take(gen, compared);
    Operand b = ir_take_operand(gen, compared);
    return IR_MAKE(gen, RANDOM_PICK(gen->random, tests), a, b);
}

static Operand make_fresh(Generator *gen, const Type *type) {
    Operand value = {0};
    if (ir_element_bits(type) == 1)
        return make_condition(gen, type);
    if ((ir_is_float(type) || type->kind == TYPE_VECTOR) &&
        chance(gen, gen_policy.ir.fresh_from_input))
        value = ir_load_input(gen, type);
    if (value.kind == OPERAND_NONE)
        value = pool_take_if(gen, is_similar, type);
    if (value.kind == OPERAND_NONE)
        value = pool_integer(gen, 32);
    return ir_coerce(gen, value, type);
}

Operand ir_take(Generator *gen, const Type *type) {
    if (type == type_bits(1))
        return pool_condition(gen);
    /* Floats decay into NaNs and infinities, so they need new input more often. */
    bool is_fresh = chance(gen, ir_is_float(type) ? 4 * gen_policy.ir.fresh_operand
                                                  : gen_policy.ir.fresh_operand);
    Operand value = is_fresh ? (Operand){0} : pool_take(gen, type);
    if (value.kind == OPERAND_NONE) {
        value = make_fresh(gen, type);
        if (type->bits <= IR_WIDEST_VECTOR)
            pool_add_unfolded(gen, value);
    }
    return value;
}

Operand ir_take_operand(Generator *gen, const Type *type) {
    return chance(gen, gen->style.constants) ? ir_draw_constant(gen, type) : ir_take(gen, type);
}

void ir_add_result(Generator *gen, Operand value) {
    if (value.kind != OPERAND_VARIABLE)
        return;
    const Type *type = value.type;
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY) {
        uint32_t skipped = random_below(gen->random, 4 * type->count);
        for (uint32_t i = 0; i < type->count; i++)
            if (i != skipped)
                ir_add_result(gen, ir_extract_value(ir_next(gen), value, i));
        return;
    }
    if (type->bits > IR_WIDEST_VECTOR)
        value = ir_pick_lanes(gen, value, ir_poison(type), LONGEST_BUILT);
    if (ir_element_bits(type) > 1)
        ir_state(gen)->latest_type = value.type;
    pool_add(gen, value);
}

/* Odd weights lose no error in one element, and distinct ones tell the elements apart. */
static Operand weigh_elements(Generator *gen, Operand vector) {
    const Type *type = vector.type;
    if (type->count > LONGEST_BUILT && ir_has_row(gen, ir_op("llvm.vector.reduce.add"))) {
        Uint128 weights[IR_MOST_LANES];
        for (uint32_t i = 0; i < type->count; i++)
            weights[i] = 2 * i + 1;
        vector = IR_MAKE(gen, "mul", vector, ir_elements(gen->arena, type, weights));
        return IR_MAKE(gen, "llvm.vector.reduce.add", vector);
    }
    Operand sum = IR_MAKE(gen, "extractelement", vector, ir_integer(32, 0));
    for (uint32_t i = 1; i < type->count; i++) {
        Operand element = IR_MAKE(gen, "extractelement", vector, ir_integer(32, i));
        sum = IR_MAKE(gen, "xor", ir_make_with(gen, "mul", sum, 3), element);
    }
    return sum;
}

Operand ir_digest(Generator *gen, Operand value) {
    const Type *type = value.type;
    if (type->kind == TYPE_VECTOR) {
        bool is_regular = ir_element_bits(type) % 8 == 0 || ir_element_bits(type) == 1;
        if (is_regular && type->bits <= IR_WIDEST_INTEGER && chance(gen, 85))
            value = ir_reinterpret(gen, value, type_bits(type->bits));
        else
            value = weigh_elements(gen, ir_reinterpret(gen, value, integers_like(type)));
    }
    value = ir_reinterpret(gen, value, type_bits(value.type->bits));
    if (value.type->bits <= 64)
        return ir_convert(gen, value, type_bits(value.type->bits > 32 ? 64 : 32), false);
    Operand high = ir_convert(gen, ir_make_with(gen, "lshr", value, 64), type_bits(64), false);
    return IR_MAKE(gen, "sub", ir_convert(gen, value, type_bits(64), false), high);
}
