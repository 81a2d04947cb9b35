/* features.h: the named things that a kernel may contain, and each kernel's mix of them.
 * A kernel draws on a random few, in random proportions (swarm testing): some bugs need
 * many instructions of one kind side by side, and others are hidden by a common kind. */
#ifndef LANESMITH_GENERATOR_FEATURES_H
#define LANESMITH_GENERATOR_FEATURES_H
#include "core/base/random.h"
#include "generator/generator.h"

typedef enum Feature {
    /* Straight-line code, which the dialect supplies. */
    FEATURE_ARITHMETIC,
    FEATURE_MULTIPLY,
    FEATURE_DIVIDE,
    FEATURE_MIN_MAX,
    FEATURE_LOGIC,
    FEATURE_SHIFTS,
    FEATURE_BIT_FIELDS,
    FEATURE_COMPARE,
    FEATURE_CONVERT,
    FEATURE_CARRY,
    FEATURE_PACKED,
    FEATURE_VIDEO,
    FEATURE_INTRINSICS,
    FEATURE_IDIOMS,
    FEATURE_CONSTANTS,
    FEATURE_AGGREGATES,
    FEATURE_F32,
    FEATURE_F64,
    FEATURE_F16,
    FEATURE_BF16,
    FEATURE_MINIFLOATS,
    /* What varies that code. */
    FEATURE_NARROW,
    FEATURE_WIDE,
    FEATURE_ODD_WIDTHS,
    FEATURE_PREDICATION,
    FEATURE_PROMISES,
    /* Control flow. */
    FEATURE_BRANCHES,
    FEATURE_SWITCHES,
    FEATURE_GOTOS,
    FEATURE_LOOPS,
    FEATURE_IRREDUCIBLE,
    FEATURE_EARLY_EXITS,
    FEATURE_CALLS,
    /* Memory. */
    FEATURE_GLOBAL_MEMORY,
    FEATURE_LOCAL_MEMORY,
    FEATURE_CONSTANT_MEMORY,
    FEATURE_SHARED_MEMORY,
    FEATURE_UNALIGNED,
    FEATURE_PRIVATE_ATOMICS,
    /* Threads that cooperate. */
    FEATURE_ATOMICS,
    FEATURE_BARRIERS,
    FEATURE_WARP,
    FEATURE_MATRIX,
    /* The launch. */
    FEATURE_BLOCKS,
    FEATURE_PARTIAL_WARPS,
    FEATURE_ALIASING,
    FEATURE_STRUCT_PARAMS,
    FEATURE_REGISTER_LIMIT,
    FEATURE_COUNT
} Feature;

#define FEATURE_BIT(feature) ((FeatureSet)1 << (feature))
#define FEATURES_ALL (FEATURE_BIT(FEATURE_COUNT) - 1)
#define FEATURES_STRAIGHT_LINE (FEATURE_BIT(FEATURE_NARROW) - 1)
#define FEATURES_SMALL_FLOATS                                                                      \
    (FEATURE_BIT(FEATURE_F16) | FEATURE_BIT(FEATURE_BF16) | FEATURE_BIT(FEATURE_MINIFLOATS))
#define FEATURES_FLOATS                                                                            \
    (FEATURES_SMALL_FLOATS | FEATURE_BIT(FEATURE_F32) | FEATURE_BIT(FEATURE_F64))
#define FEATURES_LOCKSTEP                                                                          \
    (FEATURE_BIT(FEATURE_BARRIERS) | FEATURE_BIT(FEATURE_WARP) | FEATURE_BIT(FEATURE_MATRIX))

typedef struct FeatureMix {
    FeatureSet enabled;
    uint32_t weights[FEATURE_COUNT]; /* 0 unless enabled */
} FeatureMix;

/* Some of `allowed`, with those that are `required` unless they clash. It has a straight-line
 * feature whenever `allowed` does. */
FeatureMix feature_mix_draw(Random *random, FeatureSet allowed, FeatureSet required);
/* One of `among` by weight, or FEATURE_COUNT if the mix has none of them. */
Feature feature_mix_pick(const FeatureMix *mix, Random *random, FeatureSet among);

const char *feature_name(Feature feature);
const char *feature_summary(Feature feature);
bool feature_parse(const char *name, Feature *feature);
/* The feature that a float format belongs to. */
Feature feature_of_format(FloatFormat format);

#endif
