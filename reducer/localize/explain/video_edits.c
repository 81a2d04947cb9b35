#include "reducer/localize/explain/video_edits.h"

#include "core/program/edit.h"
#include "core/ptx/builder.h"
#include "core/ptx/selector.h"
#include "reducer/localize/explain/spelling.h"

enum { D, A, B, C, OPERAND_COUNT };

/* Begins a trial in which the suspect, so spelled and without its last step, writes `word`.
 * If it can be spelled so, the caller adds another last step with finish_with. */
static bool begin_without_last_step(Trial *trial, Search *search, const Suspect *suspect,
                                    const Spelling *spelling, Operand *word) {
    trial_begin(trial, search, suspect);
    Instr *instr = cursor_instr(&trial->at);
    instr->operands[D] = *word = cursor_new_variable(&trial->at, type_bits(32));
    instr->operand_count = C;
    instr->id = search->samples->suspects->last_id + 1;
    trial->at.index++;
    if (instr_respell(instr, spelling))
        return true;
    arena_free(&trial->arena);
    return false;
}

static void finish_with(Trial *trial, Search *search, Instr last_step, Claim claim) {
    last_step.guard = trial->suspect->instr->guard;
    trial->at.id = trial->suspect->instr->id;
    cursor_insert(&trial->at, last_step);
    trial_finish(trial, search, claim);
}

/* The alteration, if it has a function, applies to the word before it is merged. */
static void try_merge(Search *search, const Suspect *suspect, const Spelling *spelling,
                      Alteration alteration, Claim claim) {
    Trial trial;
    Operand word, result = suspect->instr->operands[D];
    if (!begin_without_last_step(&trial, search, suspect, spelling, &word))
        return;
    PtxSelector place = ptx_selector_unpack(result.selector);
    result.selector = 0;
    trial.alteration = alteration;
    trial.altered_id = alteration.apply ? search->samples->suspects->last_id + 1 : 0;
    finish_with(&trial, search,
                PTX_BUILD(&trial.arena, "bfi.b32", result, word, suspect->instr->operands[C],
                          operand_constant(type_bits(32), (Uint128)place.parts[0] * place.width),
                          operand_constant(type_bits(32), place.width)),
                claim);
}

static Uint128 shift_down(Alteration *self, Uint128 bits) {
    return bits >> self->argument;
}

static Uint128 clamp_unsigned(Alteration *self, Uint128 bits) {
    return MIN_OF(bits, self->argument);
}

static void try_merges(Search *search, const Suspect *suspect, PtxSelector place) {
    const Instr *instr = suspect->instr;
    const Type *word = type_bits(32);
    Spelling spelling = spelling_of(instr);
    if (place.parts[0])
        try_merge(search, suspect, &spelling,
                  (Alteration){shift_down, word, (Uint128)place.parts[0] * place.width},
                  (Claim){MISTAKE_OTHER_ELEMENT, "merge",
                          "merges a high part of its result instead of the lowest"});
    if (!ptx_has(instr, PTX_SAT))
        return;
    try_merge(search, suspect, &spelling, (Alteration){0},
              (Claim){MISTAKE_OTHER_SATURATION, "width",
                      "saturates to 32 bits, and not to the part that it merges"});
    /* Saturating to s32 keeps the sign. */
    spelling_set_type(&spelling, 0, type_signed(32));
    uint64_t greatest = low_mask(place.width - (instr->types[0]->kind == TYPE_SIGNED));
    try_merge(
        search, suspect, &spelling, (Alteration){clamp_unsigned, word, greatest},
        (Claim){MISTAKE_OTHER_SATURATION, "sign", "saturates a negative result to the maximum"});
}

static void try_comparison(Search *search, const Suspect *suspect, PtxSuffix choice,
                           bool is_signed) {
    static const char *const steps[2][2] = {{"min.u32", "min.s32"}, {"max.u32", "max.s32"}};
    const Operand *operands = suspect->instr->operands;
    const char *sign = is_signed ? "signed" : "unsigned";
    Spelling spelling = spelling_of(suspect->instr);
    spelling_replace(&spelling, choice, PTX_NO_SUFFIX);
    Trial trial;
    Operand word;
    if (begin_without_last_step(&trial, search, suspect, &spelling, &word))
        finish_with(&trial, search,
                    PTX_BUILD(&trial.arena, steps[choice == PTX_MAX][is_signed], operands[D], word,
                              operands[C]),
                    (Claim){MISTAKE_SIGNEDNESS, sign,
                            arena_printf(search->arena, "takes its .%s as %s",
                                         ptx_suffix_spelling(choice), sign)});
}

void video_edits_try(Search *search, const Suspect *suspect) {
    const Instr *instr = suspect->instr;
    if (!suspect_is(suspect, "vadd vsub vabsdiff vmin vmax vshl vshr vset") ||
        instr->operand_count != OPERAND_COUNT)
        return;
    PtxSelector place = ptx_selector_unpack(instr->operands[D].selector);
    PtxSuffix choice = ptx_choice(instr, PTX_MIN, PTX_MAX);
    if (place.count)
        try_merges(search, suspect, place);
    else if (choice)
        try_comparison(search, suspect, choice,
                       suspect_is(suspect, "vset") || instr->types[0]->kind != TYPE_SIGNED);
}
