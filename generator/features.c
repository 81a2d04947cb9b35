#include "generator/features.h"

enum { HEAVIEST_SHIFT = 3, SHARED_ATOMICS_PERCENT = 25 };

typedef struct FeatureRow {
    const char *name;
    uint32_t percent; /* of kernels that may use it */
    uint32_t weight;  /* against the others of its kind, before a kernel scales it */
} FeatureRow;

static const FeatureRow rows[FEATURE_COUNT] = {
    [FEATURE_ARITHMETIC] = {"arithmetic", 85, 10},
    [FEATURE_MULTIPLY] = {"multiply", 55, 6},
    [FEATURE_DIVIDE] = {"divide", 15, 1},
    [FEATURE_MIN_MAX] = {"min-max", 50, 5},
    [FEATURE_LOGIC] = {"logic", 70, 8},
    [FEATURE_SHIFTS] = {"shifts", 65, 7},
    [FEATURE_BIT_FIELDS] = {"bit-fields", 55, 6},
    [FEATURE_COMPARE] = {"compare", 65, 7},
    [FEATURE_CONVERT] = {"convert", 55, 5},
    [FEATURE_CARRY] = {"carry", 30, 3},
    [FEATURE_PACKED] = {"packed", 30, 5},
    [FEATURE_VIDEO] = {"video", 15, 1},
    [FEATURE_INTRINSICS] = {"intrinsics", 50, 5},
    [FEATURE_IDIOMS] = {"idioms", 65, 8},
    [FEATURE_CONSTANTS] = {"constants", 70, 5},
    [FEATURE_AGGREGATES] = {"aggregates", 15, 2},
    [FEATURE_F32] = {"f32", 22, 12},
    [FEATURE_F64] = {"f64", 10, 6},
    [FEATURE_F16] = {"f16", 18, 12},
    [FEATURE_BF16] = {"bf16", 13, 12},
    [FEATURE_MINIFLOATS] = {"minifloats", 8, 6},
    [FEATURE_NARROW] = {"narrow", 45, 4},
    [FEATURE_WIDE] = {"wide", 35, 3},
    [FEATURE_ODD_WIDTHS] = {"odd-widths", 30, 2},
    [FEATURE_PREDICATION] = {"predication", 40, 2},
    [FEATURE_PROMISES] = {"promises", 50, 2},
    [FEATURE_BRANCHES] = {"branches", 55, 6},
    [FEATURE_SWITCHES] = {"switches", 15, 2},
    [FEATURE_GOTOS] = {"gotos", 15, 2},
    [FEATURE_LOOPS] = {"loops", 45, 4},
    [FEATURE_IRREDUCIBLE] = {"irreducible", 15, 2},
    [FEATURE_EARLY_EXITS] = {"early-exits", 30, 3},
    [FEATURE_CALLS] = {"calls", 12, 3},
    [FEATURE_GLOBAL_MEMORY] = {"global-memory", 45, 5},
    [FEATURE_LOCAL_MEMORY] = {"local-memory", 14, 5},
    [FEATURE_CONSTANT_MEMORY] = {"constant-memory", 15, 3},
    [FEATURE_SHARED_MEMORY] = {"shared-memory", 10, 4},
    [FEATURE_UNALIGNED] = {"unaligned", 30, 1},
    [FEATURE_PRIVATE_ATOMICS] = {"private-atomics", 12, 3},
    [FEATURE_ATOMICS] = {"atomics", 31, 3},
    [FEATURE_BARRIERS] = {"barriers", 7, 2},
    [FEATURE_WARP] = {"warp", 18, 6},
    [FEATURE_MATRIX] = {"matrix", 4, 1},
    [FEATURE_BLOCKS] = {"blocks", 20, 1},
    [FEATURE_PARTIAL_WARPS] = {"partial-warps", 25, 1},
    [FEATURE_ALIASING] = {"aliasing", 15, 1},
    [FEATURE_STRUCT_PARAMS] = {"struct-params", 12, 1},
    [FEATURE_REGISTER_LIMIT] = {"register-limit", 3, 1},
};

static void enable(FeatureMix *mix, Random *random, Feature feature) {
    mix->enabled |= FEATURE_BIT(feature);
    mix->weights[feature] = rows[feature].weight << random_below(random, HEAVIEST_SHIFT);
}

static void disable(FeatureMix *mix, Feature feature) {
    mix->enabled &= ~FEATURE_BIT(feature);
    mix->weights[feature] = 0;
}

static uint32_t percent_of(Feature feature, WorkaroundSet needed) {
    uint32_t full = rows[feature].percent;
    return feature == FEATURE_IRREDUCIBLE ? workarounds_rate(needed, CONSTRUCT_TWO_ENTRY_LOOP, full)
                                          : full;
}

FeatureMix feature_mix_draw(Random *random, FeatureSet allowed, FeatureSet required,
                            WorkaroundSet needed) {
    FeatureMix mix = {0};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if ((random_percent(random, percent_of(feature, needed)) ||
             (required & FEATURE_BIT(feature))) &&
            (allowed & FEATURE_BIT(feature)))
            enable(&mix, random, feature);
    /* Atomics in shared memory need barriers around them. */
    if ((mix.enabled & FEATURE_BIT(FEATURE_ATOMICS)) && (allowed & FEATURE_BIT(FEATURE_BARRIERS)) &&
        random_percent(random, SHARED_ATOMICS_PERCENT))
        enable(&mix, random, FEATURE_BARRIERS);
    /* One matrix instruction takes a whole warp, and can take more registers than the limit. */
    if (mix.enabled & FEATURE_BIT(FEATURE_MATRIX)) {
        disable(&mix, FEATURE_PARTIAL_WARPS);
        disable(&mix, FEATURE_REGISTER_LIMIT);
    }
    while ((allowed & FEATURES_STRAIGHT_LINE) && !(mix.enabled & FEATURES_STRAIGHT_LINE)) {
        Feature feature = random_below(random, FEATURE_COUNT);
        if (allowed & FEATURES_STRAIGHT_LINE & FEATURE_BIT(feature))
            enable(&mix, random, feature);
    }
    return mix;
}

Feature feature_mix_pick(const FeatureMix *mix, Random *random, FeatureSet among) {
    among &= mix->enabled;
    if (!among)
        return FEATURE_COUNT;
    uint32_t weights[FEATURE_COUNT];
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        weights[feature] = among & FEATURE_BIT(feature) ? mix->weights[feature] : 0;
    return random_weighted(random, weights, FEATURE_COUNT);
}

const char *feature_name(Feature feature) {
    return rows[feature].name;
}

bool feature_parse(const char *name, Feature *feature) {
    for (*feature = 0; *feature < FEATURE_COUNT; ++*feature)
        if (string_equal(name, rows[*feature].name))
            return true;
    return false;
}

Feature feature_of_format(FloatFormat format) {
    switch (format) {
    case FLOAT_F64: return FEATURE_F64;
    case FLOAT_F32: return FEATURE_F32;
    case FLOAT_F16: return FEATURE_F16;
    case FLOAT_BF16: return FEATURE_BF16;
    default: return FEATURE_MINIFLOATS;
    }
}
