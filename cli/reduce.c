#include <string.h>
#include <sys/stat.h>

#include "campaign/report/export.h"
#include "cli/operand.h"
#include "cli/targets.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/self.h"
#include "core/base/stop.h"
#include "core/base/terminal.h"
#include "core/ir/cxx/cxx.h"
#include "core/kernel_file/comments.h"
#include "core/program/launch_flags.h"
#include "oracle/judge/result_json.h"
#include "reducer/cxx/reduce.h"
#include "reducer/interestingness_script.h"
#include "reducer/reduce.h"

typedef struct ReduceSettings {
    JudgeSettings judge;
    InputOptions input;
    TargetList against;
    const char *output, *test;
    bool emit_test, json, force;
} ReduceSettings;

static const Option options[] = {
    {"--output", 'o', "OUT", option_string, offsetof(ReduceSettings, output),
     "where the result goes (NAME.reduced.EXT, here); - for standard output"},
    {"--force", 0, NULL, option_flag, offsetof(ReduceSettings, force), FORCE_HELP},
    {"--against", 0, "TARGET", option_target, offsetof(ReduceSettings, against),
     "a build that stands in where the reference cannot run the kernel"},
    {"--test", 0, "COMMAND", option_string, offsetof(ReduceSettings, test),
     "keep `COMMAND FILE` exiting with 0, instead of keeping the verdict"},
    {"--emit-test", 0, NULL, option_flag, offsetof(ReduceSettings, emit_test),
     "only write a test script for llvm-reduce or C-Vise"},
    {"--json", 0, NULL, option_flag, offsetof(ReduceSettings, json), "print the result as JSON"},
    {NULL},
};

typedef struct Session {
    Arena *arena;
    const ReduceSettings *settings;
    InputKernel input;
    Judge *judge, *control;
    Judgement judgement;
    bool edits_source; /* the user's CUDA or HIP, and not what the front end made of it */
    OutputFile output; /* its path is NULL for standard output */
    double started_at, shown_at;
} Session;

/* IR that is compiled as C++ ends as that C++, unless -o names a file of IR. */
static bool ends_in_cxx(const Session *session) {
    const char *output = session->settings->output;
    const Language *language = session->input.kernel.module->language;
    return session->edits_source ||
           (session->judge &&
            target_input_language(judge_target(session->judge), language) != language &&
            !(output && path_has_ending(output, language->extension)));
}

static Bytes result_text(const Session *session, const Reduction *result) {
    return ends_in_cxx(session) && !session->edits_source
               ? judge_cxx_file(session->judge, session->arena, &result->kernel, 0)
               : result->text;
}

static const char *default_output(const Session *session) {
    char *name = arena_string(session->arena, session->input.path);
    while (strlen(name) > 1 && string_ends_with(name, "/"))
        name[strlen(name) - 1] = '\0';
    const char *stem = string_equal(name, "-") ? "stdin" : path_name(name),
               *dot = strrchr(stem, '.');
    int length = (int)(dot && !folder_exists(name) ? (size_t)(dot - stem) : strlen(stem));
    const Module *module = session->input.kernel.module;
    return arena_printf(session->arena, "%.*s.reduced%s", length, stem,
                        ends_in_cxx(session) ? cxx_extension(module->arch.family)
                                             : module->language->extension);
}

/* What a test command sees, and what the result's judgement names. */
static const char *source_name(const Session *session) {
    const char *ending = cxx_extension(session->input.kernel.module->arch.family);
    const char *output = session->output.path;
    return output && path_has_ending(output, ending) && !session->settings->test
               ? path_name(output)
               : arena_printf(session->arena, "kernel%s", ending);
}

static bool names_compiled_output(const Session *session) {
    const char *output = session->settings->output;
    return output && path_has_ending(output, session->input.kernel.module->language->extension);
}

static bool choose_output(Session *session, Error *err) {
    const ReduceSettings *settings = session->settings;
    const char *output = settings->output;
    if (session->edits_source && names_compiled_output(session))
        return FAIL(
            err, "the fault is %s's, so the result is source; give -o a name that ends in %s",
            session->judgement.stage, cxx_extension(session->input.kernel.module->arch.family));
    if (!output && !settings->emit_test)
        output = default_output(session);
    if (!output || string_equal(output, "-"))
        return !settings->json ||
               FAIL(err, "--json and the result cannot both go to standard output");
    const Language *language =
        ends_in_cxx(session) ? &cxx_language : session->input.kernel.module->language;
    const char *comment = settings->emit_test ? "#" : language->comment;
    session->output = (OutputFile){output, comment, "", .force = settings->force};
    const char *kind = arena_printf(
        session->arena, "%s\n%s\n%s", settings->emit_test ? "test" : "reduction",
        settings->test ? settings->test : "",
        settings->against.count ? target_name(session->arena, settings->against.items) : "");
    export_set_origin(session->arena, kind, &session->input, &settings->input, &settings->judge,
                      &session->output);
    return output_file_check(&session->output, err);
}

static bool write_output(const Session *session, Bytes contents, Error *err) {
    return session->output.path ? output_file_save(&session->output, contents, err)
                                : terminal_print_file(contents, err);
}

static Judge *open_judge(const Session *session, JudgePool *pool, const TargetList *given,
                         Error *err) {
    JudgeSettings settings = session->settings->judge;
    settings.targets = *given;
    TargetList targets = input_targets(session->arena, &session->input, &settings);
    JudgeList judges = {0};
    if (targets.count > 1 || settings.both_runners) {
        error_set(err, "reduce takes one target, one runner and at most one --against");
        return NULL;
    }
    return judge_pool_get(pool, session->arena, &settings, targets.items, &judges, err)
               ? judges.items[0]
               : NULL;
}

static bool judge_input(Session *session, JudgePool *pool, Error *err) {
    const ReduceSettings *settings = session->settings;
    const Kernel *kernel = &session->input.kernel;
    const unsigned judge_flags = JUDGE_REPLAY | JUDGE_ORDERS;
    session->judge = open_judge(session, pool, &settings->judge.targets, err);
    if (!session->judge)
        return false;
    if (!settings->against.count)
        return judge_kernels(session->judge, session->arena, kernel, 1, judge_flags,
                             &session->judgement, err);
    /* What --against leaves out comes from the target under test. */
    session->input.target.arch = judge_target(session->judge)->arch;
    session->control = open_judge(session, pool, &settings->against, err);
    if (session->control == session->judge)
        return FAIL(err, "--against names the build under test; give another level or compiler");
    return session->control && judge_against(session->judge, session->control, session->arena,
                                             kernel, 1, judge_flags, &session->judgement, err);
}

static bool emit_test(const Session *session, Error *err) {
    Arena *arena = session->arena;
    const char *self = self_path(arena, err);
    if (!self)
        return false;
    InterestingnessScript script = {
        .lanesmith = self,
        .judge = session->judge,
        .limits = &session->settings->judge.options,
        .verdict = session->judgement.verdict,
        .launch = &session->input.kernel.launches.items[session->judgement.launch],
        .source_options = session->settings->input.source_options,
        .file_name = path_name(session->input.path)};
    return write_output(session, interestingness_script_text(arena, &script), err) &&
           (!session->output.path || chmod(session->output.path, 0755) == 0 ||
            FAIL_ERRNO(err, "cannot make %s executable", session->output.path));
}

/* Of the lines that hold code. */
static uint32_t count_lines(Bytes source) {
    Arena scratch = {0};
    uint32_t count = 0;
    for (char *rest = arena_string(&scratch, source_without_comments(&scratch, source.data));
         rest;) {
        const char *line = strsep(&rest, "\n");
        count += line[strspn(line, " \t")] != '\0';
    }
    arena_free(&scratch);
    return count;
}

static uint32_t size_before(const Session *session) {
    const Kernel *kernel = &session->input.kernel;
    return session->edits_source ? count_lines(kernel->source->text)
                                 : module_instr_count(kernel->module);
}

static uint32_t size_of(const Session *session, const Reduction *result) {
    return session->edits_source ? count_lines(result->text)
                                 : module_instr_count(result->kernel.module);
}

static const char *size_unit(const Session *session) {
    return session->edits_source ? "lines" : "instructions";
}

/* Each smaller kernel is saved at once, so that even a kill loses nothing. */
static bool show_progress(void *context, const Reduction *so_far, bool has_shrunk, Error *err) {
    enum { QUIET_SECONDS = 10 };
    Session *session = context;
    double now = clock_now();
    if (has_shrunk || now - session->shown_at > QUIET_SECONDS) {
        fprintf(stderr, "%5.1fs  round %u: %u %s\n", now - session->started_at, so_far->rounds,
                size_of(session, so_far), size_unit(session));
        session->shown_at = now;
    }
    return !has_shrunk || !session->output.path ||
           write_output(session, result_text(session, so_far), err);
}

static void print_json(const Session *session, const Reduction *result) {
    const Launch *launch = result->kernel.launches.items;
    Text line = {0};
    launch_print(launch, &line);
    json_t *object = json_pack(
        "{s:i, s:o, s:o, s:o, s:i, s:i, s:i, s:i, s:b, s:b, s:o}", "format", RESULT_FORMAT, "file",
        json_text(session->input.path), "output", json_text(session->output.path), "launch",
        json_text(text_string(&line)), "instructions_before",
        (int)module_instr_count(session->input.kernel.module), "instructions",
        (int)module_instr_count(result->kernel.module), "rounds", (int)result->rounds, "candidates",
        (int)result->candidates, "vetted", result->is_vetted, "confirmed", result->is_confirmed,
        "result",
        session->judge ? judgement_json(session->judge, launch, &result->judgement) : json_null());
    if (session->edits_source)
        json_object_update_new(object,
                               json_pack("{s:i, s:i}", "lines_before", (int)size_before(session),
                                         "lines", (int)size_of(session, result)));
    json_print_line(object, stdout);
    text_free(&line);
}

static void print_summary(const Session *session, const Reduction *result) {
    FILE *stream = session->output.path ? stdout : stderr;
    fprintf(stream, "%s: %u %s, from %u, after %u candidates in %u rounds\n",
            session->output.path ? session->output.path : "the result", size_of(session, result),
            size_unit(session), size_before(session), result->candidates, result->rounds);
    if (session->judge)
        fprintf(stream, "  %s on %s (%s, %s)\n  %s\n", verdict_name(result->judgement.verdict),
                target_name(session->arena, judge_target(session->judge)),
                judge_compiler_version(session->judge),
                evidence_label(result->judgement.verdict, result->judgement.evidence),
                result->judgement.detail);
    if (result->judgement.lacks_reference)
        fprintf(stream, "  the right values are taken from %s\n", result->judgement.control);
    if (!result->is_vetted)
        fputs("  " UNVETTED_NOTE "\n", stream);
    if (!result->is_confirmed)
        fputs(stop_requested()
                  ? "  interrupted: this is the smallest so far, not yet judged alone\n"
                  : "  it does not reproduce once lanesmith has printed it\n",
              stream);
}

static const Target *target_of(const Session *session) {
    return session->judge ? judge_target(session->judge) : &session->input.target;
}

static ReduceOptions reduce_options(Session *session) {
    return (ReduceOptions){.judge = session->judge,
                           .control = session->control,
                           .command = session->settings->test,
                           .target = target_comment_name(session->arena, target_of(session)),
                           .progress = show_progress,
                           .context = session};
}

static ExitStatus reduce_input(Session *session, Error *err) {
    const Kernel *kernel = &session->input.kernel;
    const Judgement *judgement = session->judge ? &session->judgement : NULL;
    ReduceOptions wanted = reduce_options(session);
    Reduction result;
    bool finished = session->edits_source
                        ? reduce_source(session->arena, kernel, judgement, target_of(session),
                                        source_name(session), &wanted, &result, err)
                        : reduce_kernel(session->arena, kernel, judgement, &wanted, &result, err);
    if (!finished && !(stop_requested() && result.text.size))
        return STATUS_ERROR;
    if (!write_output(session, result_text(session, &result), err))
        return STATUS_ERROR;
    if (session->settings->json)
        print_json(session, &result);
    else
        print_summary(session, &result);
    if (!finished && result.is_confirmed)
        fputs("lanesmith: interrupted: this is the smallest so far\n", stderr);
    bool is_certain =
        finished && result.is_confirmed && result.judgement.evidence != EVIDENCE_UNCONFIRMED;
    return is_certain ? STATUS_DONE : STATUS_UNDECIDED;
}

/* A test that fails on the source may be meant for what the front end makes of it. */
static bool choose_what_test_gets(Session *session, Error *err) {
    const Kernel *kernel = &session->input.kernel;
    ReduceOptions wanted = reduce_options(session);
    if (!kernel->source || names_compiled_output(session))
        return true;
    if (!command_takes_source(session->arena, kernel, source_name(session), &wanted,
                              &session->edits_source, err))
        return false;
    if (!session->edits_source && frontend_broke(&session->input.compiled))
        return FAIL(err, "the test does not exit with 0 for the source as it is");
    if (!session->edits_source)
        fputs("lanesmith: the test does not exit with 0 for the source, so it gets the front end's "
              "output\n",
              stderr);
    return true;
}

static ExitStatus run_session(Session *session, JudgePool *pool, Error *err) {
    const ReduceSettings *settings = session->settings;
    if (settings->test)
        return choose_what_test_gets(session, err) && choose_output(session, err)
                   ? reduce_input(session, err)
                   : STATUS_ERROR;
    if (!judge_input(session, pool, err))
        return STATUS_ERROR;
    const Judgement *judgement = &session->judgement;
    if (!verdict_blames_compiler(judgement->verdict)) {
        fprintf(stderr, "lanesmith: %s: nothing to reduce: the verdict on %s is %s%s%s\n",
                session->input.path, target_name(session->arena, judge_target(session->judge)),
                verdict_name(judgement->verdict), judgement->detail ? ": " : "",
                judgement->detail ? judgement->detail : "");
        if (judgement->expected.status == RUN_UNSUPPORTED && !session->control)
            fputs("  --against TARGET compares it with another build instead\n", stderr);
        return STATUS_UNDECIDED;
    }
    session->edits_source = !settings->emit_test && session->input.kernel.source &&
                            judgement_blames_frontend(judgement);
    if (!choose_output(session, err))
        return STATUS_ERROR;
    if (settings->emit_test)
        return emit_test(session, err) ? STATUS_DONE : STATUS_ERROR;
    return reduce_input(session, err);
}

static bool check_settings(const ReduceSettings *settings, Error *err) {
    if (settings->emit_test + (settings->test != NULL) + (settings->against.count > 0) > 1)
        return FAIL(err, "give only one of --against, --test and --emit-test");
    return !settings->emit_test || !settings->json ||
           FAIL(err, "--emit-test writes a script, and has no --json");
}

/* With a test of the user's there is no verdict to choose a kernel or a build by. */
static bool load_input(Session *session, const char *path, JudgePool *pool, Error *err) {
    const ReduceSettings *settings = session->settings;
    Arena *arena = session->arena;
    InputKernel *input = &session->input;
    bool ok =
        settings->test
            ? operand_load_first(arena, path, &settings->input, &settings->judge, input, err)
            : operand_load_buggy(arena, path, &settings->input, &settings->judge, pool, input, err);
    return ok &&
           (settings->emit_test || export_check_includes(arena, input, &settings->judge, err));
}

static ExitStatus reduce(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const ReduceSettings *settings = untyped;
    Session session = {arena, settings, .started_at = clock_now()};
    JudgePool pool = judge_pool_with_warnings();
    ExitStatus status = STATUS_ERROR;
    if (check_settings(settings, err) && load_input(&session, paths->items[0], &pool, err)) {
        stop_catch_signals();
        status = run_session(&session, &pool, err);
    }
    judge_pool_close(&pool);
    return status;
}

const Command reduce_command = {
    .name = "reduce",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Shrink a kernel while the compiler still gets it wrong.",
    .notes = "Ctrl-C keeps the smallest kernel so far.\n"
             "Exit status: 0 reduced and confirmed; 2 bad input or a missing tool; 3 no fault to "
             "keep, unconfirmed, or interrupted.",
    .example = "lanesmith reduce kernel.ptx -t ptxas:sm_90:O3 -o small.ptx",
    .groups = {{judge_options, offsetof(ReduceSettings, judge)},
               {launch_options, offsetof(ReduceSettings, input)},
               {options, 0}},
    .settings_size = sizeof(ReduceSettings),
    .run = reduce,
};
