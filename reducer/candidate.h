/* candidate.h: a candidate is a copy of the smallest kernel so far, with some edits made and its
 * dead code removed. Nothing here compiles. */
#ifndef LANESMITH_REDUCER_CANDIDATE_H
#define LANESMITH_REDUCER_CANDIDATE_H
#include "reducer/interestingness.h"
#include "reducer/pass.h"

typedef LIST(Edit) EditList;

typedef struct CandidateBuilder {
    const ReduceState *state;
    const Interestingness *criteria;
    bool keeps_dead_code; /* since removing it makes the bug go away */
    /* Edits that are expected to keep the bug, and the size that they give. Every candidate that
     * can has them too. */
    EditList base;
    Size base_size;
} CandidateBuilder;

/* Builds it in `arena`. False if it is not smaller than the kernel in `builder->state`, with the
 * base's edits. */
bool candidate_build(const CandidateBuilder *builder, const EditList *edits, Arena *arena,
                     Kernel *candidate, Size *size);
/* Those of `edits` that together give a smaller kernel which the criteria admit; earlier ones win.
 */
EditList candidate_choose_edits(const CandidateBuilder *builder, const EditList *edits,
                                Arena *arena);

#endif
