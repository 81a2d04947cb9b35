#include "campaign/audit/audit.h"

#include <string.h>

#include "campaign/audit/docket.h"
#include "campaign/audit/prompt.h"
#include "core/base/process.h"
#include "core/base/stop.h"

enum {
    ANSWER_BYTES = 1 << 20,
    MOST_FAILURES_IN_A_ROW = 3,
    COMPLAINT_BYTES = 300,
    SHELL_CANNOT_EXECUTE = 126,
    SHELL_CANNOT_FIND = 127,
};

typedef struct Audit {
    const AuditOptions *options;
    Ledger ledger;
    Docket docket;
    uint32_t failures_in_a_row, answers;
    Error last_failure;
} Audit;

static bool settle(Audit *audit, Call *call, Error *err) {
    return docket_hear(&audit->docket, &audit->ledger, call, err) &&
           docket_triage(&audit->docket, err);
}

static CallEnd end_of(const ProcessResult *result) {
    if (process_succeeded(result))
        return CALL_ANSWERED;
    bool was_stopped = result->end == PROCESS_OVER_WALL || result->end == PROCESS_OVER_OUTPUT;
    return was_stopped && result->output.size ? CALL_CUT : CALL_FAILED;
}

/* With the end of what the agent said, as one printable line. */
static void describe_failure(Arena *arena, const ProcessResult *result, Error *failure) {
    Bytes said = result->errors;
    char *last_words =
        arena_string(arena, said.data + said.size - MIN_OF(said.size, COMPLAINT_BYTES));
    for (char *c = last_words; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = ' ';
    error_set(failure, "the agent ended with %s%s%s", process_describe_end(arena, result),
              *last_words ? ": " : "", last_words);
}

/* NULL on trouble; a call that merely failed is returned. */
static Call *call_agent(Audit *audit, Arena *scratch, const Piece *piece, const CallList *earlier,
                        Error *err) {
    const AuditOptions *options = audit->options;
    ProcessSpec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", options->agent, NULL},
        .input = prompt_write(scratch, options->campaign.targets, options->advice, piece, earlier),
        .wall_seconds = options->agent_seconds,
        .output_bytes = ANSWER_BYTES,
    };
    ProcessResult result;
    Call *call = ledger_begin(&audit->ledger, piece, spec.input, err);
    if (!call || !process_run(scratch, &spec, &result, err))
        return NULL;
    CallEnd end = end_of(&result);
    if (end == CALL_FAILED)
        describe_failure(scratch, &result, &audit->last_failure);
    if (result.end == PROCESS_EXITED &&
        (result.code == SHELL_CANNOT_FIND || result.code == SHELL_CANNOT_EXECUTE)) {
        if (ledger_cancel(&audit->ledger, err))
            *err = audit->last_failure;
        return NULL;
    }
    return ledger_end(&audit->ledger, end, result.output, err) ? call : NULL;
}

static void show_call(const Audit *audit, const Call *call) {
    fprintf(stderr, "call %u, %s:", call->number, call->place);
    LIST_EACH(claim, &call->claims) {
        fprintf(stderr, "%s %s", claim == call->claims.items ? "" : ",",
                ruling_names[claim->ruling]);
    }
    if (!call->claims.count)
        fprintf(stderr, " %s",
                call->end == CALL_FAILED ? audit->last_failure.message : "no kernel");
    fputs(call->end == CALL_CUT ? " (the answer was cut off)\n" : "\n", stderr);
}

static bool wants_call(const Audit *audit, const CallList *earlier) {
    if (!earlier->count)
        return true;
    bool goes_back = false;
    LIST_EACH(claim, &earlier->items[earlier->count - 1]->claims) {
        goes_back |= claim_goes_back(claim);
    }
    return goes_back && earlier->count <= audit->options->retries;
}

/* A piece whose call fails is left for the next run, as the piece itself may be the cause. */
static bool discuss(Audit *audit, Arena *scratch, const Piece *piece, Error *err) {
    for (;;) {
        CallList earlier = ledger_conversation(&audit->ledger, scratch, piece);
        if (!wants_call(audit, &earlier) || audit->ledger.calls.count >= audit->options->calls ||
            stop_requested())
            return true;
        Call *call = call_agent(audit, scratch, piece, &earlier, err);
        if (!call || !settle(audit, call, err))
            return false;
        show_call(audit, call);
        if (call->end == CALL_FAILED)
            return ++audit->failures_in_a_row < MOST_FAILURES_IN_A_ROW ||
                   FAIL(err, "%d calls in a row failed; %s", MOST_FAILURES_IN_A_ROW,
                        audit->last_failure.message);
        audit->failures_in_a_row = 0;
        audit->answers++;
    }
}

static bool work_through(Audit *audit, Error *err) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < audit->ledger.calls.count; i++)
        ok = settle(audit, audit->ledger.calls.items[i], err);
    for (uint32_t i = 0; ok && i < audit->options->pieces.count; i++) {
        Arena scratch = {0};
        ok = discuss(audit, &scratch, &audit->options->pieces.items[i], err);
        arena_free(&scratch);
    }
    if (ok && audit->failures_in_a_row && !audit->answers)
        return FAIL(err, "%s", audit->last_failure.message);
    return ok || stop_requested();
}

bool audit_run(Arena *arena, const AuditOptions *options, Account *account, Error *err) {
    Audit audit = {options};
    bool ok = docket_open(arena, &options->campaign, options->mutants, &audit.docket, err) &&
              ledger_open(arena, options->campaign.folder, &audit.ledger, err) &&
              work_through(&audit, err) && docket_save(&audit.docket, err);
    if (ok)
        *account = account_draw_up(arena, options->campaign.folder, &options->pieces, &audit.ledger,
                                   &audit.docket.shard.stats);
    docket_close(&audit.docket);
    return ok;
}
