#include "cli/checker.h"

#include <stdio.h>
#include <string.h>

#include "campaign/store/finding_input.h"
#include "campaign/triage/kernel_folder.h"
#include "cli/result_table.h"
#include "cli/results.h"
#include "cli/targets.h"
#include "cli/upgrade_table.h"
#include "core/base/file.h"
#include "core/base/status_line.h"
#include "core/base/stop.h"
#include "oracle/check/prefetch.h"
#include "oracle/input/triton.h"
#include "oracle/versions/survey.h"

enum { PREFETCHED_FILES = 64 }; /* at a time, so that their code fits in a runner's cache */

typedef struct Checker {
    const CheckSettings *settings;
    JudgePool pool;
    Upgrade upgrade;
    uint64_t results;
    /* Of the folder of kernels that is being checked. */
    const char *folder; /* NULL outside one */
    ResultTable table;
    uint32_t inapplicable, unread;
} Checker;

static void print_problem(const char *message) {
    status_line_clear();
    fflush(stdout);
    fprintf(stderr, "lanesmith: %s\n", message);
}

static InputOptions input_options(const Checker *checker) {
    InputOptions settings = checker->settings->input;
    settings.own_kind_only = checker->folder;
    return settings;
}

static const char *row_name(const Checker *checker, const char *path) {
    if (!checker->folder)
        return path;
    const char *name = path + strlen(checker->folder);
    return name + (*name == '/');
}

/* Something in the file is not judged. */
static void report_problem(Checker *checker, const char *path, const char *message) {
    const CheckListener *listener = checker->settings->listener;
    if (stop_requested())
        return;
    print_problem(message);
    if (listener)
        listener->on_problem(listener->context, path, message);
    size_t length = strlen(path);
    bool repeats_path =
        string_starts_with(message, path) && string_starts_with(message + length, ": ");
    upgrade_add_problem(&checker->upgrade, row_name(checker, path),
                        message + (repeats_path ? length + strlen(": ") : 0));
}

/* Only for a person, since it costs a compilation for each version: a script that reduces or
 * bisects gives --expect or --bisect. A hang would take its whole time limit again. */
static void note_other_versions(const CheckSettings *settings, Arena *arena,
                                const KernelCheck *checked, InputKernel *shown) {
    const TargetResult *first = checked->results.items;
    VersionResults versions;
    if (settings->expect.given || settings->bisect || settings->judge.targets.count > 1 ||
        !judgement_is_confirmed_bug(&first->judgement) ||
        first->judgement.verdict == VERDICT_COMPILER_HANG ||
        !versions_survey(first->judge, arena, &checked->input.kernel, &first->judgement, &versions,
                         &(Error){""}))
        return;
    BugStatus status = versions_status(&versions);
    if (status == BUG_STATUS_FIXED || status == BUG_STATUS_REGRESSION)
        LIST_PUSH(arena, &shown->notes, versions_describe(arena, &versions));
}

static void show(Checker *checker, Arena *arena, const KernelCheck *checked) {
    const TargetResultList *results = &checked->results;
    const CheckListener *listener = checker->settings->listener;
    if (listener) {
        listener->on_check(listener->context, arena, checked);
        return;
    }
    InputKernel named = checked->input;
    named.path = on_one_line(arena, input_name(arena, &named));
    upgrade_add(&checker->upgrade, row_name(checker, named.path), checked);
    status_line_clear();
    if (checker->settings->json) {
        results_print_json(&checked->input, &results->items[0].judgement.expected, results);
    } else if (checker->folder) {
        result_table_add_row(&checker->table, row_name(checker, named.path), checked);
    } else {
        LIST_EACH(result, results) {
            result_print(&named, result);
        }
        note_other_versions(checker->settings, arena, checked, &named);
        results_print_notes(&named, results);
    }
}

static ExitStatus check_inputs(Checker *checker, Arena *arena, const char *path,
                               const LoadedFile *file) {
    const CheckSettings *settings = checker->settings;
    ExitStatus errors = file->problems.count ? STATUS_UNDECIDED : STATUS_DONE, found = STATUS_DONE;
    KernelCheckList all = {0};
    LIST_EACH(input, &file->inputs) {
        KernelCheck checked;
        Error err;
        if (settings->listener)
            settings->listener->before_judging(settings->listener->context, input);
        if (kernel_check_run(arena, &checker->pool, &settings->judge, input, settings->repeat,
                             &checked, &err)) {
            LIST_PUSH(arena, &all, checked);
        } else {
            report_problem(checker, path, err.message);
            errors = stop_requested() ? STATUS_UNDECIDED : STATUS_ERROR;
        }
    }
    kernel_checks_sort(&all);
    LIST_EACH(checked, &all) {
        show(checker, arena, checked);
        checker->results += checked->results.count;
        found = status_worse(found, results_status(&checked->results));
    }
    LIST_EACH(problem, &file->problems) {
        report_problem(checker, path, *problem);
    }
    if (!settings->expect.given || errors == STATUS_ERROR || !all.count)
        return status_worse(errors, found);
    if (!kernel_checks_meet(&all, &settings->judge, settings->expect.verdict))
        return STATUS_BUG;
    return settings->expect.verdict == VERDICT_AGREE ? errors : STATUS_DONE;
}

static ExitStatus fail_to_read(Checker *checker, Arena *arena, const char *path, const Error *err) {
    report_problem(checker, path, err->message);
    checker->unread++;
    return stop_requested() || (checker->folder && !is_meant_as_kernel(arena, path))
               ? STATUS_UNDECIDED
               : STATUS_ERROR;
}

static void note_inapplicable(Checker *checker, Arena *arena, const char *path) {
    checker->inapplicable++;
    if (checker->folder && !checker->settings->json &&
        !checker->settings->input.flags.launch.kernel)
        result_table_add_row(&checker->table, row_name(checker, on_one_line(arena, path)), NULL);
}

static ExitStatus check_module(Checker *checker, const char *path, const BinaryModule *module,
                               bool *applies) {
    Arena scratch = {0};
    InputOptions settings = input_options(checker);
    LoadedFile file;
    Error err;
    ExitStatus status = launch_flags_given(&settings.flags) ? STATUS_ERROR : STATUS_UNDECIDED;
    bool is_loaded = input_load_all(&scratch, &(InputPath){path, NULL, module}, &settings,
                                    &checker->settings->judge, &file, &err);
    *applies = !is_loaded || file.inputs.count || file.problems.count;
    if (is_loaded)
        status = check_inputs(checker, &scratch, path, &file);
    else
        report_problem(checker, path, err.message);
    arena_free(&scratch);
    return status;
}

/* One module at a time, since all of a large library's would not fit in memory. */
static ExitStatus check_binary(Checker *checker, Arena *arena, const char *path) {
    const CheckSettings *settings = checker->settings;
    Binary binary;
    Error err;
    if (!binary_read(arena, path, settings->input.flags.launch.kernel, &binary, &err) &&
        !(checker->folder && binary.lacks_kernel))
        return fail_to_read(checker, arena, path, &err);
    ExitStatus worst = STATUS_DONE;
    bool any_applies = false, any_is_done = false;
    for (uint32_t i = 0; i < binary.modules.count && !stop_requested(); i++) {
        bool applies;
        status_line_enter("module", i, binary.modules.count, path);
        ExitStatus status = check_module(checker, path, &binary.modules.items[i], &applies);
        worst = status_worse(worst, status);
        any_applies |= applies;
        any_is_done |= applies && status == STATUS_DONE;
    }
    StringList gaps = binary_describe_gaps(arena, &binary, &settings->judge.targets);
    LIST_EACH(gap, &gaps) {
        report_problem(checker, path, arena_printf(arena, "%s: %s", path, *gap));
    }
    if (!any_applies && !gaps.count)
        note_inapplicable(checker, arena, path);
    /* Any other verdict is expected of only one kernel. */
    if (settings->expect.given && settings->expect.verdict != VERDICT_AGREE && any_is_done)
        return STATUS_DONE;
    return gaps.count ? status_worse(worst, STATUS_UNDECIDED) : worst;
}

static ExitStatus check_file(Checker *checker, Arena *arena, const char *name) {
    if (input_is_binary(arena, name))
        return check_binary(checker, arena, name);
    InputOptions settings = input_options(checker);
    InputPath path;
    LoadedFile file;
    Error err;
    if (!input_path_resolve(arena, name, &path, &err))
        return fail_to_read(checker, arena, name, &err);
    if (!input_load_all(arena, &path, &settings, &checker->settings->judge, &file, &err)) {
        ExitStatus status = fail_to_read(checker, arena, name, &err);
        return path.finding && path.finding->is_source ? STATUS_UNDECIDED : status;
    }
    uint64_t before = checker->results;
    ExitStatus status = check_inputs(checker, arena, name, &file);
    if (!file.inputs.count && !file.problems.count)
        note_inapplicable(checker, arena, name);
    else if (checker->results == before)
        checker->unread++;
    return status;
}

static ExitStatus check_folder(Checker *checker, Arena *arena, const char *folder);

static void prefetch(Checker *checker, const StringList *names, uint32_t first) {
    Arena scratch = {0};
    InputPath paths[PREFETCHED_FILES];
    uint32_t count = 0;
    for (uint32_t i = first; i < MIN_OF(names->count, first + PREFETCHED_FILES); i++)
        if (input_path_resolve(&scratch, names->items[i], &paths[count], &(Error){""}))
            count++;
    InputOptions settings = input_options(checker);
    prefetch_inputs(&checker->pool, paths, count, &settings, &checker->settings->judge);
    arena_free(&scratch);
}

static ExitStatus check_paths(Checker *checker, const StringList *paths) {
    ExitStatus worst = STATUS_DONE;
    const CheckListener *listener = checker->settings->listener;
    LIST_EACH(path, paths) {
        uint32_t index = (uint32_t)(path - paths->items);
        if (paths->count > 1 && index % PREFETCHED_FILES == 0 && !stop_requested())
            prefetch(checker, paths, index);
        if (stop_requested() || (listener && !listener->on_path(listener->context, *path)))
            continue;
        Arena scratch = {0};
        bool is_table = !checker->folder && is_kernel_folder(&scratch, *path);
        status_line_enter("file", index, paths->count, *path);
        worst =
            status_worse(worst, (is_table ? check_folder : check_file)(checker, &scratch, *path));
        arena_free(&scratch);
    }
    return worst;
}

static void print_unjudged(Checker *checker, Arena *arena, const KernelFolder *contents) {
    LIST_EACH(path, &contents->skipped) {
        report_problem(checker, *path, describe_skipped(arena, *path));
    }
    uint32_t unread = checker->unread + contents->skipped.count;
    if (unread || checker->inapplicable)
        print_problem(arena_printf(
            arena,
            "%s: %u of %u entries were not judged: %u could not be read or run, and %u are for "
            "other targets%s",
            checker->folder, unread + checker->inapplicable,
            contents->entries.count + contents->skipped.count, unread, checker->inapplicable,
            checker->settings->input.flags.launch.kernel ? " or kernels" : ""));
}

static bool is_one_triton_entry(Arena *arena, const char *folder, const KernelFolder *contents) {
    if (contents->entries.count != 1 || contents->skipped.count)
        return false;
    const char *entry = contents->entries.items[0];
    return triton_kernel_path(arena, entry) &&
           string_equal(entry, path_join(arena, folder, path_name(entry)));
}

static ExitStatus check_folder(Checker *checker, Arena *arena, const char *folder) {
    KernelFolder contents;
    Error err;
    if (!kernel_folder_scan(arena, folder, &contents, &err)) {
        report_problem(checker, folder, err.message);
        return STATUS_ERROR;
    }
    if (is_one_triton_entry(arena, folder, &contents))
        return check_file(checker, arena, contents.entries.items[0]);
    checker->folder = folder;
    checker->table = (ResultTable){0};
    checker->inapplicable = checker->unread = 0;
    LIST_EACH(target, &checker->settings->judge.targets) {
        checker->table.names_targets |= target->level_given;
    }
    ExitStatus worst = check_paths(checker, &contents.entries);
    status_line_clear();
    result_table_finish(&checker->table);
    print_unjudged(checker, arena, &contents);
    checker->folder = NULL;
    return contents.skipped.count ? status_worse(worst, STATUS_UNDECIDED) : worst;
}

ExitStatus checker_run(const CheckSettings *settings, const StringList *paths) {
    Checker checker = {settings, judge_pool_with_warnings(),
                       upgrade_create(&settings->judge.targets)};
    status_line_start();
    ExitStatus worst = check_paths(&checker, paths);
    status_line_clear();
    if (!settings->json && !settings->listener)
        upgrade_table_print(&checker.upgrade);
    arena_free(&checker.upgrade.arena);
    judge_pool_close(&checker.pool);
    if (worst != STATUS_DONE || checker.results || stop_requested())
        return worst;
    print_problem(settings->input.flags.launch.kernel
                      ? "nothing was judged: no kernel here has that name and is for these targets"
                      : "nothing was judged: no kernel here is for these targets");
    return STATUS_UNDECIDED;
}
