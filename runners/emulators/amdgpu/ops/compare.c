/* Comparisons. A condition is the set of orders that satisfy it, with a bit for each FloatOrder. */
#include "runners/emulators/amdgpu/ops/alu.h"

typedef struct NamedType {
    const char *name;
    GcnOperandType type;
} NamedType;

/* Each name's index is its condition. */
static const char *const scalar_conditions[] = {NULL, "lt", "eq", "le", "gt", "lg", "ge"};
static const char *const integer_conditions[] = {"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
static const char *const float_conditions[] = {"f",   "lt",  "eq",  "le",  "gt",  "lg",
                                               "ge",  "o",   "u",   "nge", "nlg", "ngt",
                                               "nle", "neq", "nlt", "tru"};

static const NamedType scalar_types[] = {{"u32", U32}, {"i32", I32}, {"u64", U64}};
static const NamedType integer_types[] = {{"u16", U16}, {"i16", I16}, {"u32", U32},
                                          {"i32", I32}, {"u64", U64}, {"i64", I64}};
static const NamedType float_types[] = {{"f16", F16}, {"f32", F32}, {"f64", F64}};

static uint64_t compare_integers(GcnLane *in) {
    bool less =
        in->instruction->sources[0].type == U64 ? in->a < in->b : (int64_t)in->a < (int64_t)in->b;
    FloatOrder order = less ? FLOAT_LESS : in->a == in->b ? FLOAT_EQUAL : FLOAT_GREATER;
    return gcn_parameter(in) >> order & 1;
}

static uint64_t compare_floats(GcnLane *in) {
    uint64_t a = in->mode.flush_inputs ? float_flush(in->format, in->a) : in->a;
    uint64_t b = in->mode.flush_inputs ? float_flush(in->format, in->b) : in->b;
    return gcn_parameter(in) >> float_compare(in->format, a, b) & 1;
}

static uint64_t test_class(GcnLane *in) {
    /* The mask's bit for a positive and for a negative value. */
    static const unsigned bits[][2] = {
        [FLOAT_SIGNALLING_NAN] = {0, 0}, [FLOAT_QUIET_NAN] = {1, 1}, [FLOAT_INFINITE] = {9, 2},
        [FLOAT_NORMAL] = {8, 3},         [FLOAT_SUBNORMAL] = {7, 4}, [FLOAT_ZERO] = {6, 5},
    };
    FloatClass kind = float_classify(in->format, in->a);
    return in->b >> bits[kind][float_is_negative(in->format, in->a)] & 1;
}

static void add_scalar(GcnOpcodeTable *table, const NamedType *type, unsigned condition) {
    const char *name = scalar_conditions[condition];
    if (type->type == U64 && !string_equal(name, "eq") && !string_equal(name, "lg"))
        return;
    GcnOpcode row = {arena_printf(table->arena, "s_cmp_%s_%s", name, type->name),
                     .sources = {type->type, type->type}, .eval = compare_integers,
                     .flags = FLAGS_NONZERO, .parameter = condition};
    gcn_opcode_add(table, &gcn_scalar_class, row);
    if (type->type == U64)
        return;
    row.name = arena_printf(table->arena, "s_cmpk_%s_%s", name, type->name);
    row.sources[1] = type->type == I32 ? I16 : U16;
    gcn_opcode_add(table, &gcn_scalar_class, row);
}

static void add_vector(GcnOpcodeTable *table, const char *condition, const NamedType *type,
                       GcnEval *eval, unsigned parameter) {
    GcnOpcode row = {arena_printf(table->arena, "v_cmp_%s_%s", condition, type->name),
                     {MASK},
                     {type->type, eval == test_class ? U32 : type->type},
                     eval,
                     .parameter = parameter};
    gcn_opcode_add(table, &gcn_vector_class, row);
    row.name = arena_printf(table->arena, "v_cmpx_%s_%s", condition, type->name);
    row.flags = WRITES_EXEC;
    gcn_opcode_add(table, &gcn_vector_class, row);
}

void gcn_add_compare_opcodes(GcnOpcodeTable *table) {
    for (size_t type = 0; type < COUNT_OF(scalar_types); type++) {
        for (unsigned i = 1; i < COUNT_OF(scalar_conditions); i++)
            add_scalar(table, &scalar_types[type], i);
    }
    for (size_t type = 0; type < COUNT_OF(integer_types); type++) {
        for (unsigned i = 0; i < COUNT_OF(integer_conditions); i++)
            add_vector(table, integer_conditions[i], &integer_types[type], compare_integers, i);
    }
    for (size_t type = 0; type < COUNT_OF(float_types); type++) {
        for (unsigned i = 0; i < COUNT_OF(float_conditions); i++)
            add_vector(table, float_conditions[i], &float_types[type], compare_floats, i);
        add_vector(table, "class", &float_types[type], test_class, 0);
    }
}
