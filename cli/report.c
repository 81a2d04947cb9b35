#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "campaign/report/load_time.h"
#include "campaign/report/markdown.h"
#include "campaign/report/save.h"
#include "campaign/store/manifest.h"
#include "campaign/triage/known.h"
#include "campaign/view/html.h"
#include "campaign/view/summary.h"
#include "cli/collection.h"
#include "cli/destination.h"
#include "cli/examine.h"
#include "core/base/file.h"

typedef struct ReportSettings {
    ExamineSettings examine;
    const char *output;
    bool force;
} ReportSettings;

static const Option options[] = {
    {"--output", 'o', "OUT", option_string, offsetof(ReportSettings, output),
     "the file to write, or a folder for it; - for standard output"},
    {"--force", 0, NULL, option_flag, offsetof(ReportSettings, force), FORCE_HELP},
    {"--quick", 0, NULL, option_flag, offsetof(ReportSettings, examine.quick), QUICK_HELP},
    {NULL},
};

static bool prints(const ReportSettings *settings) {
    return settings->output && string_equal(settings->output, "-");
}

/* Markdown has HTML's comments. */
static OutputFile page_at(const char *path, const ReportSettings *settings) {
    return (OutputFile){path, "<!--", "-->", .force = settings->force};
}

static bool choose_page(Arena *arena, const char *folder, const ReportSettings *settings,
                        OutputFile *page, Error *err) {
    const char *path = settings->output ? settings->output : folder;
    if (folder_exists(path) || string_ends_with(path, "/"))
        path = path_join(arena, path, "report.html");
    if (file_exists(path) && !string_ends_with(path, ".html"))
        return FAIL(err, "%s exists and is not a page; give -o another name", path);
    Manifest manifest;
    if (!manifest_read(arena, folder, &manifest, err))
        return false;
    *page = page_at(path, settings);
    page->origin = XXH3_64bits(manifest.id, strlen(manifest.id));
    return output_file_check(page, err);
}

static bool report_campaign(Arena *arena, const char *folder, const ReportSettings *settings,
                            Error *err) {
    OutputFile file = {0};
    if (!prints(settings) && !choose_page(arena, folder, settings, &file, err))
        return false;
    CampaignStatus status;
    Text page = {0};
    bool ok = campaign_read_status(folder, &status, err);
    if (ok) {
        known_mark_disputed(&status.stats);
        rank_findings(&status.stats);
        html_report(&status, folder, &page);
    }
    stats_free(&status.stats);
    Bytes html = text_finish(&page, arena);
    if (ok && prints(settings))
        return fputs(html.data, stdout) >= 0;
    return ok && output_file_save(&file, html, err) && puts(file.path) >= 0;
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

/* Constructors and the like are no part of what lanesmith reads, so its own print lacks them. */
static bool drop_load_time_code(Arena *arena, const ExamineSettings *settings,
                                Examination *examination, Error *err) {
    Error hazard;
    if (load_time_check(&examination->bug, &hazard))
        return true;
    Verdict verdict = examination->bug.judgement.verdict;
    examination->input.kernel.original = (Bytes){0};
    if (!examine_input(arena, settings, examination, err) ||
        examination->bug.judgement.verdict != verdict || !load_time_check(&examination->bug, err))
        return FAIL(err,
                    "%s: %s, which no reproducer may do, and lanesmith could not keep the fault "
                    "without it; take it out, or reduce the kernel first",
                    examination->input.path, hazard.message);
    fprintf(stderr, "lanesmith: %s: %s, so the report has the kernel without it\n",
            examination->input.path, hazard.message);
    return true;
}

/* Each refusal comes as soon as it can, and all come before localisation, which takes longest. */
static bool write_up(Arena *arena, const char *path, const ReportSettings *settings,
                     Examination *examination, Error *err) {
    const ExamineSettings *examine = &settings->examine;
    Input *input = &examination->input;
    const Bug *bug = &examination->bug;
    bool saves = !prints(settings);
    OutputFile file =
        page_at(saves ? choose_output(arena, path, settings->output) : "report.md", settings);
    Reproducer reproducer;
    if (!examine_choose(arena, path, &examine->input, &examine->judge, &examination->pool, input,
                        err) ||
        !destination_check_includes(arena, input, &examine->judge, err) ||
        !destination_bind(arena, "report", input, &examine->input, &examine->judge, &file, err) ||
        (saves && !output_file_check(&file, err)) ||
        !examine_input(arena, examine, examination, err) ||
        !drop_load_time_code(arena, examine, examination, err) ||
        !reproducer_create(bug, arena, report_stem(arena, file.path), &reproducer, err))
        return false;
    if (input->dispute)
        fprintf(stderr, "lanesmith: before you file this, know that %s\n", input->dispute);
    report_add_reproducer(arena, &reproducer, &file);
    LocalizeOptions wanted = {examine->judge.options, examine->quick};
    Bytes markdown;
    if ((saves && !output_file_check(&file, err)) ||
        !localize_fault(bug, arena, &wanted, &examination->localization, err) ||
        !markdown_report(bug, arena, &examination->localization, &reproducer, &markdown, err))
        return false;
    if (!saves)
        return fputs(markdown.data, stdout) >= 0;
    if (!output_file_save(&file, markdown, err))
        return false;
    puts(file.path);
    LIST_EACH(companion, &file.companions) {
        if (companion->contents.data)
            puts(companion->path);
    }
    return true;
}

static ExitStatus report(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const ReportSettings *settings = untyped;
    const char *path = paths->items[0];
    Examination examination = {0};
    bool ok = is_collection(arena, path) ? report_campaign(arena, path, settings, err)
                                         : write_up(arena, path, settings, &examination, err);
    judge_pool_close(&examination.pool);
    return ok ? STATUS_DONE : STATUS_ERROR;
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
