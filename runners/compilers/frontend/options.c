#include "runners/compilers/frontend/options.h"

#include <string.h>

#include "runners/compilers/clang.h"
#include "runners/compilers/nvcc.h"

typedef enum OptionEffect {
    OPTION_SHARED,   /* both front ends take it */
    OPTION_HARMLESS, /* it changes no result */
    OPTION_RELAXES_FLOATS,
} OptionEffect;

typedef struct OptionRule {
    const char *start; /* after the dashes */
    OptionEffect effect;
    bool takes_value; /* which is the next word, if the option is no more than `start` */
} OptionRule;

static const OptionRule rules[] = {
    {"D", OPTION_SHARED, true},
    {"U", OPTION_SHARED, true},
    {"I", OPTION_SHARED, true},
    {"isystem", OPTION_SHARED, true},
    {"include", OPTION_SHARED, true},
    {"std=", OPTION_SHARED},
    {"G", OPTION_HARMLESS},
    {"g", OPTION_HARMLESS},
    {"O", OPTION_HARMLESS},
    {"W", OPTION_HARMLESS},
    {"w", OPTION_HARMLESS},
    {"device-debug", OPTION_HARMLESS},
    {"lineinfo", OPTION_HARMLESS},
    {"expt-", OPTION_HARMLESS},
    {"extended-lambda", OPTION_HARMLESS},
    {"extra-device-vectorization", OPTION_HARMLESS},
    {"maxrregcount", OPTION_HARMLESS, true},
    {"Xcicc=-O", OPTION_HARMLESS},
    {"Xptxas", OPTION_HARMLESS, true},
    {"fmad", OPTION_HARMLESS, true},
    {"cuda-path=", OPTION_HARMLESS},
    {"use_fast_math", OPTION_RELAXES_FLOATS},
    {"ftz", OPTION_RELAXES_FLOATS, true},
    {"prec-div", OPTION_RELAXES_FLOATS, true},
    {"prec-sqrt", OPTION_RELAXES_FLOATS, true},
    {"ffast-math", OPTION_RELAXES_FLOATS},
    {"ffp-contract=", OPTION_RELAXES_FLOATS},
};

static const char *without_dashes(const char *option) {
    return option + strspn(option, "-");
}

static const OptionRule *rule_for(const char *option) {
    for (size_t i = 0; *option == '-' && i < COUNT_OF(rules); i++)
        if (string_starts_with(without_dashes(option), rules[i].start))
            return &rules[i];
    return NULL;
}

WitnessOptions witness_options(Arena *arena, const StringList *options, const Compiler *own,
                               const Compiler *witness) {
    WitnessOptions found = {0};
    bool is_alike = own->kind == witness->kind;
    for (uint32_t i = 0; i < options->count; i++) {
        const char *option = options->items[i];
        const OptionRule *rule = rule_for(option);
        bool is_kept = is_alike || (rule && rule->effect == OPTION_SHARED);
        if (!rule && !is_alike)
            found.obstacle = option;
        found.relaxes_floats |= rule && rule->effect == OPTION_RELAXES_FLOATS;
        if (is_kept)
            LIST_PUSH(arena, &found.options, option);
        bool has_value = rule && rule->takes_value && i + 1 < options->count &&
                         string_equal(without_dashes(option), rule->start);
        i += has_value;
        if (has_value && is_kept)
            LIST_PUSH(arena, &found.options, options->items[i]);
    }
    if (string_equal(own->path, witness->path))
        LIST_PUSH(arena, &found.options, "-O0");
    if (own->kind != &nvcc_kind)
        return found;
    /* nvcc's own libdevice, and its leave to pass on a value that is uninitialised but not used. */
    clang_use_toolkit(arena, nvcc_toolkit(arena, own->path), &found.options);
    LIST_PUSH(arena, &found.options, "-Xclang=-no-enable-noundef-analysis");
    return found;
}
