#include "campaign/audit/account.h"

#include <inttypes.h>

#include "campaign/store/finding.h"
#include "campaign/store/manifest.h"

static const char *const fate_names[FATE_COUNT] = {"confirmed", "duplicate", "refuted", "undefined",
                                                   "malformed", "undecided", "pending"};

static const Call *find_proposer(Arena *arena, const char *folder, const Ledger *ledger) {
    StoredFinding finding;
    Error ignored;
    if (!finding_read(arena, folder, &finding, &ignored))
        return NULL;
    LIST_EACH(call, &ledger->calls) {
        LIST_EACH(claim, &(*call)->claims) {
            if (claim->number == finding.seed)
                return *call;
        }
    }
    return NULL;
}

/* A divergence is undecided until a finding accounts for it, since triage may dismiss it. */
static void count_claims(const Call *call, Account *account) {
    static const Fate fates[RULING_COUNT] = {
        [RULING_UNJUDGED] = FATE_PENDING,    [RULING_DIVERGED] = FATE_UNDECIDED,
        [RULING_REPEATED] = FATE_DUPLICATE,  [RULING_REFUTED] = FATE_REFUTED,
        [RULING_UNDEFINED] = FATE_UNDEFINED, [RULING_MALFORMED] = FATE_MALFORMED,
        [RULING_UNDECIDED] = FATE_UNDECIDED,
    };
    LIST_EACH(claim, &call->claims) {
        account->fates[fates[claim->ruling]]++;
    }
}

Account account_draw_up(Arena *arena, const char *campaign_folder, const PieceList *pieces,
                        const Ledger *ledger, const Stats *stats) {
    Account account = {pieces->count, .calls = ledger->calls.count,
                       .proposed = ledger->claim_count};
    LIST_EACH(piece, pieces) {
        account.pieces_read += ledger_conversation(ledger, arena, piece).count > 0;
    }
    LIST_EACH(call, &ledger->calls) {
        account.calls_by_end[(*call)->end]++;
        count_claims(*call, &account);
    }
    LIST_EACH(finding, &stats->findings) {
        account.fates[FATE_UNDECIDED] -= MIN_OF(finding->hits, account.fates[FATE_UNDECIDED]);
        account.fates[finding->is_pending ? FATE_PENDING : FATE_CONFIRMED]++;
        account.fates[FATE_DUPLICATE] += finding->hits - 1;
        const char *folder = finding_folder(arena, campaign_folder, finding->id);
        if (!finding->is_pending)
            LIST_PUSH(arena, &account.discoveries,
                      (Discovery){arena_string(arena, finding->id),
                                  finding->known ? arena_string(arena, finding->known) : NULL,
                                  find_proposer(arena, folder, ledger)});
    }
    return account;
}

void account_print(const Account *account, FILE *stream) {
    fprintf(stream, "Pieces: %u read, of %u\nCalls: %u, of which %u failed and %u were cut off\n",
            account->pieces_read, account->pieces, account->calls,
            account->calls_by_end[CALL_FAILED], account->calls_by_end[CALL_CUT]);
    fprintf(stream, "Kernels: %" PRIu64 " proposed", account->proposed);
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        if (fate <= FATE_REFUTED || account->fates[fate])
            fprintf(stream, ", %" PRIu64 " %s", account->fates[fate], fate_names[fate]);
    fputc('\n', stream);
    LIST_EACH(discovery, &account->discoveries) {
        if (discovery->call)
            fprintf(stream, "  %s came from call %u, on %s\n", discovery->id,
                    discovery->call->number, discovery->call->place);
    }
}

json_t *account_json(const Account *account) {
    json_t *findings = json_array();
    LIST_EACH(discovery, &account->discoveries) {
        const Call *call = discovery->call;
        json_array_append_new(findings,
                              json_pack("{s:o, s:o, s:o, s:o}", "id", json_text(discovery->id),
                                        "known", json_text(discovery->known), "call",
                                        call ? json_integer(call->number) : json_null(), "place",
                                        json_text(call ? call->place : NULL)));
    }
    json_t *object = json_pack(
        "{s:i, s:I, s:I, s:I, s:I, s:I, s:I}", "format", CAMPAIGN_FORMAT, "pieces",
        (json_int_t)account->pieces, "pieces_read", (json_int_t)account->pieces_read, "calls",
        (json_int_t)account->calls, "failed_calls", (json_int_t)account->calls_by_end[CALL_FAILED],
        "cut_calls", (json_int_t)account->calls_by_end[CALL_CUT], "proposed",
        (json_int_t)account->proposed);
    for (Fate fate = 0; fate < FATE_COUNT; fate++)
        json_object_set_new(object, fate_names[fate],
                            json_integer((json_int_t)account->fates[fate]));
    json_object_set_new(object, "findings", findings);
    return object;
}
