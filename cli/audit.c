#include "campaign/audit/audit.h"

#include <inttypes.h>

#include "cli/status.h"
#include "cli/targets.h"
#include "core/base/file.h"
#include "core/base/stop.h"

enum {
    DEFAULT_CALLS = 100,
    DEFAULT_RETRIES = 2,
    DEFAULT_MUTANTS = 8,
    MOST_MUTANTS = 256,
    DEFAULT_PIECE_BYTES = 12000,
    LEAST_PIECE_BYTES = 100,
    DEFAULT_AGENT_SECONDS = 600,
    MOST_ADVICE_BYTES = 1 << 20,
    MOST_FINDINGS = 8,
};

typedef struct AuditSettings {
    JudgeSettings judge;
    const char *agent, *folder, *advice_path;
    OptionalNumber calls, retries, mutants;
    uint32_t piece_bytes;
    double agent_seconds;
    bool no_known, json;
} AuditSettings;

static const Option options[] = {
    {"--agent", 0, "COMMAND", option_string, offsetof(AuditSettings, agent),
     "for the shell: reads a prompt, and prints the model's answer"},
    {"--output", 'o', "DIR", option_string, offsetof(AuditSettings, folder),
     "the campaign's folder, to start or resume"},
    {"--calls", 0, "N", option_number, offsetof(AuditSettings, calls),
     "the budget, across resumes (100); 0 only counts the pieces"},
    {"--retries", 0, "N", option_number, offsetof(AuditSettings, retries),
     "further calls about a piece whose kernels failed (2)"},
    {"--mutants", 0, "N", option_number, offsetof(AuditSettings, mutants),
     "of each kernel that is compiled rightly (8)"},
    {"--piece-size", 0, "BYTES", option_count, offsetof(AuditSettings, piece_bytes),
     "the most source in one prompt (12000)"},
    {"--advice", 0, "FILE", option_string, offsetof(AuditSettings, advice_path),
     "your own words, for every prompt"},
    {"--agent-timeout", 0, "TIME", option_seconds, offsetof(AuditSettings, agent_seconds),
     "for one call (10m)"},
    {"--no-known", 0, NULL, option_flag, offsetof(AuditSettings, no_known),
     "start without the causes in crashes/"},
    {"--json", 0, NULL, option_flag, offsetof(AuditSettings, json), "print one JSON object"},
    {NULL},
};

static uint64_t number_or(OptionalNumber number, uint64_t otherwise) {
    return number.given ? number.value : otherwise;
}

static bool check_settings(const AuditSettings *settings, Error *err) {
    if (!settings->agent || !*settings->agent || !settings->folder)
        return FAIL(err, "give --agent COMMAND and -o DIR; see lanesmith audit --help");
    if (settings->judge.targets.count != 1 || settings->judge.both_runners)
        return FAIL(err, "give one target and one runner");
    if (settings->piece_bytes && settings->piece_bytes < LEAST_PIECE_BYTES)
        return FAIL(err, "--piece-size is at least %d", LEAST_PIECE_BYTES);
    return settings->mutants.value <= MOST_MUTANTS ||
           FAIL(err, "--mutants is at most %d", MOST_MUTANTS);
}

static bool prepare(Arena *arena, const AuditSettings *settings, const StringList *paths,
                    AuditOptions *audit, Error *err) {
    Target *target = settings->judge.targets.items;
    target_prefer_gpu(target);
    *audit = (AuditOptions){
        .campaign = {.folder = settings->folder,
                     .manifest.shard_count = 1,
                     .targets = target,
                     .judge = settings->judge.options,
                     .ignores_known = settings->no_known},
        .agent = settings->agent,
        .agent_seconds =
            settings->agent_seconds > 0 ? settings->agent_seconds : DEFAULT_AGENT_SECONDS,
        .calls = number_or(settings->calls, DEFAULT_CALLS),
        .retries = number_or(settings->retries, DEFAULT_RETRIES),
        .mutants = (uint32_t)number_or(settings->mutants, DEFAULT_MUTANTS),
    };
    LIST_PUSH(arena, &audit->campaign.manifest.targets, target_portable_name(arena, target));
    Bytes advice = {0};
    if (settings->advice_path &&
        !file_read(arena, settings->advice_path, MOST_ADVICE_BYTES, &advice, err))
        return false;
    audit->advice = advice.data;
    return chunks_load(arena, paths,
                       settings->piece_bytes ? settings->piece_bytes : DEFAULT_PIECE_BYTES,
                       &audit->chunks, err) &&
           announce_target(arena, &settings->judge, target, NULL, err) &&
           manifest_establish(arena, settings->folder, &audit->campaign.manifest, false, err);
}

static ExitStatus audit(Arena *arena, void *untyped, const StringList *paths, Error *err) {
    const AuditSettings *settings = untyped;
    AuditOptions audit_options;
    AuditSummary summary;
    stop_catch_signals();
    if (!check_settings(settings, err) || !prepare(arena, settings, paths, &audit_options, err))
        return STATUS_ERROR;
    fprintf(stderr, "Audit in %s. Pieces: %u; budget in calls: %" PRIu64 "\n", settings->folder,
            audit_options.chunks.count, audit_options.calls);
    if (!audit_run(arena, &audit_options, &summary, err))
        return STATUS_ERROR;
    if (summary.calls >= audit_options.calls && summary.chunks_read < summary.chunks)
        fputs("The budget is spent. Run this again with a larger --calls to carry on.\n", stderr);
    if (settings->json) {
        json_print_line(audit_summary_json(&summary), stdout);
        return STATUS_DONE;
    }
    audit_summary_print(&summary, stdout);
    putchar('\n');
    return print_campaign_status(settings->folder, false, MOST_FINDINGS, NULL, err) ? STATUS_DONE
                                                                                    : STATUS_ERROR;
}

const Command audit_command = {
    .name = "audit",
    .operands = "SOURCE...",
    .least_operands = 1,
    .most_operands = UINT32_MAX,
    .summary = "Have a language model read a compiler's source, and judge its suspicions.",
    .notes = "SOURCE is a file or a folder. The same command on the same folder resumes, and sends "
             "no piece\ntwice. Nothing in an answer is run as a command.",
    .example = "lanesmith audit llvm/lib/Target/AMDGPU --agent ./ask-model -t amdgpu -o reading "
               "--calls 20",
    .groups = {{judge_options, offsetof(AuditSettings, judge)}, {options, 0}},
    .settings_size = sizeof(AuditSettings),
    .run = audit,
};
