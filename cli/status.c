#include "cli/status.h"

#include "campaign/triage/ranked_status.h"
#include "campaign/view/summary.h"
#include "cli/command.h"

enum { MOST_FINDINGS = 30 };

typedef struct StatusSettings {
    bool json, all;
} StatusSettings;

static const Option options[] = {
    {"--all", 0, NULL, option_flag, offsetof(StatusSettings, all),
     "list every finding, not only the first 30"},
    {"--json", 0, NULL, option_flag, offsetof(StatusSettings, json),
     "everything as one JSON object"},
    {NULL},
};

bool print_campaign_status(const char *folder, bool json, uint32_t most_findings, Series *total,
                           Error *err) {
    CampaignStatus status;
    bool ok = ranked_status_read(folder, &status, err);
    if (ok && json)
        json_print_line(summary_json(&status), stdout);
    else if (ok)
        summary_print(&status, folder, most_findings, stdout);
    if (total)
        *total = stats_total(&status.stats);
    if (ok && status.damaged.count)
        ok = FAIL(err, "%s", status.damaged.items[0]);
    stats_free(&status.stats);
    return ok;
}

static ExitStatus status(UNUSED Arena *arena, void *untyped, const StringList *folders,
                         Error *err) {
    const StatusSettings *settings = untyped;
    uint32_t most = settings->all ? UINT32_MAX : MOST_FINDINGS;
    return print_campaign_status(folders->items[0], settings->json, most, NULL, err) ? STATUS_DONE
                                                                                     : STATUS_ERROR;
}

const Command status_command = {
    .name = "status",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Summarise a campaign, running or ended.",
    .example = "lanesmith status night --json | jq .verdicts",
    .groups = {{options, 0}},
    .settings_size = sizeof(StatusSettings),
    .run = status,
};
