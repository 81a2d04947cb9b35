#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#include "campaign/report/export.h"
#include "campaign/report/markdown.h"
#include "campaign/report/reproducer.h"
#include "campaign/store/manifest.h"
#include "campaign/triage/kernel_folder.h"
#include "campaign/triage/ranked_status.h"
#include "campaign/view/html.h"
#include "cli/operand.h"
#include "cli/targets.h"
#include "core/base/file.h"
#include "oracle/input/triton.h"

typedef struct ReportSettings {
    JudgeSettings judge;
    InputOptions input;
    const char *output;
    bool force, quick;
} ReportSettings;

static const Option options[] = {
    {"--output", 'o', "OUT", option_string, offsetof(ReportSettings, output),
     "the file to write, or a folder for it; - for standard output"},
    {"--force", 0, NULL, option_flag, offsetof(ReportSettings, force), FORCE_HELP},
    {"--quick", 0, NULL, option_flag, offsetof(ReportSettings, quick), QUICK_HELP},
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
    bool ok = ranked_status_read(folder, &status, err);
    if (ok)
        html_report(&status, folder, &page);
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

static bool open_bug(Arena *arena, JudgePool *pool, const JudgeSettings *judges, InputBug *found,
                     Error *err) {
    const char *dropped;
    if (!input_bug_open(arena, pool, judges, found, err) ||
        !export_drop_load_time_code(arena, pool, judges, found, &dropped, err))
        return false;
    if (dropped)
        fprintf(stderr, "lanesmith: %s: %s, so the report has the kernel without it\n",
                found->input.path, dropped);
    return true;
}

/* Each refusal comes as soon as it can, and all come before localisation, which takes longest. */
static bool report_bug(Arena *arena, JudgePool *pool, const char *path,
                       const ReportSettings *settings, Error *err) {
    const JudgeSettings *judges = &settings->judge;
    bool saves = !prints(settings);
    OutputFile file =
        page_at(saves ? choose_output(arena, path, settings->output) : "report.md", settings);
    InputBug found = {0};
    InputKernel *input = &found.input;
    if (!operand_load_buggy(arena, path, &settings->input, judges, pool, input, err) ||
        !export_check_includes(arena, input, judges, err))
        return false;
    export_set_origin(arena, "report", input, &settings->input, judges, &file);
    Reproducer reproducer;
    if ((saves && !output_file_check(&file, err)) || !open_bug(arena, pool, judges, &found, err) ||
        !reproducer_create(&found.bug, arena, report_stem(arena, file.path), &reproducer, err))
        return false;
    if (input->finding && input->finding->dispute)
        fprintf(stderr, "lanesmith: before you file this, know that %s\n", input->finding->dispute);
    report_add_reproducer(arena, &reproducer, &file);
    LocalizeOptions wanted = {judges->options, settings->quick};
    Localization localization = {0};
    if ((saves && !output_file_check(&file, err)) ||
        !localize_bug(&found.bug, arena, &wanted, &localization, err))
        return false;
    Bytes markdown = markdown_report(&found.bug, arena, &localization, &reproducer);
    if (!saves)
        return fputs(markdown.data, stdout) >= 0;
    if (!reproducer_write_test(&found.bug, arena, &localization, &reproducer, err))
        return false;
    report_add_reproducer(arena, &reproducer, &file);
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
    const char *entry = triton_folder_kernel(arena, paths->items[0]);
    const char *path = entry ? entry : paths->items[0];
    JudgePool pool = judge_pool_with_warnings();
    bool ok = is_kernel_folder(arena, path) ? report_campaign(arena, path, settings, err)
                                            : report_bug(arena, &pool, path, settings, err);
    judge_pool_close(&pool);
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
    .groups = {{judge_options, offsetof(ReportSettings, judge)},
               {launch_options, offsetof(ReportSettings, input)},
               {options, 0}},
    .settings_size = sizeof(ReportSettings),
    .run = report,
};
