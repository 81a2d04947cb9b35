#include "generator/ir/types.h"

enum { ATTEMPTS = 12 };

static const FloatFormat formats[] = {FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64};

static bool outweighs(Generator *gen, Feature feature, uint32_t usual_weight) {
    uint32_t weight = gen->mix.weights[feature];
    if (!weight || random_below(gen->random, weight + usual_weight) >= weight)
        return false;
    note_feature(gen, feature);
    return true;
}

static uint32_t draw_odd_width(Generator *gen) {
    static const uint32_t favourites[] = {1, 1, 2, 4, 7, 9, 12, 15, 17, 24, 24, 31, 33, 40, 48, 63};
    if (chance(gen, 60))
        return RANDOM_PICK(gen->random, favourites);
    return random_between(gen->random, 1,
                          chance(gen, gen_policy.ir_types.large) ? IR_WIDEST_INTEGER : 64);
}

const Type *ir_draw_integer_type(Generator *gen) {
    if (outweighs(gen, FEATURE_ODD_WIDTHS, gen_policy.ir_types.usual_width_weight))
        return type_bits(draw_odd_width(gen));
    uint32_t bits = draw_width(gen);
    if (bits == 16 && chance(gen, gen_policy.ir_types.byte))
        return type_bits(8);
    return type_bits(bits == 64 && chance(gen, gen_policy.ir_types.large) ? IR_WIDEST_INTEGER
                                                                          : bits);
}

/* NULL for a feature that is not one format. */
static const Type *type_of_feature(Feature feature) {
    for (uint32_t i = 0; i < COUNT_OF(formats); i++)
        if (feature_of_format(formats[i]) == feature)
            return type_float(formats[i]);
    return NULL;
}

const Type *ir_draw_float_type(Generator *gen) {
    const Type *type = type_of_feature(feature_mix_pick(&gen->mix, gen->random, FEATURES_FLOATS));
    return type ? type : type_float(FLOAT_F32);
}

const Type *ir_draw_type_like(Generator *gen, const Type *integer) {
    if (!(gen->mix.enabled & FEATURES_FLOATS))
        return integer;
    const Type *real = integer->bits == 32 ? type_float(FLOAT_F32) : ir_draw_float_type(gen);
    return real->bits == integer->bits ? real : integer;
}

/* GPUs split a vector into its elements, so there a long one costs as much as many steps. */
const Type *ir_draw_vector_type(Generator *gen, const Type *element) {
    static const uint32_t usual[] = {2, 2, 2, 2, 2, 2, 3, 4, 4, 4};
    static const uint32_t rare[] = {1, 3, 5, 6, 7, 8, 8, 8, 16};
    uint32_t count = RANDOM_PICK(gen->random, usual);
    if (chance(gen, ir_target(gen) == ARCH_X86 ? 5 * gen_policy.ir_types.large
                                               : gen_policy.ir_types.large))
        count = RANDOM_PICK(gen->random, rare);
    uint32_t room = ir_target(gen) == ARCH_X86 || chance(gen, gen_policy.ir_types.large)
                        ? IR_WIDEST_VECTOR
                        : IR_WIDEST_INTEGER;
    return type_vector(element, MIN_OF(count, room / element->bits));
}

static const Type *draw_for_feature(Generator *gen, Feature feature, IrTypeSet set) {
    const Type *element = set & IR_FLOAT ? type_of_feature(feature) : NULL;
    bool is_vector = feature == FEATURE_PACKED || !(set & IR_SCALAR) ||
                     outweighs(gen, FEATURE_PACKED, gen_policy.ir_types.scalar_weight);
    if (!element && !(set & IR_INTEGER))
        element = ir_draw_float_type(gen);
    else if (!element && is_vector && chance(gen, gen_policy.ir_types.narrow_elements))
        element = type_bits(chance(gen, 50) ? 8 : 16);
    else if (!element)
        element = ir_draw_integer_type(gen);
    return is_vector && set & IR_VECTOR ? ir_draw_vector_type(gen, element) : element;
}

static bool suits(const Type *type, Feature feature) {
    const Type *format = type_of_feature(feature);
    if (feature == FEATURE_PACKED)
        return type->kind == TYPE_VECTOR;
    return format ? type_scalar(type) == format : !ir_is_float(type);
}

const Type *ir_draw_type(Generator *gen, Feature feature, IrTypeSet set) {
    const Type *type = ir_state(gen)->latest_type;
    if (type && ir_type_in(type, set) && suits(type, feature) &&
        chance(gen, gen_policy.ir_types.same_as_last))
        return type;
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        type = draw_for_feature(gen, feature, set);
        if (ir_type_in(type, set))
            return type;
    }
    return NULL;
}

const Type *ir_draw_type_of_size(Generator *gen, uint32_t bits) {
    const Type *element = type_bits(8U << random_below(gen->random, 4));
    if ((gen->mix.enabled & FEATURES_FLOATS) && chance(gen, 35))
        element = ir_draw_float_type(gen);
    if (element->bits == bits)
        return element;
    bool splits = bits % element->bits == 0 && bits / element->bits <= IR_MOST_LANES / 2;
    if (bits > 64 && bits % 32 == 0 && (!splits || chance(gen, 70)))
        return type_vector(type_bits(32), bits / 32);
    if (splits && has_feature(gen, FEATURE_PACKED))
        return type_vector(element, bits / element->bits);
    return type_bits(bits);
}

static uint64_t draw_float_bits(Generator *gen, FloatFormat format) {
    static const double plain[] = {0.0, -0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 4.0, 3.0, 0.25, 255.0};
    if (chance(gen, 50))
        return float_from_double(format, RANDOM_PICK(gen->random, plain));
    return float_random_edge(format, gen->random);
}

Uint128 ir_draw_bits(Generator *gen, const Type *element) {
    if (element->kind == TYPE_FLOAT)
        return draw_float_bits(gen, element->format);
    uint64_t low = edge_integer(gen, MIN_OF(element->bits, 64));
    if (element->bits <= 64)
        return low;
    if (chance(gen, 50))
        return (Uint128)sign_extend(low, 64);
    return (Uint128)edge_integer(gen, element->bits - 64) << 64 | low;
}

Operand ir_draw_constant(Generator *gen, const Type *type) {
    if (type->kind != TYPE_VECTOR || chance(gen, gen_policy.ir.splat_constant))
        return ir_number(gen, type, ir_draw_bits(gen, type_scalar(type)));
    Uint128 bits[IR_MOST_LANES];
    for (uint32_t i = 0; i < type->count; i++)
        bits[i] = ir_draw_bits(gen, type->element);
    return ir_elements(gen->arena, type, bits);
}
