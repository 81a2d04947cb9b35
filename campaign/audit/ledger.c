#include "campaign/audit/ledger.h"

#include "campaign/audit/answer.h"
#include "campaign/store/manifest.h"
#include "core/base/file.h"

const char *const ruling_names[RULING_COUNT] = {"unjudged",  "diverged",  "repeated", "refuted",
                                                "undefined", "malformed", "undecided"};
static const char *const end_names[CALL_END_COUNT] = {"failed", "cut", "answered"};

static const char *path_of(const Ledger *ledger, uint32_t number, const char *extension) {
    return arena_printf(ledger->arena, "%s/%05u.%s", ledger->folder, number, extension);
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

static Call *add_call(Ledger *ledger) {
    Call *call = ARENA_NEW(ledger->arena, Call);
    LIST_PUSH(ledger->arena, &ledger->calls, call);
    call->number = ledger->calls.count;
    return call;
}

static void add_claim(Ledger *ledger, Call *call, Claim claim) {
    claim.number = ledger->claim_count++;
    LIST_PUSH(ledger->arena, &call->claims, claim);
}

static bool add_from_json(Ledger *ledger, const json_t *contents) {
    Call *call = add_call(ledger);
    call->place = json_member_text(ledger->arena, contents, "place");
    call->end = member_among(contents, "end", end_names, CALL_END_COUNT);
    const json_t *entry;
    JSON_EACH(entry, json_object_get(contents, "kernels")) {
        Claim claim = {.kernel = json_member_text(ledger->arena, entry, "text"),
                       .ruling = member_among(entry, "ruling", ruling_names, RULING_COUNT),
                       .reason = json_member_text(ledger->arena, entry, "reason")};
        if (!claim.kernel || claim.ruling == RULING_COUNT ||
            (claim_goes_back(&claim) && !claim.reason))
            return false;
        add_claim(ledger, call, claim);
    }
    return call->place && call->end != CALL_END_COUNT &&
           json_member_wide(contents, "piece", &call->piece);
}

static bool read_next_call(Ledger *ledger, Error *err) {
    const char *path = path_of(ledger, ledger->calls.count + 1, "json");
    json_t *contents = json_read_file(path, err);
    bool ok = contents && check_format(contents, path, err) &&
              (add_from_json(ledger, contents) || FAIL(err, "%s is damaged", path));
    json_decref(contents);
    return ok;
}

bool ledger_open(Arena *arena, const char *campaign_folder, Ledger *ledger, Error *err) {
    *ledger = (Ledger){arena, path_join(arena, campaign_folder, "audit")};
    StringList names = {0};
    if (!folder_create(ledger->folder, err) || !folder_list(arena, ledger->folder, &names, err))
        return false;
    folder_remove_drafts(ledger->folder);
    LIST_EACH(name, &names) {
        if (string_ends_with(*name, ".json") && !read_next_call(ledger, err))
            return false;
    }
    return true;
}

bool ledger_save(const Ledger *ledger, const Call *call, Error *err) {
    json_t *claims = json_array();
    LIST_EACH(claim, &call->claims) {
        json_array_append_new(
            claims, json_pack("{s:o, s:s, s:o, s:o}", "seed", json_wide(claim->number), "ruling",
                              ruling_names[claim->ruling], "reason", json_text(claim->reason),
                              "text", json_text(claim->kernel)));
    }
    return json_write_file(path_of(ledger, call->number, "json"),
                           json_pack("{s:i, s:o, s:o, s:s, s:o}", "format", CAMPAIGN_FORMAT,
                                     "piece", json_wide(call->piece), "place",
                                     json_text(call->place), "end", end_names[call->end], "kernels",
                                     claims),
                           err);
}

Call *ledger_begin(Ledger *ledger, const Piece *piece, Bytes prompt, Error *err) {
    Call *call = add_call(ledger);
    call->piece = piece->key;
    call->place = piece->place;
    bool ok = file_replace(path_of(ledger, call->number, "prompt"), prompt, err) &&
              ledger_save(ledger, call, err);
    return ok ? call : NULL;
}

bool ledger_end(Ledger *ledger, CallEnd end, Bytes answer, Error *err) {
    Call *call = ledger->calls.items[ledger->calls.count - 1];
    call->end = end;
    Arena scratch = {0};
    StringList kernels = end == CALL_FAILED ? (StringList){0} : answer_kernels(&scratch, answer);
    LIST_EACH(kernel, &kernels) {
        add_claim(ledger, call, (Claim){.kernel = arena_string(ledger->arena, *kernel)});
    }
    arena_free(&scratch);
    return ledger_save(ledger, call, err) &&
           file_replace(path_of(ledger, call->number, "answer"), answer, err);
}

bool ledger_cancel(Ledger *ledger, Error *err) {
    uint32_t number = ledger->calls.count--;
    return folder_remove(path_of(ledger, number, "json"), err) &&
           folder_remove(path_of(ledger, number, "prompt"), err);
}

CallList ledger_conversation(const Ledger *ledger, Arena *arena, const Piece *piece) {
    CallList calls = {0};
    LIST_EACH(call, &ledger->calls) {
        if ((*call)->piece == piece->key && (*call)->end != CALL_FAILED)
            LIST_PUSH(arena, &calls, *call);
    }
    return calls;
}

bool ledger_has_earlier_copy(const Ledger *ledger, const Claim *claim) {
    uint64_t key = answer_kernel_key(claim->kernel);
    LIST_EACH(call, &ledger->calls) {
        LIST_EACH(other, &(*call)->claims) {
            if (other->number < claim->number && answer_kernel_key(other->kernel) == key)
                return true;
        }
    }
    return false;
}
