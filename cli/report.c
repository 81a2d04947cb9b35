#include <stdio.h>

#include "campaign/report/markdown.h"
#include "campaign/report/save.h"
#include "campaign/store/finding.h"
#include "campaign/view/html.h"
#include "campaign/view/summary.h"
#include "cli/collection.h"
#include "cli/examine.h"
#include "core/base/file.h"

typedef struct ReportSettings {
    ExamineSettings examine;
    const char *output;
} ReportSettings;

static const Option options[] = {
    {"--output", 'o', "OUT", option_string, offsetof(ReportSettings, output),
     "the file to write, or a folder for it; - for standard output"},
    {"--quick", 0, NULL, option_flag, offsetof(ReportSettings, examine.quick), QUICK_HELP},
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
    return ok && folder_create(path_folder(arena, path), err) && file_replace(path, html, err) &&
           puts(path) >= 0;
}

static const char *choose_output(Arena *arena, const char *input, const char *output) {
    const char *folder = output ? output : input;
    if (folder_exists(folder) || string_ends_with(folder, "/"))
        return path_join(arena, folder, "report.md");
    if (output)
        return output;
    return string_equal(input, "-")
               ? "report.md"
               : arena_printf(arena, "%s-report.md", report_stem(arena, input));
}

static bool list_inputs(Arena *arena, const char *path, const InputSettings *settings,
                        StringList *inputs, Error *err) {
    StoredFinding finding;
    LIST_PUSH(arena, inputs, string_equal(path, "-") ? "/dev/stdin" : path);
    if (settings->launch_from)
        LIST_PUSH(arena, inputs, settings->launch_from);
    if (!folder_exists(path))
        return true;
    if (!finding_read(arena, path, &finding, err))
        return false;
    LIST_PUSH(arena, inputs, finding.kernel_path);
    LIST_PUSH(arena, inputs, path_join(arena, path, "finding.json"));
    return true;
}

static bool write_up(Arena *arena, const ReportSettings *settings, const Examination *examination,
                     Error *err) {
    const Fault *fault = &examination->fault;
    const Localization *localization = &examination->localization;
    const char *path = examination->input.path;
    if (settings->output && string_equal(settings->output, "-")) {
        Reproducer reproducer;
        Bytes markdown;
        return reproducer_create(fault, arena, "report", &reproducer, err) &&
               markdown_report(fault, arena, localization, &reproducer, &markdown, err) &&
               fputs(markdown.data, stdout) >= 0;
    }
    StringList inputs = {0}, written = {0};
    bool ok = list_inputs(arena, path, &settings->examine.input, &inputs, err) &&
              report_save(fault, arena, localization, choose_output(arena, path, settings->output),
                          &inputs, &written, err);
    LIST_EACH(file, &written) {
        puts(*file);
    }
    return ok;
}

static bool report_kernel(Arena *arena, const char *path, const ReportSettings *settings,
                          Error *err) {
    Examination examination = {0};
    bool ok = examine_file(arena, path, &settings->examine, &examination, err) &&
              write_up(arena, settings, &examination, err);
    judge_pool_close(&examination.pool);
    return ok;
}

static ExitStatus report(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const ReportSettings *settings = untyped;
    const char *path = paths->items[0], *output = settings->output;
    if (!is_collection(arena, path))
        return report_kernel(arena, path, settings, err) ? STATUS_DONE : STATUS_ERROR;
    if (output && (folder_exists(output) || string_ends_with(output, "/")))
        output = path_join(arena, output, "report.html");
    if (output && file_exists(output) && !string_ends_with(output, ".html")) {
        error_set(err, "%s exists and is not a page; give -o another name", output);
        return STATUS_ERROR;
    }
    return report_campaign(arena, path, output, err) ? STATUS_DONE : STATUS_ERROR;
}

const Command report_command = {
    .name = "report",
    .operands = "FILE|DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Draft a bug report with a reproducer, or write a campaign up as one HTML page.",
    .notes = "A kernel NAME.ll gives NAME-report.md, a finding's folder DIR/report.md, and a "
             "campaign's\nDIR/report.html. The reproducer goes beside the Markdown. Nothing is "
             "filed anywhere.",
    .example = "lanesmith report reduced.ptx -t ptxas:sm_90:O3 -o bug/report.md",
    .groups = {{judge_options, offsetof(ReportSettings, examine.judge)},
               {launch_options, offsetof(ReportSettings, examine.input)},
               {options, 0}},
    .settings_size = sizeof(ReportSettings),
    .run = report,
};
