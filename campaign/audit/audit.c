#include "campaign/audit/audit.h"

#include <string.h>

#include "campaign/audit/audit_shard.h"
#include "campaign/audit/prompt.h"
#include "core/base/process.h"
#include "core/base/stop.h"

enum {
    ANSWER_BYTES = 1 << 20,
    MOST_FAILURES_IN_A_ROW = 3,
    TAIL_BYTES = 300,
    SHELL_CANNOT_EXECUTE = 126,
    SHELL_CANNOT_FIND = 127,
};

typedef struct Audit {
    const AuditOptions *options;
    CallLog log;
    AuditShard shard;
    uint32_t failures_in_a_row, answers;
    Error last_failure;
} Audit;

static bool check_and_triage(Audit *audit, Call *call, Error *err) {
    return audit_shard_check_call(&audit->shard, &audit->log, call, err) &&
           audit_shard_triage(&audit->shard, err);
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
    char *tail = arena_string(arena, said.data + said.size - MIN_OF(said.size, TAIL_BYTES));
    for (char *c = tail; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = ' ';
    error_set(failure, "the agent ended with %s%s%s", process_describe_end(arena, result),
              *tail ? ": " : "", tail);
}

/* NULL on an error of ours; a call in which the agent failed is returned. */
static Call *call_agent(Audit *audit, Arena *scratch, const Chunk *chunk, const CallList *earlier,
                        Error *err) {
    const AuditOptions *options = audit->options;
    ProcessSpec spec = {
        .argv = (const char *const[]){"/bin/sh", "-c", options->agent, NULL},
        .input = prompt_write(scratch, options->campaign.targets, options->advice, chunk, earlier),
        .wall_seconds = options->agent_seconds,
        .output_bytes = ANSWER_BYTES,
    };
    ProcessResult result;
    Call *call = call_log_begin(&audit->log, chunk, spec.input, err);
    if (!call || !process_run(scratch, &spec, &result, err))
        return NULL;
    CallEnd end = end_of(&result);
    if (end == CALL_FAILED)
        describe_failure(scratch, &result, &audit->last_failure);
    if (result.end == PROCESS_EXITED &&
        (result.code == SHELL_CANNOT_FIND || result.code == SHELL_CANNOT_EXECUTE)) {
        if (call_log_cancel(&audit->log, err))
            *err = audit->last_failure;
        return NULL;
    }
    return call_log_end(&audit->log, end, result.output, err) ? call : NULL;
}

static void show_call(const Audit *audit, const Call *call) {
    fprintf(stderr, "call %u, %s:", call->number, call->place);
    LIST_EACH(proposal, &call->proposals) {
        fprintf(stderr, "%s %s", proposal == call->proposals.items ? "" : ",",
                proposal_status_names[proposal->status]);
    }
    if (!call->proposals.count)
        fprintf(stderr, " %s",
                call->end == CALL_FAILED ? audit->last_failure.message : "no kernel");
    fputs(call->end == CALL_CUT ? " (the answer was cut off)\n" : "\n", stderr);
}

static bool wants_call(const Audit *audit, const CallList *earlier) {
    if (!earlier->count)
        return true;
    bool needs_retry = false;
    LIST_EACH(proposal, &earlier->items[earlier->count - 1]->proposals) {
        needs_retry |= proposal_needs_retry(proposal);
    }
    return needs_retry && earlier->count <= audit->options->retries;
}

/* A chunk whose call fails is left for the next run, as the chunk itself may be the cause. */
static bool audit_chunk(Audit *audit, Arena *scratch, const Chunk *chunk, Error *err) {
    for (;;) {
        CallList earlier = call_log_conversation(&audit->log, scratch, chunk);
        if (!wants_call(audit, &earlier) || audit->log.calls.count >= audit->options->calls ||
            stop_requested())
            return true;
        Call *call = call_agent(audit, scratch, chunk, &earlier, err);
        if (!call || !check_and_triage(audit, call, err))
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

static bool audit_all(Audit *audit, Error *err) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < audit->log.calls.count; i++)
        ok = check_and_triage(audit, audit->log.calls.items[i], err);
    for (uint32_t i = 0; ok && i < audit->options->chunks.count; i++) {
        Arena scratch = {0};
        ok = audit_chunk(audit, &scratch, &audit->options->chunks.items[i], err);
        arena_free(&scratch);
    }
    if (ok && audit->failures_in_a_row && !audit->answers)
        return FAIL(err, "%s", audit->last_failure.message);
    return ok || stop_requested();
}

bool audit_run(Arena *arena, const AuditOptions *options, AuditSummary *summary, Error *err) {
    Audit audit = {options};
    bool ok = audit_shard_open(arena, &options->campaign, options->mutants, &audit.shard, err) &&
              call_log_open(arena, options->campaign.folder, &audit.log, err) &&
              audit_all(&audit, err) && audit_shard_save(&audit.shard, err);
    if (ok)
        *summary = audit_summarise(arena, options->campaign.folder, &options->chunks, &audit.log,
                                   &audit.shard.shard.stats);
    audit_shard_close(&audit.shard);
    return ok;
}
