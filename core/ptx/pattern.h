/* pattern.h: a row's `suffixes`, parsed. Private to core/ptx. */
#ifndef LANESMITH_PTX_PATTERN_H
#define LANESMITH_PTX_PATTERN_H
#include "core/ptx/table.h"

enum { MAX_ALTERNATIVES = 15, MAX_GROUPS = INSTR_CHOICES - 1 };

/* PTX_NO_SUFFIX is the first alternative of a group that may be left out. */
typedef struct SuffixGroup {
    uint8_t count;
    uint8_t alternatives[MAX_ALTERNATIVES];
} SuffixGroup;

typedef struct SuffixPattern {
    const PtxOp *op;
    SuffixGroup groups[MAX_GROUPS];
    uint32_t group_count, form_count, result_count;
} SuffixPattern;

RETURNS_NONNULL const SuffixPattern *ptx_pattern_at(uint32_t row);
/* The form that has `picks[i]` from group i. */
Instr ptx_pattern_form(const SuffixPattern *pattern, const uint8_t *picks);

#endif
