#include "cli/guidance.h"

#include <stdio.h>

#include "campaign/steer/libfuzzer.h"
#include "campaign/steer/seeds.h"

enum { DEFAULT_FRESH_PERCENT = 50 };

const Option guidance_options[] = {
    {"--guided", 0, NULL, option_flag, offsetof(GuidanceSettings, guided),
     "also mutate the kernels that brought new machine code"},
    {"--corpus", 0, "PATH", option_strings, offsetof(GuidanceSettings, corpus),
     "with --guided, start from this kernel or folder; may be repeated (lanesmith's own)"},
    {"--fresh", 0, "PERCENT", option_number, offsetof(GuidanceSettings, fresh_percent),
     "with --guided, the share of kernels that are generated anew (50)"},
    {NULL},
};

static void print_warning(const char *message) {
    fprintf(stderr, "lanesmith: warning: %s\n", message);
}

bool guidance_prepare(Arena *arena, const GuidanceSettings *settings, const JudgeSettings *judges,
                      CampaignOptions *campaign, Error *err) {
    const OptionalNumber *fresh = &settings->fresh_percent;
    if (!settings->guided)
        return (!settings->corpus.count && !fresh->given) ||
               FAIL(err, "--corpus and --fresh need --guided");
    if (fresh->value > 100)
        return FAIL(err, "--fresh is a percentage, from 0 to 100");
    if (!libfuzzer_is_available(err))
        return false;
    campaign->guidance =
        (Guidance){true, fresh->given ? (uint32_t)fresh->value : DEFAULT_FRESH_PERCENT,
                   ARENA_ARRAY(arena, KernelList, campaign->manifest.targets.count)};
    SeedLoader loader = {campaign->targets, campaign->manifest.targets.count,
                         campaign->guidance.seeds, judges, print_warning};
    LIST_EACH(path, &settings->corpus) {
        if (!seeds_add_path(arena, *path, &loader, err))
            return false;
    }
    const Focus *focus = &campaign->manifest.focus;
    if (!settings->corpus.count && !focus->only.count && !focus->disable.count)
        seeds_add_builtin(arena, &loader);
    return true;
}

void guidance_report(const CampaignOptions *campaign) {
    for (uint32_t i = 0; campaign->guidance.is_on && i < campaign->manifest.targets.count; i++) {
        CorpusSize size = corpus_measure(campaign->folder, (Stream){campaign->shard, i});
        fprintf(stderr, "%s: the corpus has %u kernels, with %u features of machine code\n",
                campaign->manifest.targets.items[i], size.kernels, size.counters);
    }
}
