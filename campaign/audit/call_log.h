/* call_log.h: a call is one run of the agent, on one chunk, and a proposal is a kernel in its
 * answer. Calls are logged as files in the campaign's audit/ folder. A call is written before it
 * starts and again as soon as it ends, so a kill neither hides it from the budget nor loses its
 * answer. The audit's shard must be locked first. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_CALL_LOG_H
#define LANESMITH_CAMPAIGN_AUDIT_CALL_LOG_H
#include "campaign/audit/chunks.h"
#include "core/base/error.h"

/* In the order in which a summary shows them. */
typedef enum ProposalStatus {
    PROPOSAL_DIVERGED,
    PROPOSAL_DUPLICATE,
    PROPOSAL_REFUTED,
    PROPOSAL_UNDEFINED,
    PROPOSAL_MALFORMED,
    PROPOSAL_UNDECIDED,
    PROPOSAL_PENDING,
    PROPOSAL_STATUS_COUNT,
} ProposalStatus;

/* As a call's file has them, in the member "ruling". */
extern const char *const proposal_status_names[PROPOSAL_STATUS_COUNT];

typedef struct Proposal {
    uint64_t number; /* over all calls, from 0; a finding has it as its seed */
    const char *kernel;
    ProposalStatus status; /* before triage */
    const char *reason;
} Proposal;

typedef enum CallEnd { CALL_FAILED, CALL_CUT, CALL_ANSWERED, CALL_END_COUNT } CallEnd;

typedef struct Call {
    uint32_t number; /* from 1 */
    uint64_t chunk;  /* its key */
    const char *place;
    CallEnd end;
    LIST(Proposal) proposals;
} Call;

typedef LIST(Call *) CallList;

typedef struct CallLog {
    Arena *arena;
    const char *folder;
    CallList calls;
    uint64_t proposal_count;
} CallLog;

bool call_log_open(Arena *arena, const char *campaign_folder, CallLog *log, Error *err);
/* Logs a call as failed, and keeps its prompt. NULL on failure. */
Call *call_log_begin(CallLog *log, const Chunk *chunk, Bytes prompt, Error *err);
/* Keeps the last call's answer, and logs the kernels in it unless the call failed. */
bool call_log_end(CallLog *log, CallEnd end, Bytes answer, Error *err);
/* Takes back the last call, which never reached the agent. */
bool call_log_cancel(CallLog *log, Error *err);
/* After a proposal's status has changed. */
bool call_log_save(const CallLog *log, const Call *call, Error *err);

/* The calls about a chunk that did not fail, in order. */
CallList call_log_conversation(const CallLog *log, Arena *arena, const Chunk *chunk);
bool call_log_has_earlier_copy(const CallLog *log, const Proposal *proposal);

/* Whether the agent is shown it again, with the reason, and asked for a better one. */
static inline bool proposal_needs_retry(const Proposal *proposal) {
    return proposal->status >= PROPOSAL_REFUTED && proposal->status <= PROPOSAL_UNDECIDED;
}

#endif
