#include <stdio.h>

#include "campaign/report/export.h"
#include "cli/operand.h"
#include "cli/recording_stats.h"
#include "cli/targets.h"
#include "core/base/clock.h"
#include "generator/generator.h"
#include "oracle/recording/recorder.h"

typedef struct RecordSettings {
    JudgeSettings judge;
    const char *output;
    uint32_t kernels;
    OptionalNumber seed;
    double seconds;
} RecordSettings;

static const Option options[] = {
    {"--output", 'o', "FILE", option_string, offsetof(RecordSettings, output),
     "append the recordings to this file"},
    {"--kernels", 0, "N", option_count, offsetof(RecordSettings, kernels),
     "also generate this many kernels for each --target"},
    {"--seed", 0, "N", option_number, offsetof(RecordSettings, seed), "of the first of those"},
    {"--time", 0, "TIME", option_seconds, offsetof(RecordSettings, seconds),
     "start nothing new after this long"},
    {NULL},
};

static bool record_file(Recorder *recorder, Arena *arena, const JudgeSettings *judges,
                        const char *path, Error *err) {
    InputKernel input;
    if (!operand_load_first(arena, path, &(InputOptions){.never_infer = true}, &(JudgeSettings){0},
                            &input, err))
        return false;
    if (!judges->targets.count && !input.target.kind->emulator)
        return true;
    input.kernel.source = NULL; /* a recording holds the front end's output */
    input.target = target_for_local_gpu(input.target);
    if (!export_check_includes(arena, &input, judges, err))
        return false;
    TargetList targets = input_targets(arena, &input, judges);
    LIST_EACH(target, &targets) {
        if (!recorder_add_kernel(recorder, arena, target, path, &input.kernel, err)) {
            error_prefix(err, "%s: ", path);
            return false;
        }
    }
    return true;
}

static Kernel generate_for(Arena *arena, const Judge *judge, uint64_t seed) {
    GeneratorOptions wanted = generator_options_for(judge);
    wanted.seed = seed;
    wanted.launches = 1;
    return generate_kernel(arena, &wanted, NULL);
}

static bool record_all(Recorder *recorder, Arena *arena, const RecordSettings *settings,
                       const StringList *paths, Error *err) {
    LIST_EACH(path, paths) {
        Arena scratch = {0};
        bool ok = true;
        if (recorder_is_out_of_time(recorder))
            recording_stats_undecided(&recorder->stats, *path, "there was no time left");
        else
            ok = record_file(recorder, &scratch, &settings->judge, *path, err);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    SeedRange seeds = {settings->seed.value, settings->kernels, generate_for};
    LIST_EACH(target, &settings->judge.targets) {
        if (seeds.count && !recorder_add_generated(recorder, arena, *target, &seeds, err))
            return false;
    }
    return true;
}

static bool open_output(Recorder *recorder, const RecordSettings *settings, const StringList *paths,
                        Error *err) {
    if (!settings->output)
        return FAIL(err, "name the file for the recordings with -o");
    if (settings->kernels ? !settings->judge.targets.count : !paths->count)
        return FAIL(err, "give files, or --kernels with a --target");
    recorder->output = fopen(settings->output, "ae");
    return recorder->output || FAIL_ERRNO(err, "cannot write %s", settings->output);
}

static ExitStatus record(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const RecordSettings *settings = untyped;
    Recorder recorder = {.options = settings->judge.options,
                         .output_path = settings->output,
                         .deadline = settings->seconds > 0 ? clock_now() + settings->seconds : 0,
                         .stats = recording_stats_printed()};
    if (!open_output(&recorder, settings, paths, err))
        return STATUS_ERROR;
    bool ok = record_all(&recorder, arena, settings, paths, err);
    judge_pool_close(&recorder.pool);
    fclose(recorder.output);
    return ok ? recording_stats_finish(&recorder.stats) : STATUS_ERROR;
}

const Command record_command = {
    .name = "record",
    .operands = "[FILE]...",
    .most_operands = UINT32_MAX,
    .summary = "Compare the emulator with a GPU, and save what the GPU computed.",
    .notes = "Both runners are always used. Without -t, a file keeps its own target, moved to the "
             "GPU's\narchitecture if need be, and files for x86 or nvptx are passed over.\n"
             "Exit status: 0 they agree, 1 they differ, 2 an error, 3 nothing could be compared.",
    .example = "lanesmith record crashes/ptxas/*.ptx -o h100.jsonl",
    .groups = {{judge_options, offsetof(RecordSettings, judge)}, {options, 0}},
    .settings_size = sizeof(RecordSettings),
    .run = record,
};
