#include "oracle/recording/recorder.h"

#include "core/base/clock.h"
#include "core/kernel_file/load.h"
#include "runners/hardware/gpus.h"

/* Generated kernels that are right on both sides add little, so only the first few are kept. */
enum { BATCH_KERNELS = 64, RIGHT_KERNELS_KEPT = 16 };

typedef struct JudgePair {
    Judge *gpu, *emulator;
} JudgePair;

static bool open_pair(Recorder *recorder, Arena *arena, const Target *target, JudgePair *pair,
                      Error *err) {
    if (!target->kind->emulator)
        return FAIL(err, "%s has no emulator to compare with a GPU", target->kind->name);
    if (target->options.count)
        return FAIL(err, "a recording cannot keep compiler options");
    JudgeSettings both = {.options = recorder->options, .both_runners = true};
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
        recording_stats_unusable(&recorder->stats, arena, name, "on the GPU", &real);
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
        return FAIL_ERRNO(err, "cannot write %s", recorder->output_path);
    if (!judge_kernels(pair.emulator, arena, kernel, 1, 0, &emulated, err))
        return false;
    recording_stats_compare(&recorder->stats, arena, &recording, &emulated);
    return true;
}

Target target_for_local_gpu(Target target) {
    LIST_EACH(gpu, &gpus_find(target.kind->family)->gpus) {
        if (gpu_runs(gpu, &target.arch))
            return target;
    }
    target.arch_given = false;
    target_prefer_gpu(&target);
    return target;
}

bool recorder_add_kernel(Recorder *recorder, Arena *arena, const Target *target, const char *name,
                         const Kernel *kernel, Error *err) {
    JudgePair pair;
    return open_pair(recorder, arena, target, &pair, err) &&
           record_kernel(recorder, arena, pair, name, kernel, err);
}

/* A recording holds text, so the kernel is printed and read back. */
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

bool recorder_is_out_of_time(const Recorder *recorder) {
    return recorder->deadline > 0 && clock_now() > recorder->deadline;
}

static bool record_batch(Recorder *recorder, Arena *arena, JudgePair pair, const SeedRange *seeds,
                         uint32_t first, Error *err) {
    uint32_t count = MIN_OF(seeds->count - first, BATCH_KERNELS);
    uint64_t first_seed = seeds->first + first;
    Kernel kernels[BATCH_KERNELS];
    Judgement real[BATCH_KERNELS], emulated[BATCH_KERNELS];
    for (uint32_t i = 0; i < count; i++)
        kernels[i] = seeds->generate(arena, pair.gpu, first_seed + i);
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

bool recorder_add_generated(Recorder *recorder, Arena *arena, Target target, const SeedRange *seeds,
                            Error *err) {
    target_prefer_gpu(&target);
    JudgePair pair;
    bool ok = open_pair(recorder, arena, &target, &pair, err);
    for (uint64_t first = 0; ok && first < seeds->count && !recorder_is_out_of_time(recorder);
         first += BATCH_KERNELS) {
        Arena scratch = {0};
        ok = record_batch(recorder, &scratch, pair, seeds, (uint32_t)first, err);
        arena_free(&scratch);
    }
    return ok;
}
