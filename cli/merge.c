#include "campaign/store/merge.h"
#include "cli/command.h"
#include "cli/status.h"

enum { MOST_FINDINGS = 8 };

typedef struct MergeSettings {
    const char *folder;
    bool json;
} MergeSettings;

static const Option options[] = {
    {"--output", 'o', "DIR", option_string, offsetof(MergeSettings, folder),
     "a new folder, or a campaign to add to"},
    {"--json", 0, NULL, option_flag, offsetof(MergeSettings, json),
     "end with the JSON of `status`"},
    {NULL},
};

static ExitStatus merge(UNUSED Arena *arena, void *untyped, const StringList *folders, Error *err) {
    const MergeSettings *settings = untyped;
    bool ok = settings->folder || FAIL(err, "merge needs -o DIR");
    for (uint32_t i = 0; ok && i < folders->count; i++)
        ok = campaign_merge(folders->items[i], settings->folder, err);
    return ok && print_campaign_status(settings->folder, settings->json, MOST_FINDINGS, NULL, err)
               ? STATUS_DONE
               : STATUS_ERROR;
}

const Command merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Join campaigns into one folder. Doing it again counts nothing twice.",
    .notes = "What awaits triage stays so: finish it in its own campaign, and merge again.",
    .example = "lanesmith merge monday tuesday -o week",
    .groups = {{options, 0}},
    .settings_size = sizeof(MergeSettings),
    .run = merge,
};
