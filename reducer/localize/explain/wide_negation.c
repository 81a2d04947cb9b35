#include "reducer/localize/explain/wide_negation.h"

#include "core/program/edit.h"
#include "reducer/localize/explain/spelling.h"

static Uint128 make_least_positive(Alteration *self, Uint128 bits) {
    return bits == (-self->argument & low_mask128(self->type->bits)) ? self->argument : bits;
}

/* Inserts a conversion between integers, and returns false if PTX has none for those operands. */
static bool insert_resize(Cursor *at, Operand result, const Type *to, Operand value,
                          const Type *from) {
    Spelling spelling = {"cvt",
                         {(uint8_t)ptx_suffix_of_type(to), (uint8_t)ptx_suffix_of_type(from)}};
    const Operand operands[] = {result, value};
    Instr instr = instr_create(at->module->arena, NULL, operands, 2, 1);
    if (!instr_respell(&instr, &spelling))
        return false;
    cursor_insert(at, instr);
    return true;
}

/* The suspect reads its sources of `altered`'s type as `wide`. The extension of that one gets
 * the trial's altered_id. */
static bool widen(Trial *trial, const SuspectSource *altered, const Type *wide) {
    const Suspect *suspect = trial->suspect;
    const Type *own = altered->type;
    bool converts = suspect_is(suspect, "cvt"), narrows = !converts && suspect->type == own;
    Instr instr = *cursor_instr(&trial->at);
    Operand result = instr.operands[0];
    cursor_remove(&trial->at);
    LIST_EACH(source, &suspect->sources) {
        if (source->type != own)
            continue;
        Operand value = instr.operands[source->operand];
        instr.operands[source->operand] = cursor_new_variable(&trial->at, type_bits(wide->bits));
        trial->at.id = source == altered ? trial->altered_id : 0;
        if (!insert_resize(&trial->at, instr.operands[source->operand], wide, value, own))
            return false;
    }
    Spelling spelling = spelling_of(&instr);
    spelling_set_type(&spelling, converts, wide);
    spelling_replace(&spelling, PTX_WIDE, PTX_LO);
    if (narrows)
        instr.operands[0] = cursor_new_variable(&trial->at, type_bits(wide->bits));
    if (!instr_respell(&instr, &spelling))
        return false;
    trial->at.id = narrows ? 0 : suspect->instr->id;
    cursor_insert(&trial->at, instr);
    trial->at.id = suspect->instr->id;
    return !narrows || insert_resize(&trial->at, result, own, instr.operands[0], wide);
}

void wide_negation_try(Search *search, const Suspect *suspect) {
    bool converts = suspect_is(suspect, "cvt");
    const Type *wide = type_signed(converts ? 64 : 32);
    LIST_EACH(source, &suspect->sources) {
        if (!source->writer || !suspect_is(source->writer, "neg abs sub") ||
            source->type->kind != TYPE_SIGNED || source->type->bits >= wide->bits ||
            instr_is_guarded(suspect->instr))
            continue;
        Trial trial;
        trial_begin(&trial, search, suspect);
        trial.alteration =
            (Alteration){make_least_positive, wide, (Uint128)1 << (source->type->bits - 1)};
        trial.altered_id = search->samples->suspects->last_id + 1;
        if (widen(&trial, source, wide))
            trial_finish(&trial, search,
                         (Claim){MISTAKE_LEAST_NEGATED_WIDE,
                                 ptx_has(suspect->instr, PTX_SAT) ? "sat" : "plain",
                                 "takes the least integer as positive", source});
        else
            arena_free(&trial.arena);
    }
}
