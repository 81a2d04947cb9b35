/* round.h: one round's candidates, and what later rounds learn from them.
 * A round tries new edits one by one. It also makes the edits that worked in earlier rounds one
 * after another, with a candidate after each, so that most rounds keep many edits. */
#ifndef LANESMITH_REDUCER_CXX_ROUND_H
#define LANESMITH_REDUCER_CXX_ROUND_H
#include "core/base/map.h"
#include "reducer/cxx/edit.h"

typedef struct EditRecord {
    uint32_t weight; /* of the program that it was tried on */
    uint32_t saving; /* what it took off that; 0 if it failed */
    bool is_neutral;
} EditRecord;

/* Zeroed, it knows nothing. Free its arena at the end. */
typedef struct CxxHistory {
    Arena arena;
    LIST(EditRecord) records;
    Map record_of_key;
    uint32_t stale_above; /* unless 0, success on a heavier program no longer counts */
    Map failures;         /* by a candidate's hash */
} CxxHistory;

typedef struct CxxCandidate {
    CxxProgram program;
    uint64_t hash;
    uint64_t key; /* of its last edit */
    uint32_t weight;
    bool is_chained;         /* it has the edits of the chained candidate before it too */
    bool passes, is_neutral; /* as the screen has them */
} CxxCandidate;

typedef LIST(CxxCandidate) CxxCandidateList;

typedef struct CxxRoundOptions {
    uint32_t most_weight; /* of the chained candidates together, and of the others */
    uint32_t most_new_edits;
    bool drops_unused; /* after each edit */
    bool is_costly;    /* each candidate is tried alone, so none should overlap another */
} CxxRoundOptions;

CxxCandidate cxx_candidate_create(const CxxProgram *program);
/* The chained ones come first, and each is smaller than `best`. None if nothing is left to try. */
CxxCandidateList cxx_round_plan(Arena *arena, const CxxProgram *best,
                                const CxxRoundOptions *options, CxxHistory *history);
/* `weight` is that of the program that the round was planned for. */
void cxx_round_record(const CxxCandidateList *round, uint32_t weight, CxxHistory *history);

bool cxx_history_has_failed(const CxxHistory *history, const CxxCandidate *candidate);
void cxx_history_add_failure(CxxHistory *history, const CxxCandidate *candidate);
/* Makes every edit new again. */
void cxx_history_forget_edits(CxxHistory *history);

#endif
