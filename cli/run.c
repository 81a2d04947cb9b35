#include <stdio.h>
#include <string.h>

#include "cli/operand.h"
#include "cli/results.h"
#include "cli/run_output.h"
#include "cli/targets.h"
#include "core/base/file.h"
#include "oracle/judge/result_json.h"
#include "oracle/judge/source.h"
#include "oracle/reference/reference.h"

typedef struct RunSettings {
    JudgeSettings judge;
    InputOptions input;
    SaveRequestList saves;
    bool json, listing, force;
} RunSettings;

static bool option_save(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                        Error *err) {
    SaveRequestList *saves = field;
    const char *equals = strchr(value, '=');
    if (!equals || equals == value || !equals[1])
        return FAIL(err, "--save takes an argument's index or a variable, and a file, as in "
                         "1=out.npy");
    LIST_PUSH(arena, saves,
              (SaveRequest){arena_substring(arena, value, (size_t)(equals - value)),
                            path_expand_home(arena, equals + 1)});
    return true;
}

static const Option options[] = {
    {"--listing", 0, NULL, option_flag, offsetof(RunSettings, listing),
     "print the target's machine code instead"},
    {"--save", 0, "OUTPUT=FILE", option_save, offsetof(RunSettings, saves),
     "write a buffer, by its argument's index, or a variable as an .npy file; may be repeated"},
    {"--force", 0, NULL, option_flag, offsetof(RunSettings, force),
     "let --save replace a file that holds something else"},
    {"--json", 0, NULL, option_flag, offsetof(RunSettings, json), "print the same JSON as check"},
    {NULL},
};

static ExitStatus save(Arena *arena, const RunSettings *settings, const Launch *launch,
                       const Outcome *outcome, Error *err) {
    if (!outcome->buffers) {
        if (settings->saves.count)
            fputs("lanesmith: nothing is saved, since the kernel did not finish\n", stderr);
        return STATUS_UNDECIDED;
    }
    return save_outputs(arena, launch, outcome, &settings->saves, settings->force, err)
               ? STATUS_DONE
               : STATUS_ERROR;
}

static ExitStatus run_reference(Arena *arena, const RunSettings *settings, InputKernel *input,
                                Error *err) {
    const Launch *launch = input->kernel.launches.items;
    ReferenceOptions limits = {.max_steps = settings->judge.options.max_steps};
    Outcome outcome;
    input->kernel.module->arch = input->target.arch;
    const char *note = NULL;
    if (input->kernel.source
            ? !source_run_reference(arena, &input->kernel, &input->target, &settings->judge.options,
                                    &outcome, &note, err)
            : !reference_run(arena, input->kernel.module, launch, &limits, &outcome, err)) {
        error_prefix(err, "%s: ", input->path);
        return STATUS_ERROR;
    }
    outcome.buffers = outcome.status == RUN_OK ? outcome.buffers : NULL;
    if (input->kernel.launches_are_guesses)
        reference_allow_for_guess(arena, &outcome);
    if (note)
        LIST_PUSH(arena, &input->notes, note);
    if (!settings->json && input->kernel.launches_are_guesses)
        printf("inferred: %s\n", launch_shell_text(arena, launch));
    if (settings->json)
        results_print_json(input, &outcome, &(TargetResultList){0});
    else if (outcome.status == RUN_OK)
        print_reference_outputs(arena, launch, &outcome);
    else
        printf("%s: %s: %s\n", input->path, run_status_name(outcome.status), outcome.detail);
    if (!settings->json)
        input_print_notes(input, outcome.status == RUN_UNSUPPORTED);
    return save(arena, settings, launch, &outcome, err);
}

static ExitStatus run_compiled(Arena *arena, JudgePool *pool, const RunSettings *settings,
                               InputKernel *input, Error *err) {
    TargetResultList results = {0};
    if (!judge_input_kernel(arena, pool, &settings->judge, input, 1, &results, err))
        return STATUS_ERROR;
    if (settings->saves.count && results.count > 1) {
        error_set(err, "--save needs one target and one runner");
        return STATUS_ERROR;
    }
    if (settings->json)
        results_print_json(input, &results.items[0].judgement.expected, &results);
    ExitStatus status = STATUS_DONE;
    LIST_EACH(result, &results) {
        const Judgement *judgement = &result->judgement;
        status = status_worse(
            status, save(arena, settings, result_launch(input, result), &judgement->actual, err));
        if (settings->json)
            continue;
        result_print(input, result);
        if (judgement->actual.buffers)
            print_computed_outputs(arena, result_launch(input, result), &judgement->actual,
                                   &judgement->expected);
    }
    if (!settings->json)
        results_print_notes(input, &results);
    return status;
}

static ExitStatus print_listings(Arena *arena, JudgePool *pool, const RunSettings *settings,
                                 InputKernel *input, Error *err) {
    JudgeSettings emulated = {.targets = settings->judge.targets,
                              .options = settings->judge.options};
    emulated.options.runner = RUNNER_EMULATOR;
    TargetList targets = input_targets(arena, input, &emulated);
    LIST_EACH(target, &targets) {
        JudgeList judges = {0};
        Text listing = {0};
        bool ok = judge_pool_get(pool, arena, &emulated, target, &judges, err) &&
                  judge_listing(judges.items[0], arena, &input->kernel, &listing, err);
        fputs(text_string(&listing), stdout);
        text_free(&listing);
        if (!ok)
            return STATUS_ERROR;
    }
    return STATUS_DONE;
}

static ExitStatus run_input(Arena *arena, JudgePool *pool, const RunSettings *settings,
                            InputKernel *input, Error *err) {
    RunSettings own = *settings;
    own.judge.targets = input->asked;
    if (input->line && !own.json)
        printf("the kernel at line %u:\n", input->line);
    if (!own.listing && !own.judge.targets.count && own.judge.options.runner == RUNNER_AUTO)
        return run_reference(arena, &own, input, err);
    return (own.listing ? print_listings : run_compiled)(arena, pool, &own, input, err);
}

static ExitStatus run(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    RunSettings *settings = untyped;
    LoadedFile file;
    if (!save_check_paths(arena, &settings->saves, paths->items[0], err))
        return STATUS_ERROR;
    if (!settings->judge.targets.count || settings->listing)
        settings->input.inferred_launches = 1;
    LIST_EACH(target, &settings->judge.targets) {
        settings->input.takes_shipped |= target->shipped;
    }
    if (!operand_load_all(arena, paths->items[0], &settings->input, &settings->judge, &file, err))
        return STATUS_ERROR;
    if (!file.inputs.count && !file.problems.count) {
        error_set(err, "%s holds no machine code for these targets", paths->items[0]);
        return STATUS_ERROR;
    }
    if (settings->saves.count && (settings->listing || file.inputs.count > 1)) {
        error_set(err, settings->listing ? "--listing runs nothing, so --save has nothing to write"
                                         : "--save needs one kernel; choose it with --kernel");
        return STATUS_ERROR;
    }
    JudgePool pool = judge_pool_with_warnings();
    ExitStatus status = file.problems.count ? STATUS_UNDECIDED : STATUS_DONE;
    for (uint32_t i = 0; i < file.inputs.count && status != STATUS_ERROR; i++)
        status =
            status_worse(status, run_input(arena, &pool, settings, &file.inputs.items[i], err));
    judge_pool_close(&pool);
    LIST_EACH(problem, &file.problems) {
        fprintf(stderr, "lanesmith: %s\n", *problem);
    }
    return status;
}

const Command run_command = {
    .name = "run",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a kernel's buffers and their hash; the reference's if no target is given.",
    .notes = "For a CUDA binary or an entry of Triton's cache, the level `shipped` runs the "
             "machine code that it holds.",
    .example = "lanesmith run kernel.ptx --block 4 --arg u32x4=1,2,3,4 --arg u32x4",
    .groups = {{judge_options, offsetof(RunSettings, judge)},
               {launch_options, offsetof(RunSettings, input)},
               {options, 0}},
    .settings_size = sizeof(RunSettings),
    .run = run,
};
