#include "generator/ir/catalogue.h"

#include <string.h>

#include "generator/focus.h"
#include "generator/ir/reals.h"

enum { ATTEMPTS = 6 };

static const Feature features_of_subfamilies[IR_SUBFAMILY_COUNT] = {
    [IR_SUBFAMILY_NONE] = FEATURE_ARITHMETIC,      [IR_SUBFAMILY_MULTIPLY] = FEATURE_MULTIPLY,
    [IR_SUBFAMILY_OVERFLOW] = FEATURE_CARRY,       [IR_SUBFAMILY_MIN_MAX] = FEATURE_MIN_MAX,
    [IR_SUBFAMILY_LOGIC] = FEATURE_LOGIC,          [IR_SUBFAMILY_FUNNEL_SHIFT] = FEATURE_SHIFTS,
    [IR_SUBFAMILY_BITS] = FEATURE_BIT_FIELDS,      [IR_SUBFAMILY_THREE_WAY] = FEATURE_COMPARE,
    [IR_SUBFAMILY_MINIFLOAT] = FEATURE_MINIFLOATS,
};

typedef struct Choices {
    LIST(const IrOp *) rows;
    IndexList weights;
} Choices;

/* The rows of one target and compiler. */
typedef struct Catalogue {
    Arena arena;
    Arch arch;
    uint32_t compiler_major;
    bool for_nvvm, for_source;
    WorkaroundSet workarounds;
    Choices common[FEATURE_COUNT], own[FEATURE_COUNT];
} Catalogue;

static FeatureSet features_of_types(IrTypeSet set) {
    return (set & IR_F16 ? FEATURE_BIT(FEATURE_F16) : 0) |
           (set & IR_BF16 ? FEATURE_BIT(FEATURE_BF16) : 0) |
           (set & IR_F32 ? FEATURE_BIT(FEATURE_F32) : 0) |
           (set & IR_F64 ? FEATURE_BIT(FEATURE_F64) : 0);
}

/* The least usual format that a signature names. */
static FeatureSet features_of_signature(const char *signature) {
    static const struct {
        const char *spelling;
        Feature feature;
    } formats[] = {
        {"bf16", FEATURE_BF16}, {"f16", FEATURE_F16}, {"f64", FEATURE_F64}, {"f32", FEATURE_F32}};
    for (uint32_t i = 0; i < COUNT_OF(formats); i++)
        if (strstr(signature, formats[i].spelling))
            return FEATURE_BIT(formats[i].feature);
    return 0;
}

static bool is_gpu_intrinsic(const IrOp *op) {
    return !(op->chips & IR_X86);
}

static Feature integer_feature(const IrOp *op) {
    if (is_gpu_intrinsic(op))
        return FEATURE_INTRINSICS;
    switch (op->family) {
    case IR_FAMILY_SHIFT: return FEATURE_SHIFTS;
    case IR_FAMILY_DIVIDE: return FEATURE_DIVIDE;
    case IR_FAMILY_COMPARE:
    case IR_FAMILY_SELECT: return FEATURE_COMPARE;
    case IR_FAMILY_CAST: return FEATURE_CONVERT;
    case IR_FAMILY_VECTOR:
    case IR_FAMILY_REDUCE: return FEATURE_PACKED;
    default: return features_of_subfamilies[op->subfamily];
    }
}

static bool only_holds_pointers(IrTypeSet set) {
    return set && !(set & (IR_INTEGER | IR_FLOAT));
}

static FeatureSet features_of_row(const IrOp *op) {
    if (op->family == IR_FAMILY_WARP || op->family == IR_FAMILY_THREAD)
        return FEATURE_BIT(FEATURE_WARP);
    if (op->family == IR_FAMILY_MATRIX)
        return FEATURE_BIT(FEATURE_MATRIX);
    if (op->family > IR_FAMILY_CONVERT || op->family == IR_FAMILY_APPROXIMATE || !op->signature ||
        only_holds_pointers(op->types) || only_holds_pointers(op->other_types))
        return 0;
    if (op->subfamily == IR_SUBFAMILY_MINIFLOAT)
        return FEATURE_BIT(FEATURE_MINIFLOATS);
    FeatureSet floats =
        features_of_types(op->types | op->other_types) | features_of_signature(op->signature);
    bool takes_integers =
        op->types & IR_INTEGER && (!op->other_types || op->other_types & IR_INTEGER);
    return floats | (!floats || takes_integers ? FEATURE_BIT(integer_feature(op)) : 0);
}

FeatureSet ir_features_with(const Arch *arch, const char *name) {
    FeatureSet found = 0;
    for (uint32_t i = 0; i < ir_op_count(); i++) {
        const IrOp *op = ir_op_at(i);
        if (!opcode_has_name(&op->opcode, name) || !ir_op_available(op, arch, 0))
            continue;
        found |= features_of_row(op);
        if (op->family == IR_FAMILY_APPROXIMATE && ir_is_in_formulas(op, arch))
            found |= FEATURE_BIT(FEATURE_APPROXIMATIONS);
    }
    return found;
}

static uint32_t weight_of_row(const IrOp *op) {
    static const uint32_t weights[IR_FREQUENCY_COUNT] = {[IR_FREQUENCY_COMMON] = 36,
                                                         [IR_FREQUENCY_USUAL] = 12,
                                                         [IR_FREQUENCY_UNCOMMON] = 4,
                                                         [IR_FREQUENCY_RARE] = 2,
                                                         [IR_FREQUENCY_RAREST] = 1};
    return weights[op->family == IR_FAMILY_THREAD ? IR_FREQUENCY_RAREST : op->frequency];
}

static void add_row(Catalogue *catalogue, const IrOp *op) {
    FeatureSet features = features_of_row(op);
    uint32_t weight = weight_of_row(op);
    if (op == ir_op("frem"))
        weight = workarounds_rate(catalogue->workarounds, CONSTRUCT_FREM, weight);
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(features & FEATURE_BIT(feature)))
            continue;
        Choices *choices = &(is_gpu_intrinsic(op) ? catalogue->own : catalogue->common)[feature];
        LIST_PUSH(&catalogue->arena, &choices->rows, op);
        LIST_PUSH(&catalogue->arena, &choices->weights, weight);
    }
}

/* Sorting the table costs more than a kernel does, so the last result is kept. */
static const Catalogue *catalogue_of(const Generator *gen) {
    static Catalogue catalogue;
    const Arch *arch = &gen->module->arch;
    if (catalogue.arch.family == arch->family && catalogue.compiler_major == gen->compiler_major &&
        catalogue.for_nvvm == gen->for_nvvm && catalogue.workarounds == gen->workarounds &&
        catalogue.for_source == gen->for_source && string_equal(catalogue.arch.name, arch->name))
        return &catalogue;
    arena_free(&catalogue.arena);
    catalogue = (Catalogue){.arch = *arch,
                            .compiler_major = gen->compiler_major,
                            .for_source = gen->for_source,
                            .for_nvvm = gen->for_nvvm,
                            .workarounds = gen->workarounds};
    for (uint32_t i = 0; i < ir_op_count(); i++)
        if (ir_has_row(gen, ir_op_at(i)))
            add_row(&catalogue, ir_op_at(i));
    return &catalogue;
}

const IrOp *ir_draw_row(Generator *gen, Feature feature) {
    const Catalogue *catalogue = catalogue_of(gen);
    const Choices *choices = &catalogue->common[feature], *own = &catalogue->own[feature];
    if (!choices->rows.count || (own->rows.count && has_feature(gen, FEATURE_INTRINSICS) &&
                                 chance(gen, gen_policy.ir.own_intrinsic)))
        choices = own;
    if (!choices->rows.count)
        return NULL;
    return choices->rows
        .items[random_weighted(gen->random, choices->weights.items, choices->weights.count)];
}

/* An i1 has no divisor that is safe for every dividend. Division of vectors above 64 bits becomes
 * a loop for each element, and so does their conversion. */
static bool is_impractical(const Generator *gen, const IrOp *op, const Type *t, const Type *u) {
    bool converts = t && u && ir_is_float(t) != ir_is_float(u) && op != ir_op("bitcast");
    if (!t || (!converts && op->family != IR_FAMILY_DIVIDE))
        return false;
    uint32_t bits = MAX_OF(ir_element_bits(t), u ? ir_element_bits(u) : 0);
    if (bits <= 64)
        return bits == 1;
    return t->kind == TYPE_VECTOR ||
           (converts && is_left_out(gen, CONSTRUCT_WIDE_FLOAT_CONVERSION));
}

bool ir_row_signature(const Generator *gen, const IrOp *op, const Type *t, const Type *u,
                      IrSignature *signature) {
    return ir_op_signature(op, t, u, signature) && !is_impractical(gen, op, t, u) &&
           !workarounds_exclude_row(gen->workarounds, &op->opcode, t, u) &&
           (!gen->for_nvvm || nvvm_supports_row(op, t, u)) &&
           ir_has_spelling(gen, op, signature->sources[0], signature->result);
}

/* The other overloaded type, to go with `first`. */
static const Type *draw_partner(Generator *gen, const IrOp *op, const Type *first, IrTypeSet set) {
    if (string_ends_with(op->signature, "="))
        return ir_draw_type_of_size(gen, first->bits);
    if (string_ends_with(op->signature, "*"))
        return type_bits(32);
    const Type *element = type_bits(8U << random_below(gen->random, 4));
    if (!(set & IR_INTEGER))
        element = chance(gen, 50) ? type_float(FLOAT_F32) : ir_draw_float_type(gen);
    else if (chance(gen, 60))
        element = ir_draw_integer_type(gen);
    const Type *partner = ir_shaped(element, first);
    return partner->bits <= 2 * IR_WIDEST_VECTOR ? partner : NULL;
}

static bool draw_signature(Generator *gen, const IrOp *op, Feature feature,
                           IrSignature *signature) {
    const IrTypeSet sets[] = {op->types, op->other_types};
    const Type *types[] = {NULL, NULL};
    /* The feature's own type goes where it can; between floats, to either end. */
    bool first = false;
    if (sets[1] && (sets[0] & IR_FLOAT) && (sets[1] & IR_FLOAT))
        first = chance(gen, 50);
    else if (sets[1] && !(sets[0] & IR_FLOAT))
        first = true;
    if (sets[first]) {
        types[first] = ir_draw_type(gen, feature, sets[first]);
        if (!types[first])
            return false;
        if (sets[!first])
            types[!first] = draw_partner(gen, op, types[first], sets[!first]);
    }
    return ir_row_signature(gen, op, types[0], types[1], signature);
}

Operand ir_compute_row(Generator *gen, Feature feature, Feature typed_as) {
    const IrOp *op = ir_draw_row(gen, feature);
    IrSignature signature;
    for (uint32_t attempt = 0; op && attempt < ATTEMPTS; attempt++)
        if (draw_signature(gen, op, typed_as, &signature))
            return ir_apply_guarded(gen, op, &signature, NULL, 0);
    return (Operand){0};
}
