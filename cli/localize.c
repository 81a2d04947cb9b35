#include <stdio.h>
#include <string.h>

#include "cli/localize_source.h"
#include "cli/operand.h"
#include "cli/results.h"
#include "cli/targets.h"
#include "oracle/judge/result_json.h"
#include "reducer/localize/bisect/localize.h"

typedef struct LocalizeSettings {
    JudgeSettings judge;
    InputOptions input;
    SourceSettings source;
    bool quick, json;
} LocalizeSettings;

static const Option options[] = {
    {"--quick", 0, NULL, option_flag, offsetof(LocalizeSettings, quick), QUICK_HELP},
    {"--json", 0, NULL, option_flag, offsetof(LocalizeSettings, json), "print one JSON object"},
    {NULL},
};

static void print_part(Arena *arena, const char *heading, const char *body) {
    if (!body)
        return;
    printf("\n%s:\n", heading);
    for (char *rest = arena_string(arena, body); rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        printf("%s%s\n", *line ? "  " : "", line);
    }
}

static void print_text(Arena *arena, const InputBug *found, const Localization *localization) {
    Change change = change_trim(arena, &localization->change);
    TargetResult result = found->result;
    result.judgement.stage = NULL; /* the culprit has it */
    result_print(&found->input, &result);
    print_part(arena, "What goes wrong", explanation_describe(arena, &localization->explanation));
    print_part(arena, "Culprit", localization_describe_culprit(arena, localization));
    print_part(arena, "Before", change.before);
    print_part(arena, "After", change.after);
    print_part(arena, "Installed versions", versions_describe(arena, &localization->versions));
    print_part(arena, "Other builds", localization_describe_variants(arena, localization));
    print_part(arena, localization_describe_slice(arena, localization),
               localization_slice_text(arena, localization));
    print_part(arena, "No machine code to show", localization->slice.problem);
}

static void print_json(const InputBug *found, const Localization *localization) {
    const Bug *bug = &found->bug;
    json_t *object = json_pack(
        "{s:i, s:o, s:o}", "format", RESULT_FORMAT, "file", json_text(found->input.path), "result",
        judgement_json(bug->judge, bug->kernel.launches.items, &bug->judgement));
    json_object_update_new(object, localization_json(localization));
    json_print_line(object, stdout);
}

static bool localize_file(Arena *arena, JudgePool *pool, const LocalizeSettings *settings,
                          const char *path, Error *err) {
    const JudgeSettings *judges = &settings->judge;
    LocalizeOptions wanted = {judges->options, settings->quick};
    InputBug found = {0};
    Localization localization = {0};
    if (!operand_load_buggy(arena, path, &settings->input, judges, pool, &found.input, err) ||
        !input_bug_open(arena, pool, judges, &found, err) ||
        !localize_bug(&found.bug, arena, &wanted, &localization, err))
        return false;
    if (settings->json)
        print_json(&found, &localization);
    else
        print_text(arena, &found, &localization);
    return true;
}

static ExitStatus localize(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const LocalizeSettings *settings = untyped;
    if (source_settings_given(&settings->source))
        return localize_source(arena, &settings->source, &settings->judge, &settings->input,
                               paths->count ? paths->items[0] : NULL, settings->json, err);
    if (!paths->count) {
        error_set(err, "localize needs FILE, or --source; see lanesmith localize --help");
        return STATUS_ERROR;
    }
    JudgePool pool = judge_pool_with_warnings();
    bool ok = localize_file(arena, &pool, settings, paths->items[0], err);
    judge_pool_close(&pool);
    return ok ? STATUS_DONE : STATUS_ERROR;
}

const Command localize_command = {
    .name = "localize",
    .operands = "[FILE]",
    .most_operands = 1,
    .summary = "Find the pass, the builds and the machine code behind a compiler's fault.",
    .notes = "FILE may be a finding's folder. Reduce it first: the answer is sharper.\n"
             "With --source, run it in a folder that holds the source and the build, which stays "
             "unchanged:\n"
             "  lanesmith localize k.ll -t amdgpu@build/bin --source llvm/lib --build 'ninja -C "
             "build opt llc'",
    .example = "lanesmith localize reduced.ll -t amdgpu:gfx950:O2",
    .groups = {{judge_options, offsetof(LocalizeSettings, judge)},
               {launch_options, offsetof(LocalizeSettings, input)},
               {source_options, offsetof(LocalizeSettings, source)},
               {options, 0}},
    .settings_size = sizeof(LocalizeSettings),
    .run = localize,
};
