#include "oracle/versions/results.h"

#include <string.h>

#include "runners/compilers/installed.h"

static const char *const presence_names[] = {
    [VERSION_UNKNOWN] = "unknown", [VERSION_SHOWS] = "shows", [VERSION_ABSENT] = "absent"};

/* The newest two neighbours that differ, among the versions whose presence is known. */
typedef struct LastChange {
    const VersionResult *after;  /* NULL if no presence is known */
    const VersionResult *before; /* NULL if all are alike */
} LastChange;

static LastChange last_change(const VersionResults *results) {
    LastChange change = {0};
    LIST_EACH(result, results) {
        if (result->presence == VERSION_UNKNOWN)
            continue;
        if (change.after && change.after->presence != result->presence)
            return (LastChange){change.after, result};
        change.after = result;
    }
    return change;
}

BugStatus versions_status(const VersionResults *results) {
    LastChange change = last_change(results);
    if (change.after && change.after->presence == VERSION_SHOWS)
        return change.before ? BUG_STATUS_REGRESSION : BUG_STATUS_OPEN;
    return change.before ? BUG_STATUS_FIXED : BUG_STATUS_UNKNOWN;
}

const char *versions_headline(Arena *arena, const VersionResults *results) {
    LastChange change = last_change(results);
    switch (versions_status(results)) {
    case BUG_STATUS_FIXED: return arena_printf(arena, "fixed in %s", change.after->version);
    case BUG_STATUS_REGRESSION:
        return arena_printf(arena, "a regression in %s", change.after->version);
    case BUG_STATUS_OPEN: return "open";
    default: return NULL;
    }
}

static void append_version(Text *text, const VersionResult *result) {
    const struct {
        const char *label, *text;
    } remarks[] = {
        {"as ", result->sibling}, {"as PTX ", result->ptx_version}, {"", result->reason}};
    bool has_remark = false;
    text_append(text, result->version);
    for (size_t i = 0; i < COUNT_OF(remarks); i++) {
        if (remarks[i].text)
            text_printf(text, "%s%s%s", has_remark ? ", " : " (", remarks[i].label,
                        remarks[i].text);
        has_remark |= remarks[i].text != NULL;
    }
    text_append(text, has_remark ? ")" : "");
}

const char *versions_describe(Arena *arena, const VersionResults *results) {
    static const struct {
        VersionPresence presence;
        const char *opening;
    } clauses[] = {{VERSION_SHOWS, "shows in "},
                   {VERSION_ABSENT, "not in "},
                   {VERSION_UNKNOWN, "could not tell for "}};
    if (!results->count)
        return NULL;
    Text text = {0};
    const char *headline = versions_headline(arena, results), *between = "";
    if (headline)
        text_printf(&text, "%s: ", headline);
    for (size_t i = 0; i < COUNT_OF(clauses); i++) {
        bool is_first = true;
        LIST_EACH(result, results) {
            if (result->presence != clauses[i].presence)
                continue;
            text_printf(&text, "%s%s", is_first ? between : ", ",
                        is_first ? clauses[i].opening : "");
            append_version(&text, result);
            is_first = false;
            between = "; ";
        }
    }
    if (results->count == 1)
        text_append(&text, "; no other version is installed");
    return text_finish(&text, arena).data;
}

VersionResults versions_copy(Arena *arena, const VersionResults *results) {
    VersionResults copies = {0};
    LIST_EACH(result, results) {
        VersionResult copy = *result;
        const char **strings[] = {&copy.version, &copy.sibling, &copy.ptx_version, &copy.reason};
        for (size_t i = 0; i < COUNT_OF(strings); i++)
            *strings[i] = *strings[i] ? arena_string(arena, *strings[i]) : NULL;
        LIST_PUSH(arena, &copies, copy);
    }
    return copies;
}

int versions_compare(const VersionResults *a, const VersionResults *b) {
    int order = (a->count < b->count) - (a->count > b->count);
    for (uint32_t i = 0; !order && i < a->count; i++) {
        order = strverscmp(b->items[i].version, a->items[i].version);
        order = order ? order : (int)b->items[i].presence - (int)a->items[i].presence;
    }
    return order;
}

json_t *versions_to_json(const VersionResults *results) {
    static const char *const status_names[] = {[BUG_STATUS_UNKNOWN] = "unknown",
                                               [BUG_STATUS_OPEN] = "open",
                                               [BUG_STATUS_REGRESSION] = "regression",
                                               [BUG_STATUS_FIXED] = "fixed"};
    if (!results->count)
        return json_null();
    json_t *tried = json_array();
    LIST_EACH(result, results) {
        json_array_append_new(
            tried,
            json_pack("{s:o, s:s, s:s, s:b, s:o, s:o, s:o}", "version", json_text(result->version),
                      "presence", presence_names[result->presence], "verdict",
                      verdict_name(result->verdict), "emulated", result->is_emulated, "sibling",
                      json_text(result->sibling), "ptx_version", json_text(result->ptx_version),
                      "reason", json_text(result->reason)));
    }
    LastChange change = last_change(results);
    return json_pack("{s:s, s:o, s:o}", "status", status_names[versions_status(results)], "since",
                     json_text(change.before ? change.after->version : NULL), "tried", tried);
}

VersionResults versions_from_json(Arena *arena, const json_t *versions) {
    VersionResults results = {0};
    const json_t *item;
    JSON_EACH(item, json_object_get(versions, "tried")) {
        VersionResult result = {.version = json_member_text(arena, item, "version"),
                                .is_emulated = json_is_true(json_object_get(item, "emulated")),
                                .sibling = json_member_text(arena, item, "sibling"),
                                .ptx_version = json_member_text(arena, item, "ptx_version"),
                                .reason = json_member_text(arena, item, "reason")};
        const char *presence = json_string_value(json_object_get(item, "presence"));
        const char *verdict = json_string_value(json_object_get(item, "verdict"));
        if (!result.version || !presence || !verdict || !verdict_parse(verdict, &result.verdict))
            return (VersionResults){0};
        for (VersionPresence each = 0; each < COUNT_OF(presence_names); each++)
            if (string_equal(presence, presence_names[each]))
                result.presence = each;
        /* Earlier releases listed the tested compiler last if it had no version. */
        bool is_newest = result.presence == VERSION_SHOWS && !version_is_numbered(result.version);
        uint32_t at = is_newest ? 0 : results.count;
        LIST_INSERT(arena, &results, at, result);
    }
    return results;
}
