/* PTX's side of dialect.h. Its own edits give an instruction another spelling. */
#include <string.h>

#include "core/program/edit.h"
#include "core/ptx/builder.h"
#include "core/ptx/ptx.h"
#include "reducer/localize/explain/search.h"
#include "reducer/localize/explain/spelling.h"
#include "reducer/localize/explain/video_edits.h"
#include "reducer/localize/explain/wide_negation.h"

static bool is_modelled(const Instr *instr) {
    return instr->opcode != &ptx_unknown_op.opcode && instr->opcode != &ptx_pragma_op.opcode;
}

static const Type *operand_type(const Function *function, const Instr *instr, uint32_t index) {
    const Operand *operand = &instr->operands[index];
    if (!is_modelled(instr) || index >= ptx_operand_count(instr) ||
        (operand->kind != OPERAND_VARIABLE && operand->kind != OPERAND_CONSTANT))
        return NULL;
    PtxOperand form = ptx_operand(instr, index);
    if (form.role > PTX_REGISTER || !form.type)
        return NULL;
    /* A result is extended to fill its register, and a store cuts the register that it is given. */
    bool is_whole =
        operand->kind == OPERAND_VARIABLE && (form.role == PTX_RESULT || !instr->result_count);
    uint32_t bits = is_whole ? function->variables.items[operand->index].type->bits : form.bits;
    return bits == form.type->bits ? form.type : type_bits(bits);
}

static uint32_t count_modulus(const Instr *instr, uint32_t operand) {
    static const struct {
        const char *opcode;
        uint32_t first_count;
    } rows[] = {{"shl", 2}, {"shr", 2},   {"shf", 3}, {"bfe", 2},
                {"bfi", 3}, {"szext", 2}, {"bmsk", 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (string_equal(instr->opcode->name, rows[i].opcode) && operand >= rows[i].first_count)
            return instr->types[0]->bits;
    return 0;
}

static bool is_move(const Instr *instr) {
    const char *opcode = instr->opcode->name;
    return is_modelled(instr) && (string_equal(opcode, "mov") || string_equal(opcode, "cvta") ||
                                  ptx_space(instr) == SPACE_PARAM);
}

static bool is_cast(const Instr *instr) {
    return is_modelled(instr) && ptx_op_of(instr)->family == PTX_FAMILY_CONVERT &&
           !ptx_has(instr, PTX_SAT);
}

static void name(const Instr *instr, Text *out) {
    if (instr->opcode == &ptx_unknown_op.opcode) {
        text_append_bytes(out, instr->text, strcspn(instr->text, " \t\n;"));
        return;
    }
    Spelling spelling = spelling_of(instr);
    text_append(out, instr_is_guarded(instr) ? "a guarded " : "");
    print_spelling(&spelling, out);
}

static void copy(Cursor *at, Operand variable, Operand value) {
    module_editor(at->module)->copy(at, variable, value);
}

/* Without a predicate, the claim is that it acts as the other spelling. */
static void try_spelling(Search *search, const Suspect *suspect, const Spelling *spelling,
                         Claim claim) {
    Instr instr = *suspect->instr;
    if (!instr_respell(&instr, spelling))
        return;
    if (!claim.predicate) {
        Text text = {0};
        text_append(&text, "acts as ");
        print_spelling(spelling, &text);
        claim.predicate = text_finish(&text, search->arena).data;
    }
    search_try_instr(search, suspect, &instr, claim);
}

static void try_suffix(Search *search, const Suspect *suspect, size_t at, PtxSuffix suffix,
                       Claim claim) {
    Spelling spelling = spelling_of(suspect->instr);
    spelling.suffixes[at] = (uint8_t)suffix;
    try_spelling(search, suspect, &spelling, claim);
}

static void try_lost_modifier(Search *search, const Suspect *suspect, size_t at) {
    PtxSuffix suffix = (PtxSuffix)suspect->instr->choices[at];
    const char *word = ptx_suffix_spelling(suffix);
    const char *loses = arena_printf(search->arena, "loses its .%s", word);
    /* Only a rounding modifier keeps a product from being fused. */
    if (suffix == PTX_RN && suspect_is(suspect, "mul"))
        try_suffix(search, suspect, at, PTX_NO_SUFFIX,
                   (Claim){MISTAKE_FUSED, "contract", "is fused into a sum despite its .rn"});
    else
        try_suffix(search, suspect, at, PTX_NO_SUFFIX, (Claim){MISTAKE_MODIFIER_LOST, word, loses});
}

static void try_other_modifiers(Search *search, const Suspect *suspect, size_t at) {
    static const PtxSuffix peers[][2] = {{PTX_RN, PTX_RNA},     {PTX_RNI, PTX_RPI},
                                         {PTX_EQ, PTX_IS_NAN},  {PTX_AND, PTX_MAX},
                                         {PTX_CLAMP, PTX_WRAP}, {PTX_LEFT, PTX_RIGHT}};
    PtxSuffix own = (PtxSuffix)suspect->instr->choices[at];
    for (size_t i = 0; i < COUNT_OF(peers); i++) {
        for (PtxSuffix peer = peers[i][0]; peer <= peers[i][1]; peer++) {
            if (own < peers[i][0] || own > peers[i][1] || peer == own)
                continue;
            Claim claim = {MISTAKE_OTHER_MODIFIER, ptx_suffix_spelling(peer)};
            try_suffix(search, suspect, at, peer,
                       peer == PTX_WRAP ? (Claim){MISTAKE_COUNT_WRAPS} : claim);
        }
    }
}

static void try_other_signedness(Search *search, const Suspect *suspect, size_t at,
                                 const Type *type) {
    const Type *element = type_scalar(type);
    if (element->kind != TYPE_SIGNED && element->kind != TYPE_UNSIGNED)
        return;
    bool is_signed = element->kind == TYPE_SIGNED;
    const Type *other = is_signed ? type_unsigned(element->bits) : type_signed(element->bits);
    PtxSuffix suffix =
        ptx_suffix_of_type(type == element ? other : type_vector(other, type->count));
    if (suffix)
        try_suffix(search, suspect, at, suffix,
                   (Claim){MISTAKE_SIGNEDNESS, is_signed ? "unsigned" : "signed"});
}

static void try_added_modifiers(Search *search, const Suspect *suspect) {
    static const PtxSuffix added[] = {PTX_SAT, PTX_RELU};
    for (size_t i = 0; i < COUNT_OF(added); i++)
        if (!ptx_has(suspect->instr, added[i]))
            try_suffix(search, suspect, INSTR_CHOICES, added[i],
                       (Claim){MISTAKE_OTHER_MODIFIER, ptx_suffix_spelling(added[i]),
                               arena_printf(search->arena, "acts as if it had .%s",
                                            ptx_suffix_spelling(added[i]))});
}

static void try_other_opcodes(Search *search, const Suspect *suspect) {
    static const char *const arithmetic[] = {"add", "sub", "min", "max", "mul", "neg", "abs"};
    static const char *const logic[] = {"and", "or", "xor"};
    const Type *type = suspect->instr->types[0];
    if (!type || suspect->instr->types[1])
        return;
    for (size_t i = 0; i < COUNT_OF(arithmetic) + COUNT_OF(logic); i++) {
        bool is_logic = i >= COUNT_OF(arithmetic);
        const Type *as = is_logic                  ? type_bits(type->bits)
                         : type->kind == TYPE_BITS ? type_signed(type->bits)
                                                   : type;
        Spelling spelling = {is_logic ? logic[i - COUNT_OF(arithmetic)] : arithmetic[i],
                             {(uint8_t)ptx_suffix_of_type(as)}};
        if (!suspect_is(suspect, spelling.opcode))
            try_spelling(search, suspect, &spelling,
                         (Claim){MISTAKE_OTHER_OPCODE, spelling.opcode});
    }
}

static void try_other_tables(Search *search, const Suspect *suspect) {
    enum { INPUTS = 3 };
    Instr other = instr_copy(search->arena, suspect->instr);
    Operand *table = &other.operands[other.result_count + INPUTS];
    uint32_t matches = search->matches.count;
    for (table->bits = 0; table->bits <= UINT8_MAX && search->matches.count == matches;
         table->bits++)
        search_try_instr(search, suspect, &other,
                         (Claim){MISTAKE_OTHER_MODIFIER, "table", "has another truth table"});
}

/* Another instruction follows it, which sets or clears the flag. */
static void try_fixed_carry(Search *search, const Suspect *suspect, bool is_set) {
    bool borrows = suspect_is(suspect, "sub subc");
    const Type *word = type_bits(32);
    Trial trial;
    trial_begin(&trial, search, suspect);
    trial.at.index++;
    cursor_insert(&trial.at, PTX_BUILD(&trial.arena, borrows ? "sub.cc.u32" : "add.cc.u32",
                                       cursor_new_variable(&trial.at, word),
                                       operand_constant(word, borrows ? 0 : UINT32_MAX),
                                       operand_constant(word, is_set)));
    trial_finish(&trial, search,
                 (Claim){MISTAKE_CARRY_FIXED, is_set ? "1" : "0",
                         arena_printf(search->arena, "%s %s", is_set ? "always" : "never",
                                      borrows ? "borrows" : "carries")});
}

/* A sum of 32-bit integers, as `rest` or its negation plus a constant. */
typedef struct ConstantSum {
    const SuspectSource *rest, *addend;
    bool negates_rest;
    uint32_t constant;
} ConstantSum;

static bool read_constant_sum(const Suspect *suspect, ConstantSum *sum) {
    if (!suspect || !suspect_is(suspect, "add sub mad mad24") || suspect->sources.count < 2 ||
        !suspect->type || !type_is_integer(suspect->type) || suspect->type->bits != 32)
        return false;
    const SuspectSource *first = suspect->sources.items, *last = first + suspect->sources.count - 1;
    bool is_reversed = !last->has_bits && last == first + 1, subtracts = suspect_is(suspect, "sub");
    *sum = (ConstantSum){is_reversed ? last : first, is_reversed ? first : last,
                         subtracts && is_reversed};
    sum->constant = (uint32_t)(subtracts && !is_reversed ? -sum->addend->bits : sum->addend->bits);
    return sum->addend->has_bits;
}

/* The inner sum gives its rest alone, and the outer, which saturates, has both constants. */
static void try_merged_constants(Search *search, const Suspect *suspect) {
    ConstantSum outer, inner;
    if (!ptx_has(suspect->instr, PTX_SAT) || !suspect_is(suspect, "add sub") ||
        !read_constant_sum(suspect, &outer) || !read_constant_sum(outer.rest->writer, &inner))
        return;
    Trial trial;
    trial_begin(&trial, search, suspect);
    Cursor at = outer.rest->writer->at;
    at.module = trial.at.module;
    Operand *operands = cursor_instr(&at)->operands;
    if (inner.negates_rest)
        operands[inner.addend->operand] = operands[inner.rest->operand];
    operands[(inner.negates_rest ? inner.rest : inner.addend)->operand] =
        operand_constant(type_signed(32), 0);
    Instr *instr = cursor_instr(&trial.at);
    uint32_t merged = outer.constant + (outer.negates_rest ? -inner.constant : inner.constant);
    Instr sum = PTX_BUILD(&trial.arena,
                          outer.negates_rest != inner.negates_rest ? "sub.sat.s32" : "add.sat.s32",
                          instr->operands[0], operand_constant(type_signed(32), merged),
                          instr->operands[outer.rest->operand]);
    instr->opcode = sum.opcode;
    instr->operands = sum.operands;
    trial_finish(&trial, search,
                 (Claim){MISTAKE_CONSTANTS_MERGED, NULL,
                         "absorbs the constant of the sum before it", .needs_no_neighbour = true});
}

static Uint128 float_to_unsigned(Alteration *self, Uint128 bits) {
    return float_to_integer(FLOAT_F32, (FloatMode){ROUND_TOWARD_ZERO}, (uint64_t)bits,
                            (unsigned)self->argument, false)
        .bits;
}

static Uint128 float_to_signed(Alteration *self, Uint128 bits) {
    return float_to_integer(FLOAT_F32, (FloatMode){ROUND_TOWARD_ZERO}, (uint64_t)bits,
                            (unsigned)self->argument, true)
        .bits;
}

static Uint128 integer_to_float(Alteration *self, Uint128 bits) {
    return float_from_integer(self->type->format, FLOAT_IEEE, bits, false);
}

/* A register has no type, so one that was written as a float may be read as an integer. */
static void try_converted_bits(Search *search, const Suspect *suspect) {
    const Type *own = suspect->instr->types[0];
    LIST_EACH(source, &suspect->sources) {
        if (source->is_constant || !own)
            continue;
        if (source->type->kind == TYPE_FLOAT)
            search_try_source(search, suspect, source, (Alteration){integer_to_float, source->type},
                              (Claim){MISTAKE_BITS_CONVERTED, NULL,
                                      "converts an operand to float instead of reading its bits"});
        else if (source->type->bits == 32 && type_is_integer(own))
            search_try_source(
                search, suspect, source,
                (Alteration){own->kind == TYPE_SIGNED ? float_to_signed : float_to_unsigned,
                             source->type, own->bits},
                (Claim){MISTAKE_BITS_CONVERTED, NULL,
                        "converts an operand from float instead of reading its bits"});
    }
}

/* The conversion that ends a guarded instruction may lack the guard. */
static void try_converted_old_value(Search *search, const Suspect *suspect) {
    const Type *type = suspect->type;
    if (!instr_is_guarded(suspect->instr) || !type || type->kind != TYPE_FLOAT)
        return;
    Trial trial;
    trial_begin(&trial, search, suspect);
    trial.alteration = (Alteration){integer_to_float, type};
    trial.at.id = trial.altered_id = search->samples->suspects->last_id + 1;
    copy(&trial.at, suspect->instr->operands[0], suspect->instr->operands[0]);
    trial_finish(&trial, search,
                 (Claim){MISTAKE_BITS_CONVERTED, "guard",
                         "converts the old value to float when its guard is false",
                         .needs_no_neighbour = true});
}

static void try_edits(Search *search, const Suspect *suspect) {
    const Instr *instr = suspect->instr;
    try_converted_bits(search, suspect);
    bool computes = suspect->role != ROLE_MOVE && is_modelled(instr) &&
                    ptx_op_action(ptx_op_of(instr)) == PTX_DO_COMPUTE;
    if (!computes && suspect->role != ROLE_LOAD)
        return;
    for (size_t at = 0; instr->choices[at]; at++) {
        const Type *type = ptx_suffix_type((PtxSuffix)instr->choices[at]);
        if (type) {
            try_other_signedness(search, suspect, at, type);
        } else if (computes) {
            try_lost_modifier(search, suspect, at);
            try_other_modifiers(search, suspect, at);
        }
    }
    if (!computes)
        return;
    try_added_modifiers(search, suspect);
    try_merged_constants(search, suspect);
    try_other_opcodes(search, suspect);
    try_converted_old_value(search, suspect);
    video_edits_try(search, suspect);
    wide_negation_try(search, suspect);
    if (suspect_is(suspect, "lop3"))
        try_other_tables(search, suspect);
    if (suspect->effects & EFFECT_WRITES_CARRY) {
        try_fixed_carry(search, suspect, false);
        try_fixed_carry(search, suspect, true);
    }
}

const ExplainDialect ptx_explain_dialect = {
    .sums = "add",
    .differences = "sub",
    .multiply_adds = "fma mad",
    .negations = "neg",
    .packs_vectors = true,
    .operand_type = operand_type,
    .count_modulus = count_modulus,
    .is_move = is_move,
    .is_cast = is_cast,
    .name = name,
    .copy = copy,
    .try_edits = try_edits,
};
