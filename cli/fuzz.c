#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "campaign/run/campaign.h"
#include "campaign/triage/known_bugs.h"
#include "cli/campaign_options.h"
#include "cli/campaign_targets.h"
#include "cli/focus.h"
#include "cli/guidance.h"
#include "cli/status.h"
#include "core/base/random.h"
#include "core/base/stop.h"

enum { MOST_FINDINGS = 8, MAX_BATCH = 4096 };

typedef struct ShardChoice {
    uint32_t index, count; /* the count is 0 until a shard is chosen */
} ShardChoice;

typedef struct FuzzSettings {
    JudgeSettings judge;
    Focus focus;
    GuidanceSettings guidance;
    const char *folder;
    double seconds, total_seconds, stall_seconds;
    uint32_t kernels, workers, batch, repeat;
    IndexList gpus;
    OptionalNumber seed;
    ShardChoice shard;
    uint32_t triage_percent;
    StringList known;
    bool as_cxx, fail_on_new, no_triage, no_known, no_avoid, json;
} FuzzSettings;

static bool option_gpus(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                        Error *err) {
    for (char *rest = arena_string(arena, value); rest;) {
        uint64_t index;
        if (!string_to_u64(strsep(&rest, ","), &index) || index > INT32_MAX)
            return FAIL(err, "--gpus takes numbers such as 0,2, not '%s'", value);
        LIST_PUSH(arena, (IndexList *)field, (uint32_t)index);
    }
    return true;
}

static bool option_shard(Arena *arena, UNUSED const Option *option, const char *value, void *field,
                         Error *err) {
    char *rest = arena_string(arena, value);
    uint64_t index, count;
    if (!string_to_u64(strsep(&rest, "/"), &index) || !rest || !string_to_u64(rest, &count) ||
        index >= count || count > INT32_MAX)
        return FAIL(err, "--shard takes I/N with I from 0 to N-1, not '%s'", value);
    *(ShardChoice *)field = (ShardChoice){(uint32_t)index, (uint32_t)count};
    return true;
}

static const Option options[] = {
    {"--output", 'o', "DIR", option_string, offsetof(FuzzSettings, folder),
     "the campaign's folder, to start or resume (a new one in lanesmith-out/)"},
    {"--language", 0, "NAME", option_language, offsetof(FuzzSettings, as_cxx), LANGUAGE_HELP},
    {"--time", 0, "TIME", option_seconds, offsetof(FuzzSettings, seconds),
     "stop after this long, such as 2m or 8h"},
    {"--total-time", 0, "TIME", option_seconds, offsetof(FuzzSettings, total_seconds),
     "the same, counting the shard's earlier runs too"},
    {"--kernels", 0, "N", option_count, offsetof(FuzzSettings, kernels),
     "stop at this total, across resumes and shards"},
    {"--seed", 0, "N", option_number, offsetof(FuzzSettings, seed),
     "the same seed gives the same kernels (a random one)"},
    {"--jobs", 'j', "N", option_workers, offsetof(FuzzSettings, workers), WORKERS_HELP},
    {"--batch", 0, "N", option_count, offsetof(FuzzSettings, batch),
     "the most kernels that a worker takes at once (256)"},
    {"--shard", 0, "I/N", option_shard, offsetof(FuzzSettings, shard),
     "do only part I of N, from 0 (taken from a Slurm array)"},
    {"--gpus", 0, "N,...", option_gpus, offsetof(FuzzSettings, gpus),
     "which of the visible GPUs to use (all)"},
    {"--repeat", 0, "N", option_count, offsetof(FuzzSettings, repeat),
     "reruns of each divergence (3 on a GPU, else 1)"},
    {"--stall-after", 0, "TIME", option_seconds, offsetof(FuzzSettings, stall_seconds),
     "warn of a worker that finishes nothing for this long (5m)"},
    {"--triage-share", 0, "PERCENT", option_count, offsetof(FuzzSettings, triage_percent),
     "the most of the CPU time for reducing and filing (as much as it needs)"},
    {"--no-triage", 0, NULL, option_flag, offsetof(FuzzSettings, no_triage),
     "only confirm and save each divergence"},
    {"--no-known", 0, NULL, option_flag, offsetof(FuzzSettings, no_known), NO_KNOWN_HELP},
    {"--known", 0, "DIR", option_strings, offsetof(FuzzSettings, known), KNOWN_HELP},
    {"--fail-on-new", 0, NULL, option_flag, offsetof(FuzzSettings, fail_on_new),
     "finish triage, and exit with 1 if a cause is not known"},
    {"--no-avoid", 0, NULL, option_flag, offsetof(FuzzSettings, no_avoid),
     "keep generating the causes that are already known"},
    {"--json", 0, NULL, option_flag, offsetof(FuzzSettings, json), "end with the JSON of `status`"},
    {NULL},
};

static uint64_t number_from_environment(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    uint64_t value;
    return text && string_to_u64(text, &value) && value <= INT32_MAX ? value : otherwise;
}

/* Unless the shard is chosen already, takes it from Slurm's array variables, if they are set. */
static bool shard_from_slurm(ShardChoice *shard, Error *err) {
    if (shard->count || !getenv("SLURM_ARRAY_TASK_ID"))
        return true;
    uint64_t task = number_from_environment("SLURM_ARRAY_TASK_ID", UINT64_MAX),
             count = number_from_environment("SLURM_ARRAY_TASK_COUNT", 0);
    uint64_t first = number_from_environment("SLURM_ARRAY_TASK_MIN", 0),
             step = MAX_OF(number_from_environment("SLURM_ARRAY_TASK_STEP", 1), 1);
    uint64_t last = first + (count - 1) * step;
    if (!count || task < first || task > last || (task - first) % step ||
        number_from_environment("SLURM_ARRAY_TASK_MAX", last) != last)
        return FAIL(
            err,
            "this Slurm array is not one even range, so the shard is unclear; give --shard I/N");
    *shard = (ShardChoice){(uint32_t)((task - first) / step), (uint32_t)count};
    return true;
}

static const char *fresh_folder(Arena *arena) {
    char stamp[sizeof "yyyymmdd-hhmmss"];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", localtime(&now));
    return arena_printf(arena, "lanesmith-out/%s-%d", stamp, getpid());
}

static bool prepare(Arena *arena, const FuzzSettings *settings, CampaignOptions *campaign,
                    Error *err) {
    ShardChoice shard = settings->shard;
    if (!shard_from_slurm(&shard, err))
        return false;
    if (shard.count && !settings->folder)
        return FAIL(err, "a shard needs -o DIR, the folder that the shards share");
    if (settings->batch > MAX_BATCH)
        return FAIL(err, "--batch is at most %d", MAX_BATCH);
    if (settings->triage_percent > 100)
        return FAIL(err, "--triage-share is a percentage, from 1 to 100");
    if (settings->fail_on_new && settings->no_triage)
        return FAIL(err, "--fail-on-new needs triage, to tell which causes are new");
    KnownList known = {0};
    if (!known_bugs_list(arena, &settings->known, &known, err))
        return false;
    JudgeSettings on_first_gpu = settings->judge;
    on_first_gpu.options.gpu_plus_one = settings->gpus.count ? settings->gpus.items[0] + 1 : 0;
    TargetList targets = {0};
    if (!campaign_targets_choose(arena, &on_first_gpu, settings->as_cxx, settings->folder, &targets,
                                 err) ||
        !focus_check(&settings->focus, &targets, err))
        return false;
    uint64_t any_seed = (uint32_t)random_mix((uint64_t)time(NULL), (uint64_t)getpid());
    *campaign = (CampaignOptions){
        .folder = settings->folder ? settings->folder : fresh_folder(arena),
        .manifest = {.seed = settings->seed.given ? settings->seed.value : any_seed,
                     .shard_count = MAX_OF(shard.count, 1),
                     .focus = settings->focus},
        .targets = targets.items,
        .judge = settings->judge.options,
        .both_runners = settings->judge.both_runners,
        .skips_triage = settings->no_triage,
        .ignores_known = settings->no_known,
        .finishes_triage = settings->fail_on_new,
        .known = known,
        .repeats_causes = settings->no_avoid,
        .triage_percent = settings->triage_percent,
        .gpus = settings->gpus,
        .batch = settings->batch,
        .repeat = settings->repeat,
        .shard = shard.index,
        .workers = workers_or_default(settings->workers),
        .kernels = settings->kernels,
        .seconds = settings->seconds,
        .total_seconds = settings->total_seconds,
        .stall_seconds = settings->stall_seconds,
    };
    LIST_EACH(target, &targets) {
        LIST_PUSH(arena, &campaign->manifest.targets, target_portable_name(arena, target));
    }
    return guidance_prepare(arena, &settings->guidance, &settings->judge, campaign, err) &&
           manifest_establish(arena, campaign->folder, &campaign->manifest, settings->seed.given,
                              err);
}

static ExitStatus status_by_new_causes(const char *folder, Error *err) {
    NewCauses causes;
    if (!new_causes_count(folder, &causes, err))
        return STATUS_ERROR;
    fprintf(stderr, "New causes: %u. Findings left in doubt: %u.\n", causes.certain,
            causes.undecided);
    if (causes.certain)
        return STATUS_BUG;
    return causes.undecided ? STATUS_UNDECIDED : STATUS_DONE;
}

static ExitStatus fuzz(Arena *arena, void *untyped, UNUSED const StringList *operands, Error *err) {
    const FuzzSettings *settings = untyped;
    CampaignOptions campaign;
    stop_catch_signals();
    if (!prepare(arena, settings, &campaign, err))
        return STATUS_ERROR;
    fprintf(stderr, "Campaign in %s, with seed %" PRIu64 " and %u worker%s%s\n", campaign.folder,
            campaign.manifest.seed, campaign.workers, campaign.workers == 1 ? "" : "s",
            campaign.seconds > 0 || campaign.total_seconds > 0 || campaign.kernels
                ? ""
                : "; Ctrl-C stops it");
    Series total;
    if (!campaign_run(&campaign, err))
        return STATUS_ERROR;
    guidance_report(&campaign);
    if (!print_campaign_status(campaign.folder, settings->json, MOST_FINDINGS, &total, err))
        return STATUS_ERROR;
    ExitStatus status =
        settings->fail_on_new ? status_by_new_causes(campaign.folder, err) : STATUS_DONE;
    return status == STATUS_DONE && 2 * series_undecided(&total) > total.kernels ? STATUS_UNDECIDED
                                                                                 : status;
}

const Command fuzz_command = {
    .name = "fuzz",
    .operands = "",
    .summary = "Run a campaign: generate kernels, judge them, and save each finding.",
    .notes = "Without -t it runs every usable target, and CUDA through nvcc. The same command on "
             "the same\n"
             "folder resumes.\n"
             "Exit status: 0 done, with findings or without; 1 a new cause, with --fail-on-new;\n"
             "2 trouble; 3 most kernels were undecided.",
    .example = "lanesmith fuzz -t ptxas:sm_90:O3 -o night --time 8h",
    .groups = {{judge_options, offsetof(FuzzSettings, judge)},
               {options, 0},
               {focus_options, offsetof(FuzzSettings, focus)},
               {guidance_options, offsetof(FuzzSettings, guidance)}},
    .settings_size = sizeof(FuzzSettings),
    .run = fuzz,
};
