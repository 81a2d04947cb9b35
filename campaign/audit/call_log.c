#include "campaign/audit/call_log.h"

#include <assert.h>

#include "campaign/audit/answer.h"
#include "campaign/store/manifest.h"
#include "core/base/file.h"

const char *const proposal_status_names[PROPOSAL_STATUS_COUNT] = {
    [PROPOSAL_DIVERGED] = "diverged",   [PROPOSAL_DUPLICATE] = "repeated",
    [PROPOSAL_REFUTED] = "refuted",     [PROPOSAL_UNDEFINED] = "undefined",
    [PROPOSAL_MALFORMED] = "malformed", [PROPOSAL_UNDECIDED] = "undecided",
    [PROPOSAL_PENDING] = "unjudged",
};
static const char *const end_names[CALL_END_COUNT] = {"failed", "cut", "answered"};

static const char *path_of(const CallLog *log, uint32_t number, const char *extension) {
    return arena_printf(log->arena, "%s/%05u.%s", log->folder, number, extension);
}

/* `count` if the member is none of the names. */
static unsigned member_among(const json_t *object, const char *key, const char *const *names,
                             unsigned count) {
    const char *name = json_string_value(json_object_get(object, key));
    unsigned index = 0;
    while (index < count && !(name && string_equal(name, names[index])))
        index++;
    return index;
}

static Call *add_call(CallLog *log) {
    Call *call = ARENA_NEW(log->arena, Call);
    LIST_PUSH(log->arena, &log->calls, call);
    call->number = log->calls.count;
    return call;
}

static void add_proposal(CallLog *log, Call *call, Proposal proposal) {
    proposal.number = log->proposal_count++;
    LIST_PUSH(log->arena, &call->proposals, proposal);
}

static bool add_from_json(CallLog *log, const json_t *contents) {
    Call *call = add_call(log);
    call->place = json_member_text(log->arena, contents, "place");
    call->end = member_among(contents, "end", end_names, CALL_END_COUNT);
    const json_t *entry;
    JSON_EACH(entry, json_object_get(contents, "kernels")) {
        Proposal proposal = {
            .kernel = json_member_text(log->arena, entry, "text"),
            .status = member_among(entry, "ruling", proposal_status_names, PROPOSAL_STATUS_COUNT),
            .reason = json_member_text(log->arena, entry, "reason")};
        if (!proposal.kernel || proposal.status == PROPOSAL_STATUS_COUNT ||
            (proposal_needs_retry(&proposal) && !proposal.reason))
            return false;
        add_proposal(log, call, proposal);
    }
    return call->place && call->end != CALL_END_COUNT &&
           json_member_wide(contents, "piece", &call->chunk);
}

static bool read_next_call(CallLog *log, Error *err) {
    const char *path = path_of(log, log->calls.count + 1, "json");
    json_t *contents = json_read_file(path, err);
    bool ok = contents && check_format(contents, path, err) &&
              (add_from_json(log, contents) || FAIL(err, "%s is damaged", path));
    json_decref(contents);
    return ok;
}

bool call_log_open(Arena *arena, const char *campaign_folder, CallLog *log, Error *err) {
    *log = (CallLog){arena, path_join(arena, campaign_folder, "audit")};
    StringList names = {0};
    if (!folder_create(log->folder, err) || !folder_list(arena, log->folder, &names, err))
        return false;
    folder_remove_drafts(log->folder);
    LIST_EACH(name, &names) {
        if (string_ends_with(*name, ".json") && !read_next_call(log, err))
            return false;
    }
    return true;
}

bool call_log_save(const CallLog *log, const Call *call, Error *err) {
    json_t *proposals = json_array();
    LIST_EACH(proposal, &call->proposals) {
        json_array_append_new(
            proposals, json_pack("{s:o, s:s, s:o, s:o}", "seed", json_wide(proposal->number),
                                 "ruling", proposal_status_names[proposal->status], "reason",
                                 json_text(proposal->reason), "text", json_text(proposal->kernel)));
    }
    return json_write_file(path_of(log, call->number, "json"),
                           json_pack("{s:i, s:o, s:o, s:s, s:o}", "format", CAMPAIGN_FORMAT,
                                     "piece", json_wide(call->chunk), "place",
                                     json_text(call->place), "end", end_names[call->end], "kernels",
                                     proposals),
                           err);
}

Call *call_log_begin(CallLog *log, const Chunk *chunk, Bytes prompt, Error *err) {
    Call *call = add_call(log);
    call->chunk = chunk->key;
    call->place = chunk->place;
    bool ok = file_replace(path_of(log, call->number, "prompt"), prompt, err) &&
              call_log_save(log, call, err);
    return ok ? call : NULL;
}

bool call_log_end(CallLog *log, CallEnd end, Bytes answer, Error *err) {
    assert(log->calls.count > 0);
    Call *call = log->calls.items[log->calls.count - 1];
    call->end = end;
    Arena scratch = {0};
    StringList kernels = end == CALL_FAILED ? (StringList){0} : answer_kernels(&scratch, answer);
    LIST_EACH(kernel, &kernels) {
        add_proposal(
            log, call,
            (Proposal){.kernel = arena_string(log->arena, *kernel), .status = PROPOSAL_PENDING});
    }
    arena_free(&scratch);
    return call_log_save(log, call, err) &&
           file_replace(path_of(log, call->number, "answer"), answer, err);
}

bool call_log_cancel(CallLog *log, Error *err) {
    assert(log->calls.count > 0);
    uint32_t number = log->calls.count--;
    return folder_remove(path_of(log, number, "json"), err) &&
           folder_remove(path_of(log, number, "prompt"), err);
}

CallList call_log_conversation(const CallLog *log, Arena *arena, const Chunk *chunk) {
    CallList calls = {0};
    LIST_EACH(call, &log->calls) {
        if ((*call)->chunk == chunk->key && (*call)->end != CALL_FAILED)
            LIST_PUSH(arena, &calls, *call);
    }
    return calls;
}

bool call_log_has_earlier_copy(const CallLog *log, const Proposal *proposal) {
    uint64_t key = answer_kernel_key(proposal->kernel);
    LIST_EACH(call, &log->calls) {
        LIST_EACH(other, &(*call)->proposals) {
            if (other->number < proposal->number && answer_kernel_key(other->kernel) == key)
                return true;
        }
    }
    return false;
}
