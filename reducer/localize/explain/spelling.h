/* spelling.h: a PTX instruction's opcode and suffixes, in a form that can be edited. */
#ifndef LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SPELLING_H
#define LANESMITH_REDUCER_LOCALIZE_EXPLAIN_SPELLING_H
#include "core/base/text.h"
#include "core/ptx/table.h"

typedef struct Spelling {
    const char *opcode;
    uint8_t suffixes[INSTR_CHOICES + 1];
} Spelling;

Spelling spelling_of(const Instr *instr);
void print_spelling(const Spelling *spelling, Text *out);
void spelling_replace(Spelling *spelling, PtxSuffix suffix, PtxSuffix replacement);
/* `index` counts the suffixes that are types. */
void spelling_set_type(Spelling *spelling, uint32_t index, const Type *type);
/* False if no form of that spelling takes the instruction's operands. */
bool instr_respell(Instr *instr, const Spelling *spelling);

#endif
