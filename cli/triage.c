#include "campaign/run/triage_shard.h"
#include "campaign/store/campaign_compiler.h"
#include "campaign/store/finding.h"
#include "campaign/triage/known_bugs.h"
#include "cli/campaign_options.h"
#include "cli/checker.h"
#include "cli/operand.h"
#include "cli/results.h"
#include "cli/status.h"
#include "cli/targets.h"
#include "cli/triage_lines.h"
#include "core/base/file.h"
#include "core/base/stop.h"

enum { MOST_FINDINGS = 30 };

typedef struct TriageSettings {
    CheckSettings check;
    const char *folder;
    StringList known;
    uint32_t workers;
    bool no_known, json;
} TriageSettings;

static const Option options[] = {
    {"--output", 'o', "DIR", option_string, offsetof(TriageSettings, folder),
     "the campaign's folder, new or existing"},
    {"--jobs", 'j', "N", option_workers, offsetof(TriageSettings, workers), WORKERS_HELP},
    {"--no-known", 0, NULL, option_flag, offsetof(TriageSettings, no_known), NO_KNOWN_HELP},
    {"--known", 0, "DIR", option_strings, offsetof(TriageSettings, known), KNOWN_HELP},
    {"--json", 0, NULL, option_flag, offsetof(TriageSettings, json), "one JSON object per file"},
    {NULL},
};

/* The version with which the campaign has tested a target; `path` is NULL if there is none. */
typedef struct CompilerChoice {
    const char *target, *path;
} CompilerChoice;

typedef struct TriageSession {
    Arena *arena;
    TriageShard shard;
    LIST(CompilerChoice) compilers;
    JudgePool pool; /* besides the checker's own */
    TriageLineList lines;
    bool is_in_last_line; /* no other path has been started since */
    Error *failure;       /* of the machine; it ends the run */
    bool has_failed;
} TriageSession;

static const char *campaign_compiler(TriageSession *session, const Target *target) {
    Arena *arena = session->arena;
    const char *name = target_portable_name(arena, target);
    LIST_EACH(choice, &session->compilers) {
        if (string_equal(choice->target, name))
            return choice->path;
    }
    const char *path = campaign_earlier_compiler(arena, session->shard.options.folder, target);
    LIST_PUSH(arena, &session->compilers, (CompilerChoice){name, path});
    return path;
}

/* Causes are kept apart by compiler, so a kernel can join the campaign's only with its version. */
static void choose_compilers(void *context, InputKernel *input) {
    LIST_EACH(build, &input->builds) {
        if (!build->location && !build->installed)
            build->installed = campaign_compiler(context, build);
    }
}

/* As in `triage . -o night`. They would count as further hits of themselves. */
static bool is_own_finding(const TriageSession *session, const char *path) {
    Arena scratch = {0};
    bool is_own = file_is_same(path_join(&scratch, path, ".."),
                               findings_folder(&scratch, session->shard.options.folder));
    arena_free(&scratch);
    return is_own;
}

static bool start_path(void *context, const char *path) {
    TriageSession *session = context;
    session->is_in_last_line = false;
    return !is_own_finding(session, path);
}

static TriageLine *line_for(TriageSession *session, const char *path) {
    TriageLineList *lines = &session->lines;
    if (!session->is_in_last_line || !string_equal(lines->items[lines->count - 1].path, path))
        LIST_PUSH(session->arena, lines, (TriageLine){arena_string(session->arena, path)});
    session->is_in_last_line = true;
    return &lines->items[lines->count - 1];
}

static bool add_kernels(TriageSession *session, Arena *scratch, const KernelCheck *check,
                        Error *err) {
    UserKernelList kernels;
    if (!user_kernels_of_check(scratch, &session->pool, check, &kernels, err))
        return false;
    const InputKernel *input = &check->input;
    LIST_EACH(kernel, &kernels) {
        const char *id;
        if (!triage_shard_add(&session->shard, input_name(scratch, input), kernel, &id, err))
            return false;
        triage_line_add_result(session->arena, line_for(session, input->path), input, kernel, id);
    }
    return true;
}

static void add_check(void *context, Arena *scratch, const KernelCheck *check) {
    TriageSession *session = context;
    if (stop_requested() || add_kernels(session, scratch, check, session->failure))
        return;
    session->has_failed = !stop_requested();
    stop_request();
}

static void add_problem(void *context, const char *path, const char *message) {
    TriageSession *session = context;
    TriageLine *line = line_for(session, path);
    if (!line->problem)
        line->problem = arena_string(session->arena, message);
}

static bool prepare(Arena *arena, const TriageSettings *settings, CampaignOptions *campaign,
                    Error *err) {
    *campaign = (CampaignOptions){.folder = settings->folder,
                                  .judge = settings->check.judge.options,
                                  .both_runners = settings->check.judge.both_runners,
                                  .ignores_known = settings->no_known,
                                  .repeats_causes = true, /* no kernel is generated */
                                  .workers = workers_or_default(settings->workers)};
    return (settings->folder || FAIL(err, "give -o DIR, the folder for the findings")) &&
           known_bugs_list(arena, &settings->known, &campaign->known, err);
}

static ExitStatus run_session(TriageSession *session, const TriageSettings *settings,
                              const StringList *paths, Error *err) {
    CheckListener listener = {session, start_path, choose_compilers, add_check, add_problem};
    CheckSettings check = settings->check;
    check.listener = &listener;
    check.judge.omits_controls = true;
    ExitStatus status = checker_run(&check, paths);
    judge_pool_close(&session->pool);
    if (session->has_failed || !triage_shard_finish(&session->shard, err))
        return STATUS_ERROR;
    *err = (Error){""};
    triage_lines_print(&session->lines, &session->shard, settings->json);
    if (!settings->json &&
        !print_campaign_status(settings->folder, false, MOST_FINDINGS, NULL, err))
        return STATUS_ERROR;
    if (!stop_requested())
        return status;
    fputs("lanesmith: interrupted; the same command carries on\n", stderr);
    return status_worse(status, STATUS_UNDECIDED);
}

static ExitStatus triage(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const TriageSettings *settings = untyped;
    CampaignOptions campaign;
    if (!prepare(arena, settings, &campaign, err))
        return STATUS_ERROR;
    stop_catch_signals();
    TriageSession session = {arena, .failure = err};
    ExitStatus status = triage_shard_open(arena, &campaign, &session.shard, err)
                            ? run_session(&session, settings, paths, err)
                            : STATUS_ERROR;
    triage_shard_close(&session.shard);
    return status;
}

const Command triage_command = {
    .name = "triage",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Judge your kernels, reduce those that show a bug, and file them by cause.",
    .notes = "FILE is anything that `check` takes. A kernel that DIR has counted is not counted "
             "again.\n"
             "Exit status: 0 all agree, 1 a compiler's fault, 2 bad input or a missing tool, 3 "
             "undecided.",
    .example = "lanesmith triage reports/ -o sorted",
    .groups = {{judge_options, offsetof(TriageSettings, check.judge)},
               {launch_options, offsetof(TriageSettings, check.input)},
               {options, 0}},
    .settings_size = sizeof(TriageSettings),
    .run = triage,
};
