#include "campaign/audit/summary.h"

#include <inttypes.h>

#include "campaign/store/finding.h"
#include "campaign/store/manifest.h"

static const char *const total_names[PROPOSAL_STATUS_COUNT] = {
    [PROPOSAL_DIVERGED] = "confirmed",  [PROPOSAL_DUPLICATE] = "duplicate",
    [PROPOSAL_REFUTED] = "refuted",     [PROPOSAL_UNDEFINED] = "undefined",
    [PROPOSAL_MALFORMED] = "malformed", [PROPOSAL_UNDECIDED] = "undecided",
    [PROPOSAL_PENDING] = "pending",
};

static const Call *find_proposer(Arena *arena, const char *folder, const CallLog *log) {
    StoredFinding finding;
    Error ignored;
    if (!finding_read(arena, folder, &finding, &ignored))
        return NULL;
    LIST_EACH(call, &log->calls) {
        LIST_EACH(proposal, &(*call)->proposals) {
            if (proposal->number == finding.seed)
                return *call;
        }
    }
    return NULL;
}

/* A divergence is undecided until a finding accounts for it, since triage may dismiss it. */
static void count_proposals(const Call *call, AuditSummary *summary) {
    LIST_EACH(proposal, &call->proposals) {
        bool diverged = proposal->status == PROPOSAL_DIVERGED;
        summary->by_status[diverged ? PROPOSAL_UNDECIDED : proposal->status]++;
    }
}

AuditSummary audit_summarise(Arena *arena, const char *campaign_folder, const ChunkList *chunks,
                             const CallLog *log, const Stats *stats) {
    AuditSummary summary = {chunks->count, .calls = log->calls.count,
                            .proposed = log->proposal_count};
    LIST_EACH(chunk, chunks) {
        summary.chunks_read += call_log_conversation(log, arena, chunk).count > 0;
    }
    LIST_EACH(call, &log->calls) {
        summary.calls_by_end[(*call)->end]++;
        count_proposals(*call, &summary);
    }
    LIST_EACH(finding, &stats->findings) {
        summary.by_status[PROPOSAL_UNDECIDED] -=
            MIN_OF(finding->hits, summary.by_status[PROPOSAL_UNDECIDED]);
        summary.by_status[finding->is_pending ? PROPOSAL_PENDING : PROPOSAL_DIVERGED]++;
        summary.by_status[PROPOSAL_DUPLICATE] += finding->hits - 1;
        const char *folder = finding_folder(arena, campaign_folder, finding->id);
        if (!finding->is_pending)
            LIST_PUSH(arena, &summary.findings,
                      (AuditFinding){arena_string(arena, finding->id),
                                     finding->known ? arena_string(arena, finding->known) : NULL,
                                     find_proposer(arena, folder, log)});
    }
    return summary;
}

void audit_summary_print(const AuditSummary *summary, FILE *stream) {
    fprintf(stream, "Pieces: %u read, of %u\nCalls: %u, of which %u failed and %u were cut off\n",
            summary->chunks_read, summary->chunks, summary->calls,
            summary->calls_by_end[CALL_FAILED], summary->calls_by_end[CALL_CUT]);
    fprintf(stream, "Kernels: %" PRIu64 " proposed", summary->proposed);
    for (ProposalStatus status = 0; status < PROPOSAL_STATUS_COUNT; status++)
        if (status <= PROPOSAL_REFUTED || summary->by_status[status])
            fprintf(stream, ", %" PRIu64 " %s", summary->by_status[status], total_names[status]);
    fputc('\n', stream);
    LIST_EACH(finding, &summary->findings) {
        if (finding->call)
            fprintf(stream, "  %s came from call %u, on %s\n", finding->id, finding->call->number,
                    finding->call->place);
    }
}

json_t *audit_summary_json(const AuditSummary *summary) {
    json_t *findings = json_array();
    LIST_EACH(finding, &summary->findings) {
        const Call *call = finding->call;
        json_array_append_new(findings,
                              json_pack("{s:o, s:o, s:o, s:o}", "id", json_text(finding->id),
                                        "known", json_text(finding->known), "call",
                                        call ? json_integer(call->number) : json_null(), "place",
                                        json_text(call ? call->place : NULL)));
    }
    json_t *object = json_pack(
        "{s:i, s:I, s:I, s:I, s:I, s:I, s:I}", "format", CAMPAIGN_FORMAT, "pieces",
        (json_int_t)summary->chunks, "pieces_read", (json_int_t)summary->chunks_read, "calls",
        (json_int_t)summary->calls, "failed_calls", (json_int_t)summary->calls_by_end[CALL_FAILED],
        "cut_calls", (json_int_t)summary->calls_by_end[CALL_CUT], "proposed",
        (json_int_t)summary->proposed);
    for (ProposalStatus status = 0; status < PROPOSAL_STATUS_COUNT; status++)
        json_object_set_new(object, total_names[status],
                            json_integer((json_int_t)summary->by_status[status]));
    json_object_set_new(object, "findings", findings);
    return object;
}
