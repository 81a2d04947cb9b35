#include "campaign/view/wording.h"

#include <string.h>

static const struct {
    const char *heading, *adjective;
} groups[GROUP_COUNT] = {
    [GROUP_NEW] = {"New", "new"},
    [GROUP_POSSIBLE_REPEAT] = {"Possible repeats", "possibly repeated"},
    [GROUP_KNOWN] = {"Known", "known"},
    [GROUP_SUSPECT_HARDWARE] = {"Suspect hardware", "on one card only"},
    [GROUP_DISPUTED] = {"Open to dispute", "disputed"},
    [GROUP_PENDING] = {"Awaiting triage"},
};

const char *group_heading(FindingGroup group) {
    return groups[group].heading;
}

uint32_t group_size(const Stats *stats, FindingGroup group) {
    uint32_t size = 0;
    LIST_EACH(finding, &stats->findings) {
        size += finding_group(finding) == group;
    }
    return size;
}

const char *groups_describe(Arena *arena, const Stats *stats) {
    Text text = {0};
    for (FindingGroup group = GROUP_NEW; group < GROUP_PENDING; group++) {
        uint32_t size = group_size(stats, group);
        if (size || group == GROUP_NEW)
            text_printf(&text, "%s%u %s", text.size ? ", " : "", size, groups[group].adjective);
    }
    return text_finish(&text, arena).data;
}

static const char *without_caveat(Arena *arena, const FindingSummary *finding) {
    const char *detail = finding->detail ? finding->detail : verdict_name(finding->verdict);
    if (!finding->caveat || !string_ends_with(detail, finding->caveat))
        return detail;
    size_t length = strlen(detail) - strlen(finding->caveat);
    while (length && strchr(" ,;:", detail[length - 1]))
        length--;
    return arena_substring(arena, detail, length);
}

const char *finding_heading(Arena *arena, const FindingSummary *finding) {
    if (finding->title)
        return finding->title;
    return finding->cause && verdict_blames_code(finding->verdict)
               ? arena_printf(arena, "depends on %s", finding->cause)
               : without_caveat(arena, finding);
}

const char *finding_detail(Arena *arena, const FindingSummary *finding) {
    const char *detail = without_caveat(arena, finding);
    return string_equal(detail, finding_heading(arena, finding)) ? NULL : detail;
}

const char *finding_known_as(Arena *arena, const FindingSummary *finding) {
    return finding->entry.description
               ? arena_printf(arena, "%s: %s", finding->known, finding->entry.description)
               : finding->known;
}

const char *finding_resembles(Arena *arena, const FindingSummary *finding) {
    const char *description =
        finding->resembles ? known_entry_named(arena, finding->resembles).description : NULL;
    return description ? arena_printf(arena, "%s: %s", finding->resembles, description)
                       : finding->resembles;
}

const char *finding_versions(Arena *arena, const FindingSummary *finding) {
    const KnownEntry *entry = &finding->entry;
    const char *own = versions_describe(arena, &finding->versions);
    if (!entry->fixed_in && !entry->newest_affected)
        return own;
    return arena_printf(arena, "%s%s entry %s in %s", own ? own : "", own ? ". Its" : "its",
                        entry->fixed_in ? "is fixed" : "still shows",
                        entry->fixed_in ? entry->fixed_in : entry->newest_affected);
}
