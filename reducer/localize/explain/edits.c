#include "reducer/localize/explain/edits.h"

#include "core/numeric/float_layout.h"
#include "core/program/edit.h"
#include "reducer/localize/explain/title.h"

static const ExplainDialect *dialect_of(const Search *search) {
    return search->samples->suspects->dialect;
}

static const Type *element_of(const Alteration *alteration) {
    return type_scalar(alteration->type);
}

static Uint128 sign_of(const Type *element) {
    return (Uint128)1 << (element->bits - 1);
}

static bool is_float(const Type *type) {
    return type_scalar(type)->kind == TYPE_FLOAT;
}

static bool computes(const Suspect *suspect) {
    return suspect->type && (suspect->role == ROLE_COMPUTE || suspect->role == ROLE_CAST);
}

static Uint128 replace(Alteration *self, UNUSED Uint128 bits) {
    return self->argument;
}

static Uint128 keep_low_bits(Alteration *self, Uint128 bits) {
    return bits & low_mask128((unsigned)self->argument);
}

static Uint128 extend_low_bits(Alteration *self, Uint128 bits) {
    return (Uint128)sign_extend128(bits, (unsigned)self->argument);
}

static Uint128 all_ones_to_one(Alteration *self, Uint128 bits) {
    return bits == low_mask128(element_of(self)->bits) ? 1 : bits;
}

static Uint128 wrap(Alteration *self, Uint128 bits) {
    return bits % self->argument;
}

static Uint128 negate(Alteration *self, Uint128 bits) {
    return is_float(self->type) ? bits ^ sign_of(element_of(self)) : -bits;
}

static Uint128 invert(UNUSED Alteration *self, Uint128 bits) {
    return ~bits;
}

static Uint128 clear_sign_of_zero(Alteration *self, Uint128 bits) {
    return bits == sign_of(element_of(self)) ? 0 : bits;
}

static Uint128 clear_nan(Alteration *self, Uint128 bits) {
    return float_is_nan(element_of(self)->format, (uint64_t)bits) ? 0 : bits;
}

static Uint128 quiet_nan(Alteration *self, Uint128 bits) {
    FloatFormat format = element_of(self)->format;
    return bits | (Uint128)float_is_nan(format, (uint64_t)bits)
                      << (float_layouts[format].mantissa_bits - 1);
}

static Uint128 clear_bits(Alteration *self, Uint128 bits) {
    return bits & ~self->argument;
}

static Uint128 set_bits(Alteration *self, Uint128 bits) {
    return bits | self->argument;
}

static Uint128 flush(Alteration *self, Uint128 bits) {
    return float_flush(element_of(self)->format, (uint64_t)bits);
}

static Uint128 repeat_first(Alteration *self, Uint128 bits) {
    self->argument = self->has_run ? self->argument : bits;
    return self->argument;
}

typedef enum Numbers { INTEGERS = 1 << 0, FLOATS = 1 << 1, WORDS = 1 << 2 } Numbers;

/* A mistake in one value. */
typedef struct ValueEdit {
    MistakeKind mistake;
    Uint128 (*apply)(Alteration *self, Uint128 bits);
    unsigned numbers;
    const char *of_result, *of_source; /* NULL if it is not tried there */
    unsigned width;
    const char *vague_of_result, *vague_of_source; /* without the width */
} ValueEdit;

/* Of several widths that explain a bug, the widest claims the least. */
#define NARROWING(bits)                                                                            \
    {MISTAKE_TRUNCATED,                                                                            \
     keep_low_bits,                                                                                \
     INTEGERS,                                                                                     \
     "keeps only the low " #bits " bits of its result",                                            \
     "reads only the low " #bits " bits of an operand",                                            \
     bits,                                                                                         \
     "loses high bits of its result",                                                              \
     "ignores high bits of an operand"},                                                           \
    {                                                                                              \
        MISTAKE_SIGN_EXTENDED, extend_low_bits, INTEGERS,                                          \
            "sign-extends its result from " #bits " bits",                                         \
            "sign-extends an operand from " #bits " bits", bits,                                   \
            "sign-extends a part of its result", "sign-extends a part of an operand"               \
    }

static const ValueEdit value_edits[] = {
    {MISTAKE_MINUS_ZERO_LOST, clear_sign_of_zero, FLOATS, "gives +0.0 instead of -0.0",
     "takes -0.0 as +0.0"},
    NARROWING(32),
    NARROWING(24),
    NARROWING(16),
    NARROWING(8),
    {MISTAKE_ALL_ONES_AS_ONE, all_ones_to_one, WORDS, "gives 1 instead of all ones"},
    {MISTAKE_NEGATED, negate, INTEGERS | FLOATS, "negates its result", "negates an operand"},
    {MISTAKE_INVERTED, invert, INTEGERS, "inverts its result", "inverts an operand"},
    {MISTAKE_NAN_AS_ZERO, clear_nan, FLOATS, NULL, "takes a NaN as 0"},
    {MISTAKE_NAN_QUIETED, quiet_nan, FLOATS, "quiets a signalling NaN"},
    {MISTAKE_FLUSHED, flush, FLOATS, "flushes a subnormal result", "flushes a subnormal operand"},
};

static bool suits(const ValueEdit *edit, const Type *type) {
    unsigned width = type_scalar(type)->bits;
    unsigned numbers = is_float(type) ? FLOATS : INTEGERS | (width == 32 ? WORDS : 0);
    return edit->numbers & numbers && width > edit->width;
}

static Alteration alteration_of(const ValueEdit *edit, const Type *type, const char *vague) {
    Alteration alteration = {edit->apply, type, edit->width, .vague = vague};
    if (edit->width) {
        alteration.near_arguments[0] = edit->width + 1;
        alteration.near_arguments[1] = edit->width - 1;
    }
    return alteration;
}

static void try_value_edits(Search *search, const Suspect *suspect) {
    bool has_result = computes(suspect) || (suspect->type && suspect->role == ROLE_LOAD);
    for (const ValueEdit *edit = value_edits; edit < value_edits + COUNT_OF(value_edits); edit++) {
        const char *detail = edit->width ? arena_printf(search->arena, "%u", edit->width) : NULL;
        if (edit->of_result && has_result && suits(edit, suspect->type))
            search_try_result(search, suspect,
                              alteration_of(edit, suspect->type, edit->vague_of_result),
                              (Claim){edit->mistake, detail, edit->of_result});
        LIST_EACH(source, &suspect->sources) {
            /* Many of these turn a constant into 0, which is no evidence for any of them. */
            bool is_tried = source->is_constant ? edit->mistake == MISTAKE_MINUS_ZERO_LOST ||
                                                      (edit->width && suspect->role == ROLE_COMPUTE)
                                                : suspect->role != ROLE_PHI;
            if (edit->of_source && is_tried && suits(edit, source->type))
                search_try_source(search, suspect, source,
                                  alteration_of(edit, source->type, edit->vague_of_source),
                                  (Claim){edit->mistake, detail, edit->of_source, source});
        }
    }
}

/* Adding -0.0 changes nothing, and subtracting from it negates. +0.0 does neither. */
static void try_zero_addend(Search *search, const Suspect *suspect) {
    const ExplainDialect *dialect = dialect_of(search);
    bool subtracts = suspect_is(suspect, dialect->differences);
    uint32_t first = suspect_is(suspect, dialect->multiply_adds) ? 2 : 0;
    if (!subtracts && !first && !suspect_is(suspect, dialect->sums))
        return;
    for (uint32_t i = first; i < suspect->sources.count; i++) {
        const SuspectSource *source = &suspect->sources.items[i];
        Uint128 sign = sign_of(type_scalar(source->type));
        bool negates = subtracts && i == 0;
        if (!is_float(source->type) || !source->has_bits ||
            source->bits != (subtracts && !negates ? sign : 0))
            continue;
        search_try_source(search, suspect, source, (Alteration){negate, source->type},
                          (Claim){MISTAKE_ZERO_ADDEND_IGNORED, NULL,
                                  negates ? "acts as a negation, which changes the sign of a zero"
                                          : "leaves the zero out, which changes the sign of a zero",
                                  source, .needs_no_neighbour = true});
    }
}

static void try_wrapped_counts(Search *search, const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        uint32_t modulus = dialect_of(search)->count_modulus(suspect->instr, source->operand);
        if (modulus)
            search_try_source(
                search, suspect, source,
                (Alteration){wrap, source->type, modulus, .near_arguments = {2 * modulus},
                             .vague = "ignores high bits of a count"},
                (Claim){MISTAKE_COUNT_WRAPS, arena_printf(search->arena, "%u", modulus),
                        arena_printf(search->arena, "takes a count modulo %u", modulus), source});
    }
}

static void try_constant_results(Search *search, const Suspect *suspect) {
    if (!computes(suspect) || !samples_vary_before(search->samples, suspect))
        return;
    const Type *element = type_scalar(suspect->type);
    const Uint128 values[] = {0, 1, low_mask128(element->bits), sign_of(element)};
    for (size_t i = 0; i < (element->bits == 1 ? 2 : COUNT_OF(values)); i++) {
        const char *text = title_number(search->arena, element, values[i]);
        search_try_result(
            search, suspect, (Alteration){replace, suspect->type, values[i], .ignores_value = true},
            (Claim){MISTAKE_CONSTANT_RESULT, text,
                    arena_printf(search->arena, "always gives %s", text), .is_effect = true});
    }
}

static bool is_low_mask(const SuspectSource *source) {
    return source->has_bits && source->bits && !(source->bits & (source->bits + 1));
}

/* The mask is left to a 32-bit instruction, which does not apply it. */
static void try_widened_mask(Search *search, const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        if (suspect_is(suspect, "and") && is_low_mask(source) && source->bits < UINT32_MAX &&
            type_scalar(source->type)->bits > 32)
            search_try_source(search, suspect, source,
                              (Alteration){replace, source->type, UINT32_MAX},
                              (Claim){MISTAKE_MASK_LOST, NULL, "keeps all the low 32 bits"});
    }
}

/* What it means if the instruction gives that source as its result. */
static Claim claim_dropped(const Search *search, const Suspect *suspect, uint32_t kept) {
    const ExplainDialect *dialect = dialect_of(search);
    const SuspectSource *other =
        suspect->sources.count == 2 ? &suspect->sources.items[1 - kept] : NULL;
    bool has_constant = other && other->has_bits;
    if (suspect_is(suspect, dialect->negations) ||
        (has_constant && kept == 1 && !other->bits && suspect_is(suspect, dialect->differences)))
        return (Claim){MISTAKE_NEGATION_LOST, NULL, "is dropped"};
    if (other && is_low_mask(other) && suspect_is(suspect, "and"))
        return (Claim){MISTAKE_MASK_LOST, NULL, "is dropped"};
    uint32_t variables = 0;
    LIST_EACH(source, &suspect->sources) {
        variables += !source->is_constant;
    }
    static const char *const picks[] = {"gives its first operand", "gives its second operand",
                                        "gives its third operand"};
    bool is_plain = variables == 1 && !suspect->sources.items[kept].is_constant;
    return (Claim){MISTAKE_DROPPED, NULL,
                   is_plain || kept >= COUNT_OF(picks) ? "is dropped" : picks[kept],
                   .is_effect = !is_plain};
}

static void try_dropping(Search *search, const Suspect *suspect) {
    const Instr *instr = suspect->instr;
    Trial trial;
    if (suspect->role == ROLE_STORE) {
        trial_begin(&trial, search, suspect);
        cursor_remove(&trial.at);
        trial_finish(&trial, search, (Claim){MISTAKE_DROPPED, NULL, "is dropped"});
    }
    if (!computes(suspect) || instr->result_count != 1 || suspect->effects & EFFECT_WRITES_MEMORY)
        return;
    const Variable *variables = cursor_function(&suspect->at)->variables.items;
    for (uint32_t i = 0; i < suspect->sources.count; i++) {
        Operand value = instr->operands[suspect->sources.items[i].operand];
        const Type *type = value.kind == OPERAND_VARIABLE ? variables[value.index].type
                                                          : suspect->sources.items[i].type;
        if (type->bits != variables[instr->operands[0].index].type->bits || value.negated ||
            value.selector)
            continue;
        trial_begin(&trial, search, suspect);
        cursor_remove(&trial.at);
        trial.at.id = instr->id;
        dialect_of(search)->copy(&trial.at, instr->operands[0], value);
        trial.at.index--;
        cursor_instr(&trial.at)->guard = instr->guard;
        trial_finish(&trial, search, claim_dropped(search, suspect, i));
    }
}

/* Logic on a wide value takes an instruction for each word, and one of them may be lost. */
static void try_dropped_word(Search *search, const Suspect *suspect) {
    if (!suspect_is(suspect, "and or xor") || !suspect->type)
        return;
    unsigned width = type_scalar(suspect->type)->bits;
    for (unsigned is_high = 0; width > 32 && width <= 64 && is_high < 2; is_high++) {
        LIST_EACH(source, &suspect->sources) {
            search_try_source(
                search, suspect, source,
                (Alteration){suspect_is(suspect, "and") ? set_bits : clear_bits, source->type,
                             (Uint128)UINT32_MAX << 32 * is_high},
                (Claim){MISTAKE_DROPPED, NULL,
                        is_high ? "is dropped in its high word" : "is dropped in its low word"});
        }
    }
}

/* With fewer operands, that is the same as dropping the instruction, or as a constant result. */
static void try_lost_sources(Search *search, const Suspect *suspect) {
    LIST_EACH(source, &suspect->sources) {
        if (computes(suspect) && suspect->sources.count > 2 && !source->is_constant &&
            type_scalar(source->type)->bits > 1)
            search_try_source(
                search, suspect, source, (Alteration){replace, source->type, 0},
                (Claim){MISTAKE_OPERAND_LOST, NULL, "reads 0 in place of an operand", source});
    }
}

static void try_ignored_guard(Search *search, const Suspect *suspect) {
    Instr unguarded = *suspect->instr;
    unguarded.guard = (Operand){0};
    if (instr_is_guarded(suspect->instr) && suspect->role != ROLE_BRANCH)
        search_try_instr(search, suspect, &unguarded,
                         (Claim){MISTAKE_GUARD_IGNORED, NULL, "ignores its guard"});
}

static void try_swapped_sources(Search *search, const Suspect *suspect) {
    for (uint32_t i = 1; computes(suspect) && i < suspect->sources.count; i++) {
        const SuspectSource *a = &suspect->sources.items[i - 1], *b = a + 1;
        if (a->type != b->type)
            continue;
        Instr swapped = instr_copy(search->arena, suspect->instr);
        swapped.operands[a->operand] = suspect->instr->operands[b->operand];
        swapped.operands[b->operand] = suspect->instr->operands[a->operand];
        search_try_instr(search, suspect, &swapped,
                         (Claim){MISTAKE_OPERANDS_SWAPPED, NULL, "has two operands swapped"});
    }
}

/* In a loop, the first value is not the first lane's on each trip. */
static void try_one_lane(Search *search, const Suspect *suspect) {
    const Samples *samples = search->samples;
    if (dim3_volume(samples->list.items[0].launch.block) == 1 || samples->suspects->has_loops ||
        !suspect->type || suspect->role == ROLE_MOVE || suspect->type->kind == TYPE_VECTOR)
        return;
    search_try_result(
        search, suspect, (Alteration){repeat_first, suspect->type},
        (Claim){MISTAKE_ONE_LANE_FOR_ALL, NULL, "gives every lane the first lane's result"});
    LIST_EACH(source, &suspect->sources) {
        if (computes(suspect) && !source->is_constant && source->type->kind != TYPE_VECTOR)
            search_try_source(search, suspect, source, (Alteration){repeat_first, source->type},
                              (Claim){MISTAKE_ONE_LANE_FOR_ALL, NULL,
                                      "gives every lane an operand of the first lane's"});
    }
}

static void try_dialect(Search *search, const Suspect *suspect) {
    dialect_of(search)->try_edits(search, suspect);
}

void edits_try_all(Search *search) {
    static void (*const groups[])(Search *, const Suspect *) = {
        try_zero_addend,  try_wrapped_counts,  try_ignored_guard, try_constant_results,
        try_dropping,     try_widened_mask,    try_one_lane,      try_dialect,
        try_dropped_word, try_swapped_sources, try_lost_sources,  try_value_edits,
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        LIST_EACH(suspect, &search->samples->suspects->list) {
            if (search_is_spent(search))
                return;
            groups[i](search, suspect);
        }
    }
}
