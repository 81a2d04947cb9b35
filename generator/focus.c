#include "generator/focus.h"

#include <string.h>

#include "generator/dialect.h"

/* These only vary what the others produce, so `only` leaves them alone. */
#define FEATURES_VARYING                                                                           \
    ((FEATURE_BIT(FEATURE_BRANCHES) - FEATURE_BIT(FEATURE_NARROW)) |                               \
     FEATURE_BIT(FEATURE_UNALIGNED) | FEATURE_BIT(FEATURE_BLOCKS) |                                \
     FEATURE_BIT(FEATURE_PARTIAL_WARPS) | FEATURE_BIT(FEATURE_STRUCT_PARAMS) |                     \
     FEATURE_BIT(FEATURE_REGISTER_LIMIT))

bool opcode_has_name(const Opcode *opcode, const char *name) {
    return string_starts_with(opcode->name, name) && strchr(". ", opcode->name[strlen(name)]);
}

static FeatureSet features_with(const GeneratorOptions *options, const char *instruction) {
    const Dialect *dialect = dialect_of(options->language);
    return dialect->features_with(&options->arch, instruction) & generator_features(options);
}

bool focus_knows(const GeneratorOptions *options, const char *name) {
    Feature feature;
    return feature_parse(name, &feature) || features_with(options, name);
}

static bool apply_only(Arena *arena, const StringList *names, GeneratorOptions *options) {
    FeatureSet named = 0, needed = 0;
    LIST_EACH(name, names) {
        Feature feature;
        if (feature_parse(*name, &feature)) {
            named |= FEATURE_BIT(feature);
        } else if (features_with(options, *name)) {
            needed |= features_with(options, *name);
            LIST_PUSH(arena, &options->filter.wanted, *name);
        }
    }
    options->filter.restricted = needed & ~named;
    /* A formula needs a format to compute in. */
    if ((named | needed) & FEATURE_BIT(FEATURE_APPROXIMATIONS) &&
        (named | needed) & FEATURES_STRAIGHT_LINE && !((named | needed) & FEATURES_FLOATS))
        named |= FEATURE_BIT(FEATURE_F32);
    options->required = (named | needed) & ~options->disabled & generator_features(options);
    /* Control flow and memory need values to work on. */
    FeatureSet filler = options->required & FEATURES_STRAIGHT_LINE ? 0 : FEATURES_STRAIGHT_LINE;
    options->disabled |= FEATURES_ALL & ~(options->required | filler | FEATURES_VARYING);
    return options->required != 0;
}

bool focus_apply(Arena *arena, const Focus *focus, GeneratorOptions *options) {
    LIST_EACH(name, &focus->disable) {
        Feature feature;
        if (feature_parse(*name, &feature))
            options->disabled |= FEATURE_BIT(feature);
        else
            LIST_PUSH(arena, &options->filter.refused, *name);
    }
    return !focus->only.count || apply_only(arena, &focus->only, options);
}
