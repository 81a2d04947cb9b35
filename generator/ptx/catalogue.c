#include "generator/ptx/catalogue.h"

#include <string.h>

/* Plain loads and stores are sampled: some rows have thousands of forms, and would drown those
 * that have a few. */
enum { FEWEST_SAMPLES = 80, MOST_SAMPLES = 500, USUAL_WEIGHT = 4 };

/* How an opcode differs from the rest of its family. */
typedef struct OpcodeNote {
    const char *name;
    Feature feature; /* of its integer and bit forms */
    uint32_t weight, cost;
} OpcodeNote;

static const OpcodeNote notes[] = {
    {"add", FEATURE_ARITHMETIC, 10}, {"sub", FEATURE_ARITHMETIC, 8},
    {"mul", FEATURE_MULTIPLY, 8},    {"mad", FEATURE_MULTIPLY, 8},
    {"mul24", FEATURE_MULTIPLY, 2},  {"mad24", FEATURE_MULTIPLY, 2},
    {"div", FEATURE_DIVIDE, 1, 10},  {"rem", FEATURE_DIVIDE, 1, 10},
    {"min", FEATURE_MIN_MAX, 5},     {"max", FEATURE_MIN_MAX, 5},
    {"and", FEATURE_LOGIC, 6},       {"or", FEATURE_LOGIC, 6},
    {"xor", FEATURE_LOGIC, 6},       {"not", FEATURE_LOGIC, 4},
    {"cnot", FEATURE_LOGIC, 1},      {"lop3", FEATURE_LOGIC, 4},
    {"shl", FEATURE_SHIFTS, 4},      {"shr", FEATURE_SHIFTS, 6},
    {"shf", FEATURE_SHIFTS, 4},      {"fns", FEATURE_BIT_FIELDS, 1, 20},
    {"bfe", FEATURE_BIT_FIELDS, 8},  {"bfi", FEATURE_BIT_FIELDS, 6},
    {"prmt", FEATURE_BIT_FIELDS, 8}, {"cvt", FEATURE_COUNT, 16},
    {"fma", FEATURE_COUNT, 8},       {"setp", FEATURE_COUNT, 6},
    {"selp", FEATURE_COUNT, 6},      {"sqrt", FEATURE_COUNT, 1, 10},
    {"rcp", FEATURE_COUNT, 1, 10},   {"shfl", FEATURE_COUNT, 8},
    {"mma", FEATURE_COUNT, 12},
};

static const OpcodeNote *note_on(const PtxOp *row) {
    static const OpcodeNote usual = {"", FEATURE_COUNT, USUAL_WEIGHT};
    for (uint32_t i = 0; i < COUNT_OF(notes); i++)
        if (string_equal(notes[i].name, row->opcode.name))
            return &notes[i];
    return &usual;
}

/* The narrowest format decides; the features are in that order, but for f64. */
static Feature float_feature(const Instr *form) {
    Feature feature = FEATURE_F32;
    for (uint32_t i = 0; i < INSTR_TYPES && form->types[i]; i++) {
        const Type *type = type_scalar(form->types[i]);
        if (type->kind == TYPE_FLOAT)
            feature = MAX_OF(feature, feature_of_format(type->format));
    }
    return feature;
}

Feature form_feature(const Instr *form) {
    const PtxOp *row = ptx_op_of(form);
    Feature noted;
    switch (row->family) {
    case PTX_FAMILY_INTEGER:
    case PTX_FAMILY_BIT:
        noted = note_on(row)->feature;
        if (noted != FEATURE_COUNT)
            return noted;
        return row->family == PTX_FAMILY_BIT ? FEATURE_BIT_FIELDS : FEATURE_ARITHMETIC;
    case PTX_FAMILY_COMPARE: return FEATURE_COMPARE;
    case PTX_FAMILY_CONVERT:
    case PTX_FAMILY_MOVE: return FEATURE_CONVERT;
    case PTX_FAMILY_CARRY: return FEATURE_CARRY;
    case PTX_FAMILY_PACKED: return FEATURE_PACKED;
    case PTX_FAMILY_VIDEO: return FEATURE_VIDEO;
    case PTX_FAMILY_FLOAT:
    case PTX_FAMILY_LOW_PRECISION: return float_feature(form);
    case PTX_FAMILY_APPROXIMATE: return FEATURE_APPROXIMATIONS;
    case PTX_FAMILY_BARRIER: return FEATURE_BARRIERS;
    case PTX_FAMILY_WARP: return FEATURE_WARP;
    case PTX_FAMILY_MATRIX: return FEATURE_MATRIX;
    default: return FEATURE_COUNT;
    }
}

uint32_t form_find_role(const Instr *form, PtxRole role) {
    for (uint32_t i = 0; i < ptx_operand_count(form); i++)
        if (ptx_operand(form, i).role == role)
            return i;
    return NO_INDEX;
}

static void add_to_group(Arena *arena, GroupList *groups, const PtxOp *row) {
    enum { VIDEO_COST = 4 };
    uint32_t at = 0;
    while (at < groups->count &&
           !string_equal(groups->items[at].rows.items[0]->opcode.name, row->opcode.name))
        at++;
    if (at == groups->count) {
        const OpcodeNote *note = note_on(row);
        uint32_t cost = row->family == PTX_FAMILY_VIDEO ? VIDEO_COST : note->cost;
        LIST_PUSH(arena, groups, (Group){.weight = note->weight, .cost = cost});
    }
    LIST_PUSH(arena, &groups->items[at].rows, row);
}

static AtomicOp atomic_op_of(const Instr *form) {
    TypeKind kind = type_scalar(form->types[0])->kind;
    bool is_float = kind == TYPE_FLOAT, is_signed = kind == TYPE_SIGNED;
    switch (ptx_choice(form, PTX_AND, PTX_CAS)) {
    case PTX_AND: return ATOMIC_AND;
    case PTX_OR: return ATOMIC_OR;
    case PTX_XOR: return ATOMIC_XOR;
    case PTX_ADD: return is_float ? ATOMIC_FLOAT_ADD : ATOMIC_ADD;
    case PTX_MIN:
        return is_float ? ATOMIC_FLOAT_MIN : is_signed ? ATOMIC_SIGNED_MIN : ATOMIC_UNSIGNED_MIN;
    case PTX_MAX:
        return is_float ? ATOMIC_FLOAT_MAX : is_signed ? ATOMIC_SIGNED_MAX : ATOMIC_UNSIGNED_MAX;
    case PTX_INC: return ATOMIC_INCREMENT;
    case PTX_DEC: return ATOMIC_DECREMENT;
    case PTX_EXCH: return ATOMIC_EXCHANGE;
    default: return ATOMIC_COMPARE_EXCHANGE;
    }
}

static AccessKey access_key_of(const Instr *form) {
    const PtxOp *row = ptx_op_of(form);
    PtxAction action = ptx_op_action(row);
    const Type *element = type_scalar(form->types[0]);
    AccessKey key = {.op = action == PTX_DO_LOAD ? ATOMIC_LOAD : ATOMIC_STORE,
                     .is_plain = row->family != PTX_FAMILY_ATOMIC,
                     .space = ptx_space(form),
                     .size = ptx_vector_length(form) * form->types[0]->bits / 8};
    if (action == PTX_DO_ATOMIC) {
        key.op = atomic_op_of(form);
        key.format = element->kind == TYPE_FLOAT ? element->format : 0;
    }
    return key;
}

static const FormList *find_forms(const Catalogue *catalogue, const void *key, size_t size) {
    uint32_t at;
    return map_find(&catalogue->keys, key, size, &at) ? &catalogue->forms.items[at] : NULL;
}

static void add_form(Arena *arena, Catalogue *catalogue, const void *key, size_t size,
                     FormIndex form) {
    uint32_t at;
    if (!map_find(&catalogue->keys, key, size, &at)) {
        at = catalogue->forms.count;
        LIST_PUSH(arena, &catalogue->forms, (FormList){0});
        map_put(arena, &catalogue->keys, arena_copy(arena, key, size), size, at);
    }
    LIST_PUSH(arena, &catalogue->forms.items[at], form);
}

static void add_access(Arena *arena, Catalogue *catalogue, const Instr *form, uint32_t index) {
    AccessKey key = access_key_of(form);
    bool only_moves = key.op == ATOMIC_LOAD || key.op == ATOMIC_STORE;
    if (!key.is_plain && only_moves && ptx_vector_length(form) > 1)
        return; /* it is atomic only element by element */
    add_form(arena, catalogue, &key, sizeof key, (FormIndex){ptx_op_of(form), index});
}

typedef struct FloatKey {
    const Type *source;
    char opcode[16];
} FloatKey;

static FloatKey float_key(const char *opcode, const Type *source) {
    FloatKey key = {source};
    strncpy(key.opcode, opcode, sizeof key.opcode - 1);
    return key;
}

bool catalogue_has_form(const Catalogue *catalogue, const Instr *form) {
    return ptx_form_available(form, &catalogue->arch) &&
           (!catalogue->newest_ptx || ptx_form_version(form) <= catalogue->newest_ptx);
}

Instr catalogue_draw_form(const Catalogue *catalogue, const PtxOp *row, Random *random) {
    Instr form;
    do
        form = ptx_form_draw(row, &catalogue->arch, random);
    while (!catalogue_has_form(catalogue, &form));
    return form;
}

static bool has_any_form(const Catalogue *catalogue, const PtxOp *row) {
    uint32_t count = ptx_op_available(row, &catalogue->arch) ? ptx_form_count(row) : 0;
    for (uint32_t i = 0; i < count; i++) {
        Instr form = ptx_form_at(row, i);
        if (catalogue_has_form(catalogue, &form))
            return true;
    }
    return false;
}

static void add_row(Arena *arena, Catalogue *catalogue, const PtxOp *row) {
    PtxAction action = ptx_op_action(row);
    bool is_access = action == PTX_DO_LOAD || action == PTX_DO_STORE || action == PTX_DO_ATOMIC;
    bool is_float = row->family == PTX_FAMILY_FLOAT || row->family == PTX_FAMILY_LOW_PRECISION;
    if (action == PTX_DO_FENCE || (action == PTX_DO_NOTHING && row->family == PTX_FAMILY_MEMORY))
        LIST_PUSH(arena, &catalogue->hints, row);
    if (action == PTX_DO_COPY_ASYNC)
        LIST_PUSH(arena, &catalogue->copies, row);
    uint32_t count = ptx_form_count(row);
    Random random = random_seeded(count);
    FeatureSet features = 0;
    bool is_sampled = is_access && row->family == PTX_FAMILY_MEMORY;
    uint32_t samples = is_sampled ? MIN_OF(MAX_OF(count, FEWEST_SAMPLES), MOST_SAMPLES) : count;
    for (uint32_t i = 0; i < samples; i++) {
        uint32_t index = count > samples ? random_below(&random, count) : i % count;
        Instr form = ptx_form_at(row, index);
        if (!catalogue_has_form(catalogue, &form))
            continue;
        if (is_access) {
            add_access(arena, catalogue, &form, index);
            continue;
        }
        if (action != PTX_DO_COMPUTE || !is_float || ptx_unspecified_bits(&form) != UINT64_MAX)
            features |= FEATURE_BIT(form_feature(&form));
        if (!is_float && row->family != PTX_FAMILY_APPROXIMATE)
            break; /* only a format can make one row's forms differ */
        FloatKey key = float_key(row->opcode.name, ptx_operand(&form, form.result_count).type);
        if (form.result_count == 1)
            add_form(arena, catalogue, &key, sizeof key, (FormIndex){row, index});
    }
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        if (features & FEATURE_BIT(feature))
            add_to_group(arena, &catalogue->groups[feature], row);
}

const Catalogue *catalogue_for(const Arch *arch, uint32_t newest_ptx) {
    static Arena arena;
    static LIST(Catalogue *) built;
    LIST_EACH(known, &built)
        if ((*known)->arch.number == arch->number && (*known)->arch.suffix == arch->suffix &&
            (*known)->newest_ptx == newest_ptx)
            return *known;
    Catalogue *catalogue = ARENA_NEW(&arena, Catalogue);
    catalogue->arch = *arch;
    catalogue->newest_ptx = newest_ptx;
    for (uint32_t i = 0; i < ptx_op_count(); i++)
        if (ptx_op_is_drawn(ptx_op_at(i)) && has_any_form(catalogue, ptx_op_at(i)))
            add_row(&arena, catalogue, ptx_op_at(i));
    LIST_PUSH(&arena, &built, catalogue);
    return catalogue;
}

const FormList *catalogue_accesses(const Catalogue *catalogue, AccessKey key) {
    return find_forms(catalogue, &key, sizeof key);
}

const FormList *catalogue_float_forms(const Catalogue *catalogue, const char *opcode,
                                      const Type *source) {
    FloatKey key = float_key(opcode, source);
    return find_forms(catalogue, &key, sizeof key);
}
