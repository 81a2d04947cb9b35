#include "reducer/localize/explain/spelling.h"

#include <string.h>

#include "core/ptx/builder.h"

Spelling spelling_of(const Instr *instr) {
    Spelling spelling = {instr->opcode->name};
    memcpy(spelling.suffixes, instr->choices, INSTR_CHOICES);
    return spelling;
}

void print_spelling(const Spelling *spelling, Text *out) {
    text_append(out, spelling->opcode);
    for (size_t i = 0; i < COUNT_OF(spelling->suffixes); i++)
        if (spelling->suffixes[i])
            text_printf(out, ".%s", ptx_suffix_spelling((PtxSuffix)spelling->suffixes[i]));
}

void spelling_replace(Spelling *spelling, PtxSuffix suffix, PtxSuffix replacement) {
    for (size_t i = 0; i < COUNT_OF(spelling->suffixes); i++)
        if (spelling->suffixes[i] == suffix)
            spelling->suffixes[i] = (uint8_t)replacement;
}

void spelling_set_type(Spelling *spelling, uint32_t index, const Type *type) {
    for (size_t i = 0, seen = 0; i < COUNT_OF(spelling->suffixes); i++)
        if (ptx_suffix_type((PtxSuffix)spelling->suffixes[i]) && seen++ == index)
            spelling->suffixes[i] = (uint8_t)ptx_suffix_of_type(type);
}

bool instr_respell(Instr *instr, const Spelling *spelling) {
    Text text = {0};
    print_spelling(spelling, &text);
    PtxForms forms = ptx_forms_spelled(text.data, text.size);
    text_free(&text);
    LIST_EACH(form, &forms) {
        if (!ptx_form_takes(form, instr->operands, instr->operand_count) ||
            form->result_count != instr->result_count)
            continue;
        instr->opcode = form->opcode;
        memcpy(instr->choices, form->choices, sizeof form->choices);
        memcpy((void *)instr->types, (const void *)form->types, sizeof form->types);
        return true;
    }
    return false;
}
