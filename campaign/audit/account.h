/* account.h: what an audit has come to, over all its runs. */
#ifndef LANESMITH_CAMPAIGN_AUDIT_ACCOUNT_H
#define LANESMITH_CAMPAIGN_AUDIT_ACCOUNT_H
#include "campaign/audit/ledger.h"
#include "campaign/store/stats.h"

/* What became of a proposed kernel, once triage has had its say. */
typedef enum Fate {
    FATE_CONFIRMED, /* the first of its cause */
    FATE_DUPLICATE,
    FATE_REFUTED,
    FATE_UNDEFINED,
    FATE_MALFORMED,
    FATE_UNDECIDED,
    FATE_PENDING,
    FATE_COUNT,
} Fate;

typedef struct Discovery {
    const char *id, *known;
    const Call *call; /* that first proposed it; NULL if a fuzzer was earlier */
} Discovery;

typedef struct Account {
    uint32_t pieces, pieces_read; /* of this run's sources */
    uint32_t calls, calls_by_end[CALL_END_COUNT];
    uint64_t proposed, fates[FATE_COUNT];
    LIST(Discovery) discoveries;
} Account;

/* `stats` is that of the audit's shard. */
Account account_draw_up(Arena *arena, const char *campaign_folder, const PieceList *pieces,
                        const Ledger *ledger, const Stats *stats);
void account_print(const Account *account, FILE *stream);
/* The caller releases it. */
json_t *account_json(const Account *account);

#endif
