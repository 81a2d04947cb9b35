#include "core/ptx/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/map.h"
#include "core/ptx/suffix_list.h"

/* Only spellings that the table has are kept, so no input can make this grow without end. */
static struct {
    Arena arena;
    LIST(PtxForms) forms;
    Map by_spelling;
} cache;

typedef struct Words {
    uint8_t suffixes[MAX_GROUPS];
    uint32_t count;
} Words;

static bool split_suffixes(const char *text, const char *end, Words *words) {
    while (text < end) {
        const char *word = text + 1, *dot = memchr(word, '.', (size_t)(end - word));
        text = dot ? dot : end;
        PtxSuffix suffix = ptx_suffix_find(word, (size_t)(text - word));
        if (suffix == PTX_NO_SUFFIX || words->count == MAX_GROUPS)
            return false;
        words->suffixes[words->count++] = (uint8_t)suffix;
    }
    return true;
}

/* Removes the first word that the group has. A type must be the first type that is left. */
static uint8_t take_word(Words *words, const SuffixGroup *group) {
    bool passed_type = false;
    for (uint32_t i = 0; i < words->count; i++) {
        uint8_t suffix = words->suffixes[i];
        bool is_type = ptx_suffix_type((PtxSuffix)suffix) != NULL;
        if (!(is_type && passed_type) && memchr(group->alternatives, suffix, group->count)) {
            list_close_gap(words->suffixes, words->count--, i, 1);
            return suffix;
        }
        passed_type |= is_type;
    }
    return PTX_NO_SUFFIX;
}

static bool match_suffix_list(const SuffixList *list, Words words, Instr *form) {
    uint8_t picks[MAX_GROUPS] = {0};
    for (uint32_t i = 0; i < list->group_count; i++) {
        picks[i] = take_word(&words, &list->groups[i]);
        if (picks[i] == PTX_NO_SUFFIX && list->groups[i].alternatives[0] != PTX_NO_SUFFIX)
            return false;
    }
    *form = ptx_form_from_picks(list, picks);
    return words.count == 0;
}

PtxForms ptx_forms_spelled(const char *spelling, size_t length) {
    uint32_t known;
    if (map_find(&cache.by_spelling, spelling, length, &known))
        return cache.forms.items[known];
    const char *dot = memchr(spelling, '.', length);
    size_t name_length = dot ? (size_t)(dot - spelling) : length;
    PtxForms forms = {0};
    Words words = {0};
    if (!split_suffixes(spelling + name_length, spelling + length, &words))
        return forms;
    for (uint32_t row = 0, rows = ptx_op_count(); row < rows; row++) {
        const SuffixList *list = ptx_suffix_list_at(row);
        const char *name = list->op->opcode.name;
        Instr form;
        if (name[0] == spelling[0] && strncmp(name, spelling, name_length) == 0 &&
            !name[name_length] && match_suffix_list(list, words, &form))
            LIST_PUSH(&cache.arena, &forms, form);
    }
    if (forms.count) {
        map_put(&cache.arena, &cache.by_spelling, arena_copy(&cache.arena, spelling, length),
                length, cache.forms.count);
        LIST_PUSH(&cache.arena, &cache.forms, forms);
    }
    return forms;
}

static bool operand_suits(const PtxOperand *wanted, const Operand *operand) {
    if (wanted->role >= PTX_ADDRESS)
        return true;
    uint32_t items = operand->kind == OPERAND_LIST ? operand->count : 1;
    if (items != MAX_OF(wanted->items, 1))
        return false;
    if (wanted->role == PTX_IMMEDIATE)
        return operand->kind == OPERAND_CONSTANT && operand->bits >= wanted->low &&
               operand->bits <= wanted->high;
    if (operand->negated && !wanted->may_be_negated)
        return false;
    return operand->kind != OPERAND_VARIABLE || !operand->type ||
           (operand->type->bits == 1) == (wanted->bits == 1);
}

bool ptx_form_takes(const Instr *form, const Operand *operands, uint32_t count) {
    if (count != ptx_operand_count(form))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        PtxOperand wanted = ptx_operand(form, i);
        if (!operand_suits(&wanted, &operands[i]))
            return false;
    }
    return true;
}

Instr ptx_build_form(Arena *arena, const Instr *form, const Operand *operands) {
    Instr instr = *form;
    instr.operand_count = ptx_operand_count(form);
    instr.operands = arena_copy(arena, operands, instr.operand_count * sizeof *operands);
    for (uint32_t i = 0; i < instr.operand_count; i++)
        if (operands[i].kind == OPERAND_CONSTANT)
            instr.operands[i] = operand_constant(ptx_operand(form, i).type, operands[i].bits);
    return instr;
}

Instr ptx_build(Arena *arena, const char *spelling, const Operand *operands, uint32_t count) {
    PtxForms forms = ptx_forms_spelled(spelling, strlen(spelling));
    LIST_EACH(form, &forms) {
        if (forms.count == 1 ? count == ptx_operand_count(form)
                             : ptx_form_takes(form, operands, count))
            return ptx_build_form(arena, form, operands);
    }
    /* A mistake in the caller, reported like a failed assertion. */
    fprintf(stderr, "the PTX table has no %s with these %u operands\n", spelling, count);
    abort();
}
