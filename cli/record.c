#include <stdio.h>

#include "cli/comparison.h"
#include "cli/destination.h"
#include "core/base/clock.h"
#include "generator/generator.h"
#include "runners/hardware/gpus.h"

/* Generated kernels that are right on both sides add little, so only the first few are kept. */
enum { BATCH_KERNELS = 64, RIGHT_KERNELS_KEPT = 16 };

typedef struct RecordSettings {
    JudgeSettings judge;
    const char *output;
    uint32_t kernels;
    OptionalNumber seed;
    double seconds;
} RecordSettings;

typedef struct Recorder {
    const RecordSettings *settings;
    JudgePool pool;
    FILE *output;
    double deadline;
    RecordingStats stats;
} Recorder;

typedef struct JudgePair {
    Judge *gpu, *emulator;
} JudgePair;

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

static bool open_pair(Recorder *recorder, Arena *arena, const Target *target, JudgePair *pair,
                      Error *err) {
    if (!target->kind->emulator)
        return FAIL(err, "%s has no emulator to compare with a GPU", target->kind->name);
    if (target->options.count)
        return FAIL(err, "a recording cannot keep compiler options");
    JudgeSettings both = {.options = recorder->settings->judge.options, .both_runners = true};
    both.options.runner = RUNNER_GPU;
    JudgeList judges = {0};
    if (!judge_pool_get(&recorder->pool, arena, &both, target, &judges, err))
        return false;
    *pair = (JudgePair){judges.items[0], judges.items[1]};
    return true;
}

/* The kernel is compiled alone and from its text, as a replay will compile it. */
static bool record_kernel(Recorder *recorder, Arena *arena, JudgePair pair, const char *name,
                          const Kernel *kernel, Error *err) {
    Judgement real, emulated;
    if (!judge_kernels(pair.gpu, arena, kernel, 1, JUDGE_REPLAY, &real, err))
        return false;
    if (!judgement_has_run(&real) || real.evidence == EVIDENCE_UNCONFIRMED) {
        recording_stats_undecided(&recorder->stats, name,
                                  recording_stats_reason(arena, "on the GPU", &real));
        return true;
    }
    Recording recording = {name,
                           kernel->original,
                           kernel->launches.items[0],
                           *judge_target(pair.gpu),
                           judge_compiler_version(pair.gpu),
                           judge_runner_description(pair.gpu),
                           real.actual};
    json_print_line(recording_to_json(&recording), recorder->output);
    if (fflush(recorder->output) != 0 || ferror(recorder->output))
        return FAIL_ERRNO(err, "cannot write %s", recorder->settings->output);
    if (!judge_kernels(pair.emulator, arena, kernel, 1, 0, &emulated, err))
        return false;
    recording_stats_compare(&recorder->stats, &recording, &emulated);
    return true;
}

/* The file's own level and options, for an architecture that a GPU here runs. */
static Target suit_gpu(Target target) {
    LIST_EACH(gpu, &gpus_find(target.kind->family)->gpus) {
        if (gpu_runs(gpu, &target.arch))
            return target;
    }
    target.arch_given = false;
    target_prefer_gpu(&target);
    return target;
}

static bool record_file(Recorder *recorder, Arena *arena, const char *path, Error *err) {
    Input input;
    if (!input_load(arena, path, &(InputSettings){.never_infer = true}, &(JudgeSettings){0}, &input,
                    err))
        return false;
    if (!recorder->settings->judge.targets.count && !input.target.kind->emulator)
        return true;
    input.target = suit_gpu(input.target);
    if (!destination_check_includes(arena, &input, &recorder->settings->judge, err))
        return false;
    TargetList targets = input_targets(arena, &input, &recorder->settings->judge);
    LIST_EACH(target, &targets) {
        JudgePair pair;
        if (!open_pair(recorder, arena, target, &pair, err) ||
            !record_kernel(recorder, arena, pair, path, &input.kernel, err)) {
            error_prefix(err, "%s: ", path);
            return false;
        }
    }
    return true;
}

static bool record_generated(Recorder *recorder, Arena *arena, JudgePair pair, uint64_t seed,
                             const Kernel *kernel, Error *err) {
    const char *name = arena_printf(arena, "seed %llu", (unsigned long long)seed);
    PrintOptions print_options = judge_print_options(pair.gpu);
    Text text = {0};
    kernel_print(kernel, 0, target_comment_name(arena, judge_target(pair.gpu)), &print_options,
                 &text);
    KernelFile file;
    return kernel_file_parse(arena, name, text_finish(&text, arena), &file, err) &&
           record_kernel(recorder, arena, pair, name, &file.kernel, err);
}

static bool is_out_of_time(const Recorder *recorder) {
    return recorder->settings->seconds > 0 && clock_now() > recorder->deadline;
}

static bool record_batch(Recorder *recorder, Arena *arena, JudgePair pair, uint32_t first,
                         Error *err) {
    const Target *target = judge_target(pair.gpu);
    uint32_t count = MIN_OF(recorder->settings->kernels - first, BATCH_KERNELS);
    uint64_t first_seed = recorder->settings->seed.value + first;
    Kernel kernels[BATCH_KERNELS];
    Judgement real[BATCH_KERNELS], emulated[BATCH_KERNELS];
    for (uint32_t i = 0; i < count; i++) {
        GeneratorOptions wanted = {target->kind->language, target->arch, first_seed + i,
                                   .launches = 1,
                                   .compiler_major = judge_print_options(pair.gpu).compiler_major};
        kernels[i] = generate_kernel(arena, &wanted, NULL);
    }
    if (!judge_kernels(pair.gpu, arena, kernels, count, 0, real, err) ||
        !judge_kernels(pair.emulator, arena, kernels, count, 0, emulated, err))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        bool is_right = verdict_matches(real[i].verdict) && verdict_matches(emulated[i].verdict);
        if (is_right && first + i >= RIGHT_KERNELS_KEPT)
            recorder->stats.agreed++;
        else if (!record_generated(recorder, arena, pair, first_seed + i, &kernels[i], err))
            return false;
    }
    return true;
}

static bool record_target(Recorder *recorder, Arena *arena, Target target, Error *err) {
    target_prefer_gpu(&target);
    JudgePair pair;
    bool ok = open_pair(recorder, arena, &target, &pair, err);
    for (uint64_t first = 0; ok && first < recorder->settings->kernels && !is_out_of_time(recorder);
         first += BATCH_KERNELS) {
        Arena scratch = {0};
        ok = record_batch(recorder, &scratch, pair, (uint32_t)first, err);
        arena_free(&scratch);
    }
    return ok;
}

static bool record_all(Recorder *recorder, Arena *arena, const StringList *paths, Error *err) {
    LIST_EACH(path, paths) {
        Arena scratch = {0};
        bool ok = true;
        if (is_out_of_time(recorder))
            recording_stats_undecided(&recorder->stats, *path, "there was no time left");
        else
            ok = record_file(recorder, &scratch, *path, err);
        arena_free(&scratch);
        if (!ok)
            return false;
    }
    LIST_EACH(target, &recorder->settings->judge.targets) {
        if (recorder->settings->kernels && !record_target(recorder, arena, *target, err))
            return false;
    }
    return true;
}

static bool open_output(Recorder *recorder, const StringList *paths, Error *err) {
    const RecordSettings *settings = recorder->settings;
    if (!settings->output)
        return FAIL(err, "name the file for the recordings with -o");
    if (settings->kernels ? !settings->judge.targets.count : !paths->count)
        return FAIL(err, "give files, or --kernels with a --target");
    recorder->output = fopen(settings->output, "ae");
    return recorder->output || FAIL_ERRNO(err, "cannot write %s", settings->output);
}

static ExitStatus record(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const RecordSettings *settings = untyped;
    Recorder recorder = {settings, .deadline = clock_now() + settings->seconds};
    if (!open_output(&recorder, paths, err))
        return STATUS_ERROR;
    bool ok = record_all(&recorder, arena, paths, err);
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
