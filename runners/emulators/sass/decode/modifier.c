#include "runners/emulators/sass/decode/modifier.h"

#include "runners/emulators/sass/decode/scan.h"

#define TYPE_ROW(name, kind, bits, count, format) {#name, SASS_##kind, bits, count, format},
const SassType sass_types[DATA_COUNT] = {{"", SASS_UNSIGNED, 32, 1, 0}, SASS_TYPES(TYPE_ROW)};

#define SWITCH_NAME(name) #name,
static const char *const switch_names[MOD_COUNT] = {SASS_MODIFIERS(SWITCH_NAME)};

enum {
    LESS = 1 << FLOAT_LESS,
    EQUAL = 1 << FLOAT_EQUAL,
    GREATER = 1 << FLOAT_GREATER,
    UNORDERED = 1 << FLOAT_UNORDERED,
};

static const struct {
    const char *name;
    uint8_t true_orders;
} comparisons[] = {
    {"LT", LESS},
    {"LE", LESS | EQUAL},
    {"EQ", EQUAL},
    {"NE", LESS | GREATER},
    {"GE", GREATER | EQUAL},
    {"GT", GREATER},
    {"LTU", UNORDERED | LESS},
    {"LEU", UNORDERED | LESS | EQUAL},
    {"EQU", UNORDERED | EQUAL},
    {"NEU", UNORDERED | LESS | GREATER},
    {"GEU", UNORDERED | GREATER | EQUAL},
    {"GTU", UNORDERED | GREATER},
    {"NUM", LESS | EQUAL | GREATER},
    {"NAN", UNORDERED},
};

static const struct {
    const char *name;
    Rounding rounding;
} roundings[] = {
    {"RN", ROUND_NEAREST_EVEN},   {"RZ", ROUND_TOWARD_ZERO}, {"RM", ROUND_DOWN}, {"RP", ROUND_UP},
    {"TRUNC", ROUND_TOWARD_ZERO}, {"FLOOR", ROUND_DOWN},     {"CEIL", ROUND_UP},
};

SassModifierEffect sass_modifier_effect(const char *word, size_t length) {
    Bytes name = {word, length};
    SassModifierEffect effect = {0};
    for (SassModifier modifier = 0; modifier < MOD_COUNT; modifier++)
        if (scan_equals(name, switch_names[modifier]))
            effect = (SassModifierEffect){.is_switch = true, .modifier = modifier};
    for (SassTypeId type = DATA_NONE + 1; type < DATA_COUNT; type++)
        if (scan_equals(name, sass_types[type].name))
            effect.type = type;
    for (size_t i = 0; i < COUNT_OF(comparisons); i++)
        if (scan_equals(name, comparisons[i].name))
            effect.true_orders = comparisons[i].true_orders;
    for (size_t i = 0; i < COUNT_OF(roundings); i++)
        if (scan_equals(name, roundings[i].name))
            effect = (SassModifierEffect){.is_rounding = true, .rounding = roundings[i].rounding};
    return effect;
}
