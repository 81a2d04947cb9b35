#include "core/ptx/suffix.h"

#include <string.h>

#include "core/base/map.h"

#define SUFFIX_ENTRY(name, ...) [PTX_##name] = {__VA_ARGS__},
static const struct {
    const char *spelling;
    uint8_t sm, version;
} suffixes[PTX_SUFFIX_COUNT] = {[PTX_NO_SUFFIX] = {""}, PTX_SUFFIXES(SUFFIX_ENTRY)};

_Static_assert(PTX_SUFFIX_COUNT <= UINT8_MAX, "a suffix must fit in Instr.choices");

enum { TYPE_SUFFIX_END = PTX_UE8M0X2 + 1 };

static const struct {
    TypeKind kind;
    uint32_t bits_or_format;
    bool is_pair;
} type_recipes[TYPE_SUFFIX_END] = {
    [PTX_PRED] = {TYPE_BITS, 1},
    [PTX_B8] = {TYPE_BITS, 8},
    [PTX_B16] = {TYPE_BITS, 16},
    [PTX_B32] = {TYPE_BITS, 32},
    [PTX_B64] = {TYPE_BITS, 64},
    [PTX_B128] = {TYPE_BITS, 128},
    [PTX_U2] = {TYPE_UNSIGNED, 2},
    [PTX_U4] = {TYPE_UNSIGNED, 4},
    [PTX_U8] = {TYPE_UNSIGNED, 8},
    [PTX_U16] = {TYPE_UNSIGNED, 16},
    [PTX_U32] = {TYPE_UNSIGNED, 32},
    [PTX_U64] = {TYPE_UNSIGNED, 64},
    [PTX_S2] = {TYPE_SIGNED, 2},
    [PTX_S4] = {TYPE_SIGNED, 4},
    [PTX_S8] = {TYPE_SIGNED, 8},
    [PTX_S16] = {TYPE_SIGNED, 16},
    [PTX_S32] = {TYPE_SIGNED, 32},
    [PTX_S64] = {TYPE_SIGNED, 64},
    [PTX_F16] = {TYPE_FLOAT, FLOAT_F16},
    [PTX_BF16] = {TYPE_FLOAT, FLOAT_BF16},
    [PTX_TF32] = {TYPE_FLOAT, FLOAT_TF32},
    [PTX_F32] = {TYPE_FLOAT, FLOAT_F32},
    [PTX_F64] = {TYPE_FLOAT, FLOAT_F64},
    [PTX_E4M3] = {TYPE_FLOAT, FLOAT_E4M3},
    [PTX_E5M2] = {TYPE_FLOAT, FLOAT_E5M2},
    [PTX_U16X2] = {TYPE_UNSIGNED, 16, true},
    [PTX_S16X2] = {TYPE_SIGNED, 16, true},
    [PTX_F16X2] = {TYPE_FLOAT, FLOAT_F16, true},
    [PTX_BF16X2] = {TYPE_FLOAT, FLOAT_BF16, true},
    [PTX_F32X2] = {TYPE_FLOAT, FLOAT_F32, true},
    [PTX_E4M3X2] = {TYPE_FLOAT, FLOAT_E4M3, true},
    [PTX_E5M2X2] = {TYPE_FLOAT, FLOAT_E5M2, true},
    [PTX_E2M3X2] = {TYPE_FLOAT, FLOAT_E2M3, true},
    [PTX_E3M2X2] = {TYPE_FLOAT, FLOAT_E3M2, true},
    [PTX_E2M1X2] = {TYPE_FLOAT, FLOAT_E2M1, true},
    [PTX_UE8M0X2] = {TYPE_FLOAT, FLOAT_UE8M0, true},
};

const char *ptx_suffix_spelling(PtxSuffix suffix) {
    return suffixes[suffix].spelling;
}

uint32_t ptx_suffix_least_sm(PtxSuffix suffix) {
    return suffixes[suffix].sm;
}

uint32_t ptx_suffix_least_version(PtxSuffix suffix) {
    return suffixes[suffix].version;
}

PtxSuffix ptx_suffix_find(const char *word, size_t length) {
    static Arena arena;
    static Map by_spelling;
    if (!by_spelling.count)
        for (uint32_t i = PTX_NO_SUFFIX + 1; i < PTX_SUFFIX_COUNT; i++)
            map_put(&arena, &by_spelling, suffixes[i].spelling, strlen(suffixes[i].spelling), i);
    uint32_t found;
    return map_find(&by_spelling, word, length, &found) ? (PtxSuffix)found : PTX_NO_SUFFIX;
}

static const Type *make_element(TypeKind kind, uint32_t bits_or_format) {
    switch (kind) {
    case TYPE_BITS: return type_bits(bits_or_format);
    case TYPE_UNSIGNED: return type_unsigned(bits_or_format);
    case TYPE_SIGNED: return type_signed(bits_or_format);
    default: return type_float((FloatFormat)bits_or_format);
    }
}

const Type *ptx_suffix_type(PtxSuffix suffix) {
    static const Type *types[TYPE_SUFFIX_END];
    if (suffix < PTX_PRED || suffix > PTX_UE8M0X2)
        return NULL;
    if (!types[suffix]) {
        const Type *element =
            make_element(type_recipes[suffix].kind, type_recipes[suffix].bits_or_format);
        types[suffix] = type_recipes[suffix].is_pair ? type_vector(element, 2) : element;
    }
    return types[suffix];
}

PtxSuffix ptx_suffix_of_type(const Type *type) {
    for (PtxSuffix suffix = PTX_PRED; suffix <= PTX_UE8M0X2; suffix++)
        if (ptx_suffix_type(suffix) == type)
            return suffix;
    return PTX_NO_SUFFIX;
}

Space ptx_suffix_space(PtxSuffix suffix) {
    switch (suffix) {
    case PTX_GLOBAL: return SPACE_GLOBAL;
    case PTX_SHARED:
    case PTX_SHARED_CTA: return SPACE_SHARED;
    case PTX_CONST: return SPACE_CONSTANT;
    case PTX_LOCAL: return SPACE_LOCAL;
    case PTX_PARAM:
    case PTX_PARAM_ENTRY:
    case PTX_PARAM_FUNC: return SPACE_PARAM;
    default: return SPACE_GENERIC;
    }
}

Space ptx_space(const Instr *instr) {
    return ptx_suffix_space(ptx_choice(instr, PTX_GLOBAL, PTX_PARAM_FUNC));
}

uint32_t ptx_vector_length(const Instr *instr) {
    switch (ptx_choice(instr, PTX_V2, PTX_X4)) {
    case PTX_V2:
    case PTX_X2: return 2;
    case PTX_V4:
    case PTX_X4: return 4;
    case PTX_V8: return 8;
    default: return 1;
    }
}
