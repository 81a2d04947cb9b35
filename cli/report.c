#include <stdio.h>

#include "campaign/view/html.h"
#include "campaign/view/summary.h"
#include "cli/command.h"
#include "core/base/file.h"

typedef struct ReportSettings {
    const char *output;
} ReportSettings;

static const Option options[] = {
    {"--output", 'o', "OUT", option_string, offsetof(ReportSettings, output),
     "the page to write (DIR/report.html); - for standard output"},
    {NULL},
};

static bool report_campaign(Arena *arena, const char *folder, const char *output, Error *err) {
    CampaignStatus status;
    Text page = {0};
    bool ok = campaign_read_status(folder, &status, err);
    if (ok) {
        rank_findings(&status.tally);
        html_report(&status, folder, &page);
    }
    tally_free(&status.tally);
    Bytes html = text_finish(&page, arena);
    if (ok && output && string_equal(output, "-"))
        return fputs(html.data, stdout) >= 0;
    const char *path = output ? output : path_join(arena, folder, "report.html");
    return ok && file_replace(path, html, err) && puts(path) >= 0;
}

static ExitStatus report(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const ReportSettings *settings = untyped;
    return report_campaign(arena, paths->items[0], settings->output, err) ? STATUS_DONE
                                                                          : STATUS_ERROR;
}

const Command report_command = {
    .name = "report",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Write a campaign up as one HTML page.",
    .example = "lanesmith report night -o night.html",
    .groups = {{options, 0}},
    .settings_size = sizeof(ReportSettings),
    .run = report,
};
