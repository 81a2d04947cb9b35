#include "generator/features.h"

enum { HEAVIEST_SHIFT = 3, SHARED_ATOMICS_PERCENT = 25 };

typedef struct FeatureRow {
    const char *name;
    uint32_t percent; /* of kernels that may use it */
    uint32_t weight;  /* against the others of its kind, before a kernel scales it */
    const char *summary;
} FeatureRow;

static const FeatureRow rows[FEATURE_COUNT] = {
    [FEATURE_ARITHMETIC] = {"arithmetic", 85, 10, "add, subtract, negate, absolute value"},
    [FEATURE_MULTIPLY] = {"multiply", 55, 6, "products: low, high, wide and 24-bit"},
    [FEATURE_DIVIDE] = {"divide", 15, 1, "integer quotients and remainders"},
    [FEATURE_MIN_MAX] = {"min-max", 50, 5, "integer minimum and maximum"},
    [FEATURE_LOGIC] = {"logic", 70, 8, "bitwise and predicate logic"},
    [FEATURE_SHIFTS] = {"shifts", 65, 7, "shifts and funnel shifts"},
    [FEATURE_BIT_FIELDS] = {"bit-fields", 55, 6, "extract, insert, permute and count bits"},
    [FEATURE_COMPARE] = {"compare", 65, 7, "comparisons and selects"},
    [FEATURE_CONVERT] = {"convert", 55, 5, "integer conversions, packing and unpacking"},
    [FEATURE_CARRY] = {"carry", 30, 3, "carry chains and overflow checks"},
    [FEATURE_PACKED] = {"packed", 30, 5, "packed integers, vectors and dot products"},
    [FEATURE_VIDEO] = {"video", 15, 1, "PTX's video instructions"},
    [FEATURE_INTRINSICS] = {"intrinsics", 50, 5, "the target's own IR intrinsics"},
    [FEATURE_IDIOMS] = {"idioms", 65, 8, "small trees of the kind that compilers match"},
    [FEATURE_CONSTANTS] = {"constants", 70, 5, "runs of PTX that the compiler can evaluate"},
    [FEATURE_AGGREGATES] = {"aggregates", 15, 2, "IR structs and arrays as values"},
    [FEATURE_F32] = {"f32", 22, 12, "single precision"},
    [FEATURE_F64] = {"f64", 10, 6, "double precision"},
    [FEATURE_F16] = {"f16", 18, 12, "half precision"},
    [FEATURE_BF16] = {"bf16", 13, 12, "bfloat16"},
    [FEATURE_MINIFLOATS] = {"minifloats", 8, 6, "tf32, fp8, fp6, fp4 and ue8m0"},
    [FEATURE_NARROW] = {"narrow", 45, 4, "integers below 32 bits"},
    [FEATURE_WIDE] = {"wide", 35, 3, "integers above 32 bits"},
    [FEATURE_ODD_WIDTHS] = {"odd-widths", 30, 2, "IR integers of any width"},
    [FEATURE_PREDICATION] = {"predication", 40, 2, "guarded PTX instructions"},
    [FEATURE_PROMISES] = {"promises", 50, 2, "nsw, exact, .uni, .nc and the like, where true"},
    [FEATURE_BRANCHES] = {"branches", 55, 6, "if and else, uniform or divergent"},
    [FEATURE_SWITCHES] = {"switches", 15, 2, "jump tables, with fall-through"},
    [FEATURE_GOTOS] = {"gotos", 15, 2, "forward jumps that do not nest"},
    [FEATURE_LOOPS] = {"loops", 45, 4, "nested loops, of constant or computed length"},
    [FEATURE_IRREDUCIBLE] = {"irreducible", 1, 2, "loops with two entries"},
    [FEATURE_EARLY_EXITS] = {"early-exits", 30, 3, "break, continue and return"},
    [FEATURE_CALLS] = {"calls", 12, 3, "calls of helper functions"},
    [FEATURE_GLOBAL_MEMORY] = {"global-memory", 45, 5, "global loads and stores of any width"},
    [FEATURE_LOCAL_MEMORY] = {"local-memory", 14, 5, "an array on the stack"},
    [FEATURE_CONSTANT_MEMORY] = {"constant-memory", 15, 3, "a constant table"},
    [FEATURE_SHARED_MEMORY] = {"shared-memory", 10, 4, "each thread's own shared memory"},
    [FEATURE_UNALIGNED] = {"unaligned", 30, 1, "IR accesses below their natural alignment"},
    [FEATURE_PRIVATE_ATOMICS] = {"private-atomics", 12, 3, "atomics that no other thread sees"},
    [FEATURE_ATOMICS] = {"atomics", 31, 3, "contended atomics, in order-free patterns"},
    [FEATURE_BARRIERS] = {"barriers", 7, 2, "barriers, and exchanges through shared memory"},
    [FEATURE_WARP] = {"warp", 18, 6, "shuffles, votes and warp reductions"},
    [FEATURE_MATRIX] = {"matrix", 4, 1, "matrix products of exact inputs"},
    [FEATURE_BLOCKS] = {"blocks", 20, 1, "several blocks, and more than one dimension"},
    [FEATURE_PARTIAL_WARPS] = {"partial-warps", 25, 1, "cooperation in a warp that is not full"},
    [FEATURE_ALIASING] = {"aliasing", 15, 1, "two pointer arguments into one buffer"},
    [FEATURE_STRUCT_PARAMS] = {"struct-params", 12, 1, "arguments passed in a struct"},
    [FEATURE_REGISTER_LIMIT] = {"register-limit", 3, 1, "more live values than registers"},
};

static void enable(FeatureMix *mix, Random *random, Feature feature) {
    mix->enabled |= FEATURE_BIT(feature);
    mix->weights[feature] = rows[feature].weight << random_below(random, HEAVIEST_SHIFT);
}

static void disable(FeatureMix *mix, Feature feature) {
    mix->enabled &= ~FEATURE_BIT(feature);
    mix->weights[feature] = 0;
}

FeatureMix feature_mix_draw(Random *random, FeatureSet allowed, FeatureSet required) {
    FeatureMix mix = {0};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if ((random_percent(random, rows[feature].percent) || (required & FEATURE_BIT(feature))) &&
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

const char *feature_summary(Feature feature) {
    return rows[feature].summary;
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
