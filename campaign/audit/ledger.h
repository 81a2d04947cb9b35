/* ledger.h: each call of the agent, as files in the campaign's audit/ folder.
 * A call is entered before it starts and again as soon as it ends, so a kill neither hides it from
 * the budget nor loses its answer. The audit's shard must be locked first. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_LEDGER_H
#define LANESMITH_CAMPAIGN_AUDIT_LEDGER_H
#include "campaign/audit/pieces.h"
#include "core/base/error.h"

typedef enum Ruling {
    RULING_UNJUDGED,
    RULING_DIVERGED, /* triage has it */
    RULING_REPEATED, /* the same text was proposed before */
    /* From here on, the kernel goes back to the agent. */
    RULING_REFUTED,
    RULING_UNDEFINED,
    RULING_MALFORMED,
    RULING_UNDECIDED,
    RULING_COUNT,
} Ruling;

extern const char *const ruling_names[RULING_COUNT];

/* A kernel that the agent proposed. */
typedef struct Claim {
    uint64_t number; /* over all calls, from 0; a finding has it as its seed */
    const char *kernel;
    Ruling ruling;
    const char *reason;
} Claim;

typedef enum CallEnd { CALL_FAILED, CALL_CUT, CALL_ANSWERED, CALL_END_COUNT } CallEnd;

typedef struct Call {
    uint32_t number; /* from 1 */
    uint64_t piece;
    const char *place;
    CallEnd end;
    LIST(Claim) claims;
} Call;

typedef LIST(Call *) CallList;

typedef struct Ledger {
    Arena *arena;
    const char *folder;
    CallList calls;
    uint64_t claim_count;
} Ledger;

bool ledger_open(Arena *arena, const char *campaign_folder, Ledger *ledger, Error *err);
/* Enters a call as failed, and keeps its prompt. NULL on failure. */
Call *ledger_begin(Ledger *ledger, const Piece *piece, Bytes prompt, Error *err);
/* Keeps the last call's answer, and enters the kernels in it unless the call failed. */
bool ledger_end(Ledger *ledger, CallEnd end, Bytes answer, Error *err);
/* Takes back the last call, which never reached the agent. */
bool ledger_cancel(Ledger *ledger, Error *err);
/* After a ruling. */
bool ledger_save(const Ledger *ledger, const Call *call, Error *err);

/* The calls about a piece that did not fail, in order. */
CallList ledger_conversation(const Ledger *ledger, Arena *arena, const Piece *piece);
bool ledger_has_earlier_copy(const Ledger *ledger, const Claim *claim);

static inline bool claim_goes_back(const Claim *claim) {
    return claim->ruling >= RULING_REFUTED;
}

#endif
