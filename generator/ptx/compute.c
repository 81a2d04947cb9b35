#include "generator/ptx/compute.h"

#include "generator/ptx/operands.h"

enum { ATTEMPTS = 24 };

/* FEATURE_NARROW, FEATURE_WIDE, or FEATURE_COUNT for a form that needs neither. */
static Feature width_feature(const Instr *form) {
    PtxFamily family = ptx_op_of(form)->family;
    if (family == PTX_FAMILY_FLOAT || family == PTX_FAMILY_LOW_PRECISION)
        return FEATURE_COUNT;
    Feature feature = FEATURE_COUNT;
    /* Later sources are no wider and no narrower than the result or the first source. */
    for (uint32_t i = form->result_count - 1; i <= form->result_count; i++) {
        PtxOperand spec = ptx_operand(form, i);
        if (spec.bits > 32)
            return FEATURE_WIDE;
        if (spec.bits > 1 && spec.bits < 32 && !spec.may_be_wider)
            feature = FEATURE_NARROW;
    }
    return feature;
}

static bool suits(Generator *gen, const Instr *form, Feature feature) {
    if (form_feature(form) != feature || ptx_unspecified_bits(form) == UINT64_MAX)
        return false;
    Feature width = width_feature(form);
    return width == FEATURE_COUNT ||
           chance(gen, gen_policy.ptx.other_width * gen->mix.weights[width]);
}

static void note_form(Generator *gen, const Instr *form, Feature feature) {
    Feature width = width_feature(form);
    note_feature(gen, feature);
    if (width != FEATURE_COUNT)
        note_feature(gen, width);
}

static bool draw_suitable(Generator *gen, Feature feature, Instr *form) {
    PtxState *state = ptx_state(gen);
    const GroupList *groups = &state->catalogue->groups[feature];
    if (groups->count == 0)
        return false;
    const Group *group = draw_group(gen, groups);
    for (uint32_t attempt = 0; attempt < ATTEMPTS; attempt++) {
        *form = draw_form(gen, group);
        if (suits(gen, form, feature)) {
            gen->emitted += group->cost;
            if (group->cost == 0 && feature != FEATURE_CARRY)
                RANDOM_PICK(gen->random, state->recent) = *form;
            return true;
        }
    }
    return false;
}

static bool subtracts(const Instr *form) {
    return string_starts_with(form->opcode->name, "sub");
}

/* One guard covers the chain, and it never mixes carries with borrows: ptxas and the manual
 * disagree on what one means to the other. */
static void carry_chain(Generator *gen) {
    enum { LONGEST = 4 };
    Instr chain[LONGEST];
    uint32_t length = 0;
    for (uint32_t attempt = 0; attempt < 2 * ATTEMPTS && length < LONGEST; attempt++) {
        Instr *form = &chain[length];
        if (!draw_suitable(gen, FEATURE_CARRY, form))
            continue;
        Effects effects = ptx_effects(form);
        if ((length > 0) != ((effects & EFFECT_READS_CARRY) != 0) ||
            subtracts(form) != subtracts(&chain[0]))
            continue;
        length++;
        if (!(effects & EFFECT_WRITES_CARRY))
            break;
    }
    Operand guard = draw_guard(gen);
    for (uint32_t i = 0; i < length; i++) {
        note_form(gen, &chain[i], FEATURE_CARRY);
        partial_complete(gen, &(PartialInstr){.form = chain[i], .guard = guard});
    }
}

/* ptxas knows the ranges of these, and reasons from them. */
static void read_special_register(Generator *gen) {
    PtxSpecial special = random_below(gen->random, PTX_SPECIAL_COUNT);
    if (special <= PTX_TID_Z || special >= PTX_LANEID)
        pool_taint(gen);
    pool_add(gen, EMIT_VALUE(gen, "mov.u32", 32, ptx_special(special)));
    note_feature(gen, FEATURE_CONVERT);
}

void ptx_compute_plain(Generator *gen) {
    FeatureSet plain =
        FEATURES_STRAIGHT_LINE & ~(FEATURE_BIT(FEATURE_IDIOMS) | FEATURE_BIT(FEATURE_CONSTANTS));
    Feature feature = feature_mix_pick(&gen->mix, gen->random, plain);
    if (feature != FEATURE_COUNT)
        ptx_compute(gen, feature);
}

/* The constant folder is a second implementation of every instruction. Testing it is cheap, as
 * it leaves no code to schedule, and its results are constants that later passes discover late. */
static void constant_run(Generator *gen) {
    note_feature(gen, FEATURE_CONSTANTS);
    pool_hide(gen);
    for (uint32_t seeds = 2; seeds > 0; seeds--) {
        uint32_t bits = draw_width(gen);
        pool_add_unfolded(gen, in_register(gen, constant_bits(bits, edge_integer(gen, bits))));
    }
    for (uint32_t steps = random_between(gen->random, 2, 8); steps > 0; steps--)
        ptx_compute_plain(gen);
    pool_reveal(gen);
}

void ptx_compute(Generator *gen, Feature feature) {
    if (feature == FEATURE_CONSTANTS) {
        constant_run(gen);
        return;
    }
    if (feature == FEATURE_IDIOMS) {
        ptx_integer_idiom(gen);
        return;
    }
    if (feature >= FEATURE_F32 && feature <= FEATURE_BF16 && has_feature(gen, FEATURE_IDIOMS) &&
        chance(gen, gen_policy.ptx_idioms.of_float_steps) && ptx_float_idiom(gen, feature))
        return;
    if (feature == FEATURE_CARRY) {
        carry_chain(gen);
        return;
    }
    if (feature == FEATURE_CONVERT && chance(gen, gen_policy.ptx.special_register)) {
        read_special_register(gen);
        return;
    }
    /* Two of a kind in a row are what a compiler tries to merge. */
    PartialInstr partial = {.form = RANDOM_PICK(gen->random, ptx_state(gen)->recent)};
    if (partial.form.opcode && chance(gen, gen_policy.ptx.repeats_form))
        feature = form_feature(&partial.form);
    else if (!draw_suitable(gen, feature, &partial.form))
        return;
    note_form(gen, &partial.form, feature);
    partial.guard = draw_guard(gen);
    partial_complete(gen, &partial);
}
