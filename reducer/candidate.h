/* candidate.h: the subject with some edits made, swept and vetted. Nothing here compiles. */
#ifndef LANESMITH_REDUCER_CANDIDATE_H
#define LANESMITH_REDUCER_CANDIDATE_H
#include "reducer/interestingness.h"
#include "reducer/pass.h"

typedef LIST(Edit) EditList;

typedef struct Drafter {
    const ReduceState *subject;
    const Goal *goal;
    bool keeps_dead_code; /* since the fault goes when the subject is swept */
} Drafter;

/* Builds the draft in `arena`. False if it is not smaller than the subject. */
bool draft_build(const Drafter *drafter, const EditList *edits, Arena *arena, Kernel *draft,
                 Size *size);
/* Those of `edits` that together give a smaller kernel which the goal admits; earlier ones win. */
EditList draft_choose(const Drafter *drafter, const EditList *edits, Arena *arena);

#endif
