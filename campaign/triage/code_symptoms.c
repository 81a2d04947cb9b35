#include "campaign/triage/code_symptoms.h"

#include <string.h>

#include "reducer/localize/bisect/switches.h"
#include "runners/machine/listing/assembly.h"

/* These go by where a kernel has its inputs and outputs, and not by its bug. */
#define MOVING_OPCODES "LDC LDG STG MOV S2R s_load* global_* s_mov* v_mov*"
#define USUAL_MODIFIERS "uniform .64 .MOV .U32"

/* They change with the consumer that shows a wrong value. */
static const unsigned extent_traits =
    TRAIT_OFF_BY_ONE | TRAIT_HIGH_BITS | TRAIT_LOW_BITS | TRAIT_MOST_INPUTS | TRAIT_CONSTANT;

static void add_modifiers(Arena *arena, Symptoms *symptoms, Aspect aspect,
                          const TracedInstruction *instruction) {
    LIST_EACH(modifier, &instruction->modifiers) {
        if (!assembly_matches(*modifier, USUAL_MODIFIERS))
            symptoms_add(arena, symptoms, aspect, "%s", *modifier);
    }
}

/* What takes a folded constant, or the operand of a dropped operation, is a mere consumer. */
void symptoms_add_origin(Arena *arena, Symptoms *symptoms, const WrongValue *wrong) {
    if (wrong->kind != WRONG_UNKNOWN)
        symptoms_add(arena, symptoms, ASPECT_ORIGIN, "%s",
                     wrong->kind == WRONG_COMPUTED ? SYMPTOM_NONE : wrong_kind_name(wrong->kind));
    if (wrong->first == NO_INDEX || wrong->kind == WRONG_PASSED_THROUGH ||
        wrong->kind == WRONG_CONSTANT)
        return;
    const TracedInstruction *first = &wrong->slice.items[wrong->first];
    symptoms_add(arena, symptoms, ASPECT_WRONG_OPCODE, "%s", first->opcode);
    add_modifiers(arena, symptoms, ASPECT_WRONG_MODIFIERS, first);
}

void symptoms_add_slice(Arena *arena, Symptoms *symptoms, const WrongValue *wrong) {
    LIST_EACH(instruction, &wrong->slice) {
        if (!assembly_matches(instruction->opcode, MOVING_OPCODES))
            symptoms_add(arena, symptoms, ASPECT_SLICE_OPCODES, "%s", instruction->opcode);
        add_modifiers(arena, symptoms, ASPECT_SLICE_MODIFIERS, instruction);
    }
}

void symptoms_add_explanation(Arena *arena, Symptoms *symptoms, const Explanation *explanation) {
    /* How far another rounding moves a result depends on the inputs, and not on the bug. */
    unsigned accidental = explanation->mistake == MISTAKE_FUSED ? TRAIT_ONE_ULP : 0;
    for (Trait trait = 1; trait < TRAITS_END; trait <<= 1)
        if (explanation->traits & trait & ~accidental)
            symptoms_add(arena, symptoms, trait & extent_traits ? ASPECT_EXTENT : ASPECT_VALUES,
                         "%s", trait_name(trait));
    LIST_EACH(other, &explanation->others) {
        symptoms_add(arena, symptoms, ASPECT_POSSIBLE_MISTAKES, "%s", mistake_name(other->mistake));
    }
    LIST_EACH(guess, &explanation->guesses) {
        symptoms_add(arena, symptoms, ASPECT_POSSIBLE_MISTAKES, "%s", mistake_name(guess->mistake));
    }
    if (explanation->mistake == MISTAKE_UNKNOWN)
        return;
    const char *name = mistake_name(explanation->mistake);
    symptoms_add(arena, symptoms, ASPECT_MISTAKE, "%s", name);
    symptoms_add(arena, symptoms, ASPECT_POSSIBLE_MISTAKES, "%s", name);
    symptoms_add(arena, symptoms, ASPECT_MISTAKE_IN_KIND, "%s", name);
    LIST_EACH(kind, &symptoms->of[ASPECT_FAULTY_KIND]) {
        symptoms_add(arena, symptoms, ASPECT_MISTAKE_IN_KIND, "%s %s", name, *kind);
    }
    if (explanation->detail)
        symptoms_add(arena, symptoms, ASPECT_MISTAKE_DETAIL, "%s %s", name, explanation->detail);
}

void symptoms_add_cures(Arena *arena, Symptoms *symptoms, const Cures *cures) {
    LIST_EACH(name, &cures->curing) {
        symptoms_add(arena, symptoms,
                     switch_name_is_broad(*name) ? ASPECT_BROAD_CURES : ASPECT_CURES, "%s", *name);
    }
    LIST_EACH(name, &cures->tried) {
        if (!switch_name_is_broad(*name) && !symptoms_have(symptoms, ASPECT_CURES, *name))
            symptoms_add(arena, symptoms, ASPECT_NOT_CURES, "%s", *name);
    }
    if (cures->tried.count && !symptoms->of[ASPECT_BROAD_CURES].count)
        symptoms_add(arena, symptoms, ASPECT_BROAD_CURES, SYMPTOM_NONE);
}

/* Any bug may end in these. */
static bool only_says_where(const char *message) {
    return !strchr(message, ':') || strstr(message, "Running pass") ||
           strstr(message, "Internal compiler error");
}

void symptoms_add_message(Arena *arena, Symptoms *symptoms, const char *message) {
    symptoms_add(arena, symptoms, ASPECT_MESSAGE, "%s", message);
    if (only_says_where(message))
        return;
    /* A compiler that cannot select a maximum can seldom select the minimum. */
    char *diagnostic = arena_string(arena, message);
    for (char *at = diagnostic; (at = strstr(at, "max"));) {
        at[1] = 'i';
        at[2] = 'n';
    }
    symptoms_add(arena, symptoms, ASPECT_DIAGNOSTIC, "%s", diagnostic);
}
