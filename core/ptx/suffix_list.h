/* suffix_list.h: a suffix list is a row's `suffixes` string, parsed into groups of alternatives.
 * One choice from each group makes a form. Private to core/ptx. */
#ifndef LANESMITH_CORE_PTX_SUFFIX_LIST_H
#define LANESMITH_CORE_PTX_SUFFIX_LIST_H
#include "core/ptx/table.h"

enum { MAX_ALTERNATIVES = 15, MAX_GROUPS = INSTR_CHOICES - 1 };

/* PTX_NO_SUFFIX is the first alternative of a group that may be left out. */
typedef struct SuffixGroup {
    uint8_t count;
    uint8_t alternatives[MAX_ALTERNATIVES];
} SuffixGroup;

typedef struct SuffixList {
    const PtxOp *op;
    SuffixGroup groups[MAX_GROUPS];
    uint32_t group_count, form_count, result_count;
} SuffixList;

RETURNS_NONNULL const SuffixList *ptx_suffix_list_at(uint32_t row);
/* The form that has `picks[i]` from group i. */
Instr ptx_form_from_picks(const SuffixList *list, const uint8_t *picks);

#endif
